package action

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
	"github.com/diffledger/diffledger/cmd/diffledger/internal/pull"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

// maxFurther keeps a check run to twenty requests, of the eighty a minute that GitHub allows.
const maxFurther = 1000

// reach shows the card where a token that may write can. Neither way changes the verdict.
func (s *step) reach(ctx context.Context, c card.Card) {
	if s.github == nil {
		return
	}
	if s.in.comment && s.event.pull.Number != 0 {
		if err := s.comment(ctx, c); err != nil {
			s.log("no comment is written: " + err.Error())
		}
	}
	if further := furtherAnnotations(c, s.in.reportOnly); len(further) > 0 {
		summary := text.Count(len(further), "finding") + " beyond those that the job could annotate. Its summary lists them all."
		if err := s.github.Annotate(ctx, s.event.head, s.in.artifactName+": more findings", summary, further); err != nil {
			s.log("no further annotations are made: " + err.Error())
		}
	}
}

func (s *step) comment(ctx context.Context, c card.Card) error {
	return pull.NewReader(ctx, s.github).Comment(s.event.pull.Number, s.in.artifactName, c.Pass, func(limit int) string {
		footer := fmt.Sprintf("\nJudged at %s in [this run](%s).\n", s.event.head, s.runURL(s.getenv("GITHUB_RUN_ID")))
		var body strings.Builder
		_ = s.markdown(&body, c, footer, limit) // a Builder takes everything
		return body.String()
	})
}

// furtherAnnotations gives the open findings that have a place and no annotation of their own.
func furtherAnnotations(c card.Card, reportOnly bool) (further []github.Annotation) {
	shown := annotations(c, reportOnly)
	for _, f := range c.Findings {
		a := group{shown: f}.annotation(levelWarning)
		isShown := slices.ContainsFunc(shown, func(b annotation) bool { return b.title == a.title && strings.HasPrefix(b.message, a.message) })
		if f.Accepted != nil || f.Path == "" || isShown {
			continue
		}
		level := "warning"
		if f.Blocks() && !reportOnly {
			level = "failure"
		}
		if further = append(further, github.Annotation{Path: f.Path, Line: f.Line, Level: level, Title: a.title, Message: a.message}); len(further) == maxFurther {
			break
		}
	}
	return further
}
