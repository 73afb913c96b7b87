package action

import (
	"context"
	"errors"
	"strconv"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
	"github.com/diffledger/diffledger/cmd/diffledger/internal/pull"
	"github.com/diffledger/diffledger/internal/request"
)

// readRequest learns what the event's pull requests say now, since a re-run
// replays an old copy. It comes before the base is pinned: a pull request may
// have a new base, and an entry leaves the queue when it is merged.
func (s *step) readRequest(ctx context.Context) request.Request {
	reader := pull.NewReader(ctx, s.github)
	switch {
	case s.event.pull.Number != 0:
		live, err := s.github.Pull(ctx, s.event.pull.Number)
		if err == nil {
			s.event.pull, s.event.baseBranch = live, live.BaseBranch
		}
		runID, _ := strconv.ParseInt(s.getenv("GITHUB_RUN_ID"), 10, 64)
		return reader.Request(s.event.pull, err, s.event.head, runID)
	case s.event.queued != 0:
		entries, err := s.github.Queue(ctx, s.event.baseBranch)
		batch := reader.Batch(append(entries, github.Entry{Number: s.event.queued, Commit: s.event.head}))
		if err != nil {
			s.log("cannot list the queue, so no approval and only the last pull request's acceptances count: " + err.Error())
			batch.Approvals = nil
		}
		return batch
	default:
		return request.Request{Maker: func([]string) (string, error) {
			return "", errors.New("only on a pull request can GitHub vouch for who made it")
		}}
	}
}
