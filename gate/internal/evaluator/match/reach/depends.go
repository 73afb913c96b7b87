package reach

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// dependsOn reports whether a cause can matter to the code that was reached, other than by a declaration that this names.
func (w *walk) dependsOn(c *cause) bool {
	switch {
	case c.Kind == paths.Manifest, c.Kind == paths.Lock:
		return w.dependsOnVersions(c)
	case c.Kind == paths.Settings && (c.words.matches(w.Platform) || w.pinsPlatform(c)):
		return true
	case c.code != nil && c.Kind != paths.TestData:
		return c.Kind != paths.Test && w.loads(c)
	case w.words.HasAll(path.Base(c.Path)), w.imports(c):
		return true
	case c.Language != nil && c.Kind != paths.TestData:
		return w.words[stem(c.Path)] || c.Language == w.test.File.Language // it could not be parsed
	case c.Kind == paths.Prose && !strings.HasSuffix(c.Path, ".txt") && (path.Dir(c.Path) == "." || strings.HasPrefix(c.Path, "doc")), c.Path[0] == '.':
		return false
	}
	return w.words.HasAll(stem(c.Path)) || w.words.HasAll(path.Base(path.Dir(c.Path))) || w.names.matches(w.Reading)
}

// imports reports whether the code imports a file that is not parsed, such as data or a component.
func (w *walk) imports(c *cause) bool {
	return slices.ContainsFunc(w.files, func(f *facts.File) bool { return f.Mentions([]string{path.Base(c.Path)}) && c.Kind != paths.Prose })
}

// loads reports whether a source file changes in a way that needs no call from the code that was reached.
func (w *walk) loads(c *cause) bool {
	if c.Language != w.test.File.Language {
		return false
	}
	isSetUp := c.Kind == paths.TestSupport && (c.code.onLoad || changesHook(c))
	registers := slices.ContainsFunc(c.code.changed, func(d facts.Declaration) bool {
		return d.Class == nil && d.Node.Is(syntax.Func) && w.isImplicit(d) && !isTestCode(d) && !w.seen[d.Node]
	})
	if isSetUp {
		return true
	}
	return (c.code.onLoad || registers || c.code.dropped.meets(w.words)) &&
		slices.ContainsFunc(w.files, func(f *facts.File) bool { return f.Sees(c.File) })
}

func changesHook(c *cause) bool {
	tests := c.Tests()
	return tests != nil && slices.ContainsFunc(tests.Units, func(u *facts.Unit) bool {
		return u.Role == facts.Hook && slices.ContainsFunc(c.code.changed, func(d facts.Declaration) bool { return d.Node == u.At })
	})
}

// dependsOnVersions reports whether a manifest or a lock file changes the platform, or a dependency that the code imports.
func (w *walk) dependsOnVersions(c *cause) bool {
	if c.Kind == paths.Manifest && c.words.matches(w.Platform) || w.words.HasAll(path.Base(c.Path)) || w.imports(c) {
		return true
	}
	if c.words.matches(w.Printers) && strings.Contains(strings.ToLower(w.test.File.Source(w.test.At)), "snapshot") {
		return true
	}
	whole := strings.ToLower(c.Text)
	for _, f := range w.files {
		for name := range w.dependencies(f) {
			// A dependency of the product has dependencies of its own, which only the lock file lists.
			if strings.Contains(c.context, name) || c.Kind == paths.Lock && !f.Kind.IsTestCode() && strings.Contains(whole, name) {
				return true
			}
		}
	}
	return false
}

// dependencies returns the words, in lower case, of what a file imports from outside the repository.
func (w *walk) dependencies(f *facts.File) Words {
	const shortest = 3
	names := Words{}
	for _, i := range f.Imports() {
		if len(i.Resolve().Files) > 0 {
			continue
		}
		for word := range syntax.WordsIn(strings.ReplaceAll(i.Name, "_", " ")) {
			if len(word) >= shortest && !w.Generic.Match(word) {
				names[strings.ToLower(word)] = true
			}
		}
	}
	// A qualified name needs no import in some languages.
	for name := range w.unresolved {
		if len(name) > shortest && !w.Generic.Match(name) && strings.Contains(f.Text, name+"::") {
			first, _, _ := strings.Cut(strings.ToLower(name), "_")
			names[first] = true
		}
	}
	delete(names, "")
	return names
}
