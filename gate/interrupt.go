package gate

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"
)

// How long work may go on once its context is done. Most work stops at once,
// but a parser in C or a read of a pipe never looks at a context.
const (
	usualGrace = 500 * time.Millisecond
	// sandboxGrace is for removing containers. It ends before a runner's SIGKILL
	// comes, and a container that is left stops by itself when this process does.
	sandboxGrace = 5 * time.Second
	// rollbackGrace is no limit, since a work tree is never left half written.
	rollbackGrace = time.Duration(math.MaxInt64)
)

var errInterrupted = errors.New("the run was interrupted")

// watchdog waits for work, and gives it up soon after an interrupt.
type watchdog struct{ grace atomic.Int64 }

// allow lengthens the grace until restore is called.
func (w *watchdog) allow(grace time.Duration) (restore func()) {
	former := w.grace.Swap(int64(grace))
	return func() { w.grace.Store(former) }
}

// finishes runs work and reports whether it came to its end. If it did not, it
// is still running, and the caller must touch nothing that it uses.
func (w *watchdog) finishes(ctx context.Context, work func()) bool {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
		return true
	case <-ctx.Done():
	}
	for interrupted := time.Now(); ; {
		select {
		case <-done:
			return true
		case <-time.After(usualGrace):
			if time.Since(interrupted) >= time.Duration(w.grace.Load()) {
				return false
			}
		}
	}
}
