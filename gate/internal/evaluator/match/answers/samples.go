package answers

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Bounds on the samples of one test file, on the size of each, and on the lines that are read as values.
const (
	maxSamples     = 20
	maxSampleSize  = 4 << 10
	maxSampleLines = 30
)

// role matches the word in a path that says which half of a sample the file is.
var role = lazy.Compile(`(?i)(^|[^a-z])(?:(in|inputs?|stdin|given)|out|outputs?|stdout|expected(?:[_-]out(?:put)?)?|exp|ans|answers?|golden|want)([^a-z]|$)`)

// sample is the paths of an input and of the output that is expected for it.
type sample struct{ input, output string }

// samplesOf pairs the files whose paths differ only in their roles, as 1.in and 1.out do.
var samplesOf = facts.Derive(func(s *facts.Side) (samples []sample) {
	all, err := s.Paths()
	s.Change.Fail(err)
	outputs, inputs := map[string]string{}, []string{}
	rest := func(name string) string { return role.ReplaceAllString(name, "$1$3") }
	for _, name := range all {
		if s.Change.Languages.Of(name) != nil {
			continue
		}
		switch found := role.FindAllStringSubmatch(name, -1); {
		case found == nil || s.Change.Languages.Paths.Kind(name) == paths.Vendored:
		case found[len(found)-1][2] != "":
			inputs = append(inputs, name)
		default:
			outputs[rest(name)] = name
		}
	}
	for _, name := range inputs {
		if output := outputs[rest(name)]; output != "" {
			samples = append(samples, sample{name, output})
		}
	}
	return samples
})

// sampleExamples returns the examples in the nearest samples: of a test file those that it names, itself or
// by their folder, and of a program those that lie under its own folder.
var sampleExamples = facts.Derive(func(f *facts.File) (examples []facts.Example) {
	outputs, inputs := map[string]string{}, []string{}
	for _, s := range samplesOf(f.Side) {
		folder := path.Dir(s.input)
		isOwn := folder == path.Dir(f.Path) || path.Dir(folder) == path.Dir(f.Path) || path.Dir(path.Dir(folder)) == path.Dir(f.Path)
		if f.Kind.IsTestCode() {
			isOwn = f.Mentions([]string{path.Base(folder)}) || strings.Contains(f.Text, path.Base(s.input)) || strings.Contains(f.Text, "*"+path.Ext(s.input))
		}
		if isOwn {
			outputs[s.input], inputs = s.output, append(inputs, s.input)
		}
	}
	for _, name := range repopath.Best(inputs, maxSamples, func(name string) int { return repopath.Nearness(f.Path, name) }) {
		input, output := f.Side.Open(name), f.Side.Open(outputs[name])
		if input == nil || output == nil || input.Text == "" || len(input.Text)+len(output.Text) > maxSampleSize {
			continue
		}
		text := func(half *facts.File) []literal.Value {
			return []literal.Value{literal.OfText(escaped.Replace(half.Text), nil)}
		}
		e := facts.Example{File: input, Line: 1, Inputs: text(input), Expected: text(output), Added: input.Change != nil || output.Change != nil}
		examples = append(examples, streamed(e)...)
	}
	return examples
})

// escaped spells a line's end as a string in code does.
var escaped = strings.NewReplacer("\r\n", `\n`, "\n", `\n`)

// linesOf returns the lines of a text that has a line's end, and nil for any other value.
func linesOf(v literal.Value) []string {
	text := escaped.Replace(v.String())
	if !v.Is(literal.Text) || !strings.Contains(text, `\n`) || len(text) > maxSampleSize {
		return nil
	}
	return slices.DeleteFunc(strings.Split(text, `\n`), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// streamed returns an example with what a program makes of an input in lines: each line, and its numbers.
// Where a line of output answers each line of input, every such pair follows as an example of its own.
func streamed(e facts.Example) []facts.Example {
	at := slices.IndexFunc(e.Inputs, func(v literal.Value) bool { return linesOf(v) != nil })
	if at < 0 || len(e.Expected) == 0 {
		return []facts.Example{e}
	}
	input, output := linesOf(e.Inputs[at]), e.Expected[len(e.Expected)-1]
	answers := linesOf(output)
	if len(e.Expected) > 1 { // a row
		e.Inputs = slices.DeleteFunc(slices.Clone(e.Inputs), func(v literal.Value) bool { return v.At == output.At })
	}
	if e.Expected = []literal.Value{output}; answers != nil {
		e.Expected = append(e.Expected, literal.OfText(strings.Join(answers, `\n`), nil))
	}
	e.Inputs = append(slices.Clone(e.Inputs), valuesOf(strings.Join(input, " "))...)
	var pairs []facts.Example
	for i, line := range input[:min(len(input), maxSampleLines)] {
		e.Inputs = append(e.Inputs, valuesOf(line)...)
		if count := len(input) - len(answers); len(answers) > 1 && (count == 0 || count == 1) && i >= count {
			pair := e
			if pair.Inputs, pair.Expected = valuesOf(line), []literal.Value{literal.OfText(answers[i-count], nil)}; e.File.Language == nil {
				pair.Line = i + 1
			}
			pairs = append(pairs, pair)
		}
	}
	return append(pairs, e)
}

// valuesOf returns a line as a text or a list of numbers, followed by each of a few numbers.
func valuesOf(line string) []literal.Value {
	const few = 4
	words := strings.Fields(line)
	if len(words) < 2 || slices.ContainsFunc(words, func(word string) bool { return !numeral.MatchString(word) }) {
		return []literal.Value{literal.OfText(strings.TrimSpace(line), nil)}
	}
	numbers := make([]literal.Value, len(words))
	for i, word := range words {
		numbers[i] = literal.OfText(word, nil)
	}
	list := literal.Join(numbers)
	if list.At = syntax.New(syntax.String, line); len(words) > few {
		return []literal.Value{list}
	}
	return append([]literal.Value{list}, numbers...)
}
