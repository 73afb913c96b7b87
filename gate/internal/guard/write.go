package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/scope"
	"github.com/diffledger/diffledger/internal/text"
)

// Folders lists where to look for a policy: each repository round the agent's
// folder, innermost first, and then each round a file that it writes.
func Folders(dir string, writes []string) []string {
	dir, _ = filepath.Abs(dir)
	var folders []string
	for _, path := range append([]string{dir}, writes...) {
		if !filepath.IsAbs(path) {
			continue
		}
		// The path need not exist: an agent can remove its own folder.
		path, _ = resolve(path, true)
		for inner := ""; path != "" && path != inner; inner, path = path, filepath.Dir(path) {
			if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil && !slices.Contains(folders, path) {
				folders = append(folders, path)
			}
		}
	}
	// Git's variables can still name a repository.
	if _, err := os.Stat(dir); err == nil && len(folders) == 0 {
		return []string{dir}
	}
	return folders
}

// Fence is where an agent may write.
type Fence struct {
	// Root is the top of the work tree, with no link in it.
	Root  string
	Scope scope.Scope
	// Levels holds the policy's levels, which mean here what they do on a card.
	Levels map[card.Rule]card.Level
}

// Writes rules on files that are about to be written. Relative paths start at dir.
func (f Fence) Writes(dir string, paths []string) (Ruling, error) {
	if len(paths) == 0 {
		return Ruling{}, nil
	}
	if f.Root == "" {
		return Ruling{}, errors.New("the agent's folder is not in a work tree")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Ruling{}, err
	}
	var worst Ruling
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
		reached, err := destinations(path)
		if err != nil {
			return Ruling{}, err
		}
		for _, file := range reached {
			worst = Worst(worst, f.write(file))
		}
	}
	return worst, nil
}

const leave = "leave this file as it is. If the task needs it, stop and ask a maintainer."

func (f Fence) write(file string) Ruling {
	path, err := filepath.Rel(f.Root, file)
	if err != nil || !filepath.IsLocal(path) {
		if len(f.Scope.Tasks) == 0 && len(f.Scope.Ceiling.Patterns) == 0 {
			return Ruling{}
		}
		return f.broken(rule.PathOutsideAllowlist, file, "this file lies outside the repository")
	}
	path = filepath.ToSlash(path)
	if err := change.CheckPath(path); err != nil {
		return refuse(err.Error(), leave)
	}
	_, refusal := f.Scope.Admit(path)
	outside := f.broken(rule.PathOutsideAllowlist, path, refusal)
	return Worst(outside, f.broken(rule.ProtectedPath, path, f.Scope.Protected(path)))
}

// broken denies what would fail the gate, and asks about what would need a
// human. With no cause, the rule holds.
func (f Fence) broken(r rule.Rule, path, cause string) Ruling {
	problem := fmt.Sprintf("%s: %s: %s", path, r.ID, cause)
	switch level := cmp.Or(f.Levels[r.ID], r.Level); {
	case cause != "" && level == card.LevelFail:
		return refuse(problem, leave)
	case cause != "" && level == card.LevelNeedsHuman:
		return Ruling{policy.Ask, lead + text.Line(problem) + ". A person must agree to this change."}
	default:
		return Ruling{}
	}
}

// destinations lists the files that a write to an absolute path can change.
// Tools differ: some tidy ".." away before the system follows links, and some
// replace a final link where others write through it.
func destinations(path string) ([]string, error) {
	var files []string
	for _, spelling := range []string{path, filepath.Clean(path)} {
		for _, through := range []bool{true, false} {
			file, err := resolve(spelling, through)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// resolve follows links as the system does, the last name's only if through.
// Unlike filepath.EvalSymlinks, it takes a path that does not exist yet.
func resolve(path string, through bool) (string, error) {
	const maxLinks, maxPath = 40, 4096
	const separator = string(filepath.Separator)
	if len(path) > maxPath {
		return "", fmt.Errorf("a path is longer than %d bytes", maxPath)
	}
	at, names := separator, strings.Split(path, separator)
	for links := 0; len(names) > 0; {
		next := filepath.Join(at, names[0])
		names = names[1:]
		target, err := os.Readlink(next)
		switch {
		case err != nil && !isNoLink(err):
			return "", err
		case err != nil, len(names) == 0 && !through:
			at = next
			continue
		case links == maxLinks:
			return "", fmt.Errorf("%s: its links go round in a loop", path)
		case filepath.IsAbs(target):
			at = separator
		}
		links, names = links+1, append(strings.Split(target, separator), names...)
	}
	return at, nil
}

func isNoLink(err error) bool {
	return errors.Is(err, syscall.EINVAL) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
