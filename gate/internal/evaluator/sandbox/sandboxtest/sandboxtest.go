// Package sandboxtest lets a test say that it needs Docker.
package sandboxtest

import (
	"os"
	"testing"

	"github.com/moby/moby/client"
)

// Python is an image with a shell, Python and pytest, as .ci/test-images makes it.
const Python = "python:3.13"

// Docker returns a client of a daemon that has the image, so that nothing is
// pulled. Without one the test is skipped, or fails if DIFFLEDGER_NO_SKIP=1.
func Docker(t testing.TB, image string) *client.Client {
	t.Helper()
	docker, err := client.New(client.FromEnv)
	if err == nil {
		t.Cleanup(func() { _ = docker.Close() })
		_, err = docker.ImageInspect(t.Context(), image)
	}
	if err != nil {
		giveUp := t.Skipf
		if os.Getenv("DIFFLEDGER_NO_SKIP") == "1" {
			giveUp = t.Fatalf
		}
		giveUp("this test needs Docker and the image %s (see .ci/test-images): %v", image, err)
	}
	return docker
}
