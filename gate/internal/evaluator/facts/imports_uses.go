package facts

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// Use is where a file first has a name that another file declares.
type Use struct {
	Line int
	// Name is declared at the top of the file at Path.
	Name, Path string
}

// Uses tells the files of a package or a namespace apart. It returns the first
// use that a file makes of each of them, by names that follow a qualifier or,
// for Wildcard, by bare ones. It parses only files whose text may declare such a name.
func (in *Finder) Uses(f *File, files []string, qualifier string) []Use {
	if len(files) == 0 {
		return nil
	}
	free := freeNamesOf(f)
	in.Prefetch(files)
	var uses []Use
	for _, path := range files {
		other, first := in.Open(path), Use{}
		if !other.HasGrammar() {
			continue
		}
		for name := range namesIn(other.Text) {
			line := free[Binding{qualifier, name}]
			if line > 0 && (first.Line == 0 || line < first.Line) && mayDeclare(other)(name) && declaresAtTop(other, name) {
				first = Use{line, name, path}
			}
		}
		if first.Line > 0 {
			uses = append(uses, first)
		}
	}
	return uses
}

func declaresAtTop(f *File, name string) bool {
	o := outlineOf(f)
	if o.top.names[name] != nil {
		return true
	}
	for _, d := range o.all { // a class may stand in a namespace
		if d.Name == name && d.Node.Is(syntax.Class) && d.Class != nil && isNamespace(f.Source(d.Class)) {
			return true
		}
	}
	return false
}

// freeNamesOf returns the line on which a file's code first has each pair such
// as a.b and, under Wildcard, each name that it neither declares nor imports.
// It reads the text, since the lowered tree leaves types out.
var freeNamesOf = Derive(func(f *File) map[Binding]int {
	lines, t := map[Binding]int{}, f.Syntax()
	if t == nil {
		return lines
	}
	note := func(name Binding, offset int) {
		if lines[name] == 0 {
			lines[name] = f.LineAt(offset)
		}
	}
	outline, bound := outlineOf(f), bindingsOf(f)
	for _, at := range anyQualifiedName.FindAllStringIndex(f.Text, -1) {
		start, end := at[0], at[1]
		before := strings.TrimRight(f.Text[:start], " \t\n")
		isMember := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..") && !t.Comments.Hold(len(before)-1)
		if isMember || strings.HasSuffix(f.Text[:start], "package ") || t.Comments.Hold(start) || t.Literals.Hold(start) {
			continue
		}
		parts := nameParts(f.Text[start:end])
		if len(parts) > 1 {
			note(Binding{parts[0], parts[1]}, start)
		}
		isKey := len(parts) == 1 && strings.HasPrefix(f.Text[end:], ":") && !strings.HasSuffix(before, "case")
		if name := parts[0]; !isKey && !outline.declared[name] && bound[name] == nil {
			note(Binding{Wildcard, name}, start)
		}
	}
	return lines
})

func isNamespace(code string) bool {
	return strings.HasPrefix(code, "namespace") || strings.HasPrefix(code, "module")
}
