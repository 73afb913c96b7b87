package reach

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Nearness is how surely a test runs some code of the product.
type Nearness uint8

// The nearnesses, from the least.
const (
	Unreached  Nearness = iota
	Bypassed            // it is of the same module, but every name was followed and none leads there
	SameModule          // it may run it through another file, or as a program
	Imported            // it imports the file, or runs other code of it
	Runs                // its names lead to the code, or lead nowhere and it is named after the file
	Calls               // it names the code itself
)

// ToFile says how near a file of tests is to one of the product, by their paths and imports. That is at most Imported.
func ToFile(test, file *facts.File) Nearness {
	moduleOf := modules(test.Side.Change)
	switch {
	case file.Language != nil && file.Language != test.Language:
		return Unreached
	case test.Sees(file):
		return Imported
	case !strings.HasPrefix(moduleOf(path.Dir(file.Path)), moduleOf(path.Dir(test.Path))):
		return Unreached
	case isNamedAfter(test, file):
		return Imported
	}
	return SameModule
}

// ToCode says how near a test of the base is to what a file of the base declares by a name. The empty name is the file's own statements.
func ToCode(test *facts.Unit, file *facts.File, name string) Nearness {
	if file.Language != test.File.Language {
		return Unreached
	}
	near, w := ToFile(test.File.File, file), walksOfBase(test.File.Side.Change)(test)
	if w == nil {
		return near
	}
	entered, declared := slices.Contains(w.files, file), w.declared[declaration{file, name}]
	if entered {
		near = Imported
	}
	// A method of a value of unknown type may be anyone's, and a plain word any library's.
	mayMean := (w.members[name] || w.unresolved[name] || w.words[name] && syntax.IsCapitalised(name)) && (near == Imported || near == SameModule && IsCompound(name))
	switch {
	case (declared || mayMean) && w.own[name]:
		return Calls
	case declared, mayMean:
		return Runs
	case w.isOpen() || w.tooFar() || near == Imported && (!entered || !declaredNames(file)[name]):
		if near == Imported && (isNamedAfter(test.File.File, file) || file == test.File.File) {
			return Runs
		}
		return near
	}
	return min(near, Bypassed)
}

// declaredNames are those by which a walk can come to a file's code. Any other code is a part of the file's own statements.
var declaredNames = facts.Derive(func(f *facts.File) Words {
	names := Words{}
	for _, d := range declarationsOf(f) {
		names[d.Name] = d.Name != ""
	}
	return names
})

// LeavesOpen reports whether a test of the base, or its set-up, has a word that leads to no declaration.
func LeavesOpen(test *facts.Unit, word string) bool {
	w := walksOfBase(test.File.Side.Change)(test)
	return w != nil && w.own[word] && !slices.ContainsFunc(w.queue, func(d facts.Declaration) bool { return d.Name == word })
}

// declaration is a name of a file.
type declaration struct {
	file *facts.File
	name string
}

// walksOfBase follows a test of the base to all that it reaches, once. Past maxWalks tests it gives nil.
var walksOfBase = facts.Derive(func(c *facts.Change) func(*facts.Unit) *walk {
	a, known := &Analysis{Subject: Subject{Change: c}, vocabulary: loadVocabulary()}, map[*facts.Unit]*walk{}
	return func(test *facts.Unit) *walk {
		if known[test] == nil && len(known) < maxWalks {
			known[test] = a.walkFrom(test, false)
		}
		return known[test]
	}
})

// modules finds the nearest folder with a manifest, with a slash after it, or "" for the root.
var modules = facts.Derive(func(c *facts.Change) func(folder string) string {
	known, classifier := map[string]string{".": ""}, c.Languages.Paths
	var moduleOf func(string) string
	moduleOf = func(folder string) string {
		if module, ok := known[folder]; ok {
			return module
		}
		names, err := c.Base.List(folder)
		c.Fail(err)
		module := folder + "/"
		// The tests' own manifest says nothing of what they test.
		if classifier.Kind(module+"_").IsForTests() || !slices.ContainsFunc(names, func(name string) bool { return classifier.ByName(name) == paths.Manifest }) {
			module = moduleOf(path.Dir(folder))
		}
		known[folder] = module
		return module
	}
	return moduleOf
})

var testAffix = lazy.Compile(`^test_|(?:[._-](?:test|spec)s?|Tests?|Specs?|IT)$`)

// SubjectOf returns the stem of the file that a test file is named after.
var SubjectOf = facts.Derive(func(test *facts.File) string { return testAffix.ReplaceAllString(paths.Split(test.Path).Stem, "") })

func isNamedAfter(test, file *facts.File) bool { return SubjectOf(test) == paths.Split(file.Path).Stem }
