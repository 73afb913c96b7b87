package git

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/shell"
)

// Span is a change, pinned to objects.
type Span struct {
	// Base is the tip of the base branch. It is empty before the first commit.
	Base OID
	// MergeBase is where the change starts, and Tip is its last commit.
	MergeBase, Tip OID
	// Old and New are what is compared: commits or trees.
	Old, New OID
}

// Subject identifies the span on a card. Work that is not committed has no head.
func (s Span) Subject() card.Subject {
	subject := card.Subject{Base: string(s.Base), MergeBase: string(s.MergeBase)}
	if s.New == s.Tip {
		subject.Head = string(s.Tip)
	}
	return subject
}

// Span pins the change from base to head. An empty head is the work tree or,
// if staged, the index. An empty base is the default branch or, if staged, HEAD.
func (r *Repo) Span(base, head string, staged bool) (Span, error) {
	if staged {
		base = cmp.Or(base, "HEAD")
	}
	var s Span
	err := r.seal()
	if err != nil {
		return s, fmt.Errorf("make a scratch repository: %w", err)
	}
	if s.Base, err = r.Base(base); err != nil {
		return s, err
	}
	if s.Old = r.EmptyTree(); s.Base != "" || head != "" {
		if s.Tip, err = r.commit(cmp.Or(head, "HEAD")); err != nil {
			return s, err
		}
		if s.MergeBase, err = r.mergeBase(s.Base, s.Tip); err != nil {
			return s, err
		}
		s.Old = s.MergeBase
	}
	if s.New = s.Tip; head == "" {
		s.New, err = r.snapshot(staged)
	}
	return s, err
}

// Base resolves a base revision; an empty one is the default branch. It
// returns no id where a repository has no commit yet.
func (r *Repo) Base(rev string) (OID, error) {
	switch rev {
	case "":
		return r.defaultBranch()
	case "HEAD":
		return r.head()
	default:
		return r.commit(rev)
	}
}

// head returns the commit of HEAD, or no id if it has none.
func (r *Repo) head() (id OID, err error) {
	if id, ok := r.named["HEAD"]; ok {
		return id, nil
	}
	err = r.own.read("HEAD^{commit}", func(h header, _ io.Reader) error {
		id = h.id
		return nil
	})
	if errors.Is(err, errMissing) {
		return "", nil
	}
	return id, err
}

// lookup returns the commit that rev names, or no id if it names none.
func (r *Repo) lookup(rev string) (OID, error) {
	if id, ok := r.named[rev]; ok {
		return id, nil
	}
	if rev == "HEAD" {
		return r.head()
	}
	if _, ok := r.parents(OID(rev)); ok {
		return OID(rev), nil
	}
	id, err := word(r.Command(r.ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}"))
	if exitedWithOne(err) || strings.HasPrefix(id, "^") {
		return "", nil
	}
	return OID(id), err
}

// parents reads the commit with this full id through the running reader, which
// is much cheaper than starting git. For any other name it returns false.
func (r *Repo) parents(id OID) (parents []OID, ok bool) {
	if parents, ok = r.lineage[id]; ok || !r.isID(string(id)) {
		return parents, ok
	}
	commit, err := r.readCommit(id)
	tree, rest, _ := strings.Cut(strings.TrimPrefix(string(commit), "tree "), "\n")
	if err != nil || !r.isID(tree) {
		return nil, false
	}
	for line := range strings.Lines(rest) {
		parent, isParent := strings.CutPrefix(line, "parent ")
		if !isParent {
			break
		}
		parents = append(parents, OID(strings.TrimSpace(parent)))
	}
	r.lineage[id], r.roots[id] = parents, OID(tree)
	return parents, true
}

// fewCommits are read sooner than another git starts.
const fewCommits = 24

// line returns the commits after start up to tip, oldest first, if they are few and none is a merge.
func (r *Repo) line(start, tip OID) (commits []Commit, ok bool) {
	for tip != start {
		parents, _ := r.parents(tip)
		if len(parents) != 1 || len(commits) == fewCommits {
			return nil, false
		}
		commits, tip = append(commits, Commit{tip, parents}), parents[0]
	}
	slices.Reverse(commits)
	return commits, true
}

func (r *Repo) isID(s string) bool {
	return len(s) == len(r.EmptyTree()) && strings.Trim(s, "0123456789abcdef") == ""
}

// exitedWithOne tells git's "no such thing" from its failures, which exit 128.
func exitedWithOne(err error) bool {
	var exit *exec.ExitError
	return errors.As(err, &exit) && exit.ExitCode() == 1
}

func (r *Repo) commit(rev string) (OID, error) {
	id, err := r.lookup(rev)
	if id != "" || err != nil {
		return id, err
	}
	branch := strings.TrimPrefix(rev, "origin/")
	fetch := shell.Join("git", "fetch", "origin", branch+":"+cmp.Or(remoteRef(rev), branch))
	switch {
	case strings.Contains(rev, ".."):
		return "", fmt.Errorf("%q is a range; give its two ends as --base and --head", rev)
	case strings.ContainsAny(rev, "~^") && len(r.shallow()) > 0:
		fetch = unshallow
	case strings.ContainsAny(rev, "~^:") || rev == "HEAD" || strings.HasPrefix(rev, "-"):
		return "", fmt.Errorf("%q is no commit of this repository; `git log --oneline` lists them", rev)
	case r.isID(rev):
		fetch = "git fetch origin " + rev
	}
	return "", fmt.Errorf("%q is no commit of this clone; check the name, or run `%s`", rev, fetch)
}

func remoteRef(rev string) string {
	if strings.HasPrefix(rev, "origin/") {
		return "refs/remotes/" + rev
	}
	return ""
}

// defaultBranch lists refs and does not look them up, since a lookup would also
// find a tag or a branch that is merely named "refs/remotes/origin/HEAD".
func (r *Repo) defaultBranch() (OID, error) {
	// The branch will be read, and the reader can start up meanwhile.
	if err := r.reader.start(); err != nil {
		return "", err
	}
	usual := []string{"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master"}
	out, err := word(r.Command(r.ctx, append([]string{"for-each-ref", "--format=%(refname) %(objectname)", "refs/heads"}, usual...)...))
	if err != nil {
		return "", err
	}
	refs := map[string]OID{}
	var only OID
	for line := range strings.Lines(out) {
		name, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		refs[name], only = OID(id), OID(id)
	}
	for _, name := range usual {
		if id, ok := refs[name]; ok {
			return id, nil
		}
	}
	if head, err := r.head(); len(refs) == 1 || head == "" && len(refs) == 0 {
		return only, err
	}
	return "", errors.New("the default branch is not known here; name it with --base, or run `git remote set-head origin --auto`")
}

const unshallow = "git fetch --unshallow"

var errShallow = errors.New("this clone is too shallow to hold the whole change; run `" + unshallow + "`")

func (r *Repo) mergeBase(base, head OID) (OID, error) {
	if _, ok := r.line(base, head); ok {
		return base, nil
	}
	// The commits will be asked for anyway, and they tell if the base lies behind them. Any error will come again.
	commits, _ := r.beyond(base, head)
	if slices.ContainsFunc(commits, func(c Commit) bool { return slices.Contains(c.Parents, base) }) {
		return base, nil
	}
	id, err := word(r.Command(r.ctx, "merge-base", string(base), string(head)))
	switch {
	case !exitedWithOne(err):
		return OID(id), err
	case len(r.shallow()) > 0:
		return "", errShallow
	default:
		return "", fmt.Errorf("%s and %s share no history; name the branch that the change starts from with --base", base.Short(), head.Short())
	}
}

// shallow lists the commits whose parents this clone lacks.
func (r *Repo) shallow() []string {
	data, _ := os.ReadFile(r.shallowFile) // a whole clone has no such file
	return strings.Fields(string(data))
}

// Commit is one commit of a change.
type Commit struct {
	ID      OID
	Parents []OID
}

// Commits lists the commits that the span's base lacks, oldest first.
func (r *Repo) Commits(s Span) ([]Commit, error) {
	if commits, ok := r.line(s.MergeBase, s.Tip); ok {
		return commits, nil
	}
	return r.beyond(s.Base, s.Tip)
}

// beyond lists the commits of tip that base lacks, oldest first.
func (r *Repo) beyond(base, tip OID) ([]Commit, error) {
	if commits, ok := r.ranges[[2]OID{base, tip}]; ok {
		return commits, nil
	}
	out, err := Output(r.Command(r.ctx, "rev-list", "--parents", "--topo-order", "--reverse", string(tip), "^"+string(base), "--"))
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for line := range strings.Lines(out) {
		ids := strings.Fields(line)
		if len(ids) == 1 && slices.Contains(r.shallow(), ids[0]) {
			return nil, errShallow
		}
		c := Commit{ID: OID(ids[0])}
		for _, parent := range ids[1:] {
			c.Parents = append(c.Parents, OID(parent))
		}
		commits = append(commits, c)
	}
	r.ranges[[2]OID{base, tip}] = commits
	return commits, nil
}
