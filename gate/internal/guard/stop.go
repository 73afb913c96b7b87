package guard

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
		return f.Fixer != card.Author && (!isWeakening(f) || !rounds.firstMention(f))
	})
	var notes []string
	if len(fixable) > 0 {
		round, err := rounds.take()
		if err == nil {
			return Ruling{policy.Deny, fmt.Sprintf("%sthe work would not pass as it stands (round %d of %d). Fix these, running each command at the "+
				"repository's root. If one is about work that you did not do, or that the user asked for, leave it and tell the user.\n%s", lead, round, rounds.limit(), list(fixable))}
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

// isWeakening reports a weakened test or check. Only a maintainer can accept
// one, but its author can undo it.
func isWeakening(f card.Finding) bool {
	r, _ := rule.Lookup(f.Rule)
	return r.Command == card.CommandEvaluate && r.Level == card.LevelNeedsHuman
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

// take uses up a round and returns its number.
func (r Rounds) take() (int, error) {
	prune(r.dir())
	err := os.ErrExist
	for round := 1; round <= r.limit() && errors.Is(err, os.ErrExist); round++ {
		if err = r.mark(strconv.Itoa(round)); err == nil {
			return round, nil
		}
	}
	if errors.Is(err, os.ErrExist) {
		return 0, fmt.Errorf("it has had its %s (max-rounds)", text.Count(r.limit(), "round"))
	}
	return 0, fmt.Errorf("its rounds cannot be counted: %w", err)
}

// firstMention is true once for a finding. One that the agent leaves after
// that is meant, and must not use up the rounds.
func (r Rounds) firstMention(f card.Finding) bool { return r.mark(f.ID) == nil }

func (r Rounds) dir() string { return filepath.Join(r.GitDir, "diffledger-rounds") }

// mark makes an empty file, which only one of two hooks that run at once can do.
func (r Rounds) mark(what string) error {
	if err := os.MkdirAll(r.dir(), 0o755); err != nil {
		return err
	}
	name := fmt.Sprintf("%.16x-%s", sha256.Sum256([]byte(r.Conversation)), what)
	file, err := os.OpenFile(filepath.Join(r.dir(), name), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	return file.Close()
}

func prune(dir string) {
	entries, _ := os.ReadDir(dir) // What cannot be pruned does no harm.
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > keepRounds {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
