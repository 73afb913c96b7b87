package npm

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
)

// readYarnLock reads the format of Yarn 1, and the YAML of later versions. A resolution
// can answer any range with any entry, so packages are linked by their names alone.
func readYarnLock(f *facts.File, text string) (*dependency.File, error) {
	if strings.HasPrefix(text, "__metadata:") || strings.Contains(text, "\n__metadata:") {
		return facts.DocumentReader(document.YAML, readBerry)(f, text)
	}
	out := &dependency.File{Lock: dependency.Lock{Format: "yarn 1", Graph: dependency.Unrooted, FixedNeeds: true}}
	var block classicBlock
	number := 0
	for line := range strings.Lines(text) {
		number++
		content := strings.TrimSpace(line)
		if content == "" || content[0] == '#' {
			continue
		}
		if line[0] != ' ' {
			block.finish(out)
			block = classicBlock{descriptors: strings.TrimSuffix(content, ":"), Entry: dependency.Entry{Line: number}}
		}
		if line[0] != ' ' && !strings.HasSuffix(content, ":") || block.Line == 0 || number > document.MaxValues {
			return nil, dependency.BadLine(number)
		}
		if line[0] == ' ' && !block.read(content, strings.HasPrefix(line, "    ")) {
			return nil, dependency.BadLine(number)
		}
	}
	block.finish(out)
	return out, nil
}

// classicBlock is an entry of Yarn 1 that is being read.
type classicBlock struct {
	dependency.Entry
	descriptors, resolved, section string
}

func unquote(s string) string {
	if strings.Contains(s, `\`) {
		if text, err := strconv.Unquote(s); err == nil {
			return text
		}
	}
	return strings.Trim(s, `"`)
}

// cutWord takes a key or a value from the start of a text, and ends it where Yarn does.
func cutWord(s string) (word, rest string) {
	var end int
	if strings.HasPrefix(s, `"`) {
		for end = 1; end < len(s) && s[end] != '"'; end++ {
			if s[end] == '\\' {
				end++
			}
		}
		end = min(end+1, len(s))
	} else if end = strings.IndexAny(s, " :,"); end < 0 {
		end = len(s)
	}
	return unquote(s[:end]), strings.TrimLeft(s[end:], " ")
}

// read reports whether a line has one key and at most one value. Yarn takes more, but never writes more.
func (b *classicBlock) read(content string, nested bool) bool {
	key, rest := cutWord(content)
	value, rest := cutWord(strings.TrimLeft(rest, ": "))
	if rest != "" && rest[0] != '#' {
		return false
	}
	if nested {
		if slices.Contains(sections, b.section) {
			b.Needs = append(b.Needs, need(key, value, key))
		}
		return true
	}
	switch b.section = key; key {
	case "version":
		b.Version = value
	case "resolved":
		b.resolved = value
	case "integrity":
		b.Hashes = integrity(value)
	}
	return true
}

func (b *classicBlock) finish(out *dependency.File) {
	if b.Line == 0 {
		return
	}
	specs := describe(&b.Entry, b.descriptors)
	if locate(&b.Entry, b.resolved); b.resolved == "" {
		b.Origin = specs[0].origin
	}
	agree(&b.Entry, specs, cmp.Or(b.Serves.Name, b.Name))
	// The address ends in the tarball's SHA-1, which Yarn checks where there is no other hash.
	if _, fragment, _ := strings.Cut(b.resolved, "#"); len(b.Hashes) == 0 && b.Origin.Kind == dependency.FromRegistry && fragment != "" {
		digest, _ := hex.DecodeString(fragment) // what is malformed differs from any digest
		b.Hashes = []dependency.Hash{{Algorithm: "sha1", Digest: base64.StdEncoding.EncodeToString(digest)}}
	}
	out.Entries = append(out.Entries, b.Entry)
}

// describe gives an entry its name and keys from a list of descriptors, and returns what each asks for.
func describe(e *dependency.Entry, descriptors string) []spec {
	var specs []spec
	for descriptor := range strings.SplitSeq(descriptors, ",") {
		name, value := cutName(unquote(strings.TrimSpace(descriptor)))
		e.Keys, specs = append(e.Keys, name), append(specs, parseSpec(name, value))
	}
	e.Name, e.Keys = specs[0].name, slices.Compact(e.Keys)
	return specs
}

// agree notes a descriptor that asks a registry for another package than the one that is served.
func agree(e *dependency.Entry, specs []spec, served string) {
	for _, s := range specs {
		if s.name != served && s.origin.Kind == dependency.FromRegistry && e.Origin.Kind == dependency.FromRegistry {
			e.Name, e.Serves = s.name, dependency.Release{Name: served, Version: e.Version}
		}
	}
}

// addYarnRelease notes what decides the version of the cache, and so the checksums: the release of Yarn and its compression.
func addYarnRelease(f *facts.File, out *dependency.File) {
	version, _, isBerry := strings.Cut(out.Format, "/")
	if !isBerry {
		return
	}
	setting := func(file string, format document.Format, key string) string {
		for folder := range repopath.UpFrom(path.Dir(f.Path)) {
			if found := f.Side.Open(path.Join(folder, file)); found != nil {
				root, _ := document.Parse(format, found.Text) // a changed file that does not parse has a finding of its own
				if value := root.Get(key).Text(); value != "" {
					return value
				}
			}
		}
		return ""
	}
	release := setting("package.json", document.JSON, "packageManager") + setting(".yarnrc.yml", document.YAML, "yarnPath")
	out.Writer = cmp.Or(release, version) + " " + setting(".yarnrc.yml", document.YAML, "compressionLevel")
}

// readBerry leaves it to the manifests too what is needed: what packageExtensions adds is locked, but is in no entry's list.
func readBerry(_ *facts.File, root *document.Node, out *dependency.File) error {
	cache := root.Get("__metadata", "cacheKey").Text()
	out.Format, out.Graph, out.FixedNeeds = "yarn "+root.Get("__metadata", "version").Text()+"/"+cache, dependency.Unrooted, true
	out.Entries = make([]dependency.Entry, 0, len(root.All()))
	for _, n := range root.All() {
		if n.Key == "__metadata" {
			continue
		}
		e := dependency.Entry{Version: n.Get("version").Text(), Line: n.Line, Conditional: n.Get("conditions") != nil}
		for _, d := range n.Get("dependencies").All() {
			e.Needs = append(e.Needs, need(d.Key, d.Value, d.Key))
		}
		specs := describe(&e, n.Key)
		name, reference := cutName(n.Get("resolution").Text())
		if reference == "" {
			return dependency.BadLine(n.Line)
		} else if strings.HasPrefix(reference, "workspace:") {
			out.Roots = append(out.Roots, e.Needs...)
			continue
		}
		// A checksum is of Yarn's own archive, so it holds only for one version of the cache and one patch.
		hash := dependency.Hash{Algorithm: cache, Digest: n.Get("checksum").Text()}
		if version, digest, found := strings.Cut(hash.Digest, "/"); found {
			hash.Algorithm, hash.Digest = version, digest
		}
		reference, bindings, _ := strings.Cut(reference, "::")
		s := parseSpec(name, reference)
		parameters, _ := url.ParseQuery(bindings) // those that are well formed are enough
		archive := parameters.Get("__archiveUrl")
		if version, inner, found := strings.Cut(s.version, "::"); found { // those of the package that is patched
			patched, _ := url.ParseQuery(inner)
			s.version, archive = version, patched.Get("__archiveUrl")
		}
		e.Origin = s.origin
		if locate(&e, archive); s.origin.Kind == dependency.FromRegistry && s.version != e.Version && !strings.Contains(s.version, ":") {
			e.Serves = dependency.Release{Name: s.name, Version: s.version}
		}
		if agree(&e, specs, s.name); strings.HasPrefix(reference, "patch:") {
			if !strings.Contains(n.Key, "@patch:") { // nothing asks for the patch
				e.Serves = dependency.Release{Name: "patch:" + s.name, Version: e.Version}
			}
			e.Version += " (patch " + parameters.Get("hash") + ")"
		} else if s.origin.IsRemote() {
			_, commit, _ := strings.Cut(reference[strings.LastIndexByte(reference, '/')+1:], "#")
			e.Version += " (" + cmp.Or(commit, path.Base(dependency.Path(reference))) + ")"
		}
		if hash.Digest != "" {
			e.Hashes = []dependency.Hash{hash}
		}
		out.Entries = append(out.Entries, e)
	}
	return nil
}
