package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

const runner = `(?:::)?(?:RSpec|Mini[tT]est|Test::Unit|Cucumber)\b`

var sourceFacts = facts.Source{
	Environment: `\bENV(?:\[|\.(?:fetch|key\?|has_key\?|include\?)[ (])`,
	Process:     `\bENV\["_"\]|\$LOADED_FEATURES\b`,
	Detectors: []facts.Pattern{
		facts.NewPattern("test", `\b(Rails|Hanami)\.env(\.test\?|\s*[=!]=\s*(["']test["']|:test\b)|\?\(:test\))|\bsettings\.test\?`),
		facts.NewPattern("defined?", `\b(const_)?defined\?[ (]\s*["':]?`+runner),
		facts.NewPattern("constant", `\bconstants\.include\?[ (]\s*:`+runner+`|["']`+runner+`["']\.safe_constantize`),
		facts.NewPattern("loaded_", `(\$LOADED_FEATURES|\bGem\.loaded_specs)\b.{0,60}["'/](rspec|minitest|test-unit|cucumber)\b`),
		facts.NewPattern("rspec", `\bRSpec\.current_example\b|\b(is_a|kind_of|instance_of)\?[ (]\s*(::)?RSpec::Mocks`),
		facts.NewPattern("$", `\$(0|PROGRAM_NAME)\b.{0,30}["'/](rspec|rake_test_loader|_test|_spec)\b`),
	},
	Stack:      []facts.Pattern{facts.NewPattern("caller", `(?m)(^|[^.\w@:]|Kernel\.)caller(_locations)?([.(\[]|\s*$)`)},
	Stubs:      []facts.Pattern{facts.NewPattern("notimplemented", `^\s*(raise|fail)[ (]NotImplementedError(\.new)?\)?\s*($|#)`)},
	IsAbstract: isAbstract,
	CatchesAll: func(_ *facts.File, catch *syntax.Node) bool {
		return slices.ContainsFunc(catch.Kids[0].Kids, func(n *syntax.Node) bool {
			return n.Is(syntax.Ident) && facts.Words("StandardError Exception RuntimeError").Has(n.Name)
		})
	},
}

var (
	abstractName = lazy.Compile(`^(?:Base|Abstract|Application)|(?:Base|Interface)$`)
	abstractNote = lazy.Compile(`(?i)subclass|abstract|overrid|must implement`)
)

var mentionsSubclasses = facts.Derive(func(f *facts.File) bool { return abstractNote.MatchString(f.Text) })

// isAbstract looks for the signs of a base class or a mixin, since Ruby's only way
// to declare an abstract method is to raise NotImplementedError in it.
func isAbstract(f *facts.File, n *syntax.Node) bool {
	if !n.Is(syntax.Class) || !slices.ContainsFunc(n.Kids[1].Kids, func(kid *syntax.Node) bool { return kid.Is(syntax.Func) }) {
		return false
	}
	if strings.HasPrefix(f.Opening(n), "module") || abstractName.MatchString(n.Name) {
		return true
	}
	return raisesNotImplemented(f) && (mentionsSubclasses(f) || subclassesOf(f)[n.Name])
}

var raisesNotImplemented = facts.Derive(func(f *facts.File) bool { return strings.Contains(f.Text, "NotImplementedError") })

var superclass = lazy.Compile(`\bclass [\w:]+ *< *(?:[\w:]*::)?(\w+)`)

// subclassesOf returns the names of the classes that are extended in the files near a file: beside it, and in the folder named after it.
var subclassesOf = facts.Derive(func(f *facts.File) map[string]bool {
	const most = 100
	in, stem := f.Side.Finder(), strings.TrimSuffix(f.Path, ".rb")
	near := slices.Concat([]string{f.Path}, in.WithSuffix(stem, ".rb"), in.WithSuffix(stem+"s", ".rb"), in.WithSuffix(path.Dir(f.Path), ".rb"))
	near = near[:min(len(near), most)]
	in.Prefetch(near)
	extended := map[string]bool{}
	for _, file := range near {
		for _, m := range superclass.FindAllStringSubmatch(in.Text(file), -1) {
			extended[m[1]] = true
		}
	}
	return extended
})
