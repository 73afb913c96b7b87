package main

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/alecthomas/kong"

	"github.com/diffledger/diffledger/gate"
)

// rangeFlags name a change that git holds.
type rangeFlags struct {
	Base   string `group:"Change" placeholder:"REV" help:"The branch that the change goes into. Default: the default branch, or HEAD with --staged."`
	Head   string `group:"Change" placeholder:"REV" help:"The change's last commit. Default: the work tree, untracked files included."`
	Staged bool   `group:"Change" help:"Judge the index."`
}

// Validate is called by the parser, for every command that has these flags. It
// refuses any flag with an empty value, as a script's unset variable gives,
// since the command would quietly go on with a default.
func (rangeFlags) Validate(parsed *kong.Context) error {
	for _, step := range parsed.Path {
		if f := step.Flag; f != nil && f.Target.Kind() == reflect.String && f.Target.String() == "" {
			return fmt.Errorf("--%s is empty; give it a value or leave it out", f.Name)
		}
	}
	return nil
}

func (f rangeFlags) change() gate.Change {
	return gate.Change{Base: f.Base, Head: f.Head, Staged: f.Staged}
}

type policyFlag struct {
	Policy string `placeholder:"FILE" help:"Read the policy from this file. Default: .github/diffledger.yml as committed at the base."`
}

func (f policyFlag) file() gate.File { return gate.File{Path: f.Policy} }

// scopeFlags set the task's scope and budget.
type scopeFlags struct {
	Scope      []string `group:"Scope" sep:"none" placeholder:"GLOB" help:"A pattern of paths that the change may touch. Repeatable."`
	Allow      string   `group:"Scope" placeholder:"FILE" help:"A list of such paths, one a line. Turns --strict on."`
	NamedScope string   `group:"Scope" placeholder:"NAME" help:"One of the policy's scopes."`
	MaxFiles   *budget  `group:"Scope" placeholder:"N" help:"The most files that the change may touch."`
	MaxLines   *budget  `group:"Scope" placeholder:"N" help:"The most lines that it may add and remove."`
	Strict     *bool    `group:"Scope" help:"Exact paths in one folder, a budget of 1, and nothing shaped like a credential."`
}

func (f scopeFlags) scope() gate.Scope {
	return gate.Scope{
		Patterns: f.Scope, Allow: gate.File{Path: f.Allow}, Named: f.NamedScope,
		MaxFiles: f.MaxFiles.value(), MaxLines: f.MaxLines.value(), Strict: f.Strict,
	}
}

// budget is a limit that was given. Zero is refused, since the engine reads it as none.
type budget int

// Validate is called by the parser.
func (b *budget) Validate() error {
	if b != nil && *b < 1 {
		return errors.New("must be 1 or more")
	}
	return nil
}

func (b *budget) value() int {
	if b == nil {
		return 0
	}
	return int(*b)
}

// withDiff opens the diff that a flag names, if any, as the change.
func (s *session) withDiff(name string, c *gate.Change) (release func(), err error) {
	if name == "" {
		return func() {}, nil
	}
	diff, err := s.open(name)
	if err != nil {
		return nil, fmt.Errorf("read the diff: %w", err)
	}
	c.Diff = diff
	return func() { diff.Close() }, nil
}
