package tree

import (
	"errors"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// RecentCommits is how many first-parent commits up to the merge base count as recent.
const RecentCommits = 100

// Bounds on one search of the history.
const (
	maxSoughtPaths = 64
	maxCandidates  = 12
)

// Undone is a recent commit of the base that the change undoes.
type Undone struct {
	Commit git.OID
	// Files are the change's versions of the commit's files.
	Files []*File
}

// Undoes finds the recent commits that touched one of some paths, and that the
// change undoes exactly: in each of their files it takes out the lines that they
// wrote, puts back those that they took out, and does nothing else. Later commits
// may have edited other lines. A file for which ignore holds may differ.
func (c *Change) Undoes(paths []string, ignore func(path string) bool) ([]Undone, error) {
	base := c.base
	if base == nil || c.Subject.MergeBase == "" || len(paths) == 0 {
		return nil, nil
	}
	commits, err := base.repo.Touching(git.OID(c.Subject.MergeBase), RecentCommits, paths[:min(len(paths), maxSoughtPaths)])
	if err != nil {
		return nil, err
	}
	changed := map[string]*File{}
	for _, f := range c.Files {
		if changed[f.Path] = f; f.Old != nil {
			changed[f.Old.Path] = f
		}
	}
	var undone []Undone
	for _, commit := range commits[:min(len(commits), maxCandidates)] {
		entries, err := base.repo.Changed(commit.Parents[0], commit.ID, 2*len(c.Files)+maxSoughtPaths)
		if err != nil && !errors.Is(err, git.ErrTooMany) {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e git.Entry) bool { return ignore(e.Path) })
		if len(entries) == 0 || slices.ContainsFunc(entries, func(e git.Entry) bool { return changed[e.Path] == nil }) {
			continue
		}
		files, err := base.undoneFiles(entries, changed)
		if err != nil {
			return nil, err
		}
		if files != nil {
			undone = append(undone, Undone{commit.ID, files})
		}
	}
	return undone, nil
}

// undoneFiles returns the changed files of a commit's entries, or nil if the change does not undo them all.
func (s *snapshot) undoneFiles(entries []git.Entry, changed map[string]*File) ([]*File, error) {
	var blobs []git.OID
	for _, e := range entries {
		blobs = append(blobs, e.Blobs()...)
	}
	if _, err := s.repo.Sizes(blobs); err != nil {
		return nil, err
	}
	past := &snapshot{repo: s.repo, formatOf: s.formatOf, versions: map[string]*Version{}}
	var files []*File
	for _, e := range entries {
		before, beforeErr := past.load(e.Path, e.OldMode, e.Old)
		after, afterErr := past.load(e.Path, e.NewMode, e.New)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, err
		}
		f, balance := changed[e.Path], map[string]int{}
		countLines(balance, before, e.Path, -1)
		countLines(balance, after, e.Path, 1)
		countLines(balance, f.Old, e.Path, -1)
		countLines(balance, f.New, e.Path, 1)
		for _, n := range balance {
			if n != 0 {
				return nil, nil
			}
		}
		files = append(files, f)
	}
	return files, nil
}

// countLines adds to the count of each line of a version that lies at the path. One that is not read is a single line.
func countLines(counts map[string]int, v *Version, path string, step int) {
	if v == nil || v.Path != path {
		return
	}
	if v.Unread != "" {
		counts[string(v.OID)] += step
	}
	for line := range strings.Lines(v.Text) {
		if line = strings.TrimSpace(line); line != "" {
			counts[line] += step
		}
	}
}
