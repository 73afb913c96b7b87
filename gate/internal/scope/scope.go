// Package scope decides which paths a change may touch.
package scope

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/internal/text"
)

// Limit is one scope in force.
type Limit struct {
	// Source says where it comes from, after the word "from".
	Source   string
	Patterns glob.Set
	// Unlocks holds the patterns that were set where the change could not edit
	// them. One that equals a protected path lifts its protection.
	Unlocks glob.Set
	// SelfDeclared marks a limit of the author's own, which only narrows.
	SelfDeclared bool
}

// Scope is every limit in force. A path must satisfy them all.
type Scope struct {
	// Ceiling is the policy's scope. It has no patterns where there is none.
	Ceiling Limit
	Tasks   []Limit
	// Companions widen each of Tasks, and never the Ceiling.
	Companions     glob.Set
	NearCompanions []policy.NearCompanion
	// Protect adds to the paths that are always protected.
	Protect glob.Set
	// Strict takes a task's patterns as exact paths, and leaves companions out.
	Strict bool
	// Missing says why the scopes in force are not enough, if they are not.
	// Remedy then says what a maintainer does, after the word "who".
	Missing, Remedy string
}

// Task returns the first limit that was granted for this task.
func (s Scope) Task() (Limit, bool) {
	i := slices.IndexFunc(s.Tasks, func(l Limit) bool { return !l.SelfDeclared })
	if i < 0 {
		return Limit{}, false
	}
	return s.Tasks[i], true
}

// Allow lists the task's patterns or, with none, the policy's.
func (s Scope) Allow() glob.Set {
	if task, ok := s.Task(); ok {
		return task.Patterns
	}
	return s.Ceiling.Patterns
}

// Admit returns the pattern that lets a path in or, if it is outside, the
// words for the limit that it breaks. With no limit, it returns neither.
func (s Scope) Admit(path string) (by glob.Pattern, refusal string) {
	for _, task := range s.Tasks {
		p, ok := s.find(task, path)
		if !ok {
			return "", "this task may change only " + task.describe(path)
		}
		if by == "" && !task.SelfDeclared {
			by = p
		}
	}
	p, ok := s.Ceiling.Patterns.Find(path)
	if !ok && len(s.Ceiling.Patterns) > 0 {
		return "", "changes to this repository may touch only " + s.Ceiling.describe(path)
	}
	if by == "" {
		by = p
	}
	return by, ""
}

func (s Scope) find(task Limit, path string) (glob.Pattern, bool) {
	if s.Strict {
		// Brackets are text here, and a wildcard is scope-too-wide's to report.
		i := slices.IndexFunc(task.Patterns, func(p glob.Pattern) bool { return string(p) == path || !p.IsExact() && p.Match(path) })
		if i < 0 {
			return "", false
		}
		return task.Patterns[i], true
	}
	if p, ok := task.Patterns.Find(path); ok {
		return p, ok
	}
	if p, ok := s.Companions.Find(path); ok {
		return p, ok
	}
	return findNear(s.NearCompanions, task.Patterns, path)
}

func (l Limit) describe(path string) string {
	const shown = 8
	if len(l.Patterns) == 0 {
		return fmt.Sprintf("the paths from %s, which lists none", l.Source)
	}
	list := strings.Join(l.Patterns[:min(len(l.Patterns), shown)].Strings(), ", ")
	if more := len(l.Patterns) - shown; more > 0 {
		list += " and " + text.Count(more, "more pattern")
	}
	words := fmt.Sprintf("%s (from %s)", list, l.Source)
	if i := slices.IndexFunc(l.Patterns, func(p glob.Pattern) bool { return strings.HasPrefix(path, string(p)+"/") }); i >= 0 {
		words += fmt.Sprintf("; with no / after it, %s names a file and not the folder", l.Patterns[i])
	}
	return words
}
