// Package privileges says what power the workflows and composite actions of one
// side have: the permissions of each job's token, and what its steps entrust to
// strangers. docs/workflows.md describes each kind.
package privileges

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/checks"
)

// MaxWork bounds the steps and expressions that are followed on one side.
const MaxWork = 500_000

// Kind is a way in which a workflow has power.
type Kind string

// The kinds.
const (
	Permission Kind = "permission" // the token may read or write something
	ForkCode   Kind = "fork code"  // a fork's code is checked out where there are secrets
	Injection  Kind = "injection"  // a stranger's text becomes part of a script
	Secret     Kind = "secret"     // a third party's action is given a secret
	Unpinned   Kind = "unpinned"   // an action is named by a tag or a branch
	Runner     Kind = "runner"     // a job runs on a machine that is not one of GitHub's standard ones
	Download   Kind = "download"   // a download is run as a script
)

// A Grant is one use of power.
type Grant struct {
	checks.Place
	Kind Kind
	// Key is the same for grants of a kind that give the same power.
	Key string
	// Shown is the expression, label or command, and To the action that is given a secret.
	Shown, To string
	// Event is set if a stranger can bring the grant about by that event. It is then listed a second time, without.
	Event string
	// Source is where the text or the secret comes from, which may be a variable or a caller.
	Source checks.Place
}

// A Job is one of a workflow, or the steps of a composite action.
type Job struct {
	checks.Place
	// Key is empty for an action.
	Key string
	// Permissions is nil where the token has the repository's default, or what a caller gives it.
	Permissions *Permissions
	// CalledOnly marks a job of a workflow that has no more permissions than its caller.
	CalledOnly bool
	// Steps holds what each step uses or runs, by which the job is known under another name.
	Steps []string
	// Actions holds its uses of other repositories' actions and workflows.
	Actions []Action
	Grants  []Grant
}

// An Action is one `uses` that leads out of the repository.
type Action struct {
	checks.Place
	// Name is in lower case.
	Name, Ref string
}

// IsPinned reports whether the action is named by a commit or a digest, which its owner cannot change.
func (a Action) IsPinned() bool {
	id := strings.TrimPrefix(strings.ToLower(a.Ref), "sha256:")
	return (len(id) == 40 || len(id) == 64) && strings.Trim(id, "0123456789abcdef") == ""
}

// A Survey is the power of one side.
type Survey struct {
	Jobs []*Job
	// Cut is set if the side is past MaxWork, so that Jobs is not complete.
	Cut bool

	side  *facts.Side
	work  int
	jobs  map[checks.Site]*Job
	known map[Grant]bool
	// entered holds the files that have been followed, and forForks says by a workflow's name whether pull requests start it.
	entered, forForks map[string]bool
}

// Holds reports whether a file is a workflow or an action of the repository's own. It accepts nil.
func Holds(f *facts.File) bool {
	return f != nil && (checks.IsWorkflow(f.Side.Change, f.Path) || checks.IsOwnAction(f.Side.Change, f.Path))
}

// Of follows every workflow of a side into what it calls, and then the changed actions that none calls.
func Of(side *facts.Side) *Survey {
	s := &Survey{side: side, jobs: map[checks.Site]*Job{}, known: map[Grant]bool{}, entered: map[string]bool{}, forForks: map[string]bool{}}
	workflows := checks.Workflows(side)
	for _, f := range workflows {
		name := cmp.Or(rootOf(f).Get("name").Text(), f.Path)
		s.forForks[name] = s.forForks[name] || slices.ContainsFunc(triggerNames(rootOf(f)), func(event string) bool {
			return strings.HasPrefix(event, "pull_request") || event == "workflow_run" || event == "issue_comment"
		})
	}
	for _, f := range workflows {
		if !isCalledOnly(rootOf(f)) {
			s.workflow(f, scope{events: s.openEvents(rootOf(f))})
		}
	}
	for _, f := range workflows {
		if !s.entered[f.Path] {
			s.workflow(f, scope{})
		}
	}
	for _, f := range side.Changed {
		if !s.entered[f.Path] && checks.IsOwnAction(side.Change, f.Path) {
			s.action(f, scope{}.calling(f, nil))
		}
	}
	return s
}

func rootOf(f *facts.File) *document.Node {
	root, _ := checks.Document(f) // the comparison tells of a changed file that cannot be read
	return root
}

func (s *Survey) spend(work int) bool {
	s.work += work
	s.Cut = s.Cut || s.work > MaxWork
	return !s.Cut
}

// job returns the job at a place, and whether this is the first visit.
func (s *Survey) job(f *facts.File, key string, line int) (*Job, bool) {
	site := checks.Site{Path: f.Path, Name: key}
	if j := s.jobs[site]; j != nil {
		return j, false
	}
	j := &Job{Place: checks.Place{Path: f.Path, Line: line}, Key: key}
	s.jobs[site], s.Jobs = j, append(s.Jobs, j)
	return j, true
}

// grant records a grant, however many callers lead to it.
func (s *Survey) grant(j *Job, g Grant) {
	plain := g
	plain.Event = ""
	for _, each := range []Grant{g, plain} {
		if s.spend(1) && !s.known[each] && (each.Event != "" || each.Kind != ForkCode) {
			s.known[each], j.Grants = true, append(j.Grants, each)
		}
	}
}
