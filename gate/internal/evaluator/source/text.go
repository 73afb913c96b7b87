package source

import (
	"path"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// lexer matches, from left to right, each comment (in group 1) and string of a text.
func lexer(comments, literals string) *lazy.Regexp {
	return lazy.Compile(`(?m)(` + comments + `)|` + literals)
}

const (
	quoted      = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`
	longQuoted  = `"""(?s:.*?)"""|'''(?s:.*?)'''|`
	backquoted  = "`(?:[^`\\\\]|\\\\(?s:.))*`|"
	slashes     = `//.*|/\*(?s:.*?)(?:\*/|\z)`
	hash        = `(?:^|[ \t])#.*`
	markupNotes = `<!--(?s:.*?)(?:-->|\z)`
)

// commentSyntaxes says how the text rules tell comments and strings from code.
// A file of a kind that is not here is prose or data.
var commentSyntaxes = byExtension(map[string]*lazy.Regexp{
	".go .js .jsx .mjs .cjs .ts .tsx .mts .cts": lexer(slashes, backquoted+quoted),
	".java .rs .c .h .cc .cpp .cxx .hpp .m .mm .cs .kt .kts .scala .swift .dart .php .groovy .gradle .zig .proto .sol " +
		".css .scss .less": lexer(slashes, longQuoted+quoted),
	".py .pyi .rb .rake .sh .bash .zsh .ps1 .pl .r .ex .exs .jl .nix .tf .toml .mk .cmake Makefile Dockerfile": lexer(
		hash, longQuoted+quoted),
	// A block scalar is a string, but often a script too: only its comments count.
	".yml .yaml":            lexer(hash, quoted),
	".sql .lua .hs":         lexer(`--.*`, quoted),
	".vue .svelte .astro":   lexer(slashes+"|"+markupNotes, backquoted+quoted),
	".html .htm .xml .fxml": lexer(markupNotes, `<(?:pre|code)\b(?s:.*?)(?:</(?:pre|code)>|\z)`),
})

func byExtension(groups map[string]*lazy.Regexp) map[string]*lazy.Regexp {
	each := map[string]*lazy.Regexp{}
	for extensions, syntax := range groups {
		for extension := range strings.FieldsSeq(extensions) {
			each[extension] = syntax
		}
	}
	return each
}

func commentSyntax(name string) *lazy.Regexp {
	if syntax, ok := commentSyntaxes[path.Base(name)]; ok {
		return syntax
	}
	return commentSyntaxes[strings.ToLower(path.Ext(name))]
}

// emptyHandler is the one way to swallow an error that shows without a tree.
var emptyHandler = lazy.Compile(`\bcatch\s*(\([^()]*\)\s*)?\{\s*\}|\.catch\(\s*\(\w*\)\s*=>\s*\{\s*\}\s*\)|` +
	`\bexcept( (Base)?Exception( as \w+)?)?:\s+pass\b|\brescue nil\b`)

// readText is the adapter for a file without a syntax tree.
func (o *outline) readText() {
	syntax := commentSyntax(o.version.Path)
	if syntax == nil || len(o.windows) == 0 {
		return
	}
	for _, m := range syntax.FindAllStringSubmatchIndex(o.version.Text, -1) {
		if m[2] >= 0 {
			o.comments.add(span{m[0], m[1]})
		} else {
			o.literals.add(span{m[0], m[1]})
		}
	}
	for _, m := range emptyHandler.FindAllStringIndex(o.version.Text, -1) {
		if at := (span{m[0], m[1]}); o.nearEdit(at) && o.isCode(at.start) {
			o.sites = append(o.sites, errorSite{at: at, guarded: at, fate: dropped})
		}
	}
}
