package gate

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/cardtest"
	"github.com/diffledger/diffledger/internal/gittest"
)

// stuck interrupts the run that reads it and then, like a parser in C, does not return.
type stuck struct {
	interrupt func()
	until     <-chan struct{}
}

func (s stuck) Read([]byte) (int, error) {
	s.interrupt()
	<-s.until
	return 0, io.EOF
}

func TestAnInterruptEndsARunThatIsStuck(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"a.txt": "1\n"})
	repo.Write(gittest.Files{"a.txt": "2\n"})
	for name, run := range map[string]func(context.Context, io.Reader) card.Card{
		"check": func(ctx context.Context, r io.Reader) card.Card {
			return Check(ctx, Options{Change: Change{Dir: repo.Dir, Diff: r}})
		},
		"evaluate": func(ctx context.Context, r io.Reader) card.Card {
			return Evaluate(ctx, EvaluateOptions{Change: Change{Dir: repo.Dir, Base: "HEAD"}, Answer: r})
		},
		"review prompt": func(ctx context.Context, r io.Reader) card.Card {
			_, _, err := ReviewPrompt(ctx, Change{Dir: repo.Dir, Diff: r})
			return Errored(card.CommandEvaluate, "review", err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			temp := t.TempDir()
			t.Setenv("TMPDIR", temp)
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			c := run(ctx, stuck{interrupt, t.Context().Done()})
			cardtest.Want(t, c, card.Error)
			if left, _ := filepath.Glob(temp + string(os.PathSeparator) + "*"); c.Checks[0].Detail != errInterrupted.Error() || left != nil {
				t.Errorf("got %+v, and %q is left", c.Checks, left)
			}
		})
	}
}

func TestAnInterruptWaitsForCleaningUp(t *testing.T) {
	var w watchdog
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if !w.finishes(ctx, func() {
		defer w.allow(rollbackGrace)()
		interrupt()
		time.Sleep(usualGrace * 3 / 2)
	}) {
		t.Error("the work was given up")
	}
}
