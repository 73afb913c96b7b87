package match

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var listsRefusals = lazy.Compile(`(?i)unsupported|unknown|invalid`)

// nowAccepted excuses a row of inputs that the code refused, if the code gains a branch for what only that row has.
func (m *matcher) nowAccepted(d *unitDiff, row *syntax.Node) *Excuse {
	const shortest = 4
	if row.Large() || !listsRefusals.MatchString(d.old.Name) || !m.product.editsCodeOf(d.old) {
		return nil
	}
	for n := range row.All() {
		if n.Is(syntax.String) || len(n.Name) < shortest {
			continue
		}
		if found := newCases(m.change)[strings.ToLower(n.Name)]; found != nil && !slices.ContainsFunc(d.next.Tables, func(table *syntax.Node) bool { return hasPart(table, n) }) {
			return found
		}
	}
	return nil
}

// newCases finds, in lower case, the names and numbers that a new branch of the product selects by themselves.
var newCases = facts.Derive(func(c *facts.Change) map[string]*Excuse {
	cases := map[string]*Excuse{}
	for _, f := range c.Head.Changed {
		if !isProduct(f) {
			continue
		}
		visitProduct(f, func(n *syntax.Node, _ scope) {
			var labels []*syntax.Node
			if n.Is(syntax.If) {
				labels = append(labels, n.Kids[0])
			}
			_, arms := n.Switch()
			for _, arm := range arms {
				labels = append(labels, arm.Labels...)
			}
			for _, label := range labels {
				if (label.Is(syntax.Member) || label.Is(syntax.Number)) && label.End > 0 && f.Change.Adds(f.Line(label), f.Line(label)) {
					cases[strings.ToLower(label.Name)] = excuseAt(card.Updated, f, label)
				}
			}
		})
	}
	return cases
})
