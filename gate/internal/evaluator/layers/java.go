package layers

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// javaFile is what a source file says about packages.
type javaFile struct {
	path, pkg string
	names     []javaName
	// used is every simple name in the code, and variables those that it declares as such.
	used, variables map[string]bool
}

// javaName is an import, or a fully qualified name in the code.
type javaName struct {
	line     int
	parts    []string
	wildcard bool
	// inExpression marks a name whose first part may be a variable.
	inExpression bool
}

func (r *javaReader) references(v *tree.Version) []reference {
	file := readJava(v)
	var refs []reference
	for _, n := range file.names {
		if n.inExpression && file.variables[n.parts[0]] {
			continue
		}
		name := strings.Join(n.parts, ".")
		if n.wildcard {
			name += ".*"
		}
		refs = append(refs, reference{n.line, name, func() []target { return r.resolve(file, n) }})
	}
	return refs
}

func readJava(v *tree.Version) *javaFile {
	f := &javaFile{path: v.Path, used: map[string]bool{}, variables: map[string]bool{}}
	var chainEnd uint
	walk(v.Syntax().Root, func(n *sitter.Node) bool {
		switch kind := n.Kind(); kind {
		case "package_declaration", "import_declaration":
			f.header(v, n)
			return false
		case "scoped_type_identifier", "scoped_identifier", "field_access":
			if n.StartByte() < chainEnd {
				break // the start of a longer name
			}
			if parts := qualifiedName(v, n); parts != nil {
				chainEnd = n.EndByte()
				if class := slices.IndexFunc(parts, isCapitalised); class > 0 {
					f.names = append(f.names, javaName{line: lineOf(n), parts: parts[:class+1], inExpression: kind == "field_access"})
				}
			}
		case "variable_declarator", "formal_parameter", "enhanced_for_statement":
			f.variables[field(v, n, "name")] = true
		case "identifier", "type_identifier":
			f.used[v.Source(n)] = true
		}
		return true
	})
	return f
}

func (f *javaFile) header(v *tree.Version, n *sitter.Node) {
	name := javaName{line: lineOf(n)}
	for _, part := range children(n) {
		switch part.Kind() {
		case "identifier", "scoped_identifier":
			name.parts = identifiers(v, part)
		case "asterisk":
			name.wildcard = true
		}
	}
	if n.Kind() == "package_declaration" {
		f.pkg = strings.Join(name.parts, ".")
	} else if name.parts != nil {
		f.names = append(f.names, name)
	}
}

// qualifiedName returns the parts of a.b.C, and nil for a chain with a call or
// anything else in it.
func qualifiedName(v *tree.Version, n *sitter.Node) []string {
	const longest = 32 // parts; a longer chain is tried again from within
	head := n
	for range longest {
		switch head.Kind() {
		case "identifier", "type_identifier":
			return identifiers(v, n)
		case "scoped_type_identifier", "scoped_identifier", "field_access":
			head = head.Child(0)
		default:
			return nil
		}
	}
	return nil
}

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// resolve looks in the file's own module first, as a class path does.
func (r *javaReader) resolve(f *javaFile, n javaName) []target {
	if n.parts[0] == "java" {
		return nil
	}
	own := r.ownRoots(f)
	if classes := r.class(own, n.parts); classes != nil {
		return []target{classes[:1]}
	}
	others := r.otherRoots(f)
	if classes := r.class(others, n.parts); classes != nil {
		return []target{classes}
	}
	if !n.wildcard {
		return nil
	}
	members := r.members(distinct(slices.Concat(own, others)), n.parts)
	if r.layers.uniform(members) {
		return []target{members}
	}
	// The package lies in several layers, so what counts is the classes in use.
	var targets []target
	for _, file := range members {
		if f.used[strings.TrimSuffix(path.Base(file), ".java")] {
			targets = append(targets, target{file})
		}
	}
	return targets
}

// class returns the file, under each root that has one, of the top-level class
// that a name starts with.
func (r *javaReader) class(roots, parts []string) target {
	var found target
	for _, folder := range roots {
		for i, part := range parts {
			if file := path.Join(folder, part+".java"); i > 0 && r.isFile(file) && r.packageOf(file) == strings.Join(parts[:i], ".") {
				found = append(found, file)
				break
			}
			if folder = path.Join(folder, part); !r.isFolder(folder) {
				break
			}
		}
	}
	return found
}

// members returns the files of a package, which several roots may share.
func (r *javaReader) members(roots, parts []string) target {
	var found target
	for _, folder := range roots {
		files := r.withSuffix(path.Join(folder, path.Join(parts...)), ".java")
		if len(files) > 0 && r.packageOf(files[0]) == strings.Join(parts, ".") {
			found = append(found, files...)
		}
	}
	return found
}
