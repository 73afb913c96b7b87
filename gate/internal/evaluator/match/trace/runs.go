package trace

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Run is one run of a test, for one row.
type Run struct {
	tracer  *Tracer
	actions []*action
	// Borrowed marks a run for a group other than the test's own.
	Borrowed bool
}

// action is a call of code that cannot be read, or an assignment to a part of a value.
type action struct {
	value *syntax.Node
	// at and in are the call's code and unit, and nil for an assignment.
	at *syntax.Node
	in *facts.Unit
	// isStep marks one whose result is not used, and asserted one in an assertion's operands.
	isStep, asserted bool
	row              *syntax.Node
}

func (t *Tracer) act(a *action) {
	if t.calls[a.value], a.row = a, t.row; !t.muted {
		t.actions = append(t.actions, a)
	}
}

// IsTemplate reports whether a check is of a test that other groups run, and lacks what they give it.
func (c *Check) IsTemplate() bool {
	return !c.Run.Borrowed && c.Run.tracer.borrowed[c.At] && c.Sketch().Open
}

// StandsAlone reports whether the test does nothing before a check but work out its subject.
func (c *Check) StandsAlone() bool {
	own := slices.Collect(syntax.New(syntax.List, "", c.Operands()...).All())
	return c.Subject != nil && len(c.Test.At.Marks) <= 1 && len(c.Test.Fixtures()) == 0 && len(c.before) <= maxActions &&
		!slices.ContainsFunc(c.before, func(a *action) bool {
			return !c.isOtherRow(a) && !slices.Contains(own, a.value) && (!a.asserted || a.value.Hash == c.Subject.Hash)
		})
}

func (c *Check) isOtherRow(a *action) bool { return a.row != nil && c.Row != nil && a.row != c.Row }

// RunsOver reports whether a check is made for each element of a value, and so not at all for one that is missing.
func (c *Check) RunsOver(value *syntax.Node) bool {
	for n := range syntax.New(syntax.List, "", c.Operands()...).All() {
		if n.Named(syntax.Other, each) && slices.ContainsFunc(slices.Collect(n.All()), func(part *syntax.Node) bool { return part.Hash == value.Hash }) {
			return true
		}
	}
	return false
}

// IsOfProduct reports whether one of the sketch's names is known to be declared in the product.
func (c *Check) IsOfProduct(name string) bool {
	return slices.ContainsFunc(c.before[max(0, len(c.before)-maxActions):], func(a *action) bool {
		return a.at != nil && nameOf(a.value) == name && a.in.File.Follow(a.at).Product
	})
}

// Aggregates reports whether a check's subject is made by a filter, a mapping or a choice.
func (c *Check) Aggregates() bool {
	for n := range c.Subject.All() {
		isFunction := func(arg *syntax.Node) bool {
			return arg.Is(syntax.Ident) && !arg.Local && !isConstant(arg) || arg.Is(syntax.Other) && arg.Name != outcome
		}
		if n.Is(syntax.If) || n.Is(syntax.Other) && strings.Contains(n.Name, "_clause") || n.Is(syntax.Call) && slices.ContainsFunc(n.Args(), isFunction) {
			return true
		}
	}
	return false
}

// Done returns the values and the names of all that the check's run does for its row.
func (c *Check) Done() *Sketch {
	if c.done == nil {
		s := newSketcher(c)
		first := max(0, len(c.before)-maxActions)
		for _, a := range c.Run.actions[min(first, len(c.Run.actions)):min(first+2*maxActions, len(c.Run.actions))] {
			if !c.isOtherRow(a) {
				s.take(a.value, true, false)
			}
		}
		s.take(c.Subject, true, false)
		c.done = s.Sketch
	}
	return c.done
}
