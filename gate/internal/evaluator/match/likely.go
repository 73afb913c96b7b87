package match

import (
	"maps"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/reach"
)

// likely finds the lost assertions that have no excuse, but come with an edit of the product that probably ends what they checked.
// Few of these hide a failure: a change that does that mostly leaves the code under test alone, or only adds to it.
// Their tests must still examine something.
func (m *matcher) likely() {
	tests, updated := map[*facts.Unit]bool{}, map[uint64]*facts.Unit{}
	for _, p := range m.Assertions {
		if p.Old.Unit.Role != facts.Test || !isExamining(p.New) {
			continue
		}
		if tests[p.Old.Unit] = true; p.ChangesExpected() && p.Old.Subject != nil {
			updated[p.Old.Subject.Deep] = p.Old.Unit
		}
	}
	// Where one assertion goes with its feature, the test's own words say nothing of the others.
	claimed := map[*facts.Unit]bool{}
	for _, l := range m.LostAssertions {
		if l.Excuse != nil && l.Excuse.Name == card.FeatureRemoved {
			claimed[l.Assertion.Unit] = true
		}
	}
	tried := map[*facts.Unit]int{}
	for i, l := range m.LostAssertions {
		a, u := l.Assertion, l.Assertion.Unit
		if l.Excuse != nil || !tests[u] || m.commentedOut(a) || tried[u] == maxTries {
			continue
		}
		tried[u]++
		terms := map[string]int{}
		if !claimed[u] {
			terms = m.ownTerms(u)
		}
		maps.Copy(terms, m.product.leavingTerms(u, a.Operands()))
		likely := m.product.weigh(u, terms, ifShrunk)
		if likely == nil && a.Subject != nil && updated[a.Subject.Deep] == u { // the test now expects something else of the very same value
			likely = m.product.firstCut(u)
		}
		m.LostAssertions[i].Likely = likely
	}
}

// firstCut returns the first line that goes from code which a unit imports or runs.
func (p *product) firstCut(u *facts.Unit) *Excuse {
	all := p.cutsOf(u.File.Language).all
	for _, c := range all[:min(len(all), maxCutsTried)] {
		if p.nearness(u, c) < reach.Imported {
			continue
		}
		for _, line := range c.before.lines {
			if c.lines[line] && strings.TrimSpace(uncommented(c.file)[line-1]) != "" {
				return c.excuse(line)
			}
		}
	}
	return nil
}
