// Package gate is diffledger's engine. Check holds a change to its scope, its
// budget and a secret scan; Evaluate judges it again by checks of its own;
// Apply applies a diff behind a passing check.
//
// Each returns a card and no error: what cannot be judged is a card with the
// verdict "error". The engine runs the git program and knows nothing of GitHub.
package gate

import (
	"io"
	"net/netip"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/git"
)

// Change says which change to judge. Its zero value is the work tree of the
// current folder's repository, untracked files included, against the default branch.
type Change struct {
	// Dir is any folder of the repository, which may be bare.
	Dir string
	// Diff is a saved diff. It needs no repository, and excludes the fields below.
	Diff io.Reader
	// Base and Head are revisions, compared from their merge base.
	Base, Head string
	// Staged judges the index.
	Staged bool
	// AllowEmpty passes a Staged change that holds nothing.
	AllowEmpty bool

	// guarded is set for an agent's work on stop. It is the commit whose policy applies.
	guarded *git.OID
}

// File names a file that configures a run.
type File struct {
	Path string
	// AtBase reads Path from the base commit and not from the disk.
	AtBase bool
}

// Scope is the task's scope and budget. The policy stays the ceiling on both.
type Scope struct {
	Patterns []string
	// Allow lists one path a line, and turns strict mode on.
	Allow File
	// Named picks one of the policy's scopes.
	Named string
	// MaxFiles and MaxLines are zero where they are not set.
	MaxFiles, MaxLines int
	// Strict, if set, turns strict mode on or off whatever Allow says.
	Strict *bool
	// Editable says that the change could have edited these settings, as it can
	// a workflow's inputs. They then unlock no protected path.
	Editable bool
}

// Options configures Check and Apply.
type Options struct {
	Change Change
	// Policy is by default .github/diffledger.yml as committed at the base.
	Policy File
	Scope  Scope
	// Evidence is a folder that receives change.diff, with secrets masked,
	// unless the change is itself a Diff.
	Evidence string
	// ShowDiff receives the change's diff before Check returns, for a view to
	// show beside the card. Its secrets are masked, and it is cut to 256 KiB for
	// each file and 16 MiB in all. It is not called if the change cannot be judged.
	ShowDiff func(masked string)
	// Project is for the guard: the folder where the agent was started. Its
	// policy applies once the agent has moved to a folder that has none.
	Project string
}

// EvaluateOptions configures Evaluate.
type EvaluateOptions struct {
	// Change cannot be a Diff: the evaluator reads git's trees.
	Change Change
	Policy File
	// Card returns the gate's card, and its error is the cause of card-missing.
	// Where Card is nil, drift is not checked.
	Card func() (card.Card, error)
	// Answer is a review of the change, used in place of the policy's endpoint.
	Answer io.Reader
	// ReviewKey is the key for the policy's review endpoint.
	ReviewKey string
	// ContainerHost is the address of the machine that runs this container, if
	// it is one. A review endpoint on localhost is looked for there too.
	ContainerHost netip.Addr
	// Static leaves out the tests and the review.
	Static bool
	// Evidence is a folder that receives change.diff, test logs and raw
	// answers, with secrets masked.
	Evidence string
	// ShowDiff is as in Options.
	ShowDiff func(masked string)
	// Progress receives a line for each step of a long run.
	Progress func(line string)
}
