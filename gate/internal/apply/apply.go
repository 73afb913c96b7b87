// Package apply puts a diff that has passed the gate into the index and the
// work tree, or leaves both as they were.
package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/shell"
	"github.com/diffledger/diffledger/internal/text"
)

// Prepare works out what the proposal would stage, and changes neither the index
// nor the work tree. Where it cannot be applied there is no plan, and the result
// or the error says why. repo must have been opened with a context that outlives ctx.
func Prepare(ctx context.Context, repo *git.Repo, p *Proposal) (*Plan, rule.Result, error) {
	if repo.Root == "" {
		return nil, rule.Result{}, errors.New("there is no work tree here to apply the diff to")
	}
	// Git that is killed leaves its lock on the index, so each step runs to its end.
	a := &Plan{ctx: context.WithoutCancel(ctx), repo: repo, proposal: p}
	if err := p.inspect(); err != nil {
		return nil, rule.Result{}, err
	}
	for _, step := range []func() (rule.Result, error){a.check, a.unstaged, a.rehearse} {
		if r, err := step(); stopped(r, err) {
			return nil, r, err
		}
	}
	return a, rule.Result{}, nil
}

// Tree is what the index will hold.
func (a *Plan) Tree() git.OID { return a.after }

// unstaged makes sure that the index is as at HEAD or, on a later call, as on the first.
func (a *Plan) unstaged() (rule.Result, error) {
	now, err := a.repo.Span("HEAD", "", true)
	if err != nil {
		return rule.Result{}, err
	}
	expected := cmp.Or(a.before, now.Old)
	a.before = now.New
	return a.drift(expected, now.New, "was staged before the diff", "nothing was applied")
}

func stopped(r rule.Result, err error) bool { return err != nil || len(r.Findings) > 0 }

// Plan is a diff that git can apply.
type Plan struct {
	ctx      context.Context
	repo     *git.Repo
	proposal *Proposal
	// before and after are the index's trees, and entries is how they differ.
	before, after git.OID
	entries       []git.Entry
}

func (a *Plan) git(args ...string) *exec.Cmd { return a.repo.Command(a.ctx, args...) }

// apply prepares `git apply` on the clean bytes, with the settings that would
// alter them turned off.
func (a *Plan) apply(flags ...string) *exec.Cmd {
	flags = append(flags, "--whitespace=nowarn", "--no-ignore-whitespace")
	if a.proposal.zeroContext {
		flags = append(flags, "--unidiff-zero")
	}
	cmd := a.git(append([]string{"apply"}, flags...)...)
	cmd.Stdin = a.proposal.clean()
	return cmd
}

// refresh makes git see that a file which was only touched still matches the index.
func (a *Plan) refresh() error {
	_, err := git.Output(a.git("update-index", "-q", "--unmerged", "--refresh"))
	if err != nil {
		return fmt.Errorf("the index cannot be written (is another git running, or the disk full?): %w", err)
	}
	return nil
}

func (a *Plan) check() (r rule.Result, err error) {
	if err := a.refresh(); err != nil {
		return r, err
	}
	causes, err := a.obstacles()
	if err == nil && len(causes) == 0 {
		causes, err = a.objections()
	}
	if err != nil || len(causes) == 0 {
		return r, err
	}
	const shown = 5
	cause := strings.Join(causes[:min(len(causes), shown)], "; ")
	r.Detail = "nothing was applied"
	r.Report(rule.DoesNotApply, rule.Hit{
		Content: cause, Message: "git cannot apply the diff: " + cause,
		Fix: "make the diff again from the current files. If uncommitted work is in its way, commit that or set it aside first.",
	})
	return r, nil
}

// objections lists what `git apply --check` has against the diff.
func (a *Plan) objections() ([]string, error) {
	var said strings.Builder
	cmd := a.apply("--check", "--index")
	cmd.Stderr = &said
	var exit *exec.ExitError
	if err := cmd.Run(); !errors.As(err, &exit) || !exit.Exited() {
		return nil, err
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(said.String(), "error: ", "")), "\n"), nil
}

// scratch points a command at the scratch index.
func (a *Plan) scratch(cmd *exec.Cmd) *exec.Cmd {
	cmd.Args = slices.Insert(cmd.Args, 1, "-c", "core.splitIndex=false")
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+filepath.Join(a.proposal.dir, "index"))
	return cmd
}

// rehearse applies the diff to a scratch index, to learn what must be staged.
func (a *Plan) rehearse() (rule.Result, error) {
	var out string
	for _, cmd := range []*exec.Cmd{a.git("read-tree", string(a.before)), a.apply("--cached"), a.git("write-tree")} {
		var err error
		if out, err = git.Output(a.scratch(cmd)); err != nil {
			return rule.Result{}, err
		}
	}
	a.after = git.OID(strings.TrimSpace(out))
	var err error
	if a.entries, err = a.repo.Changed(a.before, a.after, unlimited); err != nil {
		return rule.Result{}, err
	}
	return a.proposal.covers(a.entries), nil
}

// Perform applies the diff in earnest, and asks git what is staged. Unless it
// returns no finding and no error, nothing has changed. Cancelling ctx rolls the change back.
func (a *Plan) Perform(ctx context.Context) (rule.Result, error) {
	if r, err := a.unstaged(); stopped(r, err) {
		return r, err
	}
	saved, err := save(a.repo, a.entries)
	if err != nil {
		return rule.Result{}, fmt.Errorf("nothing was applied, because the files could not be set aside: %w", err)
	}
	// Linking a file changes its ctime.
	if err := errors.Join(a.refresh(), interrupted(ctx)); err != nil {
		saved.discard()
		return rule.Result{}, fmt.Errorf("nothing was applied: %w", err)
	}
	r, err := a.stage()
	if err = errors.Join(interrupted(ctx), err); !stopped(r, err) {
		saved.discard()
		return rule.Result{Detail: fmt.Sprintf("staged %s; undo with `%s`", text.Count(len(a.entries), "path"), a.undo())}, nil
	}
	kept, failed := a.keepEdits(saved)
	if kept != "" {
		r.Notes = append(r.Notes, "files that were edited meanwhile, or only partly written, are kept in "+kept+"; copy back what you need")
	}
	if failed == nil {
		failed = errors.Join(saved.restore(), a.unstage())
	}
	if failed != nil {
		return r, errors.Join(err, fmt.Errorf("the diff could not be rolled back in full; see `git status`, and %s for the former files: %w", saved.dir, failed))
	}
	saved.discard()
	_ = a.refresh() // It only spares the next git command the work.
	if err != nil {
		return r, fmt.Errorf("the diff was rolled back: %w", err)
	}
	return r, nil
}

func interrupted(ctx context.Context) error {
	if ctx.Err() != nil {
		return errors.New("the run was interrupted")
	}
	return nil
}

func (a *Plan) stage() (rule.Result, error) {
	if _, err := git.Output(a.apply("--index")); err != nil {
		return rule.Result{}, err
	}
	now, err := a.repo.Span("HEAD", "", true)
	if err != nil {
		return rule.Result{}, err
	}
	return a.drift(a.after, now.New, "was staged while the diff was applied", "the diff was rolled back")
}

// unstage puts back the index entries of the diff's own paths, and leaves
// whatever else was staged meanwhile.
func (a *Plan) unstage() error {
	// On a full disk git has not written the index, and cannot now.
	if _, err := git.Output(a.git("diff-index", "--cached", "--quiet", "--ignore-submodules=none", string(a.before), "--")); err == nil {
		return nil
	}
	var removals, entries strings.Builder
	for _, e := range a.entries {
		if e.Old == "" {
			fmt.Fprintf(&removals, "0 %s\t%s\x00", e.New, e.Path)
		} else {
			fmt.Fprintf(&entries, "%o %s\t%s\x00", e.OldMode, e.Old, e.Path)
		}
	}
	cmd := a.git("update-index", "-z", "--index-info")
	cmd.Stdin = strings.NewReader(removals.String() + entries.String())
	_, err := git.Output(cmd)
	return err
}

// undo moves the index and the work tree from one tree back to the other. It
// works in any folder, keeps other work, and stops rather than lose a later edit.
func (a *Plan) undo() string {
	return shell.Join("git", "read-tree", "-m", "-u", a.after.Short(), a.before.Short())
}
