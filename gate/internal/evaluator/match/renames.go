package match

import (
	"cmp"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// renamed returns the name under which a function or a type that goes comes back with the same body, or else its own.
func (p *product) renamed(from *facts.Unit, name string) string {
	r := p.of(from.File.Language)
	if r.functions[name] <= 0 {
		return name
	}
	if r.renames == nil {
		r.renames = p.renamesIn(r)
	}
	return cmp.Or(r.renames[name], name)
}

func (p *product) renamesIn(r *removals) map[string]string {
	arrivals, renames := map[uint64]string{}, map[string]string{}
	for _, f := range r.files {
		visitProduct(p.change.Head.File(f.New), func(n *syntax.Node, _ scope) {
			if (n.Is(syntax.Func) || n.Is(syntax.Class)) && n.Name != "" && r.functions[n.Name] < 0 {
				arrivals[n.Kids[1].Hash] = n.Name
			}
		})
	}
	for name, sites := range r.defined {
		for _, s := range sites {
			renames[name] = cmp.Or(renames[name], arrivals[s.at.Kids[1].Hash])
		}
	}
	return renames
}
