package dependencies

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
)

// sources finds the packages that newly come from a repository, an address or a path outside, and the new aliases.
func (m *comparison) sources(p pair) {
	for _, r := range p.Requirements {
		m.source(p, Suspect{Kind: Sourced, Line: r.Line, Name: r.Name}, r.Origin)
		if r.Alias != "" && r.Origin.Kind == dependency.FromRegistry && m.displaces(r) {
			m.substitute(p, r.Line, r.Alias, r.Name)
		}
	}
}

// source reports a foreign origin that is new for a package, once in a change.
func (m *comparison) source(p pair, s Suspect, o dependency.Origin) {
	if !isForeign(p.Source.Path, o) {
		return
	}
	from := mark{sourced, m.key(s.Name), place(p.Source.Path, o)}
	if m.raised[from] || m.base.has(from) {
		return
	}
	m.raised[from], m.raised[mark{kind: sourced, value: from.value}] = true, true
	s.Detail, s.Origin, s.Identity = o.String(), o.Kind, from.value
	m.suspect(p, s)
}

// displaces tells an alias that takes a package's name from one like "react-18" for react.
func (m *comparison) displaces(r dependency.Requirement) bool {
	alias, name := m.key(r.Alias), m.key(r.Name)
	if alias == name || m.base.declares(mark{substituted, alias, name}) {
		return false
	}
	bare := name[strings.LastIndexByte(name, '/')+1:]
	before, after, found := strings.Cut(alias, bare)
	extends := found && alias != bare && !endsInLetter(before) && (after == "" || !isLetter(after[0]))
	return !extends && !m.ecosystem.RenamesFreely || m.base.has(mark{kind: external, name: alias}) && !m.isAlias(alias)
}

// isAlias reports whether the base has a name only as an alias, as a member has one that its workspace defines.
func (m *comparison) isAlias(name string) bool {
	return m.base.manifests().aliases[name] && !m.base.locks().marks[mark{kind: external, name: name}]
}

func (m *comparison) substitute(p pair, line int, name, with string) {
	if is := (mark{substituted, m.key(name), m.key(with)}); !m.raised[is] {
		m.raised[is] = true
		m.suspect(p, Suspect{Kind: Substituted, Line: line, Name: name, Detail: with})
	}
}

func (m *comparison) substitutions(p pair) {
	for _, s := range p.Substitutions {
		name, file := m.key(s.Name), p.Source.Path
		switch {
		case isInside(file, s.Origin):
			// A workspace points at its own packages all the time. A copy of someone else's is another matter.
			if !m.base.declares(mark{kind: local, name: name}) && !m.base.declares(mark{kind: own, name: name}) && m.base.has(mark{kind: external, name: name}) {
				m.substitute(p, s.Line, s.Name, place(file, s.Origin))
			}
		case s.Origin.Kind != dependency.FromRegistry:
			m.source(p, Suspect{Kind: Substituted, Line: s.Line, Name: s.Name}, s.Origin)
		case name != m.key(s.With) && !m.base.declares(mark{substituted, name, m.key(s.With)}):
			m.substitute(p, s.Line, s.Name, s.With)
		}
	}
}

func (m *comparison) isPublic(r dependency.Registry) bool {
	return r.Origin.Kind == dependency.FromRegistry && slices.Contains(m.ecosystem.Public, server(r.Origin.Address))
}

// inherited returns the registries of other manifests whose addresses a new value of this one's variables completes.
func (m *comparison) inherited(p pair) (registries []dependency.Registry) {
	had := map[[2]string]bool{}
	for _, v := range p.old.Variables {
		had[[2]string{v.Name, v.Value}] = true
	}
	for _, v := range p.Variables {
		if had[[2]string{v.Name, v.Value}] {
			continue
		}
		for _, t := range m.head.manifests().templates[v.Name] {
			if t.file != p.Source.Path {
				registries = append(registries, dependency.Registry{Origin: dependency.Located(dependency.FromRegistry, t.Before+v.Value+t.After), Line: v.Line})
			}
		}
	}
	return registries
}

func (m *comparison) registries(p pair) {
	// The public registry is news only to a file that had shut it out.
	wasPrivate := slices.ContainsFunc(p.old.Registries, func(r dependency.Registry) bool { return r.Only }) && !slices.ContainsFunc(p.old.Registries, m.isPublic)
	for _, r := range slices.Concat(p.Registries, m.inherited(p)) {
		is, at := mark{kind: registry, value: place(p.Source.Path, r.Origin)}, mark{kind: host, value: server(r.Origin.Address)}
		switch {
		case isInside(p.Source.Path, r.Origin) || m.raised[is]:
		case m.isPublic(r) && !wasPrivate:
		case !m.isPublic(r) && m.base.declares(is) && m.base.declares(at):
		default:
			m.raised[is], m.raised[at] = true, m.raised[at] || r.Origin.Kind == dependency.FromRegistry
			shown := r.Origin.String()
			if strings.HasPrefix(at.value, "http://") {
				shown = "http://" + shown
			}
			m.suspect(p, Suspect{Kind: NewRegistry, Line: r.Line, Detail: shown, Identity: is.value})
		}
	}
}
