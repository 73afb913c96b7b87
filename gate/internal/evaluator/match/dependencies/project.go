package dependencies

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
)

// mostFiles bounds the untouched files of one ecosystem that are read on a side. What lies past it vouches for nothing.
const mostFiles = 2000

// mark is one thing that a project is known to have.
type mark struct {
	kind        markKind
	name, value string
}

type markKind uint8

const (
	own          markKind = iota // a package that it defines
	declared                     // a package that a manifest names
	required                     // one that the product, or a changed manifest, uses directly
	external                     // one that it gets from a registry under that name
	local                        // one that it takes from a folder of its own
	sourced                      // a package, and the place that it comes from
	remote                       // no name, and a place that some package comes from
	substituted                  // a package, and what stands in for it
	registry                     // no name, and a place
	registryHost                 // no name, and the server of a registry
	host                         // no name, and a server
	computed                     // a manifest whose requirements cannot all be told
	aside                        // a package that only a fixture names
)

// project is one ecosystem's files on one side. The untouched ones are read when the changed ones leave a question open.
type project struct {
	side      *facts.Side
	ecosystem *dependency.Ecosystem
	// The changed manifests answer first, then all manifests, then the lock files near the change.
	changed, manifests, locks func() *knowledge
	members                   map[string][]string
}

type knowledge struct {
	marks   map[mark]bool
	aliases map[string]bool
	// versions has one for each name that has any, and names the spelling of each.
	versions, names map[string]string
	byHalf          map[string][]string
	// templates has the addresses that each variable is a part of.
	templates map[string][]template
}

type template struct {
	dependency.Template
	file string
}

// mostTemplates bounds the addresses that are kept for one variable.
const mostTemplates = 16

func newProject(side *facts.Side, e *dependency.Ecosystem) *project {
	p := &project{side: side, ecosystem: e, members: map[string][]string{}}
	files := sync.OnceValue(p.list)
	p.changed = sync.OnceValue(func() *knowledge {
		var names []string
		for _, f := range side.Changed {
			if format := p.format(f.Path); format != nil && !format.IsLock {
				names = append(names, f.Path)
			}
		}
		return p.learn(names)
	})
	p.manifests = sync.OnceValue(func() *knowledge { return p.learn(files().manifests) })
	p.locks = sync.OnceValue(func() *knowledge { return p.learn(files().locks) })
	return p
}

// declares asks the manifests and settings.
func (p *project) declares(m mark) bool { return p.changed().marks[m] || p.manifests().marks[m] }

// names reports whether a manifest asks for a package or sets its version, for which some tools lock it though nothing needs it.
func (p *project) names(name string) bool {
	return p.declares(mark{kind: declared, name: name}) || p.declares(mark{substituted, name, name})
}

// has also asks the lock files.
func (p *project) has(m mark) bool { return p.declares(m) || p.locks().marks[m] }

func (p *project) format(name string) *facts.DependencyFormat {
	if format := p.side.Change.Languages.DependencyFormat(name); format != nil && format.Ecosystem == p.ecosystem {
		return format
	}
	return nil
}

// read returns what a file of the ecosystem says, or nil for nil, for any other file, and for one that does not count.
func (p *project) read(f *facts.File) *facts.Dependencies {
	if f == nil || p.format(f.Path) == nil || !p.counts(f.Path) {
		return nil
	}
	return facts.DependenciesOf(f)
}

// counts reports whether anything is installed by a file. Test data and vendored code count only as members of a workspace.
func (p *project) counts(name string) bool {
	if kind := p.side.Change.Languages.Paths.Kind(path.Dir(name) + "/file"); kind != paths.TestData && kind != paths.Snapshot && kind != paths.Vendored {
		return true
	}
	for root := range repopath.UpFrom(path.Dir(path.Dir(name))) {
		if slices.ContainsFunc(p.membersAt(root), func(pattern string) bool {
			return doublestar.MatchUnvalidated(path.Join(root, pattern), path.Dir(name))
		}) {
			return !slices.ContainsFunc(p.membersAt(root), func(pattern string) bool {
				excluded, found := strings.CutPrefix(pattern, "!")
				return found && doublestar.MatchUnvalidated(path.Join(root, excluded), path.Dir(name))
			})
		}
	}
	return false
}

func (p *project) membersAt(folder string) []string {
	if members, known := p.members[folder]; known {
		return members
	}
	names, err := p.side.List(path.Clean("/" + folder)[1:])
	p.side.Change.Fail(err)
	p.members[folder] = nil
	for _, name := range names {
		if format := p.format(path.Join(folder, name)); format != nil && !format.IsLock {
			if f := p.side.Open(path.Join(folder, name)); f != nil {
				p.members[folder] = append(p.members[folder], facts.DependenciesOf(f).Members...)
			}
		}
	}
	return p.members[folder]
}

type listing struct{ manifests, locks []string }

// list finds the manifests, the shallowest first, and the lock files in and above the folders of the changed files.
func (p *project) list() listing {
	near := map[string]bool{}
	for _, f := range p.side.Change.Files {
		if p.format(f.Path) != nil {
			for folder := range repopath.UpFrom(path.Dir(f.Path)) {
				near[folder] = true
			}
		}
	}
	all, err := p.side.Paths()
	p.side.Change.Fail(err)
	var l listing
	for _, name := range all {
		switch format := p.format(name); {
		case format == nil || strings.Contains(name, "node_modules/"):
		case !format.IsLock:
			l.manifests = append(l.manifests, name)
		case near[path.Dir(name)]:
			l.locks = append(l.locks, name)
		}
	}
	l.manifests = repopath.Best(l.manifests, mostFiles, func(name string) int { return -strings.Count(name, "/") })
	return l
}

func (p *project) learn(names []string) *knowledge {
	k := &knowledge{marks: map[mark]bool{}, aliases: map[string]bool{}, versions: map[string]string{}, names: map[string]string{}, templates: map[string][]template{}}
	p.side.Change.Fail(p.side.Prefetch(names))
	for _, name := range names {
		f := p.side.Open(name)
		if d := p.read(f); d != nil {
			k.learnManifest(d)
			k.learnLock(d)
		} else if f != nil {
			for _, r := range facts.DependenciesOf(f).Requirements {
				k.marks[mark{kind: aside, name: p.ecosystem.Key(r.Name)}] = true
			}
		}
	}
	return k
}

func (k *knowledge) set(kind markKind, name, value string) { k.marks[mark{kind, name, value}] = true }

func (k *knowledge) learnManifest(d *facts.Dependencies) {
	key, file := d.Format.Ecosystem.Key, d.Source.Path
	isUsed := d.Source.Change != nil || d.Source.Side.Change.Languages.Paths.Kind(path.Dir(file)+"/file") != paths.Sample
	for _, name := range d.Packages {
		k.set(own, key(name), "")
	}
	if d.Computed {
		k.set(computed, "", "")
	}
	for _, r := range d.Requirements {
		name := key(r.Name)
		if k.set(declared, name, ""); isUsed && (r.Role == dependency.Direct || r.Role == dependency.Shared) {
			k.set(required, name, "")
		}
		if r.Alias != "" {
			k.set(substituted, key(r.Alias), name)
			k.set(declared, key(r.Alias), "")
			k.aliases[key(r.Alias)] = true
		}
		k.learnPackage(file, name, dependency.Release{Name: r.Name, Version: r.Version}, r.Origin)
	}
	for _, s := range d.Substitutions {
		if k.set(substituted, key(s.Name), key(s.With)); s.With != s.Name {
			k.set(declared, key(s.With), "")
		}
		if s.Origin.Kind != dependency.FromRegistry {
			k.learnPackage(file, key(s.Name), dependency.Release{Name: s.Name}, s.Origin)
		}
	}
	for _, t := range d.Templates {
		if len(k.templates[t.Variable]) < mostTemplates {
			k.templates[t.Variable] = append(k.templates[t.Variable], template{t, file})
		}
	}
	for _, r := range d.Registries {
		k.set(registry, "", place(file, r.Origin))
		k.learnServer(r.Origin.Address)
		if r.Origin.Kind == dependency.FromRegistry {
			k.set(registryHost, "", server(r.Origin.Address))
		}
	}
}

func (k *knowledge) learnLock(d *facts.Dependencies) {
	for i := range d.Entries {
		e := &d.Entries[i]
		k.learnPackage(d.Source.Path, d.Format.Ecosystem.Key(e.Name), dependency.Release{Name: e.Name, Version: e.Version}, e.Origin)
		for _, address := range e.Downloads {
			k.learnServer(address)
		}
	}
}

func (k *knowledge) learnPackage(file, name string, r dependency.Release, o dependency.Origin) {
	if k.names[name] = r.Name; r.Version != "" {
		k.versions[name] = r.Version
	}
	if o.Kind == dependency.FromRegistry {
		k.set(external, name, "")
	} else if k.set(sourced, name, place(file, o)); isInside(file, o) {
		k.set(local, name, "")
	}
	if o.IsRemote() {
		k.set(remote, "", o.Place())
	}
	if o.Kind != dependency.FromPath {
		k.learnServer(o.Address)
	}
}

func (k *knowledge) learnServer(address string) {
	if address != "" {
		k.set(host, "", server(address))
		k.set(host, "", strings.TrimPrefix(server(address), "http://"))
	}
}
