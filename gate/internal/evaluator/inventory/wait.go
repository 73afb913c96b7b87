package inventory

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/suite"
	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	// waiter matches the helpers that poll until something holds, and fail the test if it never does.
	waiter = lazy.Compile(`^_?(?i:a?wait_?(?:for|until)|poll_?(?:for|until)|eventually)`)
	clock  = lazy.Compile(`^(?i:now|time|monotonic|nanoTime|currentTimeMillis)$`)
)

// waits is what a unit newly hands to polling helpers.
type waits struct {
	// values holds the helpers' arguments, and conditions all the code in them.
	values, conditions hashes
}

func waitsIn(calls []*code.Node) waits {
	w := waits{values: hashes{}, conditions: hashes{}}
	for _, call := range calls {
		if !waiter.MatchString(call.Last()) || call.Large() {
			continue
		}
		for _, arg := range call.Args() {
			for arg.Is(code.Other) && len(arg.Kids) == 1 { // &path
				arg = arg.Kids[0]
			}
			w.values[arg.Hash] = true
			for n := range arg.All() {
				w.conditions[n.Hash] = true
			}
		}
	}
	return w
}

// cover reports whether a check is of what is now waited for, or is the time limit of a loop that polled.
func (w waits) cover(c *suite.Check) bool {
	switch c.Relation {
	case claim.True:
		receiver := c.Subject.Receiver()
		return c.Subject.Is(code.Call) && (w.conditions[c.Subject.Hash] || receiver != nil && len(c.Subject.Args()) == 0 && w.values[receiver.Hash])
	case claim.Below, claim.Above:
		return len(w.values) > 0 && slices.ContainsFunc(c.Operands(), func(n *code.Node) bool { return n.Is(code.Call) && clock.MatchString(n.Last()) })
	}
	return false
}
