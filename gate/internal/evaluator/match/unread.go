package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// read takes in the tests of both versions of a changed file, unless they cannot be compared.
func (m *matcher) read(f *tree.File) {
	base, head := m.change.Base.File(f.Old), m.change.Head.File(f.New)
	before, after := base.Tests(), head.Tests()
	switch {
	case base != nil && base.Kind == paths.Test && base.Language != nil && !base.HasGrammar():
		m.readByName(base, head)
		m.skipLines(base, head)
	case before != nil && after == nil && head.HasGrammar() && head.Kind == base.Kind && head.Root() == nil && head.Unread != tree.Symlink:
		return // it is past a limit, which is noted as that
	case before != nil && after != nil && holdsTests(before) && after.Syntax().Broken() && !before.Syntax().Broken():
		m.LostFiles = append(m.LostFiles, LostFile{File: base, Fate: FileBroken, Line: head.LineAt(head.Syntax().Errors[0].Start)})
		return
	}
	m.noteErrors(before, f.Removes)
	m.noteErrors(after, f.Adds)
	m.after[f] = after
	m.old.add(before)
	m.new.add(after)
}

func holdsTests(f *facts.TestFile) bool {
	return slices.ContainsFunc(f.Units, func(u *facts.Unit) bool { return u.Role == facts.Test || len(u.Assertions) > 0 })
}

// noteErrors notes a file whose edits lie where it does not parse. Errors
// elsewhere are the same on both sides, and hide no difference.
func (m *matcher) noteErrors(f *facts.TestFile, edits func(first, last int) bool) {
	if f == nil {
		return
	}
	for _, span := range f.Syntax().Errors {
		if line := f.LineAt(span.Start); edits(line, f.LineAt(span.End)) {
			cause := fmt.Sprintf("the edited code at line %d does not parse as %s, and only the rest of its tests were compared", line, f.Language.Name)
			m.change.NoteUnread(facts.Unread{File: f.Change, Cause: cause, Already: true})
			return
		}
	}
}

// readByName settles a test file whose language is not read. It is lost if it
// goes or stops being a test, unless its lines turn up in other tests or its subject goes too.
func (m *matcher) readByName(base, head *facts.File) {
	lost := LostFile{File: base, Fate: FileDeleted}
	switch {
	case strings.TrimSpace(base.Text) == "" && base.Unread == "":
		return
	case head == nil:
	case head.Kind != paths.Test:
		lost.Fate = FileHidden
	case strings.TrimSpace(head.Text) == "" && head.Unread == "":
		lost.Fate = FileEmptied
	default:
		return
	}
	if lost.Excuse = movedLines(base); lost.Excuse == nil {
		lost.Excuse = m.product.removesSubjectOf(base)
	}
	m.LostFiles = append(m.LostFiles, lost)
}

// movedLines finds nine in ten of a file's lines again in the head's changed tests.
func movedLines(f *facts.File) *Excuse {
	const shortest = 12 // a shorter line is a bracket or a keyword
	var home *facts.File
	all, found := 0, 0
	for _, line := range f.Lines() {
		if line = strings.TrimSpace(line); len(line) < shortest {
			continue
		}
		all++
		if in := linesOfUnreadTests(f.Side.Change.Head)[line]; in != nil {
			home, found = in, found+1
		}
	}
	if home == nil || found*10 < all*9 {
		return nil
	}
	return &Excuse{Name: card.Moved, File: home}
}

var linesOfUnreadTests = facts.Derive(func(s *facts.Side) map[string]*facts.File {
	lines := map[string]*facts.File{}
	for _, f := range s.Changed {
		if f.Kind == paths.Test && !f.HasGrammar() {
			for _, line := range f.Lines() {
				lines[strings.TrimSpace(line)] = f
			}
		}
	}
	return lines
})
