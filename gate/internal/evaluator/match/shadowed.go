package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// shadowed excuses a test that a later function of the same block declares again. Either that one hid it, or neither compiled.
func (m *matcher) shadowed(u *facts.Unit) *Excuse {
	if !u.At.Is(syntax.Func) || !m.remains(u).tests[u.Name] {
		return nil
	}
	signature := func(u *facts.Unit) uint64 {
		return syntax.New(syntax.List, "", append([]*syntax.Node{u.At.Kids[0]}, u.At.Marks...)...).Hash
	}
	inBlock := func(u *facts.Unit) bool { return slices.Contains(u.Parent.Body.Kids, u.At) }
	for _, later := range u.Parent.Children {
		if later.Name != u.Name || later.At.Start <= u.At.Start || !later.At.Is(syntax.Func) || signature(later) != signature(u) {
			continue
		}
		if next := m.successor[later]; next != nil && len(later.Skips) == len(u.Skips) && inBlock(u) && inBlock(later) {
			return m.prove(excuseIn(card.Moved, next))
		}
	}
	return nil
}

// namesake excuses a test where another of the same name stays beside it, and has all its values and assertions.
func (m *matcher) namesake(u *facts.Unit) *Excuse {
	group := m.successor[u.Parent]
	if !u.At.Is(syntax.Func) || group == nil || len(u.Assertions) == 0 || len(u.Tables) > 0 || !m.remains(u).tests[u.Name] {
		return nil
	}
	i := slices.IndexFunc(group.Children, func(other *facts.Unit) bool { return other.Role == facts.Test && other.Name == u.Name })
	if i < 0 {
		return nil
	}
	other, made, values := group.Children[i], map[uint64]bool{}, wordsOf(u.Values...)
	for _, a := range other.Assertions {
		made[a.Key()] = made[a.Key()] || a.Live() && a.Guard == nil
	}
	if slices.ContainsFunc(u.Assertions, func(a *facts.Assertion) bool { return !made[a.Key()] }) || !other.At.Is(syntax.Func) ||
		other.At.Kids[0].Hash != u.At.Kids[0].Hash || values.shared(namesOf(other)) < len(values) || len(m.new.skipsOf(other)) > len(m.old.skipsOf(u)) {
		return nil
	}
	return m.prove(excuseIn(card.Moved, other))
}
