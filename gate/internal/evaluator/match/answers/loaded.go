package answers

import (
	"path"
	"slices"
	"strings"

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

// namedData returns the tests' data files that a test file names.
var namedData = facts.Derive(func(test *facts.File) (files []*facts.File) {
	if !test.Kind.IsTestCode() {
		return nil
	}
	for n := range test.Root().All() {
		if !n.Is(syntax.String) || !fileName.MatchString(n.Name) {
			continue
		}
		for _, name := range byBaseName(test.Side)[path.Base(n.Name)] {
			languages := test.Side.Change.Languages
			if len(files) < maxLoaded && languages.Of(name) == nil && languages.Paths.Kind(name).IsForTests() {
				if f := test.Side.Open(name); f != nil && !slices.Contains(files, f) {
					files = append(files, f)
				}
			}
		}
	}
	return files
})

// loadedExamples returns the rows of the data files that a test file names.
var loadedExamples = facts.Derive(func(test *facts.File) (examples []facts.Example) {
	for _, data := range namedData(test) {
		if document.FormatOf(data.Path) != "" {
			examples = append(examples, rowExamples(data)...)
		}
	}
	return examples
})

// withData gives an example the text of each small data file that it passes. If it has no expected value, the others may hold that.
func withData(e facts.Example) facts.Example {
	isOpen := e.Expected == nil && !e.Throws
	for _, data := range namedData(e.File) {
		if len(data.Text) > maxSampleSize || data.Change != nil {
			continue
		}
		text := literal.OfText(escaped.Replace(strings.TrimSpace(data.Text)), nil)
		if slices.ContainsFunc(e.Inputs, func(v literal.Value) bool { return path.Base(v.String()) == path.Base(data.Path) }) {
			e.Inputs = append(slices.Clone(e.Inputs), text)
		} else if isOpen {
			e.Expected = append(e.Expected, text)
		}
	}
	return e
}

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
			examples = append(examples, streamed(e)...)
		}
	}
	return examples
}
