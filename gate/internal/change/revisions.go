package change

import (
	"bytes"
	"fmt"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// revision is what one commit does to one file.
type revision struct {
	git.Entry
	commit git.OID
}

// sendRevisions compares the two versions of each revision, and hands over its hunks or its binary content.
func sendRevisions(repo *git.Repo, revisions []revision, sink Sink) error {
	blob := func(id git.OID, mode git.Mode) git.OID {
		if mode == git.Submodule {
			return ""
		}
		return id
	}
	pairs := make([][]git.OID, len(revisions))
	for i, r := range revisions {
		pairs[i] = []git.OID{blob(r.Old, r.OldMode), blob(r.New, r.NewMode)}
	}
	s := revisionSender{repo: repo, sink: sink, gathered: NewBuffer(), hunks: surrounder{sink: sink}}
	return repo.ReadGroups(pairs, maxFileLines, func(i int, versions []git.Object) error {
		s.revision, s.old, s.new = revisions[i], versions[0], versions[1]
		return s.send()
	})
}

type revisionSender struct {
	repo *git.Repo
	sink Sink
	// sent counts the bytes of all the hunks so far.
	sent     int
	differ   differ
	gathered []byte
	hunks    surrounder

	revision
	// Of a large version these hold only the start.
	old, new git.Object
}

func (s *revisionSender) send() (err error) {
	if s.old.Size+s.new.Size > maxFileLines {
		if err := admit(s.repo, []git.Entry{s.Entry}); err != nil {
			return err
		}
	}
	// As in git's patch, a change of type is a deletion and then an addition.
	retyped := s.ChangesType()
	if git.IsBinary(s.new.Data) || git.IsBinary(s.old.Data) && !retyped {
		return sendBlob(s.read, s.Entry, s.commit, s.sink)
	}
	var before []byte
	if !git.IsBinary(s.old.Data) {
		if before, err = s.text(s.Old, s.OldMode, s.old); err != nil {
			return err
		}
	}
	after, err := s.text(s.New, s.NewMode, s.new)
	if err != nil {
		return err
	}
	c := cutter{gathered: &s.gathered, piece: Piece{Path: s.Path, Commit: string(s.commit)}, sink: func(p Piece) {
		s.sent += len(p.Data)
		s.hunks.add(p)
	}}
	if retyped {
		s.differ.writeHunks(&c, before, nil)
		before = nil
	}
	s.differ.writeHunks(&c, before, after)
	if s.sent > MaxBytes {
		return tooManyBytes()
	}
	return s.hunks.finish(s.lend, s.Entry)
}

// text returns all of a version, as git's patch would show it.
func (s *revisionSender) text(id git.OID, mode git.Mode, held git.Object) ([]byte, error) {
	switch {
	case mode == git.Submodule:
		return fmt.Appendf(nil, "Subproject commit %s\n", id), nil
	case int64(len(held.Data)) == held.Size:
		return held.Data, nil
	}
	return s.repo.Read(id, maxFileBytes)
}

// read is a source that has the two versions at hand.
func (s *revisionSender) read(id git.OID, limit int64) ([]byte, error) {
	data, err := s.lend(id, limit)
	return bytes.Clone(data), err
}

// lend is read for content that is not kept.
func (s *revisionSender) lend(id git.OID, limit int64) ([]byte, error) {
	held := s.new
	if id == s.Old {
		held = s.old
	}
	switch {
	case held.Size > limit:
		return nil, git.ErrTooLarge
	case int64(len(held.Data)) == held.Size:
		return held.Data, nil
	}
	return s.repo.Read(id, limit)
}
