package suite

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

var rust = adapter{
	style:      always(claim.Style{}),
	holdsTests: func(v *tree.Version) bool { return supportsTests(v) || rustTestText.MatchString(v.Text) },
	declare:    declareRust,
	finish:     finishRust,
}

var (
	rustTestText = lazy.Compile(`#\[[^\]\n]*test`)
	rustTest     = lazy.Compile(`(?:^|_)test$|^(?:rstest|test_case|quickcheck)$`)
	rustCfg      = lazy.Compile(`^cfg$`)
	// A macro of the project's own may well assert.
	rustMacro         = lazy.Compile(`\w+![(\[{]`)
	rustStandardMacro = lazy.Compile(`^(?:e?print(?:ln)?|dbg|format|vec|write(?:ln)?|todo|assert(?:_eq|_ne)?)!`)
)

// IsRustTestCode reports whether an item is a test or is compiled only for tests.
func IsRustTestCode(n *code.Node) bool {
	return slices.ContainsFunc(n.Marks, func(mark *code.Node) bool {
		return rustTest.MatchString(mark.Last()) || slices.ContainsFunc(cfgTerms(mark), isTestTerm)
	})
}

func isTestTerm(n *code.Node) bool { return n.Named(code.Ident, "test") }

// cfgTerms returns the conditions that must all hold for a cfg attribute's item to be compiled.
func cfgTerms(mark *code.Node) []*code.Node {
	switch {
	case mark.Last() != "cfg":
		return nil
	case mark.Arg(0).Last() == "all":
		return mark.Arg(0).Args()
	}
	return mark.Args()
}

// cfgOf returns the cfg attribute of a statement, or nil.
func cfgOf(n *code.Node) *code.Node { return hasMark(n, rustCfg) }

// hasRivalCfgs reports whether a block has statements for more than one configuration.
func hasRivalCfgs(block *code.Node) bool {
	var first *code.Node
	for _, n := range block.Kids {
		if cfg := cfgOf(n); first == nil {
			first = cfg
		} else if cfg != nil && !code.Same(cfg, first) {
			return true
		}
	}
	return false
}

func declareRust(w *walker, n *code.Node) *Unit {
	switch {
	case w.unit.Role != Group:
	case n.Is(code.Class) && IsRustTestCode(n) && strings.HasSuffix(w.file.Source(n), ";"):
		u := function(Test, n) // `#[cfg(test)] mod tests;` is what makes another file's tests run
		u.Delegates = true
		return u
	case n.Is(code.Class):
		return function(Group, n)
	case n.Is(code.Func) && hasMark(n, rustTest) != nil:
		return w.rustTest(n)
	case strings.HasSuffix(n.Last(), "test") && n.Arg(0).Is(code.Ident) && n.Arg(1).Is(code.Func):
		return &Unit{Role: Test, Name: n.Arg(0).Name, At: n, Body: n.Arg(1).Kids[1], Delegates: true}
	}
	return nil
}

func (w *walker) rustTest(n *code.Node) *Unit {
	outer, u := w.unit, function(Test, n)
	w.unit = u
	for _, macro := range rustMacro.FindAllString(w.file.Source(u.Body), -1) {
		u.Delegates = u.Delegates || !rustStandardMacro.MatchString(macro)
	}
	var rows []*code.Node
	for _, mark := range n.Marks {
		switch mark.Last() {
		case "should_panic":
			w.add(mark, claim.Claim{Relation: claim.Throws, Detail: mark.Arg(0).Kid(1)})
		case "case", "test_case":
			rows = append(rows, mark)
		}
	}
	if rows != nil {
		w.table(code.New(code.List, "", rows...))
	}
	w.unit = outer
	return u
}

// finishRust makes skips of cfg attributes, and drops the product code that shares the file.
func finishRust(f *File) {
	testCode := map[*Unit]bool{f.Units[0]: supportsTests(f.Version)}
	product := map[string]bool{}
	for _, u := range f.Units {
		testCode[u] = testCode[u] || testCode[u.Parent] || u.Role == Test || IsRustTestCode(u.At)
		if !testCode[u] {
			u.Checks, u.Tables, u.Calls, u.Delegates = nil, nil, nil, false
			product[u.Name] = true
		}
	}
	for _, u := range f.Units {
		// A function of the product is no assertion, though its name be check_ or compare_.
		u.Checks = slices.DeleteFunc(u.Checks, func(c *Check) bool {
			isCall := c.Relation == claim.Custom && c.Subject == nil && product[c.Variant]
			if isCall {
				u.Calls = append(u.Calls, c.At)
			}
			return isCall
		})
		for _, mark := range u.At.Marks {
			for _, term := range cfgTerms(mark) {
				if !isTestTerm(term) && u.Role != Helper {
					never := term.Last() == "any" && len(term.Args()) == 0 || term.Named(code.Const, "false") || isTestTerm(term.Arg(0)) && term.Last() == "not"
					u.Skips = append(u.Skips, Skip{At: mark, When: term, Always: never, In: u})
				}
			}
		}
	}
}
