package ruby

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

func importing() facts.Importing {
	return facts.Importing{
		Read: readImports, Globals: globals, Aliases: helperMethods, Mixins: mixins, ImplicitSelf: true,
		Builtins: `Array BigDecimal Class Comparable Date Dir ENV Enumerable Exception File FileUtils Float Hash IO Integer JSON Kernel Math
			Module Object Pathname Proc Range Regexp Set StandardError String StringIO Struct Symbol Tempfile Thread Time YAML
			RSpec Minitest allow allow_any_instance_of class_double double expect format instance_double lambda loop p pp print puts
			receive sleep spy stub_const warn`,
	}
}

var (
	required = lazy.Compile(`^require(_relative)?[ (]+["']([^"']+)`)
	// The group is a class's or a module's name, with the scopes before it.
	definition = lazy.Compile(`^(?:class|module)\s+(?:::)?([A-Z][\w:]*)`)
)

// readImports lists the requires and, since most projects load classes on demand, the constants.
func readImports(in *facts.Finder, f *facts.File) []facts.Import {
	var imports []facts.Import
	var requires []func() facts.Target
	seen := map[string]bool{}
	var visit func(n *syntax.Node, nesting []string)
	visit = func(n *syntax.Node, nesting []string) {
		if parts := constantPath(n); parts != nil {
			name := strings.Join(parts, "::")
			if strings.HasPrefix(f.Opening(n), "::") {
				nesting = nil
			}
			if !seen[name] {
				seen[name] = true
				imports = append(imports, facts.Import{
					Line: f.Line(n), Name: name, Binds: []facts.Binding{{Local: strings.Join(parts, ".")}, {Local: name}},
					Resolve: func() facts.Target { return resolveConstant(in, f, parts, nesting, requires) },
				})
			}
			return
		}
		if n.Named(syntax.Other, syntax.Import) {
			if m := required.FindStringSubmatch(f.Opening(n)); m != nil {
				resolve := sync.OnceValue(func() facts.Target { return resolveRequire(in, f, m[2], m[1] != "") })
				requires = append(requires, resolve)
				imports = append(imports, facts.Import{Line: f.Line(n), Name: m[2], Binds: []facts.Binding{{Local: facts.Wildcard}}, Resolve: resolve})
			}
		}
		for i, kid := range n.Kids {
			if n.Is(syntax.Class) && i == 1 && len(nesting) < maxNesting {
				nesting = append(slices.Clip(nesting), definedName(f, n))
			}
			if i > 0 || !n.Is(syntax.Assign) && (!n.Is(syntax.Pair) || !kid.Is(syntax.Ident)) {
				visit(kid, nesting)
			}
		}
	}
	if root := f.Root(); root != nil {
		visit(root, nil)
	}
	return imports
}

// maxNesting bounds the scopes round a constant, and the parts of its name.
const maxNesting = 16

func definedName(f *facts.File, class *syntax.Node) string {
	if m := definition.FindStringSubmatch(f.Opening(class)); m != nil {
		return m[1]
	}
	return class.Name
}

// constantPath returns the parts of A::B::C, and nil for any other code.
func constantPath(n *syntax.Node) []string {
	var parts []string
	for ; isConstant(n) && len(parts) < maxNesting; n = n.Kids[0] {
		if parts = append(parts, n.Name); n.Is(syntax.Ident) {
			slices.Reverse(parts)
			return parts
		}
	}
	return nil
}

// resolveRequire searches the folders that Bundler, Rails and the runners put on the load path.
func resolveRequire(in *facts.Finder, f *facts.File, name string, relative bool) facts.Target {
	name = strings.TrimSuffix(name, ".rb") + ".rb"
	folder := path.Dir(f.Path)
	if relative {
		return facts.FileTarget(repopath.Join(folder, name))
	}
	for above := range repopath.UpFrom(folder) {
		if file := in.First(above+"/", "lib/"+name, "spec/"+name, "test/"+name); file != "" {
			return facts.FileTarget(file)
		}
	}
	if strings.HasPrefix(name, "./") {
		return facts.FileTarget(in.First(name, ""))
	}
	for _, file := range in.Named(f, path.Base(name)) { // another gem of the repository
		if strings.HasSuffix(file, "/lib/"+name) {
			return facts.FileTarget(file)
		}
	}
	// A gem's methods are seldom top-level ones, so its require says nothing of a name that is not found.
	return facts.Target{Lost: true}
}

// resolveConstant tries each scope round the constant from the innermost, as Ruby does.
func resolveConstant(in *facts.Finder, f *facts.File, parts, nesting []string, requires []func() facts.Target) facts.Target {
	files := []string{f.Path}
	for _, name := range slices.Backward(slices.Concat(nesting, parts)) {
		files = append(files, in.Named(f, name[strings.LastIndex(name, ":")+1:])...)
	}
	isOwn := len(in.Named(f, parts[0])) > 0
	if last := parts[len(parts)-1]; strings.HasSuffix(last, "Error") {
		files = slices.Concat(files, in.Named(f, "errors"), in.Named(f, "error"), in.Named(f, "exceptions"))
	}
	for _, resolve := range requires[:min(len(requires), maxNesting)] {
		files = append(files, resolve().Files...)
	}
	files = repopath.Distinct(files)
	in.Prefetch(files)
	for depth := len(nesting); depth >= 0; depth-- {
		name := strings.Join(slices.Concat(nesting[:depth], parts), "::")
		for _, file := range slices.Concat(files, autoloaded(in, f, name)) {
			if within := constantsOf(in)(file)[name]; within != nil {
				return facts.FileTarget(file, within...)
			}
		}
	}
	return facts.Target{Lost: isOwn}
}

var wordStart = lazy.Compile(`([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])`)

// autoloaded returns the files in which Zeitwerk would look for a constant. It finds one
// whose last name, such as Base, more files have than Finder.Named returns.
func autoloaded(in *facts.Finder, f *facts.File, name string) []string {
	relative := strings.ToLower(wordStart.ReplaceAllString(strings.ReplaceAll(name, "::", "/"), "${1}${3}_${2}${4}")) + ".rb"
	var files []string
	for above := range repopath.UpFrom(path.Dir(f.Path)) {
		for _, root := range append(in.Folders(path.Join(above, "app")), path.Join(above, "lib")) {
			if file := path.Join(root, relative); in.IsFile(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

var constantAssignment = lazy.Compile(`^([A-Z]\w*)\s*(?:\|\|)?=[^=~>]`)

// constantsOf maps the full names of the constants that a file defines to the way there in its
// tree. It goes by lines and their indentation, which spares parsing every namesake.
var constantsOf = facts.Derive(func(in *facts.Finder) func(file string) map[string][]string {
	return facts.Memoize(func(file string) map[string][]string {
		type scope struct {
			prefix string
			within []string
			indent int
		}
		constants, open := map[string][]string{}, []scope{{indent: -1}}
		for line := range strings.Lines(in.Text(file)) {
			code, outer := strings.TrimSpace(line), open[len(open)-1]
			if (code == "end" || strings.HasPrefix(code, "end ")) && indentation(line) <= outer.indent {
				open = open[:len(open)-1]
			}
			if code == "" || !strings.ContainsAny(code[:1], "cm") && (code[0] < 'A' || code[0] > 'Z') || len(open) > maxNesting {
				continue
			}
			if m := definition.FindStringSubmatch(code); m != nil {
				within := append(slices.Clip(outer.within), m[1][strings.LastIndex(m[1], ":")+1:])
				constants[outer.prefix+m[1]] = within
				if header, _, _ := strings.Cut(code, " #"); !strings.HasSuffix(header, " end") && !strings.HasSuffix(header, ";end") {
					open = append(open, scope{outer.prefix + m[1] + "::", within, indentation(line)})
				}
			} else if m := constantAssignment.FindStringSubmatch(code + " "); m != nil {
				constants[outer.prefix+m[1]] = append(slices.Clip(outer.within), m[1])
			}
		}
		return constants
	})
})

func mixins(_ *facts.File, class *syntax.Node) (names []string) {
	for _, n := range class.Kids[1].Kids {
		if n.Receiver() != nil || !facts.Words("include extend prepend").Has(n.Last()) {
			continue
		}
		for _, module := range n.Args() {
			if parts := constantPath(module); parts != nil {
				names = append(names, strings.Join(parts, "::"))
			}
		}
	}
	return names
}
