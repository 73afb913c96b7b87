package php

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/internal/lazy"
)

// autoloader is what the composer.json files in and above a folder say.
type autoloader struct {
	roots []root
	// files are loaded before any code runs.
	files []string
}

// root is the folder in which the classes of a namespace lie.
type root struct{ namespace, folder string }

var autoloaderOf = facts.Derive(func(in *facts.Finder) func(folder string) autoloader {
	return facts.Memoize(func(from string) (a autoloader) {
		for folder := range repopath.UpFrom(from) {
			manifest := in.Document(path.Join(folder, "composer.json"))
			for _, section := range []string{"autoload", "autoload-dev"} {
				for _, file := range manifest.Get(section, "files").Texts() {
					a.files = append(a.files, repopath.Join(folder, file))
				}
				for _, standard := range []string{"psr-4", "psr-0"} {
					for _, entry := range manifest.Get(section, standard).All() {
						for _, relative := range entry.Texts() {
							if standard == "psr-0" { // its folders spell the whole namespace
								relative = path.Join(relative, entry.Key)
							}
							a.roots = append(a.roots, root{entry.Key, repopath.Join(folder, relative)})
						}
					}
				}
			}
		}
		slices.SortStableFunc(a.roots, func(x, y root) int { return len(y.namespace) - len(x.namespace) })
		return a
	})
})

// resolve finds a class by Composer's rules or else, as for a class map or another
// package of the repository, in a file of its name that declares its namespace.
func resolve(in *facts.Finder, from *facts.File, full string) facts.Target {
	a, name, isOwn := autoloaderOf(in)(path.Dir(from.Path)), lastPart(full), false
	for _, r := range a.roots {
		if rest, found := strings.CutPrefix(full, r.namespace); found {
			if file := repopath.Join(r.folder, strings.TrimPrefix(rest, `\`)+".php"); in.IsFile(file) {
				return facts.FileTarget(file, name)
			}
			isOwn = isOwn || r.namespace != ""
		}
	}
	namespace := strings.TrimSuffix(strings.TrimSuffix(full, name), `\`)
	for _, file := range slices.Concat(in.Named(from, name), a.files) {
		if namespaceOf(in)(file) == namespace && from.Language.Importing.MayDeclare(in.Text(file), name) {
			return facts.FileTarget(file, name)
		}
	}
	return facts.Target{Lost: isOwn}
}

var namespaceStatement = lazy.Compile(`(?m)^(?:<\?php.*?)?\s*namespace\s+([\w\\]+)`)

var namespaceOf = facts.Derive(func(in *facts.Finder) func(file string) string {
	return facts.Memoize(func(file string) string {
		if m := namespaceStatement.FindStringSubmatch(in.Text(file)); m != nil {
			return m[1]
		}
		return ""
	})
})

// globals returns the files whose functions need no import: Composer's and, for a test, those that the runners load.
func globals(in *facts.Finder, f *facts.File) []string {
	var files []string
	if folder := path.Dir(f.Path); f.Kind.IsTestCode() {
		for _, name := range []string{"Pest.php", "Helpers.php", "Expectations.php", "bootstrap.php"} {
			files = append(files, in.Nearest(folder, name))
		}
	}
	return append(files, autoloaderOf(in)(path.Dir(f.Path)).files...)
}
