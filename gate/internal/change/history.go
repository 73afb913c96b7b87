package change

import (
	"errors"
	"io"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// readHistory hands over what the commits bring, since a merge keeps even the
// content that a later commit took out again.
func readHistory(repo *git.Repo, span git.Span, commits []git.Commit, to Sink) error {
	rank := make(map[string]int, len(commits))
	sink := func(p Piece) {
		p.Rank = rank[p.Commit]
		to(p)
	}
	var ordinary, merges []git.Commit
	for i, c := range commits {
		rank[string(c.ID)] = i
		if err := sendMessage(repo, c.ID, sink); err != nil {
			return err
		}
		switch {
		case len(c.Parents) > 1:
			merges = append(merges, c)
		case c.ID == span.New && len(c.Parents) == 1 && c.Parents[0] == span.Old:
			// This commit is the change as a whole, which has been read.
		default:
			ordinary = append(ordinary, c)
		}
	}
	all := slices.Concat(ordinary, merges)
	changed, err := repo.ChangedIn(all, 2*MaxFiles)
	if errors.Is(err, git.ErrTooMany) {
		return tooManyFiles()
	} else if err != nil {
		return err
	}
	var entries []git.Entry
	for _, c := range all {
		entries = append(entries, changed[c.ID]...)
	}
	if err := admit(repo, entries); err != nil {
		return err
	}
	options := git.DiffOptions{Context: Context, Copy: &meter{to: io.Discard}}
	err = repo.DiffEach(ordinary, options, func(id git.OID, p *git.Patch) error {
		_, err := readPatch(repo, p, id, sink)
		return err
	})
	if err != nil {
		return err
	}
	for _, c := range merges {
		if err := sendMerge(repo, c, changed[c.ID], sink); err != nil {
			return err
		}
	}
	return nil
}

// sendMerge hands over what a merge brings: the files that differ from every
// parent, each with its parents' versions.
func sendMerge(repo *git.Repo, merge git.Commit, entries []git.Entry, sink Sink) error {
	renamed := false
	for _, e := range entries {
		if err := sendBlob(repo, e, merge.ID, sink); err != nil {
			return err
		}
		// One side renamed the file and the other edited it, if only some parents have it.
		versions := len(e.Blobs()) - 1
		renamed = renamed || e.New != "" && versions > 0 && versions < len(merge.Parents)
	}
	if !renamed {
		return nil
	}
	for _, parent := range merge.Parents {
		if err := sendDeleted(repo, parent, merge.ID, sink); err != nil {
			return err
		}
	}
	return nil
}

// sendDeleted hands over the former content of the files that a merge drops from one parent.
func sendDeleted(repo *git.Repo, parent, merge git.OID, sink Sink) error {
	entries, err := repo.Changed(parent, merge, 2*MaxFiles)
	if errors.Is(err, git.ErrTooMany) {
		return tooManyFiles()
	} else if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e git.Entry) bool { return e.New != "" })
	if err := admit(repo, entries); err != nil {
		return err
	}
	for _, e := range entries {
		if err := sendBlob(repo, e, merge, sink); err != nil {
			return err
		}
	}
	return nil
}

func sendMessage(repo *git.Repo, commit git.OID, sink Sink) (err error) {
	piece := Piece{Kind: Message, Commit: string(commit)}
	if piece.Data, err = repo.Message(commit, maxBlob); err != nil {
		return sendUnread(piece, err, sink)
	}
	sink(piece)
	return nil
}
