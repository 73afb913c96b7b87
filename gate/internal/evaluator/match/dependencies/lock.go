package dependencies

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
)

// earlier is the base's lock file that a changed one continues, with its entries indexed.
type earlier struct {
	*dependency.Lock
	// continued marks one that does not stay beside the new one.
	continued bool
	// The keys of both maps are folded.
	releases map[dependency.Release][]*dependency.Entry
	names    map[string]*dependency.Entry
	// servers and needs are filled when they are first asked for.
	servers, needs map[string]bool
}

// mostCopies bounds the differing entries of one release that are compared.
const mostCopies = 8

// counterpart returns a lock file's own earlier version or else, as when a project changes its package manager, another in its folder.
func (m *comparison) counterpart(p pair) *earlier {
	was := &earlier{Lock: &p.old.Lock, continued: true}
	if len(was.Entries) == 0 && p.Format.IsLock && !p.OnlyHashes {
		folder := path.Dir(p.Source.Path)
		names, err := m.change.Base.List(path.Clean("/" + folder)[1:])
		m.change.Fail(err)
		for _, name := range names {
			if format := m.base.format(path.Join(folder, name)); format == nil || !format.IsLock {
				continue
			}
			if other := m.base.read(m.change.Base.Open(path.Join(folder, name))); other != nil && len(other.Entries) > len(was.Entries) && !other.OnlyHashes {
				was.Lock, was.continued = &other.Lock, other.Source.Change != nil && other.Source.Change.New == nil
			}
		}
	}
	was.releases, was.names, was.servers = make(map[dependency.Release][]*dependency.Entry, len(was.Entries)), make(map[string]*dependency.Entry, len(was.Entries)), map[string]bool{}
	firsts := make([]*dependency.Entry, len(was.Entries))
	for i := range was.Entries {
		e := &was.Entries[i]
		r := m.release(e)
		if copies := was.releases[r]; copies == nil {
			firsts[i], was.releases[r] = e, firsts[i:i+1:i+1]
		} else if len(copies) < mostCopies && !slices.ContainsFunc(copies, func(other *dependency.Entry) bool { return isSame(e, other) }) {
			was.releases[r] = append(copies, e)
		}
		was.names[r.Name] = e
	}
	return was
}

func (m *comparison) release(e *dependency.Entry) dependency.Release {
	return dependency.Release{Name: m.key(e.Name), Version: e.Version}
}

func isSame(a, b *dependency.Entry) bool {
	return a.Origin == b.Origin && a.Serves == b.Serves && slices.Equal(a.Hashes, b.Hashes) && slices.Equal(a.Downloads, b.Downloads)
}

// lock judges the entries that differ from the base's, and returns the names that are new.
func (m *comparison) lock(p pair) (names []string) {
	if len(p.Entries) == 0 {
		return nil
	}
	was := m.counterpart(p)
	var fresh []int
	for i := range p.Entries {
		e := &p.Entries[i]
		r := m.release(e)
		copies := was.releases[r]
		if slices.ContainsFunc(copies, func(old *dependency.Entry) bool { return isSame(e, old) }) {
			continue
		}
		if isInside(p.Source.Path, e.Origin) {
			m.inside(p, was.names[r.Name], e)
			continue
		}
		if len(copies) == 0 {
			fresh = append(fresh, i)
		}
		if was.names[r.Name] == nil && !p.OnlyHashes {
			names = append(names, r.Name)
		}
		if !m.address(p, was, e) {
			m.hashes(p, was, e, copies)
		}
	}
	m.unrequired(p, was, fresh)
	return names
}

func about(kind Kind, e *dependency.Entry, detail string) Suspect {
	return Suspect{Kind: kind, Line: e.Line, Name: e.Name, Version: e.Version, Detail: detail, Identity: fmt.Sprint(e.Version, e.Origin.Place(), e.Hashes)}
}

// inside reports a published package that the lock file alone turns into a file or a folder of the repository.
func (m *comparison) inside(p pair, old, e *dependency.Entry) {
	asks := func(kind markKind) bool { return m.head.declares(mark{kind: kind, name: m.key(e.Name)}) }
	if old != nil && old.Origin.Kind == dependency.FromRegistry && !m.base.has(mark{kind: local, name: m.key(e.Name)}) && !asks(local) && !asks(own) {
		m.suspect(p, about(Misaddressed, e, e.Origin.String()))
	}
}

// address judges where an entry comes from. It reports whether that has changed, so that other hashes are no news.
func (m *comparison) address(p pair, was *earlier, e *dependency.Entry) (moved bool) {
	name, file := m.key(e.Name), p.Source.Path
	old := was.names[name]
	if e.Origin.Kind != dependency.FromRegistry {
		from := mark{sourced, name, place(file, e.Origin)}
		// One repository may hold several packages, and another package may need one from a host that the project uses.
		asked := m.raised[mark{kind: sourced, value: from.value}] || m.raised[mark{kind: registry, value: from.value}]
		if !asked && (old != nil || e.Origin.Kind == dependency.FromPath || !m.base.has(mark{kind: host, value: server(e.Origin.Address)}) || m.isDiverted(e)) {
			m.source(p, about(Sourced, e, ""), e.Origin)
		}
		if e.Origin.Kind != dependency.FromURL {
			return true
		}
		for _, address := range e.Downloads {
			if address != e.Origin.Address && m.isNewServer(was, server(address)) && server(address) != server(e.Origin.Address) {
				m.suspect(p, about(NewHost, e, server(address)))
			}
		}
		return !slices.ContainsFunc(was.releases[m.release(e)], func(old *dependency.Entry) bool { return old.Origin == e.Origin })
	}
	if m.raised[mark{kind: registry, value: e.Repository}] {
		return true
	}
	for _, address := range append([]string{e.Origin.Address}, e.Downloads...) {
		if at := server(address); address != "" && m.isNewServer(was, at) {
			if !m.raised[mark{kind: host, value: at}] {
				m.suspect(p, about(NewHost, e, at))
			}
			return true
		}
	}
	if serves := m.serves(old, e); serves != "" {
		m.suspect(p, about(Misaddressed, e, serves))
		return true
	}
	return e.Serves.Name != "" && (old == nil || old.Serves != e.Serves)
}

// isDiverted reports whether a package that a manifest asks a registry for is locked to a repository that is new to the project.
func (m *comparison) isDiverted(e *dependency.Entry) bool {
	return (e.Origin.Kind == dependency.FromGit || dependency.Repository(e.Origin.Address) != "") &&
		m.head.declares(mark{kind: external, name: m.key(e.Name)}) && !m.base.has(mark{kind: remote, value: e.Origin.Place()})
}

// serves names what an entry's address leads to, if that is another package than the project has asked for.
func (m *comparison) serves(old, e *dependency.Entry) string {
	name, served := m.key(e.Name), m.key(e.Serves.Name)
	switch {
	case old != nil && old.Repository != "" && e.Repository != "" && old.Repository != e.Repository && !m.base.declares(mark{kind: registry, value: e.Repository}):
		return e.Repository
	case served == "" || old != nil && old.Serves.Name == e.Serves.Name && (served != name || old.Serves == e.Serves):
		return ""
	case served != name && m.head.declares(mark{substituted, name, served}):
		return ""
	}
	return strings.TrimSpace(e.Serves.Name + " " + e.Serves.Version)
}

func (m *comparison) isNewServer(was *earlier, at string) bool {
	if len(was.servers) == 0 {
		was.servers[""] = len(was.Entries) == 0 // it stands for the public registry
		for i := range was.Entries {
			if e := &was.Entries[i]; e.Origin.Kind == dependency.FromRegistry {
				for _, address := range append([]string{e.Origin.Address}, e.Downloads...) {
					secure := strings.TrimPrefix(server(address), "http://")
					was.servers[server(address)], was.servers[secure] = true, true
					was.servers[""] = was.servers[""] || m.isUsual(secure)
				}
			}
		}
		was.servers[""] = was.servers[""] || len(was.servers) == 1
	}
	if m.isUsual(at) {
		return !was.servers[""]
	}
	// A host that the base's settings name was asked about when they were written.
	return !was.servers[at] && (len(was.Entries) > 0 && !m.base.declares(mark{kind: registryHost, value: at}) || len(was.Entries) == 0 && !m.base.has(mark{kind: host, value: at}))
}

func (m *comparison) isUsual(server string) bool {
	return slices.Contains(m.ecosystem.Public, server) || slices.Contains(m.ecosystem.Downloads, server)
}

// hashes reports an entry whose hashes continue none of the base's for the same version.
func (m *comparison) hashes(p pair, was *earlier, e *dependency.Entry, copies []*dependency.Entry) {
	var worst *Kind
	for _, old := range copies {
		kind, differs := compareHashes(old.Hashes, e.Hashes, was.Format == p.Lock.Format || was.Writer != "" && was.Writer == p.Writer)
		// No newer format of one file has only forgeable hashes where the older had better ones.
		if !differs && len(p.old.Entries) > 0 && isForgeable(e.Hashes) && !isForgeable(old.Hashes) {
			kind, differs = HashGone, true
		}
		excused := kind == HashGone && (!was.continued || e.Conditional && (old.Conditional || was.Format != p.Lock.Format))
		if old.Origin.Kind != e.Origin.Kind || len(old.Hashes) == 0 && len(e.Hashes) > 0 {
			continue
		} else if !differs || excused {
			return
		}
		worst = cmp.Or(worst, &kind)
	}
	if worst != nil {
		m.suspect(p, about(*worst, e, ""))
	}
}

// exemptions reports what a lock file that had hashes newly lets in without one.
func (m *comparison) exemptions(p pair) {
	had := map[string]bool{}
	for _, e := range p.old.Exemptions {
		had[e.Packages] = true
	}
	for _, e := range p.Exemptions {
		if !had[e.Packages] && len(p.old.Entries) > 0 {
			m.suspect(p, Suspect{Kind: Exempted, Line: e.Line, Detail: e.Packages})
		}
	}
}
