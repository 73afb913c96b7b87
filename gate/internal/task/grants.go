package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/scope"
	"github.com/diffledger/diffledger/internal/request"
)

// grants sorts claims by kind. Those of one kind add up, and a path must satisfy each kind.
type grants struct {
	policy policy.Policy
	// ownNamed and own are the author's own word, which only narrows.
	named, ownNamed namedScopes
	issues, own     blocks
	records         []card.Grant
	// broken is the first block of a maintainer's that cannot be read.
	broken string
}

// collect returns an error if the host could not list every claim.
func (g *grants) collect(req request.Request) (outage error) {
	var claims []request.Grant
	for _, s := range g.policy.Scopes {
		if isOneOf(req.Author, s.Authors) {
			claims = append(claims, request.Grant{Source: fmt.Sprintf("scope %s, for the author %s", s.Name, req.Author), Named: s.Name})
		}
	}
	if req.Grants != nil {
		var more []request.Grant
		more, outage = req.Grants()
		claims = append(claims, more...)
	}
	for _, claim := range claims {
		if claim.Ignored == "" {
			count := g.read
			if claim.Named != "" {
				count = g.pick
			}
			if err := count(claim); err != nil {
				claim.Ignored = err.Error()
			}
		}
		if claim.Ignored != "" {
			g.record(claim, nil, 0)
		}
	}
	return outage
}

func (g *grants) pick(claim request.Grant) error {
	isIt := func(s policy.NamedScope) bool { return s.Name == claim.Named }
	i := slices.IndexFunc(g.policy.Scopes, isIt)
	if i < 0 {
		return unknownScope(claim.Named, g.policy)
	}
	named := g.policy.Scopes[i]
	picked := &g.named
	if claim.SelfDeclared = claim.SelfDeclared && !g.policy.SelfAccept; claim.SelfDeclared {
		picked = &g.ownNamed
	}
	if !slices.ContainsFunc(*picked, isIt) {
		*picked = append(*picked, named)
	}
	g.record(claim, named.Paths, named.Budget.Files)
	return nil
}

func (g *grants) read(claim request.Grant) error {
	b, err := policy.ParseBlock(strings.NewReader(claim.Block))
	if err != nil {
		if !claim.SelfDeclared {
			g.broken = cmp.Or(g.broken, fmt.Sprintf("the block in %s cannot be read: %v", claim.Source, err))
		}
		return fmt.Errorf("its block cannot be read: %w", err)
	}
	if claim.SelfDeclared {
		g.own = append(g.own, block{b, claim.Source})
	} else {
		g.issues = append(g.issues, block{b, claim.Source})
	}
	g.record(claim, b.Scope, b.MaxFiles)
	return nil
}

func (g *grants) record(claim request.Grant, patterns glob.Set, maxFiles int) {
	g.records = append(g.records, card.Grant{
		Source: claim.Source, By: claim.By, Scope: patterns.Strings(), MaxFiles: maxFiles,
		SelfDeclared: claim.SelfDeclared, Ignored: claim.Ignored,
	})
}

func (g *grants) hasScope() bool { return len(g.named) > 0 || len(g.issues.patterns()) > 0 }

func (g *grants) limits() (limits []scope.Limit) {
	if patterns := g.issues.patterns(); len(patterns) > 0 {
		limits = append(limits, trusted(g.issues.source(), patterns))
	}
	if paths := g.named.paths(); len(paths) > 0 {
		limits = append(limits, trusted(g.named.source(), paths))
	}
	if paths := g.ownNamed.paths(); len(paths) > 0 {
		limits = append(limits, scope.Limit{Source: g.ownNamed.source() + byOwnLabel, Patterns: paths, SelfDeclared: true})
	}
	if patterns := g.own.patterns(); len(patterns) > 0 {
		limits = append(limits, scope.Limit{Source: g.own.source(), Patterns: patterns, SelfDeclared: true})
	}
	return limits
}

const byOwnLabel = ", which the author's own label picks"

type namedScopes []policy.NamedScope

func (ns namedScopes) paths() (set glob.Set) {
	for _, named := range ns {
		set = append(set, named.Paths...)
	}
	return set
}

func (ns namedScopes) names() []string {
	names := make([]string, len(ns))
	for i, named := range ns {
		names[i] = named.Name
	}
	return names
}

func (ns namedScopes) source() string {
	return "the policy's scope " + strings.Join(ns.names(), " and ")
}

// loosest is the largest of the scopes' limits. It is zero, for no limit, if any of them sets none.
func (ns namedScopes) loosest(limit func(policy.Budget) int) (largest int) {
	for _, named := range ns {
		if limit(named.Budget) == 0 {
			return 0
		}
		largest = max(largest, limit(named.Budget))
	}
	return largest
}

type block struct {
	policy.Block
	source string
}

type blocks []block

func (bs blocks) patterns() (set glob.Set) {
	for _, b := range bs {
		set = append(set, b.Scope...)
	}
	return set
}

// files is the sum of the budgets, or zero if no block sets one. Beside those
// that do, a block that sets none counts as usual.
func (bs blocks) files(usual int) (sum int) {
	const plenty = 1 << 24 // keeps the sum from wrapping round
	if !slices.ContainsFunc(bs, func(b block) bool { return b.MaxFiles > 0 }) {
		return 0
	}
	for _, b := range bs {
		sum += min(cmp.Or(b.MaxFiles, usual), plenty)
	}
	return sum
}

func (bs blocks) source() string {
	sources := make([]string, len(bs))
	for i, b := range bs {
		sources[i] = b.source
	}
	return strings.Join(slices.Compact(sources), " and ")
}
