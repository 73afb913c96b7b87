package pull

import (
	"errors"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
)

const (
	// partMark starts a line before each step's part of the comment.
	partMark = "<!-- diffledger: "
	// GitHub takes 65,536 characters. A part leaves room for the other job's.
	commentSize, partSize, leastPart = 65_000, 30_000, 2_000
)

// Comment puts a step's result, which render writes in at most limit bytes,
// into the one comment that all steps share. A clean result starts no comment.
func (r *Reader) Comment(number int, step string, clean bool, render func(limit int) string) error {
	existing, err := r.ownComment(number)
	if err != nil || existing.ID == 0 && clean {
		return err
	}
	heading := step + " -->\n"
	parts := strings.Split("\n"+strings.ReplaceAll(existing.Body, "\r\n", "\n"), "\n"+partMark)[1:]
	i := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, heading) })
	if i < 0 {
		i, parts = len(parts), append(parts, "")
	}
	join := func() string { return partMark + strings.Join(parts, "\n"+partMark) }
	parts[i] = heading
	room := min(commentSize-len(join()), partSize)
	if room < leastPart {
		return errors.New("the comment is full")
	}
	if parts[i] += render(room); strings.TrimSpace(join()) == strings.TrimSpace(existing.Body) {
		return nil
	}
	return r.client.PutComment(r.ctx, number, existing.ID, join())
}

// ownComment finds the comment of an earlier run. Anyone can write its mark,
// so its author must be the token's account too.
func (r *Reader) ownComment(number int) (github.Comment, error) {
	comments, err := r.client.Comments(r.ctx, number)
	comments = slices.DeleteFunc(comments, func(c github.Comment) bool { return !strings.HasPrefix(c.Body, partMark) })
	if len(comments) == 0 {
		return github.Comment{}, err
	}
	self, err := r.client.Self(r.ctx)
	if err != nil {
		self = "github-actions[bot]"
	}
	for _, c := range comments {
		if c.User.Login == self || c.User.Login == self+"[bot]" {
			return c, nil
		}
	}
	return github.Comment{}, nil
}
