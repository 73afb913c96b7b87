package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
	"github.com/diffledger/diffledger/cmd/diffledger/internal/pull"
)

const (
	// rerunTimeout bounds the wait for a run that is still going.
	rerunTimeout = time.Hour
	longestPoll  = 30 * time.Second
)

// rerun is the command that has GitHub judge a pull request again after a
// review or a comment. A run that such an event starts would not replace the
// result of a required check. It fetches nothing of the change.
func (s *step) rerun(ctx context.Context) (status int) {
	ctx, cancel := context.WithTimeout(ctx, rerunTimeout)
	defer cancel()
	runs, effect, err := s.staleRuns(ctx)
	switch {
	case err != nil:
		s.tell("error", "diffledger cannot re-run its jobs: "+s.withoutToken(err).Error()+". "+pressRerun("the pull request's diffledger check"))
		return 1
	case effect == pull.NoEffect:
		s.tell("", "Nothing is re-run: this is no maintainer's approval or acceptance on an open pull request, and withdraws none.")
	}
	for _, run := range runs {
		link := fmt.Sprintf("[run %d](%s)", run.ID, s.runURL(fmt.Sprint(run.ID)))
		started, err := s.startAgain(ctx, run, effect)
		switch {
		case started:
			s.tell("", "The jobs of "+link+" are started again.")
		case err == nil:
			s.tell("", "Nothing is re-run: "+link+" has passed already.")
		// On a fork that is to be expected, and the check is still red.
		case errors.Is(err, github.ErrNoPermission) && effect == pull.MayClear:
			s.tell("warning", "This job's token cannot re-run the jobs, as on any pull request from a fork. "+pressRerun(link))
		default:
			s.tell("error", "The check's result may be out of date, and its jobs could not be re-run: "+err.Error()+". "+pressRerun(link))
			status = 1
		}
	}
	return status
}

func pressRerun(where string) string {
	return "Open " + where + ` and press "Re-run all jobs". GitHub offers that for 30 days; later, close and reopen the pull request.`
}

// staleRuns finds the runs whose result the event may have put out of date.
func (s *step) staleRuns(ctx context.Context) (runs []github.Run, effect pull.Effect, err error) {
	number, activity, err := readActivity(s.getenv("GITHUB_EVENT_NAME"), s.getenv("GITHUB_EVENT_PATH"))
	if err != nil || number == 0 {
		return nil, pull.NoEffect, err
	}
	if err := s.connect(); err != nil {
		return nil, pull.NoEffect, err
	}
	p, err := s.github.Pull(ctx, number)
	if err != nil || p.Closed {
		return nil, pull.NoEffect, err
	}
	if effect, err = pull.NewReader(ctx, s.github).Effect(p, activity); effect == pull.NoEffect {
		return nil, effect, err
	}
	if runs, err = s.github.LatestRuns(ctx, p); err != nil {
		return nil, effect, err
	}
	if runs = slices.DeleteFunc(runs, func(run github.Run) bool { return !s.judges(run) }); len(runs) == 0 {
		return nil, effect, fmt.Errorf("the pull request's head has no run of %s; GitHub starts none during a merge conflict, "+
			"and the input `workflow` names the workflow's file", cmp.Or(s.in.workflow, "a workflow named diffledger"))
	}
	return runs, effect, nil
}

// judges tells the workflow that runs the gate from the repository's others.
func (s *step) judges(run github.Run) bool {
	file, _, _ := strings.Cut(run.Path, "@") // a required workflow's path ends in its ref
	if s.in.workflow != "" {
		return path.Base(file) == path.Base(s.in.workflow)
	}
	return strings.Contains(strings.ToLower(path.Base(file)+" "+run.Name), "diffledger")
}

// startAgain first waits for a run that is going: it may have read the reviews already.
func (s *step) startAgain(ctx context.Context, run github.Run, effect pull.Effect) (started bool, err error) {
	for pause := time.Second; ; pause = min(2*pause, longestPoll) {
		switch {
		case run.Conclusion == "action_required":
			return false, errors.New("the run waits for a maintainer to let it start")
		case !run.Finished():
		case run.Conclusion == "success" && effect == pull.MayClear:
			return false, nil
		default:
			if err := s.github.Rerun(ctx, run.ID); !errors.Is(err, github.ErrRunning) {
				return err == nil, err
			}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return false, github.ErrRunning
		}
		if run, err = s.github.Run(ctx, run.ID); err != nil {
			return false, err
		}
	}
}

// tell puts a sentence in the log and the summary and, with a level, in an annotation.
func (s *step) tell(level, sentence string) {
	switch sentence = inert(sentence); level {
	case "error":
		s.runner.Errorf("%s", sentence)
	case "warning":
		s.runner.Warningf("%s", sentence)
	default:
		s.log(sentence)
	}
	s.summarise(func(w io.Writer) error {
		_, err := io.WriteString(w, sentence+"\n\n")
		return err
	})
}

// activityPayload holds the fields in use of a review's or a comment's event.
type activityPayload struct {
	Action  string
	Pull    struct{ Number int } `json:"pull_request"`
	Review  github.Review
	Comment github.Comment
	Changes struct{ Body struct{ From string } }
	Issue   struct {
		Number int
		Pull   *struct{} `json:"pull_request"`
	}
}

// readActivity returns the number zero for a comment on an issue.
func readActivity(name, file string) (number int, a pull.Activity, err error) {
	if name != "pull_request_review" && name != "issue_comment" {
		return 0, a, fmt.Errorf("`command: rerun` takes the events pull_request_review and issue_comment, and this is %q", name)
	}
	p, err := readPayload[activityPayload](file)
	a = pull.Activity{Action: p.Action, Before: p.Changes.Body.From}
	switch {
	case name == "pull_request_review":
		number, a.By, a.Body, a.State = p.Pull.Number, p.Review.User, p.Review.Body, p.Review.State
	case p.Issue.Pull != nil:
		number, a.By, a.Body = p.Issue.Number, p.Comment.User, p.Comment.Body
	}
	return number, a, err
}
