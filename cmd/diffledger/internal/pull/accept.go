package pull

import (
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/request"
	"github.com/diffledger/diffledger/internal/text"
)

const acceptCommand = "/diffledger accept"

var (
	acceptLine = lazy.Compile("^ {0,3}/diffledger\\s+accept\\b((?:[\\s,]+`?[0-9a-f]{20}\\b`?)*)[\\s,:]*(.*)$")
	findingID  = lazy.Compile(`[0-9a-f]{20}`)
)

func (r *Reader) acceptances(p github.Pull) (all []request.Acceptance, err error) {
	comments, err := r.client.Comments(r.ctx, p.Number)
	for _, c := range comments {
		lines := parse(c.Body).prose
		for i, line := range lines {
			match := acceptLine.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			reason := strings.TrimSpace(match[2])
			if reason == "" && i+1 < len(lines) && !acceptLine.MatchString(lines[i+1]) {
				reason = strings.TrimSpace(lines[i+1])
			}
			all = append(all, request.Acceptance{
				IDs: findingID.FindAllString(match[1], -1), By: c.User.Login, Reason: text.Line(reason),
				Own: p.IsBy(c.User), Ignored: r.distrustComment(c),
			})
		}
	}
	return all, err
}

func (r *Reader) distrustComment(c github.Comment) string {
	if doubt := r.distrust(c.User, c.Via); doubt != "" {
		return doubt
	}
	// Anyone with write permission can edit another's comment.
	if edited, err := r.client.Edited(r.ctx, c); err != nil {
		return "whether the comment was edited could not be read: " + r.failed(err)
	} else if edited {
		return "the comment was edited; post a new one"
	}
	return ""
}
