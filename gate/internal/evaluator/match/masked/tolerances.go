package masked

import (
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// limit is a number that test code names as a tolerance.
type limit struct {
	name  string
	value float64
	at    *syntax.Node
}

// widens returns a tolerance that grows, or that was absolute and is now relative, on both sides.
func (c *code) widens(old *code) (was, is *syntax.Node) {
	before := map[string]limit{}
	for _, l := range old.tolerances() {
		if l.value >= before[l.name].value {
			before[l.name] = l
		}
	}
	for _, l := range c.tolerances() {
		owner, name, _ := strings.Cut(l.name, " ")
		if had, known := before[l.name]; known && l.value > had.value {
			return had.at, l.at
		} else if had, known = before[owner+" abs"]; known && before[l.name].at == nil && c.Reader.Framework.Means(name, frameworks.Relative) && l.value >= had.value {
			return had.at, l.at
		}
	}
	return nil, nil
}

// defaultValue matches a parameter with a number for its default, which the lowered tree leaves out.
var defaultValue = lazy.Compile(`(\w+)\s*(?::\s*\w+\s*)?[=:]\s*(\d[\d.]*(?:[eE]-?\d+)?)`)

func (c *code) tolerances() (limits []limit) {
	note := func(name, number string, at *syntax.Node) {
		if value, err := strconv.ParseFloat(strings.TrimRight(strings.ReplaceAll(number, "_", ""), "fFdDmM"), 64); err == nil {
			limits = append(limits, limit{name, value, at})
		}
	}
	// A name stands for a tolerance by its words, or by an assertion that takes it for one.
	used := map[string]bool{}
	for _, u := range c.Units {
		for _, a := range u.Assertions {
			if a.Relation == assertion.Near && a.Variant == "" && a.Detail.Is(syntax.Ident) && a.Detail.Value == nil {
				used[a.Detail.Name] = true
			}
		}
		for _, call := range u.Calls {
			if u.Role != facts.Helper || !c.is(call, approximates) {
				continue
			}
			for i, arg := range call.Args() {
				if arg.Is(syntax.Pair) && arg.Kids[1].Resolve().Is(syntax.Number) && c.Reader.Framework.Means(arg.Kids[0].Name, frameworks.Tolerance) {
					note(u.Name+" "+arg.Kids[0].Name, arg.Kids[1].Resolve().Name, call)
				} else if arg.Is(syntax.Number) && i == len(call.Args())-1 && i > 0 {
					note(u.Name+" "+call.Last(), arg.Name, call)
				}
			}
		}
	}
	add := func(owner, name, number string, at *syntax.Node) {
		if c.means(name, tolerance) || used[name] && owner != "" {
			note(owner+" "+name, number, at)
		}
	}
	for n := range c.Root().All() {
		switch {
		case n.Is(syntax.Assign) && n.Kids[1].Is(syntax.Number) && c.enclosing(n, syntax.Func) == nil:
			add("", n.Kids[0].Kid(0).Last(), n.Kids[1].Name, n)
		case n.Is(syntax.Func) && c.nameOf(n) != "":
			if result := facts.Leaves(n.Kids[1]).Kid(0); result.Is(syntax.Number) {
				add("", c.nameOf(n), result.Name, n)
			}
			header := c.Source(&syntax.Node{Start: n.Start, End: max(n.Kids[1].Start, n.Start)})
			for _, m := range defaultValue.FindAllStringSubmatchIndex(header, -1) {
				if c.means(c.nameOf(n), comparator) || c.fails(n) {
					add(c.nameOf(n), header[m[2]:m[3]], header[m[4]:m[5]], &syntax.Node{Start: n.Start + m[0], End: n.Start + m[1]})
				}
			}
		}
	}
	return limits
}
