package match

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	held "github.com/diffledger/diffledger/gate/internal/evaluator/facts/checks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tools"
)

// newToolRuns returns the commands that the change writes into CI to run a linter, a formatter or the like, and that can fail it.
var newToolRuns = facts.Derive(func(c *facts.Change) []*held.Run {
	if !slices.ContainsFunc(c.Head.Changed, func(f *facts.File) bool { return held.Commands(f) != "" }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(held.SurveyCI(c.Head, false).Runs), func(r *held.Run) bool {
		isNew := func(call held.Call) bool {
			f := c.Head.Open(call.Path)
			return f != nil && f.Change != nil && f.Change.Adds(call.Line, call.Line)
		}
		byHand := func(s held.Setting) bool { return s.Key == held.Trigger && s.Strength <= held.ByHand }
		return r.Tool == nil || r.Entry.Stage != held.InCI || r.Has(held.Disabled) || r.Has(held.FailureIgnored) ||
			slices.ContainsFunc(r.Restraints, byHand) || !slices.ContainsFunc(r.Calls, isNew) ||
			!slices.Contains([]tools.Kind{tools.Lint, tools.Format, tools.Types, tools.Security, tools.Spelling}, r.Kind)
	})
})

// runByCI excuses a test that only ran a tool, where CI now runs that tool with the same flags.
func (m *matcher) runByCI(u *facts.Unit) *Excuse {
	runs := newToolRuns(m.change)
	if len(runs) == 0 || slices.ContainsFunc(callsOf(u), func(call *syntax.Node) bool { return u.File.Follow(call).Product }) {
		return nil
	}
	var said []string
	for n := range u.Body.All() {
		if n.Is(syntax.String) || n.Is(syntax.Ident) {
			said = append(said, strings.Fields(n.Name)...)
		}
	}
	for _, r := range runs {
		call := r.Call()
		lacks := func(word string) bool {
			return strings.HasPrefix(word, "--") && !slices.Contains(strings.Fields(call.Text), word)
		}
		if f := m.change.Head.Open(call.Path); f != nil && slices.Contains(said, r.Name) && !slices.ContainsFunc(said, lacks) {
			return &Excuse{Name: card.Moved, File: f, Line: call.Line, Code: r.Name}
		}
	}
	return nil
}
