package gate

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/scope"
	"github.com/diffledger/diffledger/gate/internal/task"
)

// maxConfig bounds what is read of a policy or an allowlist. Their parsers
// apply their own, lower limits to the decoded text.
const maxConfig = 1 << 20

// loadPolicy reads the policy. A mistake in the base's own is no error yet,
// since the change may repair it: it is left in brokenPolicy.
func (r *run) loadPolicy(f File) error {
	if f.Path == "" {
		f = File{Path: policy.DefaultPath, AtBase: true}
	}
	r.policyPath = cmp.Or(r.inRepository(f), policy.DefaultPath)
	data, err := r.read(f)
	if errors.Is(err, fs.ErrNotExist) && f.AtBase && r.policyPath == policy.DefaultPath {
		return nil
	} else if err != nil {
		return fmt.Errorf("read the policy: %w", err)
	}
	sum := sha256.Sum256(data)
	r.Card.Policy = card.Policy{Source: filepath.ToSlash(f.Path), SHA256: hex.EncodeToString(sum[:])}
	if r.policy, err = policy.Parse(bytes.NewReader(data)); err != nil {
		if err = fmt.Errorf("%s: %w", f.Path, err); !f.AtBase {
			return err
		}
		r.brokenPolicy = err
	}
	r.Levels = r.policy.Levels(r.policyPath)
	return nil
}

// unrepaired is the error for a broken policy that the change, with these paths, is no mere repair of.
func (r *run) unrepaired(paths []string) error {
	if r.brokenPolicy == nil || slices.Equal(paths, []string{r.policyPath}) {
		return nil
	}
	return fmt.Errorf("%w. This is the base's policy: a maintainer repairs it in a change of its own", r.brokenPolicy)
}

func (r *run) read(f File) ([]byte, error) {
	if f.AtBase {
		return r.readAt(*cmp.Or(r.policyAt, &r.span.Base), r.inRepository(f))
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxConfig))
}

// readAt reads a file of a commit or a tree, which may be none.
func (r *run) readAt(root git.OID, name string) (data []byte, err error) {
	var e git.TreeEntry
	if root != "" {
		if e, err = r.repo.Find(root, name); err != nil {
			return nil, err
		}
	}
	switch {
	case e.Mode == 0:
		return nil, fmt.Errorf("%s is not committed at the base: %w", name, fs.ErrNotExist)
	case !e.Mode.IsFile():
		return nil, fmt.Errorf("%s is %w", name, errNotAFile)
	}
	err = r.repo.Stream(e.ID, func(_ int64, content io.Reader) (err error) {
		data, err = io.ReadAll(io.LimitReader(content, maxConfig))
		return err
	})
	return data, err
}

var errNotAFile = errors.New("a symlink or a folder, and must be a file")

// inRepository returns a file's path in the repository, or nothing if it lies outside.
func (r *run) inRepository(f File) string {
	if f.AtBase {
		return path.Clean("/" + f.Path)[1:]
	}
	if r.repo == nil || r.repo.Root == "" {
		return ""
	}
	folder, _ := filepath.Abs(filepath.Dir(f.Path))
	folder, _ = filepath.EvalSymlinks(folder)
	if inside, err := filepath.Rel(r.repo.Root, filepath.Join(folder, filepath.Base(f.Path))); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return ""
}

// loadTask works out the scope and the budget under the loaded policy.
func (r *run) loadTask(s Scope) (task.Task, error) {
	given := task.Given{
		Source: "the command line", Named: s.Named, MaxFiles: s.MaxFiles, MaxLines: s.MaxLines,
		Strict: s.Allow.Path != "",
	}
	if s.Editable {
		given.Source = "the workflow"
	}
	if s.Strict != nil {
		given.Strict = *s.Strict
	}
	var err error
	if given.Scope, err = r.givenScope(s, given.Source); err != nil {
		return task.Task{}, err
	}
	t, err := task.Resolve(r.policy, given, r.request)
	// Whatever file configures this run is as protected as the usual one.
	t.Scope.Protect = append(slices.Clip(t.Scope.Protect), glob.Pattern(r.policyPath))
	if s.Allow.Path != "" && r.inRepository(s.Allow) != "" {
		t.Scope.Protect = append(t.Scope.Protect, glob.Pattern(r.inRepository(s.Allow)))
	}
	return t, err
}

// givenScope joins the patterns and the allowlist into one scope.
func (r *run) givenScope(s Scope, source string) (*scope.Limit, error) {
	if len(s.Patterns) == 0 && s.Allow.Path == "" {
		return nil, nil
	}
	patterns, err := glob.ParseSet(s.Patterns)
	if err != nil {
		return nil, fmt.Errorf("the scope from %s: %w", source, err)
	}
	if s.Allow.Path != "" {
		data, err := r.read(s.Allow)
		if err != nil {
			return nil, fmt.Errorf("read the allowlist: %w", err)
		}
		listed, err := scope.ParseAllowlist(bytes.NewReader(data))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Allow.Path, err)
		}
		if len(patterns) > 0 {
			source += " and " + s.Allow.Path
		} else {
			source = s.Allow.Path
		}
		patterns = append(patterns, listed...)
	}
	limit := &scope.Limit{Source: source, Patterns: patterns}
	if !s.Editable {
		// An allowlist that lists itself would otherwise let the change write its own scope.
		limit.Unlocks = slices.DeleteFunc(slices.Clone(patterns), func(p glob.Pattern) bool {
			return s.Allow.Path != "" && string(p) == r.inRepository(s.Allow)
		})
	}
	return limit, nil
}
