package kotlin

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/java"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

func importing() facts.Importing {
	return facts.Importing{
		Read: readImports, MayDeclare: java.MayDeclareInPackage, ImplicitSelf: true, TypeOf: facts.TypeAfterColon, Mixins: baseTypes,
		Package: func(in *facts.Finder, f *facts.File) []string { return java.PackagesOf(in).Neighbours(f.Path) },
		Builtins: `Any Array AssertionError Boolean Byte Char Double Error Exception Float IllegalArgumentException IllegalStateException Int
			List Long Map Nothing Pair Regex Result RuntimeException Set String StringBuilder Suppress System TODO Throwable Triple Unit
			UnsupportedOperationException assert buildList buildString check checkNotNull error lazy maxOf minOf print println repeat require
			requireNotNull run runCatching with`,
	}
}

func baseTypes(_ *facts.File, class *syntax.Node) []string {
	var names []string
	for _, base := range class.Kids[0].Kids {
		if base.Last() != "" {
			names = append(names, base.Last())
		}
	}
	return names
}

var (
	// The groups are the name, the star and the alias.
	importLine = lazy.Compile("(?m)(?:^|;)[ \t]*import[ \t]+((?:[\\pL\\w]+|`[^`\n]*`)(?:\\.(?:[\\pL\\w]+|`[^`\n]*`))*)(\\.\\*)?(?:[ \t]+as[ \t]+(\\w+))?")
	// A class, or a function that is called, after a package of two parts or more.
	qualifiedName = lazy.Compile(`(?:^|[^.\w])((?:[a-z]\w*\.){2,}(?:[A-Z]\w*|\w+\())`)
)

func readImports(in *facts.Finder, f *facts.File) []facts.Import {
	d := draft(f.Text)
	var imports []facts.Import
	for _, m := range importLine.FindAllStringSubmatchIndex(string(d.Code), -1) {
		name := strings.ReplaceAll(f.Text[m[2]:m[3]], "`", "")
		parts, wildcard := strings.Split(name, "."), m[4] >= 0
		local := parts[len(parts)-1]
		if wildcard {
			name, local = name+".*", facts.Wildcard
		} else if m[6] >= 0 {
			local = f.Text[m[6]:m[7]]
		}
		d.Blank(m[2], m[1])
		imports = append(imports, facts.Import{Line: f.LineAt(m[2]), Name: name, Binds: []facts.Binding{{Local: local}}, Resolve: func() facts.Target {
			return java.PackagesOf(in).Resolve(f.Path, parts, wildcard)
		}})
	}
	root, _, _ := strings.Cut(java.PackageIn(f.Text), ".")
	for _, m := range qualifiedName.FindAllStringSubmatchIndex(string(d.Code), -1) {
		name := strings.TrimSuffix(f.Text[m[2]:m[3]], "(")
		// a.b.c() is mostly a chain of members, so a function counts only under the file's own first package.
		if isCall := len(name) < m[3]-m[2]; isCall && !strings.HasPrefix(name, root+".") {
			continue
		}
		imports = append(imports, facts.Import{Line: f.LineAt(m[2]), Name: name, Binds: []facts.Binding{{Local: name}}, Resolve: func() facts.Target {
			return java.PackagesOf(in).Resolve(f.Path, strings.Split(name, "."), false)
		}})
	}
	return imports
}
