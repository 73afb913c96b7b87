package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// maxQuoted is the size past which no check reads a file, so that none can quote it.
const maxQuoted = 8 << 20

// learnSecrets hands both versions of each file to learn.
func (r *run) learnSecrets(paths []string, read map[git.OID]bool, learn func(path string, text []byte)) error {
	slices.Sort(paths)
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
			learn(path, content)
		}
	}
	return nil
}

// conceal takes the secrets of the files that the evaluator read out of its
// findings' ids and its evidence. Sealing takes them out of the card's text.
func (r *run) conceal(consulted []string) {
	read := map[git.OID]bool{}
	pointedAt := r.FindingPaths()
	err := r.learnSecrets(slices.Concat(r.Card.Paths, pointedAt), read, r.known.Learn)
	// A constant may have been resolved from a file that nothing points at.
	if err == nil && len(pointedAt)+len(r.Card.Excused)+len(r.Card.Expectations) > 0 {
		err = r.learnSecrets(consulted, read, r.known.LearnSecrets)
	}
	if err != nil {
		r.known.Distrust()
		r.failed(secretsCheck, err)
	}
	r.Conceal(r.known.MaskGuessable)
	for i, a := range r.Evidence {
		r.Evidence[i].Data = []byte(r.known.Mask(string(a.Data)))
	}
}
