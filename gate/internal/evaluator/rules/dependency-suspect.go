package rules

import (
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/dependencies"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

var _ = define(definition{
	id: "dependency-suspect", level: card.LevelNeedsHuman, check: Settings,
	doc: "A dependency changes in a way that is typical of a supply-chain attack. An entry in a lock file is reported if it " +
		"comes from a new host, has the URL of another package, changes or loses its hash at the same version, or is required " +
		"by nothing. A package is reported if it now comes from git, a URL or a path outside the repository, or if another " +
		"package is substituted for it. A new registry, a new or edited install script, and a new name that is one typo away from an " +
		"existing dependency are reported too. A version bump is not, and neither is a lock file that is regenerated or moved " +
		"to a newer format. Undo the change, or tell a maintainer why it is needed.",
	find: dependencySuspect,
})

func dependencySuspect(p *pass) {
	found := dependencies.Of(p.Change)
	for _, u := range found.Unread {
		p.NoteUnread(u)
	}
	for _, name := range found.Unknown[:min(len(found.Unknown), maxListed)] {
		p.result.Notes = append(p.result.Notes, name+" is the lock file of a tool that is not known, and its entries were not read")
	}
	// What many entries of one lock file have in common is one decision.
	type cause struct {
		kind         dependencies.Kind
		path, detail string
	}
	var order []cause
	alike := map[cause][]dependencies.Suspect{}
	for _, s := range found.Suspects {
		c := cause{s.Kind, s.Path, s.Detail}
		if s.Kind == dependencies.NewScript || s.Kind == dependencies.NewRegistry {
			c.detail = s.Identity
		}
		if alike[c] == nil {
			order = append(order, c)
		}
		alike[c] = append(alike[c], s)
	}
	for _, c := range order {
		p.report(suspicion(p, alike[c]))
	}
}

func suspicion(p *pass, all []dependencies.Suspect) rule.Hit {
	const (
		relock = "restore the lock file from the base, and let the package manager write it again with the project's own settings. If it comes out the same, tell a maintainer."
		undo   = "use the released package from the project's registry. If the task needs this, tell a maintainer why."
	)
	s := all[0]
	name, detail := "`"+p.Quote(strings.TrimSpace(s.Name+" "+s.Version))+"`", "`"+p.Quote(s.Detail)+"`"
	if s.Name == "" {
		name = "a package"
	}
	h := rule.Hit{Path: s.Path, Line: s.Line, Fix: relock}
	switch s.Kind {
	case dependencies.NewHost:
		h.Message = fmt.Sprintf("%s now comes from %s, a host that the base's lock file never used", name, detail)
	case dependencies.Misaddressed:
		h.Message = fmt.Sprintf("the entry for %s leads to another package, %s", name, detail)
	case dependencies.HashChanged:
		h.Message = fmt.Sprintf("the hash of %s changes while its version stays", name)
	case dependencies.HashGone:
		h.Message = fmt.Sprintf("%s loses its hash, or has only a weaker one, while its version stays", name)
	case dependencies.Exempted:
		h.Message = "hashes are no longer checked for " + detail
		h.Fix = "record the hashes of the new files instead. If some cannot have one, tell a maintainer why."
	case dependencies.Unrequired:
		h.Message = fmt.Sprintf("%s is new in the lock file, and nothing that the project declares requires it", name)
	case dependencies.Sourced:
		kinds := map[dependency.Kind]string{dependency.FromGit: "a git repository", dependency.FromURL: "a URL", dependency.FromPath: "a path outside the repository"}
		h.Message, h.Fix = fmt.Sprintf("%s now comes from %s, %s", name, kinds[s.Origin], detail), undo
	case dependencies.Substituted:
		h.Message, h.Fix = fmt.Sprintf("%s is substituted for %s", detail, name), undo
	case dependencies.NewRegistry:
		h.Message, h.Fix = "packages may now also come from a new registry, at "+detail, undo
	case dependencies.NewScript:
		if h.Message = "the script " + name + " now runs at install"; s.Detail != "" {
			h.Message += ": " + detail
		}
		h.Fix = "make it a script that has to be run explicitly. If it has to run at install, tell a maintainer why."
	case dependencies.ScriptEdited:
		h.Message = "this file gains code, and the script " + name + " runs it at install"
		h.Fix = "put the new code in a script that has to be run explicitly. If it has to run at install, tell a maintainer why."
	case dependencies.Misspelt:
		h.Message = fmt.Sprintf("the new dependency %s is one typo away from %s, which the project already has", name, detail)
		h.Fix = "use the package that the project has. If you do mean this one, tell a maintainer who publishes it."
	}
	h.Content, h.Message = identify(all), h.Message+others(p, all)
	return h
}

// identify makes an acceptance hold for just these suspects.
func identify(all []dependencies.Suspect) string {
	var content strings.Builder
	for _, s := range all {
		fmt.Fprintln(&content, s.Kind, s.Identity)
	}
	return content.String()
}

// others names a few of the further packages of a finding, and counts the rest.
func others(p *pass, all []dependencies.Suspect) string {
	const most = 5
	var named []string
	seen := map[string]bool{all[0].Name: true}
	for _, s := range all {
		if !seen[s.Name] && len(named) < most {
			named = append(named, "`"+p.Quote(s.Name)+"`")
		}
		seen[s.Name] = true
	}
	if len(named) == 0 {
		return ""
	}
	if rest := len(seen) - 1 - len(named); rest > 0 {
		named = append(named, "and "+text.Count(rest, "other"))
	}
	return ". The same holds for " + strings.Join(named, ", ")
}
