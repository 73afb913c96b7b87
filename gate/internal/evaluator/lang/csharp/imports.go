package csharp

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

func importing() facts.Importing {
	return facts.Importing{
		Read: readImports, Package: visibleFiles, MayDeclare: mayDeclare, ImplicitSelf: true, TypeOf: typeOf, Mixins: baseTypes,
		Builtins: `Action ArgumentException ArgumentNullException ArgumentOutOfRangeException Array CancellationToken Console Convert DateTime
			DateTimeOffset Dictionary Enum Enumerable Exception Func Guid HashSet IDisposable IEnumerable InvalidOperationException List Math
			NotImplementedException NotSupportedException Task TimeSpan Uri ValueTask
			bool byte char decimal double float int long object short string uint ulong void`,
	}
}

func typeOf(before, after string) string {
	if name := facts.TypeBeforeName(before, after); name != "var" {
		return name
	}
	return ""
}

// baseTypes serves a class with a primary constructor, whose header also names the types of its parameters.
func baseTypes(_ *facts.File, class *syntax.Node) []string {
	var names []string
	for _, base := range class.Kids[0].Kids {
		if base.Last() != "" && class.Kids[1].Start <= class.Start {
			names = append(names, base.Last())
		}
	}
	return names
}

// mayDeclare looks for a type of the name, since nothing else stands in a namespace.
func mayDeclare(text, name string) bool {
	for at := range facts.WordOffsets(text, name) {
		before := strings.TrimRight(text[:at], " \t\n")
		if slices.ContainsFunc([]string{"class", "interface", "enum", "record", "struct"}, func(k string) bool { return strings.HasSuffix(before, k) }) {
			return true
		}
	}
	return false
}

var (
	namespaceName = lazy.Compile(`^namespace\s+([\pL_][\pL\w.]*)\s*(?:[;{]|//|$)`)
	// The groups are global, static, the alias and the name.
	usingDirective = lazy.Compile(`\b(global\s+)?using\s+(static\s+)?(?:(\w+)\s*=\s*)?(?:global::)?([\pL_][\pL\w]*(?:\s*\.\s*[\pL\w]+)*)\s*(?:<[^;=()]*>)?\s*;`)
	qualifiedName  = lazy.Compile(`[.\w]?\b[A-Z]\w*(?:\.[A-Z]\w*)+`)
	projectUsing   = lazy.Compile(`<Using\s+Include="([\w.]+)"`)
)

// namespacesIn returns the namespaces that a text declares at the start of a line.
func namespacesIn(text string) []string {
	var names []string
	for at := range facts.WordOffsets(text, "namespace") {
		if before := strings.TrimRight(text[:at], " \t"); before != "" && !strings.HasSuffix(before, "\n") && !strings.HasSuffix(before, ";") {
			continue
		}
		if m := namespaceName.FindStringSubmatch(text[at:min(at+300, len(text))]); m != nil {
			names = append(names, m[1])
		}
	}
	return names
}

// scopesOf returns the namespace of a file and those round it, innermost first.
func scopesOf(f *facts.File) []string {
	const deepest = 16
	var scopes []string
	if own := namespacesIn(f.Text); own != nil {
		for name := own[0]; name != "" && len(scopes) < deepest; name = name[:max(strings.LastIndex(name, "."), 0)] {
			scopes = append(scopes, name)
		}
	}
	return scopes
}

type resolver struct {
	*facts.Finder
	namespacesIn func(text string) []string
	members      map[string][]string
}

var resolverOf = facts.Derive(func(in *facts.Finder) *resolver {
	return &resolver{in, facts.Memoize(namespacesIn), map[string][]string{}}
})

// foreign are the first parts of the namespaces of .NET and of test libraries. Projects put
// extension methods in them too, but a using of one is there for the library.
const foreign facts.Words = "System Microsoft Xunit NUnit Moq NSubstitute FluentAssertions Shouldly"

// namespace returns the files that declare a namespace.
func (r *resolver) namespace(from *facts.File, scopes []string, name string) []string {
	parts := strings.Split(name, ".")
	if foreign.Has(parts[0]) && !slices.Contains(scopes, parts[0]) {
		return nil
	}
	files, known := r.members[name]
	if !known {
		files = r.Namespace(from, parts, func(text string) bool { return slices.Contains(r.namespacesIn(text), name) })
		r.members[name] = files
	}
	return files
}

// typeNamed returns the file of the type that a qualified name starts with, among the files that candidates gives for its namespace.
func (r *resolver) typeNamed(scopes, parts []string, candidates func(i int) []string) facts.Target {
	for i := len(parts) - 1; i > 0; i-- {
		written := strings.Join(parts[:i], ".")
		isMeant := func(declared string) bool {
			scope, relative := strings.CutSuffix(declared, "."+written)
			return declared == written || relative && slices.Contains(scopes, scope)
		}
		for _, file := range candidates(i) {
			if text := r.Text(file); slices.ContainsFunc(r.namespacesIn(text), isMeant) && mayDeclare(text, parts[i]) {
				return facts.FileTarget(file, parts[i:]...)
			}
		}
	}
	return facts.Target{}
}

func readImports(in *facts.Finder, f *facts.File) []facts.Import {
	r, scopes, d := resolverOf(in), scopesOf(f), draft(f.Text)
	var imports []facts.Import
	for _, m := range usingDirective.FindAllStringSubmatchIndex(string(d.Code), -1) {
		name, local, ofType := strings.Join(strings.Fields(string(d.Code[m[8]:m[9]])), ""), facts.Wildcard, m[4] >= 0 || m[6] >= 0
		if m[6] >= 0 {
			local = f.Text[m[6]:m[7]]
		}
		d.Blank(m[0], m[1])
		imports = append(imports, facts.Import{Line: f.LineAt(m[0]), Name: name, Binds: []facts.Binding{{Local: local}}, Resolve: func() facts.Target {
			return r.using(f, scopes, name, ofType)
		}})
	}
	return append(imports, r.qualifiedNames(f, scopes, d.Code)...)
}

// maxParts is the most parts of a name that is looked up.
const maxParts = 16

func (r *resolver) using(f *facts.File, scopes []string, name string, mayBeType bool) facts.Target {
	if files := r.namespace(f, scopes, name); len(files) > 0 {
		return facts.Target{Files: files}
	}
	parts := strings.Split(name, ".")
	var t facts.Target
	if mayBeType && len(parts) <= maxParts {
		t = r.typeNamed(scopes, parts, func(i int) []string { return r.namespace(f, scopes, strings.Join(parts[:i], ".")) })
	}
	t.Lost = t.Files == nil && slices.Contains(scopes, parts[0]) && !foreign.Has(parts[0])
	return t
}

// qualifiedNames returns the names in the code that spell a type's namespace. Most dotted names are
// members, so one counts only if a file is named after a part, in a folder named after the part before.
func (r *resolver) qualifiedNames(f *facts.File, scopes []string, code []byte) []facts.Import {
	var imports []facts.Import
	seen := map[string]bool{}
	for _, at := range qualifiedName.FindAllStringIndex(string(code), -1) {
		name := string(code[at[0]:at[1]])
		parts := strings.Split(name, ".")
		if seen[name] || name[0] == '.' || len(parts) > maxParts || strings.HasSuffix(f.Text[:at[0]], "namespace ") {
			continue
		}
		seen[name] = true
		t := r.typeNamed(scopes, parts, func(i int) []string {
			return slices.DeleteFunc(r.Named(f, parts[i]), func(file string) bool {
				return !strings.Contains(strings.ToLower(path.Dir(file)), strings.ToLower(parts[i-1]))
			})
		})
		if t.Files != nil {
			name, t.Within = strings.Join(parts[:len(parts)-len(t.Within)+1], "."), t.Within[:1]
			imports = append(imports, facts.Import{
				Line: f.LineAt(at[0]), Name: name, Binds: []facts.Binding{{Local: name}}, Resolve: func() facts.Target { return t },
			})
		}
	}
	return imports
}

// visibleFiles returns the files of the file's namespace, of those round it, and of its project's global usings.
func visibleFiles(in *facts.Finder, f *facts.File) []string {
	r, scopes := resolverOf(in), scopesOf(f)
	var files []string
	if scopes == nil {
		files = slices.Concat(in.WithSuffix(path.Dir(f.Path), ".cs"), r.globalTypes(f))
	}
	for _, name := range slices.Concat(scopes, globalUsings(in, f)) {
		files = append(files, r.namespace(f, scopes, name)...)
	}
	return repopath.Distinct(files)
}

var typeName = lazy.Compile(`\b[A-Z]\w+`)

// globalTypes returns the files, in any folder, that are named after a word of the file and declare no namespace.
func (r *resolver) globalTypes(f *facts.File) []string {
	const most = 64
	var named []string
	for _, name := range repopath.Distinct(typeName.FindAllString(f.Text, -1)) {
		if named = append(named, r.Named(f, name)...); len(named) >= most {
			break
		}
	}
	return slices.DeleteFunc(named[:min(len(named), most)], func(file string) bool { return r.namespacesIn(r.Text(file)) != nil })
}

// globalUsings reads them from the project file, and from the files beside it that are named for them.
func globalUsings(in *facts.Finder, f *facts.File) []string {
	var names []string
	for folder := range repopath.UpFrom(path.Dir(f.Path)) {
		projects := in.WithSuffix(folder, ".csproj")
		if projects == nil {
			continue
		}
		for _, m := range projectUsing.FindAllStringSubmatch(in.Text(projects[0]), -1) {
			names = append(names, m[1])
		}
		for _, file := range in.WithSuffix(folder, "Usings.cs") {
			for _, m := range usingDirective.FindAllStringSubmatch(string(draft(in.Text(file)).Code), -1) {
				if m[1] != "" && m[2]+m[3] == "" {
					names = append(names, m[4])
				}
			}
		}
		break
	}
	return names
}
