package layers

import (
	"path"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// scriptReader reads JavaScript and TypeScript.
type scriptReader struct {
	*files
	tsconfig func(file string) tsconfig
	manifest func(folder string) packageJSON
	// workspace maps the packages of the workspace rooted in a folder to their folders.
	workspace func(folder string) map[string]string
}

func newScriptReader(f *files) *scriptReader {
	r := &scriptReader{files: f}
	r.tsconfig = memo(func(file string) tsconfig { return r.readTSConfig(file, path.Dir(file), map[string]bool{}) })
	r.manifest = memo(func(folder string) packageJSON { return decodeJSON[packageJSON](f, path.Join(folder, "package.json")) })
	r.workspace = memo(r.readWorkspace)
	return r
}

func (r *scriptReader) references(v *tree.Version) []reference {
	var refs []reference
	previous := ""
	walk(v.Syntax().Root, func(n *sitter.Node) bool {
		kind := n.Kind()
		source := moduleName(v, n, kind, previous)
		if kind != "comment" {
			previous = kind
		}
		name := literal(v, source)
		if strings.HasSuffix(kind, "identifier") {
			source, name = n, importedType(v.Source(n))
		}
		if name != "" {
			refs = append(refs, reference{lineOf(source), name, func() []target { return one(r.resolve(v.Path, name)) }})
		}
		return true
	})
	return refs
}

// importedType returns the m of an import("m") that the tree holds as an identifier, or "".
func importedType(identifier string) string {
	if parts := strings.Split(strings.ReplaceAll(identifier, "'", `"`), `"`); len(parts) == 3 {
		return parts[1]
	}
	return ""
}

// moduleName returns the node that names the module which n imports, or nil.
func moduleName(v *tree.Version, n *sitter.Node, kind, previous string) *sitter.Node {
	switch kind {
	case "string":
		// Going by the keyword also finds the forms that the grammar takes for
		// errors, such as a re-export with attributes.
		if previous == "from" || previous == "import" {
			return n
		}
	case "import_require_clause":
		return n.ChildByFieldName("source")
	case "call_expression":
		if callee := field(v, n, "function"); callee == "import" || callee == "require" || callee == "module.require" {
			if args := children(n.ChildByFieldName("arguments")); len(args) > 0 {
				return args[0]
			}
		}
	}
	return nil
}

func (r *scriptReader) resolve(importer, name string) string {
	name, _, _ = strings.Cut(name, "?") // a bundler's query, as in "./logo.svg?url"
	folder := path.Dir(importer)
	if isRelative(name) {
		base := join(folder, name)
		file := r.load(base)
		if last := path.Base(name); strings.HasSuffix(name, "/") || last == "." || last == ".." {
			file = r.loadFolder(base)
		}
		if file == "" {
			return base // generated, and not committed
		}
		return file
	}
	if nodeBuiltin[name] || strings.HasPrefix(name, "node:") {
		return ""
	}
	for _, config := range r.configsOf(importer) {
		for _, base := range config.candidates(name) {
			if file := r.load(base); file != "" {
				return file
			}
		}
	}
	return r.inPackage(folder, name)
}

func isRelative(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return first == "." || first == ".."
}

var (
	scriptEndings = []string{".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue", ".svelte"}
	// sourceEndings are those of the files that compile to a file of the key's ending.
	sourceEndings = map[string][]string{
		".js": {".ts", ".tsx", ".js", ".jsx", ".d.ts"}, ".jsx": {".tsx", ".jsx"},
		".mjs": {".mts", ".mjs", ".d.mts"}, ".cjs": {".cts", ".cjs", ".d.cts"},
	}
	nodeBuiltin = wordSet(`assert async_hooks buffer child_process cluster console crypto dgram dns events fs fs/promises
		http http2 https module net os path perf_hooks process querystring readline stream timers tls tty url util v8 vm
		worker_threads zlib`)
)

// load returns the file that a path stands for, or "".
func (r *scriptReader) load(base string) string {
	if file := r.loadFile(base); file != "" {
		return file
	}
	return r.loadFolder(base)
}

func (r *scriptReader) loadFile(base string) string {
	ending := path.Ext(base)
	if file := r.first(strings.TrimSuffix(base, ending), sourceEndings[ending]...); file != "" {
		return file
	}
	if r.isFile(base) {
		return base
	}
	return r.first(base, scriptEndings...)
}

func (r *scriptReader) loadFolder(folder string) string {
	if !r.isFolder(folder) {
		return ""
	}
	for _, entry := range r.manifest(folder).entries() {
		if file := r.loadFile(join(folder, entry)); file != "" {
			return file
		}
	}
	return r.first(folder+"/index", scriptEndings...)
}

// bestPattern finds the key that matches a name, as tsconfig's `paths` and a
// package's `exports` do: the name itself, or else the longest text before a "*".
func bestPattern[V any](patterns map[string]V, name string) (value V, star string, ok bool) {
	if value, ok = patterns[name]; ok {
		return value, "", true
	}
	best := ""
	for key, v := range patterns {
		prefix, suffix, wild := strings.Cut(key, "*")
		rest, starts := strings.CutPrefix(name, prefix)
		middle, ends := strings.CutSuffix(rest, suffix)
		if longer := len(prefix) - strings.Index(best, "*"); wild && starts && ends && (longer > 0 || longer == 0 && len(key) > len(best)) {
			best, value, star, ok = key, v, middle, true
		}
	}
	return value, star, ok
}
