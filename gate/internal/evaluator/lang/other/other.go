// Package other knows the languages whose syntax is not read, by the names of their files.
package other

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
)

var extensions = [][2]string{
	{"Bats", ".bats"},
	{"C", ".c"},
	{"Clojure", ".clj .cljs .cljc"},
	{"Dart", ".dart"},
	{"Elixir", ".ex .exs"},
	{"Erlang", ".erl"},
	{"F#", ".fs"},
	{"Gherkin", ".feature"},
	{"Groovy", ".groovy"},
	{"Haskell", ".hs"},
	{"Julia", ".jl"},
	{"Lua", ".lua"},
	{"Objective-C", ".m .mm"},
	{"OCaml", ".ml"},
	{"Perl", ".pl .pm .t"},
	{"R", ".R .r"},
	{"Scala", ".scala"},
	{"Solidity", ".sol"},
	{"Swift", ".swift"},
	{"Visual Basic", ".vb"},
	{"Zig", ".zig"},
}

// Languages returns them.
func Languages() []*facts.Language {
	languages := make([]*facts.Language, len(extensions))
	for i, entry := range extensions {
		languages[i] = &facts.Language{Name: entry[0], Paths: paths.Conventions{Extensions: strings.Fields(entry[1]), Classify: classify}}
		languages[i].Source, languages[i].Testing.SkipsLine = sourceFacts, skip.MatchString
	}
	return languages
}

// classify knows the names that the runners of nearly all languages look for.
func classify(p paths.Path) paths.Kind {
	namedAsTest := p.StemEnds("Test", "Tests", "Spec", "Suite") || strings.HasPrefix(p.Stem, "test")
	switch {
	case p.Extension == ".bats" || p.Extension == ".t" || p.Extension == ".feature",
		p.StemEnds("_test", "_tests", "_spec", "_SUITE", ".test", ".spec", ".t"),
		namedAsTest && (p.InTestFolder() || p.In("spec")):
		return paths.Test
	case strings.HasSuffix(strings.Join(p.Folders, "/"), "Tests"):
		if namedAsTest {
			return paths.Test
		}
		return paths.TestSupport
	}
	return ""
}
