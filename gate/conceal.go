package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// maxQuoted is the size past which no check reads a file, so that none can quote it.
const maxQuoted = 8 << 20

// learnSecrets reads both versions of each changed file, and of each file that
// a finding points at, so that no output shows a secret of theirs however it is quoted.
func (r *run) learnSecrets() error {
	paths := slices.Concat(r.Card.Paths, r.FindingPaths())
	slices.Sort(paths)
	read := map[git.OID]bool{}
	for _, path := range slices.Compact(paths) {
		for _, root := range []git.OID{r.span.Old, r.span.New} {
			e, err := r.repo.Find(root, path)
			var content []byte
			if err == nil && e.Mode.IsFile() && !read[e.ID] {
				read[e.ID] = true
				content, err = r.repo.Read(e.ID, maxQuoted)
			}
			if err != nil && !errors.Is(err, git.ErrTooLarge) {
				return fmt.Errorf("the files that the findings quote could not be searched for secrets: %w", err)
			}
			r.known.Learn(path, content)
		}
	}
	return nil
}

// conceal takes the secrets of the files that the evaluator read out of its
// findings' ids and its evidence. Sealing takes them out of the card's text.
func (r *run) conceal() {
	if err := r.learnSecrets(); err != nil {
		r.known.Distrust()
		r.failed(secretsCheck, err)
	}
	r.Conceal(r.known.MaskGuessable)
	for i, a := range r.Evidence {
		r.Evidence[i].Data = []byte(r.known.Mask(string(a.Data)))
	}
}
