package cpp

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func importing() facts.Importing {
	return facts.Importing{
		Read: readIncludes, Package: linkedFiles, ImplicitSelf: true, Extends: classOf, TypeOf: typeOf, InNamespace: inNamespace,
		Mixins:   fixtureOf,
		Builtins: `std abort assert bool char double exit float int long memcmp memcpy printf short size_t strcmp strlen unsigned void`,
	}
}

// readIncludes binds no name: what a header declares is found among the linkedFiles.
func readIncludes(in *facts.Finder, f *facts.File) []facts.Import {
	s, err := preprocess(f.Text)
	if err != nil {
		f.Syntax() // meets the same limit, and notes it
		return nil
	}
	var imports []facts.Import
	for _, line := range s.includes {
		spelled := spell(line[2:])
		name := strings.ReplaceAll(strings.Trim(spelled, `"<>`), `\`, "/")
		if name == spelled || line[0].arm != nil && line[0].arm.dead {
			continue
		}
		imports = append(imports, facts.Import{
			Line: f.LineAt(line[0].start), Name: name,
			Resolve: func() facts.Target { return facts.FileTarget(findHeader(in, f, name, spelled[0] == '"')) },
		})
	}
	return imports
}

// findHeader returns the file that an include names, or "". The build's include path is not
// known, so it tries the usual folders above the file, and then the nearest path that ends so.
func findHeader(in *facts.Finder, from *facts.File, name string, quoted bool) string {
	if path.Ext(name) == "" || path.IsAbs(name) {
		return ""
	}
	// <time.h> is the system's, though the project has a header of that name somewhere.
	mayBeSystem := !quoted && path.Ext(name) == ".h" && !strings.Contains(name, "/")
	roots := []string{".", "include", "inc", "src", "source", "lib"}
	if mayBeSystem {
		roots = []string{"include", "inc"}
	}
	for folder := range repopath.UpFrom(path.Dir(from.Path)) {
		for _, root := range roots {
			if file := path.Join(folder, root, name); file != from.Path && in.IsFile(file) {
				return file
			}
		}
	}
	tail := "/" + strings.TrimLeft(path.Clean(name), "./")
	if mayBeSystem {
		tail = "/include" + tail
	}
	for _, file := range in.Named(from, path.Base(name)) {
		if file != from.Path && strings.HasSuffix("/"+file, tail) {
			return file
		}
	}
	return ""
}

// maxLinked bounds the files that one file is taken to see.
const maxLinked = 200

// linkedFiles returns the headers that a file includes, directly or not, each after the source file that implements it.
func linkedFiles(in *facts.Finder, f *facts.File) []string {
	var files []string
	if isHeader(f.Path) {
		files = implementations(in, f, f.Path)
	}
	seen := map[string]bool{f.Path: true}
	for level := []string{f.Path}; len(level) > 0; {
		var next []string
		in.Prefetch(level)
		for _, name := range level {
			for _, include := range in.Imports(in.Open(name)) {
				for _, header := range include.Resolve().Files {
					if !seen[header] && len(files) < maxLinked && !isCopy(in.Side.Change.Languages.Paths.Kind(header)) {
						seen[header], next = true, append(next, header)
						files = append(append(files, implementations(in, f, header)...), header)
					}
				}
			}
		}
		level = next
	}
	return repopath.Distinct(files)
}

func isCopy(kind paths.Kind) bool { return kind == paths.Vendored || kind == paths.Generated }

// implementations returns the source file beside a header or, if there is none, those that have its name.
func implementations(in *facts.Finder, from *facts.File, header string) []string {
	if file := in.First(strings.TrimSuffix(header, path.Ext(header)), sourceExtensions...); file != "" {
		return []string{file}
	}
	return slices.DeleteFunc(in.Named(from, path.Base(header)), func(file string) bool {
		kinds := in.Side.Change.Languages.Paths
		return isHeader(file) || kinds.Kind(file).IsTestCode() != kinds.Kind(header).IsTestCode()
	})
}

// classOf returns the class of a method that is defined outside it. A qualifier in lower case is taken for a namespace.
func classOf(n *syntax.Node) string {
	if n.Is(syntax.Func) && len(n.Marks) > 0 && n.Marks[0].Named(syntax.Other, methodOf) {
		if name := n.Marks[0].Kids[0].Name; name != strings.ToLower(name) {
			return name
		}
	}
	return ""
}

// inNamespace reports whether a member is written with ::, and is not of the standard library.
func inNamespace(f *facts.File, n *syntax.Node) bool {
	text := f.Opening(n)
	return !strings.HasPrefix(strings.TrimPrefix(text, "::"), "std::") && strings.Contains(text, "::"+n.Name)
}

// typeOf leaves out the namespace, as the lowered tree does.
func typeOf(before, after string) string {
	name := facts.TypeBeforeName(strings.ReplaceAll(before, " const", ""), after)
	if name == "auto" {
		return ""
	}
	return name[strings.LastIndexByte(name, ':')+1:]
}

// fixtureOf returns the fixture that the class round a test extends, which no header spells out.
func fixtureOf(_ *facts.File, class *syntax.Node) []string {
	if fixture := class.Kids[0].Kid(0).Last(); class.Name == "" && fixture != "" {
		return []string{fixture}
	}
	return nil
}
