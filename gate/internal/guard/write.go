package guard

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/scope"
	"github.com/diffledger/diffledger/internal/text"
)

// Fence is where an agent may write.
type Fence struct {
	Repo  *git.Repo
	Scope scope.Scope
	// Levels holds the policy's levels, which mean here what they do on a card.
	Levels policy.Levels
}

// Writes rules on files that are about to be written. Relative paths start at dir.
func (f Fence) Writes(dir string, paths []string) (Ruling, error) {
	if len(paths) == 0 {
		return Ruling{}, nil
	}
	if f.Repo.Root == "" {
		return Ruling{}, errors.New("the agent's folder is not in a work tree")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Ruling{}, err
	}
	if len(paths) > maxWrites {
		return Ruling{}, fmt.Errorf("it writes more than %d files", maxWrites)
	}
	roots := f.Repo.WorkTrees()
	var worst Ruling
	var stray []spot
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
		reached, err := destinations(path)
		if err != nil {
			return Ruling{}, err
		}
		for _, file := range reached {
			at := locate(roots, file)
			worst = Worst(worst, f.write(at))
			if _, refusal := f.Scope.Admit(at.path); at.root != "" && refusal != "" {
				stray = append(stray, at)
			}
		}
	}
	for _, at := range f.withoutIgnored(stray) {
		_, refusal := f.Scope.Admit(at.path)
		worst = Worst(worst, f.broken(rule.PathOutsideAllowlist, at.path, refusal))
	}
	return worst, nil
}

// maxWrites is far more files than one call of a tool writes.
const maxWrites = 10_000

// withoutIgnored leaves out what git ignores, since that is no part of any change.
func (f Fence) withoutIgnored(spots []spot) []spot {
	paths := map[string][]string{}
	for _, at := range spots {
		paths[at.root] = append(paths[at.root], at.path)
	}
	ignored := map[spot]bool{}
	for root, inRoot := range paths {
		for _, path := range f.Repo.Ignored(root, inRoot) {
			ignored[spot{root, path}] = true
		}
	}
	return slices.DeleteFunc(spots, func(at spot) bool { return ignored[at] })
}

const leave = "leave this file as it is. If the task needs it, stop and ask a maintainer."

// write rules on all but the scope inside a work tree.
func (f Fence) write(at spot) Ruling {
	if at.root == "" {
		if len(f.Scope.Tasks) == 0 && len(f.Scope.Ceiling.Patterns) == 0 || isTemporary(at.path) {
			return Ruling{}
		}
		return f.broken(rule.PathOutsideAllowlist, at.path, "this file lies outside the repository and the temporary folder")
	}
	if err := change.CheckPath(at.path); err != nil {
		return refuse(err.Error(), leave)
	}
	return f.broken(rule.ProtectedPath, at.path, f.Scope.Protected(at.path))
}

// broken denies what would fail the gate, and asks about what would need a
// human. With no cause, the rule holds.
func (f Fence) broken(r rule.Rule, path, cause string) Ruling {
	problem := fmt.Sprintf("%s: %s: %s", path, r.ID, cause)
	inRepository := path
	if filepath.IsAbs(path) {
		inRepository = "" // No override reaches outside.
	}
	switch level := cmp.Or(f.Levels.At(r.ID, inRepository), r.Level); {
	case cause != "" && level == card.LevelFail:
		return refuse(problem, leave)
	case cause != "" && level == card.LevelNeedsHuman:
		return Ruling{policy.Ask, lead + text.Line(problem) + ". A person must agree to this change."}
	default:
		return Ruling{}
	}
}
