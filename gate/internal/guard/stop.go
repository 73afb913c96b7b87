package guard

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// Unjudged lets an agent stop, and tells the user that no check stands behind its work.
func Unjudged(cause error) Ruling {
	return Ruling{Reason: lead + "the work could not be judged: " + text.Line(cause.Error())}
}

// Stop sends an agent back to the findings that it can fix, while it has
// rounds left. Otherwise it tells the user what is left, if anything is.
func Stop(cards []card.Card, rounds Rounds) Ruling {
	left := blocking(cards)
	fixable := slices.DeleteFunc(slices.Clone(left), func(f card.Finding) bool {
		return f.Fixer != card.Author || f.Level != card.LevelFail
	})
	var notes []string
	if len(fixable) > 0 {
		round, err := rounds.take()
		if err == nil {
			return Ruling{policy.Deny, fmt.Sprintf("%sthe work would be refused as it stands (round %d of %d). Fix these, running each command at the "+
				"repository's root. If one is about work that you did not do, leave it and tell the user.\n%s", lead, round, rounds.limit(), list(fixable))}
		}
		notes = append(notes, lead+"the agent is not sent back: "+text.Line(err.Error()))
	}
	for _, c := range cards {
		for _, check := range c.Checks {
			if check.Status == card.CheckError {
				notes = append(notes, Unjudged(errors.New(check.Detail)).Reason)
			}
		}
	}
	if len(left) > 0 {
		notes = append(notes, lead+"left for you: "+text.Count(len(left), "finding")+"\n"+list(left))
	}
	return Ruling{Reason: strings.Join(slices.Compact(notes), "\n")}
}

// blocking leaves out two rules. An agent may well stop with nothing changed,
// and a task's scope may come only with the pull request.
func blocking(cards []card.Card) []card.Finding {
	var found []card.Finding
	seen := map[string]bool{}
	for _, c := range cards {
		for _, f := range c.Findings {
			if f.Blocks() && !seen[f.ID] && f.Rule != rule.EmptyDiff.ID && f.Rule != rule.NoScope.ID {
				found, seen[f.ID] = append(found, f), true
			}
		}
	}
	return found
}

// list shows whole findings, since half a command could do harm. Each rule's
// first comes before any rule's second.
func list(findings []card.Finding) string {
	var firsts, rest []card.Finding
	for _, f := range findings {
		if slices.ContainsFunc(firsts, func(first card.Finding) bool { return first.Rule == f.Rule }) {
			rest = append(rest, f)
		} else {
			firsts = append(firsts, f)
		}
	}
	var b strings.Builder
	omitted := 0
	for _, f := range append(firsts, rest...) {
		entry := text.Line(place(f)+string(f.Rule)+": "+f.Message) + "\n  fix: " + text.Line(f.Fix) + "\n"
		if b.Len()+len(entry) > maxListed {
			omitted++
		} else {
			b.WriteString(entry)
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&b, "Not shown: %s. `diffledger check` and `diffledger evaluate` list them all.", text.Count(omitted, "finding"))
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func place(f card.Finding) string {
	switch {
	case f.Path == "":
		return ""
	case f.Line == 0:
		return f.Path + ": "
	default:
		return fmt.Sprintf("%s:%d: ", f.Path, f.Line)
	}
}

// Rounds counts how often a conversation was sent back. Hosts reset their own
// count at every tool call.
type Rounds struct {
	GitDir, Conversation string
	// Limit is zero where the policy sets none.
	Limit int
}

const (
	defaultRounds = 2
	// keepRounds is how long a round is remembered.
	keepRounds = 30 * 24 * time.Hour
)

func (r Rounds) limit() int { return cmp.Or(r.Limit, defaultRounds) }

// take uses up a round and returns its number. Each is an empty file, which
// only one of two hooks that run at once can create.
func (r Rounds) take() (int, error) {
	dir := filepath.Join(r.GitDir, "diffledger-rounds")
	err := os.MkdirAll(dir, 0o755)
	prune(dir)
	for round := 1; round <= r.limit() && (err == nil || errors.Is(err, os.ErrExist)); round++ {
		var file *os.File
		name := fmt.Sprintf("%.16x-%d", sha256.Sum256([]byte(r.Conversation)), round)
		if file, err = os.OpenFile(filepath.Join(dir, name), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644); err == nil {
			return round, file.Close()
		}
	}
	if errors.Is(err, os.ErrExist) {
		return 0, fmt.Errorf("it has had its %s (max-rounds)", text.Count(r.limit(), "round"))
	}
	return 0, fmt.Errorf("its rounds cannot be counted: %w", err)
}

func prune(dir string) {
	entries, _ := os.ReadDir(dir) // What cannot be pruned does no harm.
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > keepRounds {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
