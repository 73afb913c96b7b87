package secret

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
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
}

func (s *series) follow(p change.Piece) {
	if p.Commit != "" || p.Continues {
		return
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
