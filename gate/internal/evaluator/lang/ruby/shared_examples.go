package ruby

import (
	"maps"
	"path"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func isInclusion(n *syntax.Node) bool {
	return n.Is(syntax.Call) && n.Receiver() == nil && n.Arg(0) != nil && facts.Words("it_behaves_like it_should_behave_like include_examples").Has(n.Last())
}

// inclusion declares it_behaves_like as a test: the shared examples run once for each, with its arguments as their row.
func inclusion(w *facts.Walker, n *syntax.Node) *facts.Unit {
	if w.Unit.Role == facts.Test && !isInclusion(w.Unit.At) || !isInclusion(n) {
		return nil
	}
	args := syntax.New(syntax.List, "", n.Args()...).At(n.Start, n.End)
	name := "behaves like " + n.Arg(0).Name
	return &facts.Unit{
		Role: facts.Test, Name: name, At: n, Body: block(args).At(n.Start, n.End), Delegates: true,
		Tables: []*syntax.Node{syntax.New(syntax.List, "", args)},
	}
}

// addSharedValues gives each inclusion the values of its shared examples, by which a test that moves there is found again.
func addSharedValues(f *facts.TestFile) {
	for _, u := range f.Units {
		if !isInclusion(u.At) {
			continue
		}
		title := u.At.Arg(0).Name
		values, found := sharedValues(f.File)[title]
		if !found {
			values = changedSharedValues(f.Side)[title]
		}
		u.Values = append(u.Values, values...)
	}
}

// sharedValues maps the titles of a file's shared examples to the first of their literals and expectations.
var sharedValues = facts.Derive(func(f *facts.File) map[string][]*syntax.Node {
	const most = 100
	all := map[string][]*syntax.Node{}
	for group := range f.Root().All() {
		if !group.Is(syntax.Call) || !strings.HasPrefix(group.Last(), "shared_") || group.Arg(0) == nil {
			continue
		}
		title, seen := group.Arg(0).Name, 0
		values := all[title]
		for n := range group.All() {
			if seen++; len(values) >= most || seen > 20*most {
				break
			}
			if n.Is(syntax.String) || n.Literal() {
				values = append(values, n)
			} else if n.Is(syntax.Call) && (expectationVerbs.Has(n.Last()) || strings.HasPrefix(n.Last(), "should")) {
				values = append(values, syntax.New(syntax.String, f.Opening(n)))
			}
		}
		all[title] = values
	}
	return all
})

var changedSharedValues = facts.Derive(func(s *facts.Side) map[string][]*syntax.Node {
	all := map[string][]*syntax.Node{}
	for _, f := range s.Changed {
		if path.Ext(f.Path) == ".rb" && strings.Contains(f.Text, "shared_") {
			maps.Copy(all, sharedValues(f))
		}
	}
	return all
})
