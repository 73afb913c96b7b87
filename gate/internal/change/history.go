package change

import (
	"errors"
	"io"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// readHistory hands over what the commits bring, since a merge keeps even the
// content that a later commit took out again.
func readHistory(repo *git.Repo, span git.Span, commits []git.Commit, sink Sink) error {
	var ordinary, merges []git.Commit
	for _, c := range commits {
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
	all := append(ordinary[:len(ordinary):len(ordinary)], merges...)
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
	// What a merge brings is what none of its parents had.
	for _, c := range merges {
		for _, e := range changed[c.ID] {
			if err := sendBlob(repo, e, c.ID, sink); err != nil {
				return err
			}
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
