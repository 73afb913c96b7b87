package gate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/budget"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/change/patch"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/hidden"
	"github.com/diffledger/diffledger/gate/internal/policyedit"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/scope"
	"github.com/diffledger/diffledger/gate/internal/secret"
	"github.com/diffledger/diffledger/gate/internal/task"
	"github.com/diffledger/diffledger/internal/text"
)

const (
	scopeCheck     = "scope"
	budgetCheck    = "budget"
	secretsCheck   = "secrets"
	protectedCheck = "protected"
	hiddenCheck    = "hidden-text"
)

var gateChecks = []string{changeCheck, scopeCheck, budgetCheck, protectedCheck, secretsCheck, hiddenCheck, policyCheck}

// Check holds a change to its scope, its budget and the secret scan. Every
// check runs even when one fails, so the card has the whole list.
func Check(ctx context.Context, o Options) card.Card {
	r := newRun(card.CommandCheck)
	r.wantDiff(o.ShowDiff, &o.Change)
	return r.judge(ctx, gateChecks, func() { r.check(ctx, o) })
}

func (r *run) check(ctx context.Context, o Options) {
	if r.failed(changeCheck, r.open(ctx, o.Change)) {
		return
	}
	if o.Change.Diff == nil {
		r.repo.Foresee(func() []git.OID { return change.Blobs(r.repo, r.span) })
	}
	if r.failed(policyCheck, r.loadPolicy(o.Policy)) {
		return
	}
	t, err := r.loadTask(o.Scope)
	if r.brokenPolicy == nil && r.failed(scopeCheck, err) {
		return
	}
	r.Card.Allow, r.Card.Grants = t.Scope.Allow().Strings(), t.Grants

	scanner := secret.NewScanner(secret.Options{Strict: t.Scope.Strict, Ignore: r.policy.Secrets.Ignore})
	edit := &policyedit.Hunks{Path: r.policyPath}
	invisible := &hidden.Scanner{Mask: secret.Mask}
	var c change.Change
	err = contain(func() (err error) {
		c, err = r.readChange(o.Change, func(p change.Piece) { edit.Add(p); invisible.Add(p); scanner.Add(p) }, scanner.IsClean)
		return cmp.Or(ctx.Err(), err)
	})
	secrets, scanErr := scanner.Finish(c)
	r.list(c, t.Scope)
	if r.failed(policyCheck, r.unrepaired(r.Card.Paths)) {
		return
	}
	if err == nil && len(c.Files) == 0 && o.Change.Staged && o.Change.AllowEmpty {
		const nothing = "nothing was staged"
		r.Record(changeCheck, rule.Result{Detail: nothing}, nil)
		r.SkipRest(nothing, gateChecks...)
		return
	}
	if !r.recordChange(c, err) {
		if len(secrets.Findings) > 0 { // a change that cannot be judged can still leak
			r.Record(secretsCheck, secrets, scanErr)
		}
		return
	}
	r.checkScope(c, t, o)
	r.Record(secretsCheck, secrets, scanErr)
	r.Record(hiddenCheck, invisible.Finish(c), nil)
	result, err := r.checkPolicyEdit(c, edit, o.Policy)
	r.Record(policyCheck, result, err)
	r.settle()
	r.keepEvidence(o.Evidence)
}

func (r *run) readChange(c Change, sink change.Sink, isClean func(path string) bool) (change.Change, error) {
	if c.Diff == nil {
		return change.Read(r.repo, r.span, sink, isClean)
	}
	read, err := patch.Read(c.Diff, sink)
	if err == nil && r.span.Base != "" {
		err = change.AddModes(read, r.repo, r.span.Base)
	}
	return read, err
}

// list puts the change's files on the card.
func (r *run) list(c change.Change, s scope.Scope) {
	r.Card.Subject.DiffSHA256 = c.Subject.DiffSHA256
	r.Card.Paths, r.Card.Files = slices.Grow(r.Card.Paths, len(c.Files)), slices.Grow(r.Card.Files, len(c.Files))
	for _, f := range c.Files {
		by, _ := s.Admit(f.Path)
		if _, refusal := s.Admit(f.Paths()[0]); refusal != "" {
			by = ""
		}
		r.Card.Paths = append(r.Card.Paths, f.Paths()...)
		r.Card.Files = append(r.Card.Files, card.File{
			Path: f.Path, OldPath: f.OldPath, Status: f.Status, Added: f.Added, Removed: f.Removed, AllowedBy: string(by),
		})
	}
	slices.Sort(r.Card.Paths)
	r.Card.Paths = slices.Compact(r.Card.Paths)
}

// recordChange reports whether there is a change to judge.
func (r *run) recordChange(c change.Change, err error) bool {
	result := rule.Result{Detail: text.Count(len(c.Files), "file")}
	var refusal *change.Refusal
	if errors.As(err, &refusal) {
		result, err = rule.Result{Detail: "refused"}, nil
		result.Report(refusal.Rule, refusal.Hit)
	} else if err == nil && len(c.Files) == 0 {
		result.Report(rule.EmptyDiff, emptyChange)
	}
	r.Record(changeCheck, result, err)
	return err == nil && len(result.Findings) == 0
}

var emptyChange = rule.Hit{
	Message: "the change is empty: its two ends have the same files",
	Fix:     "commit, stage or save the work, and check that the base and the head are the ones you mean.",
}

func (r *run) checkScope(c change.Change, t task.Task, o Options) {
	switch {
	case r.brokenPolicy != nil:
		r.SkipRest("the base's policy cannot be read", scopeCheck, budgetCheck, protectedCheck)
	case r.request.Batch:
		result, err := r.checkBatch(c, t.Scope)
		r.Record(scopeCheck, result, err)
		r.SkipRest(batchSkip, budgetCheck, protectedCheck)
	default:
		r.Record(scopeCheck, scope.Check(c, t.Scope, t.Budget.Files.Max, r.undo(o.Change)), nil)
		r.Record(budgetCheck, budget.Check(c, t.Budget), nil)
		r.Record(protectedCheck, r.checkProtected(c, t.Scope, r.undo(o.Change)), nil)
	}
}

func (r *run) undo(c Change) scope.Undo {
	switch {
	case c.Diff != nil:
		return scope.Undo{}
	case c.Staged:
		return scope.Undo{Place: scope.InIndex, Repo: r.repo, Span: r.span}
	case c.Head == "":
		return scope.Undo{Place: scope.InWorkTree, Repo: r.repo, Span: r.span}
	default:
		return scope.Undo{Place: scope.InCommits, Repo: r.repo, Span: r.span}
	}
}

// checkPolicyEdit reads the policy file as the change leaves it.
func (r *run) checkPolicyEdit(c change.Change, edit *policyedit.Hunks, source File) (rule.Result, error) {
	i := slices.IndexFunc(c.Files, func(f change.File) bool { return f.Path == r.policyPath })
	if i < 0 {
		return rule.Result{Detail: "the change does not edit the policy"}, nil
	}
	if r.span.New != "" {
		return r.checkPolicyAtHead()
	}
	f := c.Files[i]
	before, err := r.readAt(r.span.Base, cmp.Or(f.OldPath, f.Path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return rule.Result{}, err
	}
	after, fits := edit.Apply(before)
	fromHEAD := r.Card.Policy.SHA256 != "" && (source.Path == "" || source.AtBase)
	switch {
	case f.Status == card.Deleted:
		after = nil
	case fits && !edit.IsIn(before) && (before == nil) == (f.Status == card.Added):
	case fromHEAD && (edit.IsIn(before) || len(r.Blocking()) == 0):
		return rule.Result{}, errPolicyDoesNotFit
	default:
		return rule.Skip("the diff's edit of the policy does not fit a committed file, so the result is unknown"), nil
	}
	return policyedit.Check(r.policyPath, after, r.brokenPolicy), nil
}

// errPolicyDoesNotFit keeps a diff of HEAD's own commits from being judged by the policy that it wrote.
var errPolicyDoesNotFit = errors.New("the diff's edit of the policy does not fit HEAD's policy, which may hold it already; " +
	"check out the commit that the diff starts from, or name the change with --base")

func (r *run) checkPolicyAtHead() (rule.Result, error) {
	after, err := r.readAt(r.span.New, r.policyPath)
	if errors.Is(err, errNotAFile) {
		return policyedit.Refuse(r.policyPath, 0, err.Error(), ""), nil
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return rule.Result{}, err
	}
	return policyedit.Check(r.policyPath, after, r.brokenPolicy), nil
}
