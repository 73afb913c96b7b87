package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	// waiter matches the helpers that poll until something holds, and fail the test
	// if it never does. The group is what the name says of that, as in wait_for_file.
	waiter = lazy.Compile(`^_?(?i:a?wait_?(?:for|until)|poll_?(?:for|until)|eventually)(.*)`)
	clock  = lazy.Compile(`^(?i:now|time|monotonic|nanoTime|currentTimeMillis)$`)
)

// waits is what a unit newly hands to polling helpers.
type waits struct {
	// conditions holds all the code in the helpers' arguments, and values the
	// arguments of those whose name is the condition. Each stands for one check.
	conditions, values hashes
	// looped holds the code of the old unit's loops.
	looped map[*syntax.Node]bool
}

func waitsIn(d *unitDiff, calls []*syntax.Node) waits {
	w := waits{values: hashes{}, conditions: hashes{}, looped: map[*syntax.Node]bool{}}
	for _, call := range calls {
		name := waiter.FindStringSubmatch(call.Last())
		if name == nil || call.Large() {
			continue
		}
		for _, arg := range call.Args() {
			for arg.Is(syntax.Other) && len(arg.Kids) == 1 { // &path
				arg = arg.Kids[0]
			}
			w.values[arg.Hash] = w.values[arg.Hash] || name[1] != ""
			for n := range arg.All() {
				w.conditions[n.Hash] = true
			}
		}
	}
	if len(w.conditions) == 0 {
		return w
	}
	for n := range d.old.Body.All() {
		for _, kid := range n.Kids {
			w.looped[kid] = w.looped[n] || n.Is(syntax.Loop)
		}
	}
	return w
}

// cover reports whether a check is of what is now waited for, or is the time limit of a loop that polled.
func (w waits) cover(c *facts.Assertion) bool {
	switch receiver := c.Subject.Receiver(); {
	case c.Relation == assertion.Below || c.Relation == assertion.Above:
		return w.looped[c.At] && slices.ContainsFunc(c.Operands(), func(n *syntax.Node) bool { return n.Is(syntax.Call) && clock.MatchString(n.Last()) })
	case c.Relation != assertion.True || !c.Subject.Is(syntax.Call):
		return false
	case receiver != nil && len(c.Subject.Args()) == 0 && w.values[receiver.Hash]:
		w.values[receiver.Hash] = false
		return true
	}
	return w.conditions[c.Subject.Hash]
}
