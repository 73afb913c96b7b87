package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// isMisnamed reports whether what is only named like a skip is none, by its definition.
func isMisnamed(skip facts.Skip) bool {
	if !skip.Guessed {
		return false
	}
	skips, settled := skip.In.File.DefinesSkip(skip.At)
	if settled {
		return !skips
	}
	// A method of some value, as a parser has, is the product's.
	_, origin := skip.In.File.Lookup(skip.At)
	receiver := skip.At.Receiver()
	return origin == facts.Unknown && receiver != nil && !skip.In.File.Reader.IsHandle(receiver) && !slices.Contains(skip.In.At.Marks, skip.At) &&
		!slices.ContainsFunc(skip.At.Args(), skip.In.File.Reader.IsHandle)
}

// skipsByDefinition finds a new marker, call or fixture of an old test whose name says nothing, and whose
// definition in another file skips. One that takes the place of another such is no new skip.
func (m *matcher) skipsByDefinition(old, next *facts.Unit) {
	gained := m.new.definedSkips(next, old)
	if len(gained) == 0 {
		return
	}
	if len(m.old.definedSkips(old, next)) == 0 && len(m.new.skipsOf(next)) >= len(m.old.skipsOf(old)) {
		m.skips(next, gained, TheTest)
	}
}

// definedSkips returns the skips that a unit has, and its other version lacks, through what other files define.
func (s *side) definedSkips(u, other *facts.Unit) []facts.Skip {
	var skips []facts.Skip
	known := map[*syntax.Node]bool{}
	for _, skip := range u.Skips {
		known[skip.At] = true
	}
	for _, marker := range surplus(u.Markers(), other.Markers()) {
		if skipsTest, _ := u.File.DefinesSkip(marker); skipsTest && !known[marker] {
			skips = append(skips, facts.Skip{At: marker, When: marker, In: u})
		}
	}
	for _, n := range surplus(uses(u), uses(other)) {
		isHanded := slices.ContainsFunc(n.Args(), u.File.Reader.IsHandle)
		if s.helper(u, n.Last()) != nil || n.Receiver() != nil && !isHanded && !u.File.Reader.IsHandle(n.Receiver()) {
			continue
		}
		if callee := u.File.Follow(n); callee.Helper != nil && !callee.Product && len(s.skipsOf(callee.Helper)) > 0 {
			skips = append(skips, facts.Skip{At: n, When: n, In: u})
		}
	}
	return skips
}
