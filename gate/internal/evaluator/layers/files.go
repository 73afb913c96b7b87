package layers

import (
	"errors"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// root is the repository's top folder, as the path package spells it.
const root = "."

// files is one tree of the repository as the readers look things up in it.
// It lists a folder once. After an error it finds nothing, and err holds the cause.
type files struct {
	snapshot tree.Snapshot
	layers   order
	stems    [][]string
	listed   map[string][]string
	notes    []string
	err      error
}

func newFiles(snapshot tree.Snapshot, layers order) *files {
	return &files{snapshot: snapshot, layers: layers, stems: layers.stems(), listed: map[string][]string{}}
}

// list returns a folder's names in order, with "/" after each folder's.
func (f *files) list(folder string) []string {
	names, ok := f.listed[folder]
	if ok || f.err != nil || folder != root && !f.isFolder(folder) {
		return names
	}
	if folder == root {
		names, f.err = f.snapshot.List("")
	} else {
		names, f.err = f.snapshot.List(folder)
	}
	f.listed[folder] = slices.Sorted(slices.Values(names))
	return f.listed[folder]
}

// holds looks a path up from the root down, so that a miss ends at the first
// folder that is not there.
func (f *files) holds(name, suffix string) bool {
	folder := root
	for start := 0; ; {
		end := strings.IndexByte(name[start:], '/')
		if end < 0 {
			_, found := slices.BinarySearch(f.list(folder), name[start:]+suffix)
			return found
		}
		end += start
		if _, found := slices.BinarySearch(f.list(folder), name[start:end+1]); !found {
			return false
		}
		folder, start = name[:end], end+1
	}
}

func (f *files) isFile(name string) bool   { return f.holds(name, "") }
func (f *files) isFolder(name string) bool { return name == root || f.holds(name, "/") }

// first returns the first of base+suffix that is a file, or "".
func (f *files) first(base string, suffixes ...string) string {
	for _, suffix := range suffixes {
		if name := path.Clean(base + suffix); f.isFile(name) {
			return name
		}
	}
	return ""
}

// nearest returns the file of one of these names that lies in the folder or
// closest above it, or "".
func (f *files) nearest(folder string, names ...string) string {
	for dir := range upFrom(folder) {
		if found := f.first(dir+"/", names...); found != "" {
			return found
		}
	}
	return ""
}

// withSuffix returns the paths of a folder's files whose names end so.
func (f *files) withSuffix(folder, suffix string) []string {
	var found []string
	for _, name := range f.list(folder) {
		if strings.HasSuffix(name, suffix) {
			found = append(found, path.Join(folder, name))
		}
	}
	return found
}

func (f *files) folders(folder string) []string { return f.withSuffix(folder, "/") }

// read returns a file, which is empty where it is missing.
func (f *files) read(name string) *tree.Version {
	var v *tree.Version
	if f.isFile(name) && f.err == nil {
		v, f.err = f.snapshot.Read(name)
	}
	if v == nil {
		return &tree.Version{Path: name, Unread: "missing"}
	}
	return v
}

// decode hands a manifest, if there is one, to its parser. One that does not
// parse is noted, since the imports that need it go unresolved.
func (f *files) decode(name string, parse func(data []byte) error) {
	if !f.isFile(name) {
		return
	}
	v := f.read(name)
	err := errors.New(v.Unread)
	if v.Unread == "" {
		err = parse([]byte(v.Text))
	}
	if note := name + " could not be parsed; imports were resolved without it"; err != nil && !slices.Contains(f.notes, note) {
		f.notes = append(f.notes, note)
	}
}

// mayHoldLayer reports whether a layer's paths could match a file under the
// folder. Nothing that lies elsewhere can be forbidden, so searches skip it.
func (f *files) mayHoldLayer(folder string) bool {
	return folder == root || slices.ContainsFunc(f.stems, func(stem []string) bool { return leadsInto(stem, folder) })
}

// expand returns the folders that a workspace's glob names and that may hold a layer.
func (f *files) expand(base, pattern string) []string {
	return f.descend(root, strings.Split(path.Join(base, pattern), "/"))
}

func (f *files) descend(folder string, parts []string) []string {
	if len(parts) == 0 || parts[0] == root {
		return []string{folder}
	}
	var found []string
	rest := parts[1:]
	if parts[0] == "**" {
		found, rest = f.descend(folder, rest), parts
	}
	for _, sub := range f.folders(folder) {
		if name := path.Base(sub); name != "node_modules" && matchName(parts[0], name) && f.mayHoldLayer(sub) {
			found = append(found, f.descend(sub, rest)...)
		}
	}
	return found
}

// layerFolders returns the folders that the layers' paths spell out. A project
// that no manifest links to the importer's is found among them.
func (f *files) layerFolders() []string {
	var found []string
	for _, stem := range f.stems {
		for n := range len(stem) + 1 {
			found = append(found, f.descend(root, stem[:n])...)
		}
	}
	return distinct(found)
}

// upFrom yields a folder and those above it, the root last.
func upFrom(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != root && folder != "/" {
			folder = path.Dir(folder)
		}
	}
}

// join resolves a relative path. It returns "" for one that leaves the repository.
func join(folder, relative string) string {
	joined := path.Join(folder, strings.ReplaceAll(relative, `\`, "/"))
	if path.IsAbs(relative) || joined == ".." || strings.HasPrefix(joined, "../") {
		return ""
	}
	return joined
}

// below returns what is left of a slash-separated name after a prefix of whole parts.
func below(prefix, name string) (rest string, ok bool) {
	switch prefix {
	case name:
		return "", true
	case root:
		return name, true
	}
	return strings.CutPrefix(name, prefix+"/")
}

// distinct drops repeats and empty names, and keeps the order.
func distinct(names []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(names, func(name string) bool {
		repeat := seen[name]
		seen[name] = true
		return repeat
	})
}

// memo remembers what a function returned for each path.
func memo[V any](compute func(string) V) func(string) V {
	known := map[string]V{}
	return func(key string) V {
		v, ok := known[key]
		if !ok {
			v = compute(key)
			known[key] = v
		}
		return v
	}
}
