package sandbox

import (
	"context"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/client"
)

// image is held by id, so that every job gets the same one if its tag moves.
type image struct {
	id  string
	env []string
}

func (s *Sandbox) findImage(ctx context.Context) (image, error) {
	name := s.config.Image
	found, err := s.docker.ImageInspect(ctx, name)
	if errdefs.IsNotFound(err) {
		if err := s.pull(ctx); err != nil {
			return image{}, unavailable(ctx, "the image "+name+" is not on this machine and could not be pulled", err)
		}
		found, err = s.docker.ImageInspect(ctx, name)
	}
	if err != nil {
		return image{}, unavailable(ctx, "Docker cannot read the image "+name, err)
	}
	if found.Config == nil {
		return image{id: found.ID}, nil
	}
	return image{id: found.ID, env: found.Config.Env}, nil
}

func (s *Sandbox) pull(ctx context.Context) error {
	s.config.Progress("pulling " + s.config.Image)
	ctx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	pull, err := s.docker.ImagePull(ctx, s.config.Image, client.ImagePullOptions{})
	if err != nil {
		return err
	}
	return pull.Wait(ctx)
}

// homeEnv points tools at the cache. Official images point some of them at
// folders of the root, which is read-only here.
func (i image) homeEnv() []string {
	env := []string{"HOME=" + cacheDir}
	for _, variable := range i.env {
		switch name, value, _ := strings.Cut(variable, "="); name {
		case "PATH":
			env = append(env, "PATH="+cacheDir+"/.local/bin:"+value)
		case "GOPATH", "GOCACHE", "CARGO_HOME", "GRADLE_USER_HOME":
			env = append(env, name+"="+cacheDir+"/"+strings.ToLower(name))
		}
	}
	return env
}
