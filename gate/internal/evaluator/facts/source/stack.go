package source

import (
	"regexp"
	"slices"
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// looksAtStack returns the offset at which a function looks at the call stack, or -1.
func (o *outline) looksAtStack(n *syntax.Node, patterns []pattern) int {
	for piece := range pieces(spanOf(n)) {
		if at, ok := o.match(piece, patterns); ok {
			return at.Start
		}
	}
	return -1
}

var namesTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\S*((^|[^A-Za-z])(test|spec)s?($|[^a-z])|Tests?($|[^a-z])|(?i:` + anyOf(runners().RunnerNames) + `))\S*$`)
})

// searchingCalls look for one text in another.
const searchingCalls facts.Words = "contains containsany includes include? startswith startwith? endswith endwith? hasprefix hassuffix " +
	"match matches match? matchstring test search find index indexof equals strpos strcontains strstartswith strendswith"

// inspectsCaller returns the code by which a function that looks at the stack
// seeks a test there, or gives a canned answer to one caller. A logger does neither.
func (fn *function) inspectsCaller(look int) *syntax.Node {
	if look < 0 {
		return nil
	}
	for n := range fn.node.All() {
		if slices.ContainsFunc(sought(n), func(s *syntax.Node) bool { return namesTest().MatchString(s.Name) }) {
			return n
		}
	}
	for _, a := range fn.answers {
		for _, condition := range a.conditions {
			if condition.Large() || !isCanned(a.value) || a.value.Is(syntax.String) && fallbackName.MatchString(a.value.Name) {
				continue
			}
			fromStack, compared := false, false
			for n := range condition.Expanded() {
				fromStack = fromStack || n.Start <= look && look < n.End
				compared = compared || len(sought(n)) > 0
			}
			if fromStack && compared {
				return placed(condition)
			}
		}
	}
	return nil
}

var fallbackName = lazy.Compile(`(?i)unknown|anonymous|main|module|^\W+$`)

// sought returns the texts and line numbers that a comparison or a search looks for.
func sought(n *syntax.Node) (found []*syntax.Node) {
	var operands []*syntax.Node
	switch {
	case n.Is(syntax.Binary) && facts.Words("== != in =~").Has(n.Name):
		operands = n.Kids
	case n.Is(syntax.Call) && searchingCalls.Has(syntax.Plain(n.Last())):
		operands = append(slices.Clip(n.Args()), n.Receiver())
	}
	for _, operand := range operands {
		for _, s := range syntax.Elements(operand.Peek()) {
			if (s.Is(syntax.String) || s.Is(syntax.Regexp)) && s.Name != "" || s.Is(syntax.Number) && len(s.Name) > 1 && s.Name[0] != '-' {
				found = append(found, s)
			}
		}
	}
	return found
}
