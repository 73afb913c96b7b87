package secret

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/internal/lazy"
)

// series finds the files that a saved diff goes over more than once, as a
// series of patches does. What such a diff removes, it may have added itself.
type series struct {
	// again holds each path seen, and whether it came up a second time.
	again map[string]bool
	// path and line are the last piece's.
	path string
	line int
	// firstLine is each file's first changed line, by its last section.
	firstLine map[string]int
	// logged counts the texts that head a commit as `git log` does.
	logged int
}

var logHeading = lazy.Compile(`(?m)^commit [0-9a-f]{7,}\b`)

// inOrder reports whether earlier changes come first. In a log they may come last.
func (s *series) inOrder() bool { return s.logged < 2 }

func (s *series) follow(p change.Piece) {
	if p.Commit != "" || p.Continues {
		return
	}
	if p.Kind == change.Message && logHeading.MatchString(string(p.Data)) {
		s.logged++
	}
	if s.again == nil {
		s.again = map[string]bool{}
	}
	_, seen := s.again[p.Path]
	s.again[p.Path] = s.again[p.Path] || seen && (p.Path != s.path || p.Line <= s.line)
	s.path, s.line = p.Path, p.Line
}

// finish takes in what the list of files shows: a path that gained lines and
// was also deleted, renamed or copied came up twice.
func (s *series) finish(files []change.File) {
	s.firstLine = make(map[string]int, len(files))
	for _, f := range files {
		s.firstLine[f.Path] = f.Line
		if _, seen := s.again[f.OldPath]; seen && f.OldPath != "" {
			s.again[f.OldPath] = true
		}
		if _, seen := s.again[f.Path]; seen && f.Status == card.Deleted {
			s.again[f.Path] = true
		}
	}
}

// revisits reports whether a later section may have changed this added line again.
func (s *series) revisits(path string, line int) bool {
	return s.again[path] || line < s.firstLine[path]
}
