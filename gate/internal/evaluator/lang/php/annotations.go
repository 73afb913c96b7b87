package php

import (
	"cmp"
	"sort"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// The groups are the name of an annotation that PHPUnit obeys, and the rest of its line.
var annotation = lazy.Compile(`@(test|testWith|dataProvider|requires|group|before|after|beforeClass|afterClass|doesNotPerformAssertions|` +
	`expectedException(?:Message|MessageRegExp|Code)?)(?:[ \t]+([^\n]*?))?[ \t]*(?:\*/|\n)`)

// annotate gives each class and method the annotations of its doc comment, as the attributes that replace them.
func annotate(t *syntax.Tree, text string) {
	for n := range t.Root.All() {
		if !n.Is(syntax.Class) && !n.Is(syntax.Func) || n.Name == "" {
			continue
		}
		// The comment stands before the attributes, or after them.
		first := sort.Search(len(t.Comments), func(i int) bool { return t.Comments[i].End > n.Start })
		for next := n.Start; first > 0 && strings.TrimSpace(text[t.Comments[first-1].End:next]) == ""; next = t.Comments[first].Start {
			first--
		}
		end := cmp.Or(n.Kids[0].Start, n.Kids[1].Start)
		var found []*syntax.Node
		for i := first; i < len(t.Comments) && t.Comments[i].End <= end; i++ {
			if at := t.Comments[i]; strings.HasPrefix(text[at.Start:], "/**") {
				found = append(found, annotations(text[at.Start:at.End], at.Start)...)
			}
		}
		n.Marks = append(found, n.Marks...)
	}
}

func annotations(comment string, offset int) (found []*syntax.Node) {
	for _, m := range annotation.FindAllStringSubmatchIndex(comment, -1) {
		name := strings.ToUpper(comment[m[2]:m[2]+1]) + comment[m[2]+1:m[3]]
		add := func(start, end int) {
			var args []*syntax.Node
			if start < end {
				args = append(args, syntax.New(syntax.String, comment[start:end]).At(offset+start, offset+end))
			}
			found = append(found, syntax.NewCall(syntax.New(syntax.Ident, name), args).At(offset+m[0], offset+max(end, m[3])))
		}
		if name != "TestWith" {
			add(m[4], m[5])
			continue
		}
		// Each line from here on that is a JSON array is a row.
		start := m[3]
		for line := range strings.Lines(comment[start:]) {
			row := strings.Trim(line, " \t\n*/")
			if strings.HasPrefix(row, "[") {
				at := start + strings.Index(line, "[")
				add(at, at+len(row))
			} else if start > m[3] {
				break
			}
			start += len(line)
		}
	}
	return found
}
