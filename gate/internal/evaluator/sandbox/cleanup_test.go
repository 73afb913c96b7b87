package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"

	"github.com/diffledger/diffledger/gate/internal/evaluator/sandbox/sandboxtest"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// stubborn ignores the signals that it can, and never ends.
const stubborn = `trap '' TERM INT HUP; while :; do sleep 1; done`

// belongings are the containers and volumes of one sandbox.
type belongings struct {
	docker              *client.Client
	containers, volumes []string
}

// await returns what belongs to a keeper, once that is n running containers.
// They are those that share its cache: other tests may be using the daemon.
func await(t *testing.T, docker *client.Client, keeper string, n int) belongings {
	t.Helper()
	state, err := docker.ContainerInspect(t.Context(), keeper, client.ContainerInspectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var list client.ContainerListResult
	eventually(t, "the containers to start", func() bool {
		list, err = docker.ContainerList(t.Context(), client.ContainerListOptions{
			Filters: client.Filters{}.Add("volume", state.Container.Mounts[0].Name),
		})
		return err == nil && len(list.Items) == n
	})
	b := belongings{docker: docker}
	for _, c := range list.Items {
		b.containers = append(b.containers, c.ID)
		for _, m := range c.Mounts {
			if m.Name != "" && !slices.Contains(b.volumes, m.Name) {
				b.volumes = append(b.volumes, m.Name)
			}
		}
	}
	if len(b.volumes) != 3 {
		t.Fatalf("the sandbox has the volumes %q, want three", b.volumes)
	}
	return b
}

func (b belongings) left(t *testing.T) (left []string) {
	for _, id := range b.containers {
		if _, err := b.docker.ContainerInspect(t.Context(), id, client.ContainerInspectOptions{}); err == nil {
			left = append(left, "container "+id)
		}
	}
	for _, name := range b.volumes {
		if _, err := b.docker.VolumeInspect(t.Context(), name, client.VolumeInspectOptions{}); err == nil {
			left = append(left, "volume "+name)
		}
	}
	return left
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

type ending struct {
	outcome Outcome
	err     error
}

// runAndClose runs a job in the background, as a caller would.
func runAndClose(ctx context.Context, s *Sandbox, job Job) <-chan ending {
	done := make(chan ending, 1)
	go func() {
		outcome, err := s.Run(ctx, job)
		done <- ending{outcome, errors.Join(err, s.Close(ctx))}
	}()
	return done
}

func TestATimeOutRemovesEverything(t *testing.T) {
	s := open(t, Config{Timeout: 15 * time.Second})
	done := runAndClose(t.Context(), s, Job{Files: noFiles, Command: `echo partial >"$REPORT"; ` + stubborn})
	b := await(t, s.docker, s.keeper.id, 2)
	if end := <-done; end.err != nil || !end.outcome.TimedOut || string(end.outcome.Report) != "partial\n" {
		t.Errorf("got %+v", end)
	}
	if left := b.left(t); left != nil {
		t.Errorf("left behind: %q", left)
	}
}

func TestCancellingRemovesEverything(t *testing.T) {
	s := open(t, Config{})
	ctx, cancel := context.WithCancel(t.Context())
	done := runAndClose(ctx, s, Job{Files: noFiles, Setup: stubborn})
	b := await(t, s.docker, s.keeper.id, 3)
	cancel()
	if end := <-done; !errors.Is(end.err, context.Canceled) {
		t.Errorf("got %+v", end)
	}
	if left := b.left(t); left != nil {
		t.Errorf("left behind: %q", left)
	}
	if _, err := Open(ctx, filled(Config{})); err == nil || errors.Is(err, rule.ErrUnavailable) {
		t.Errorf("a cancelled start gave %v, which a policy may skip", err)
	}
}

func TestBeingKilledRemovesEverything(t *testing.T) {
	const asVictim = "SANDBOX_TEST_VICTIM"
	if os.Getenv(asVictim) != "" {
		s := open(t, Config{})
		fmt.Println(s.keeper.id)
		run(t, s, Job{Setup: stubborn})
		return
	}
	docker := sandboxtest.Docker(t, sandboxtest.Python)
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), asVictim+"=1")
	out, err := victim.StdoutPipe()
	if err = errors.Join(err, victim.Start()); err != nil {
		t.Fatal(err)
	}
	var keeper string
	if _, err := fmt.Fscanln(out, &keeper); err != nil {
		t.Fatal(err)
	}
	b := await(t, docker, keeper, 3)
	if err := victim.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = victim.Wait()
	eventually(t, "the daemon to remove the sandbox", func() bool { return b.left(t) == nil })
}

func TestAContainerThatNeverStartedIsSwept(t *testing.T) {
	s := open(t, Config{})
	created, err := s.docker.ContainerCreate(t.Context(), client.ContainerCreateOptions{
		Config: &container.Config{Image: s.image.id, Cmd: []string{"true"}, Labels: map[string]string{label: t.Name()}},
	})
	if err != nil {
		t.Fatal(err)
	}
	b := belongings{docker: s.docker, containers: []string{created.ID}}
	if s.sweep(t.Context(), label+"="+t.Name(), time.Now()); b.left(t) == nil {
		t.Error("a container that may be about to start was removed")
	}
	if s.sweep(t.Context(), label+"="+t.Name(), time.Now().Add(time.Hour)); b.left(t) != nil {
		t.Error("the abandoned container is still there")
	}
}
