package testrun

import (
	"context"
	"errors"
	"fmt"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/policy"
)

// Trial is what one run of a policy's tests showed.
type Trial struct {
	Ran, Failed int
	Measured    bool
}

// Try runs the tests once, on the head of a change that may be empty. Its error says why none ran.
func Try(ctx context.Context, c *facts.Change, tests *policy.Tests, progress func(string)) (Trial, error) {
	r, j := prepare(c, tests, progress)
	m := mix{code: head, tests: head, log: "trial", title: "the tests"}
	result, err := r.once(ctx, m, "")
	if err = errors.Join(err, r.close(ctx)); err != nil {
		return Trial{}, err
	}
	switch {
	case !result.sound():
		return Trial{}, errors.New(j.mask(result.trouble))
	case result.executed == 0:
		t := j.masked(result.failures[0])
		return Trial{}, fmt.Errorf("no test ran, because %s does not build or run: %s", j.name(title(t)), shorten(t.Assertion()))
	}
	return Trial{Ran: result.executed, Failed: len(result.failures), Measured: len(r.measured[m].Coverage) > 0}, nil
}
