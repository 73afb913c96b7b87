package action

import (
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/shell"
)

// reproduce writes the command line that judges the same commits in any clone.
func reproduce(in inputs, change gate.Change) string {
	words := []string{
		shell.Join("git", "fetch", "origin", change.Base, change.Head), "&&",
		shell.Join("diffledger", string(in.command), "--base", change.Base, "--head", change.Head),
	}
	// The command line reads files from the disk, where the change may have edited them.
	atBase := func(flag string, file gate.File) {
		if file.Path != "" {
			words = append(words, flag, "<("+shell.Join("git", "show", change.Base+":"+file.Path)+")")
		}
	}
	atBase("--policy", in.policy)
	if in.command == card.CommandCheck {
		atBase("--allow", in.scope.Allow)
		words = append(words, scopeFlags(in.scope)...)
	}
	return strings.Join(words, " ")
}

// withGrants puts the task's scope from GitHub, which a clone cannot read, in the inputs' place.
func withGrants(in inputs, c card.Card) inputs {
	if len(in.scope.Patterns) == 0 && in.scope.Allow.Path == "" && slices.ContainsFunc(c.Grants, counted) {
		in.scope.Patterns = c.Allow
	}
	return in
}

func counted(g card.Grant) bool { return g.Ignored == "" }

func (s *step) reproduceCaveat(c card.Card) string {
	switch {
	case s.request.Batch:
		return ", but as one pull request"
	case slices.ContainsFunc(c.Grants, counted), slices.ContainsFunc(c.Findings, func(f card.Finding) bool { return f.Accepted != nil }):
		return ", without what only GitHub knows of grants and acceptances"
	default:
		return ""
	}
}

func scopeFlags(scope gate.Scope) []string {
	var flags []string
	for _, pattern := range scope.Patterns {
		flags = append(flags, "--scope="+shell.Quote(pattern))
	}
	if scope.MaxFiles > 0 {
		flags = append(flags, "--max-files="+strconv.Itoa(scope.MaxFiles))
	}
	if scope.MaxLines > 0 {
		flags = append(flags, "--max-lines="+strconv.Itoa(scope.MaxLines))
	}
	if scope.Strict != nil {
		flags = append(flags, "--strict="+strconv.FormatBool(*scope.Strict))
	}
	return flags
}
