package pull

import (
	"fmt"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
)

// maker returns the pull request's author, if GitHub vouches that they made all of these commits.
func (r *Reader) maker(p github.Pull, ids []string) (string, error) {
	commits, err := r.client.Commits(r.ctx, p.Number)
	if err != nil {
		return "", fmt.Errorf("its commits could not be read: %w", err)
	}
	verified := map[string]bool{}
	for _, c := range commits {
		verified[c.ID] = c.IsVerifiedAs(p.Author)
	}
	for _, id := range ids {
		if !verified[id] {
			return "", fmt.Errorf("GitHub does not verify that %s made the commit %.10s", p.Author, id)
		}
	}
	return p.Author, nil
}
