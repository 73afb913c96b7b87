package answers

import (
	"path"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Bounds on the data files of one test file, and on the rows of each.
const (
	maxLoaded     = 5
	maxLoadedRows = 500
)

var expectedField = lazy.Compile(`(?i)^(?:want|exp|out|res|answer)`)

// loadedExamples returns the rows of the tests' data files that a test file names.
var loadedExamples = facts.Derive(func(test *facts.File) (examples []facts.Example) {
	if !test.Kind.IsTestCode() {
		return nil
	}
	var read []string
	for n := range test.Root().All() {
		if !n.Is(syntax.String) || !fileName.MatchString(n.Name) || document.FormatOf(n.Name) == "" {
			continue
		}
		for _, name := range byBaseName(test.Side)[path.Base(n.Name)] {
			if len(read) < maxLoaded && !slices.Contains(read, name) && test.Side.Change.Languages.Paths.Kind(name).IsForTests() {
				if read = append(read, name); test.Side.Open(name) != nil {
					examples = append(examples, rowExamples(test.Side.Open(name))...)
				}
			}
		}
	}
	return examples
})

// rowExamples reads each row that has a field named as the expected value, or is a list that ends with it.
func rowExamples(data *facts.File) (examples []facts.Example) {
	rows := parsed(data).All()
	for len(rows) == 1 && rows[0].Key != "" {
		rows = rows[0].Children
	}
	for _, row := range rows[:min(len(rows), maxLoadedRows)] {
		e := facts.Example{File: data, Line: row.Line, Added: data.Change != nil}
		for i, cell := range row.Children {
			if expectedField.MatchString(cell.Key) || cell.Key == "" && i == len(row.Children)-1 {
				e.Expected = append(e.Expected, dataValue(cell))
			} else {
				e.Inputs = append(e.Inputs, dataValue(cell))
			}
		}
		if e.Inputs = append(e.Inputs, literal.Join(e.Inputs)); e.Expected != nil && row.Line > 0 && row.Line <= len(data.Lines()) {
			examples = append(examples, e)
		}
	}
	return examples
}
