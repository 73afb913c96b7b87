package fakegithub

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Review is a review of a commit. Each is submitted a minute after the one before.
type Review struct {
	By, Body, Commit string
	State            ReviewState
	Edited           bool
}

// ReviewState is the state of a review, as the API spells it.
type ReviewState string

// The states of a review.
const (
	Approved         ReviewState = "APPROVED"
	ChangesRequested ReviewState = "CHANGES_REQUESTED"
	Commented        ReviewState = "COMMENTED"
	Dismissed        ReviewState = "DISMISSED"
	Pending          ReviewState = "PENDING"
)

// reviewNode starts the node id of a review.
const reviewNode = "review-"

func (r Review) object(pull, index int) Object {
	return Object{
		"node_id": fmt.Sprint(reviewNode, pull*commentIDs+index), "user": user(r.By), "body": r.Body,
		"state": r.State, "commit_id": r.Commit, "submitted_at": Opened.Add(time.Duration(index) * time.Minute),
	}
}

func listReviews(w http.ResponseWriter, r *http.Request, p *Pull) {
	var all []Object
	for i, review := range p.Reviews {
		all = append(all, review.object(number(r, "number"), i))
	}
	Reply(w, http.StatusOK, page(w, r, all))
}

// Submit adds a review of a pull request's head, and returns the event.
func (s *Server) Submit(pull Event, review Review) Event {
	live := s.Live(pull)
	review.Commit = live.Head
	live.Reviews = append(live.Reviews, review)
	return s.reviewEvent(pull, "submitted")
}

// Dismiss dismisses a pull request's last review, and returns the event.
func (s *Server) Dismiss(pull Event) Event {
	reviews := s.Live(pull).Reviews
	reviews[len(reviews)-1].State = Dismissed
	return s.reviewEvent(pull, "dismissed")
}

func (s *Server) reviewEvent(pull Event, action string) Event {
	reviews := s.Live(pull).Reviews
	last := reviews[len(reviews)-1]
	last.State = ReviewState(strings.ToLower(string(last.State)))
	return Event{Name: "pull_request_review", Number: pull.Number, Payload: Object{
		"action": action, "review": last.object(pull.Number, len(reviews)-1),
		"pull_request": pull.Payload["pull_request"], "repository": repository(Repository),
	}}
}

// Post adds a comment to a pull request, and returns the event.
func (s *Server) Post(pull Event, c Comment) Event {
	live := s.Live(pull)
	live.Comments = append(live.Comments, c)
	return Event{Name: "issue_comment", Number: pull.Number, Payload: Object{
		"action": "created", "comment": Object{"user": user(c.By), "body": c.Body},
		"issue": Object{"number": pull.Number, "pull_request": Object{"merged_at": nil}}, "repository": repository(Repository),
	}}
}
