package pull

import (
	"slices"
	"strings"
	"time"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
	"github.com/diffledger/diffledger/internal/request"
)

// approvals lists those whose latest verdict on the pull request is an approval.
// head is the commit that is being judged.
func (r *Reader) approvals(p github.Pull, head string) (all []request.Approval, err error) {
	reviews, err := r.reviews(p.Number)
	if err != nil {
		return nil, err
	}
	verdicts := latestVerdicts(reviews)
	for i, review := range verdicts {
		if review.State == github.Approved {
			all = append(all, request.Approval{By: review.User.Login, Commit: review.Commit, Ignored: r.distrustApproval(p, head, review, verdicts[i+1:])})
		}
	}
	// A lookup that failed could have hidden a maintainer's objection.
	if r.outage != nil {
		return nil, r.outage
	}
	return all, nil
}

// reviews asks once for what acceptances and approvals both need.
func (r *Reader) reviews(number int) (all []github.Review, err error) {
	all, known := r.reviewed[number]
	if !known {
		if all, err = r.client.Reviews(r.ctx, number); err == nil {
			r.reviewed[number] = all
		}
	}
	return all, err
}

// latestVerdicts keeps each person's last review that is more than a comment, in order.
func latestVerdicts(reviews []github.Review) (verdicts []github.Review) {
	seen := map[string]bool{}
	for _, review := range slices.Backward(reviews) {
		if login := strings.ToLower(review.User.Login); review.State != github.Commented && !seen[login] {
			seen[login], verdicts = true, append(verdicts, review)
		}
	}
	slices.Reverse(verdicts)
	return verdicts
}

func (r *Reader) distrustApproval(p github.Pull, head string, approval github.Review, later []github.Review) string {
	switch {
	case p.IsBy(approval.User):
		return "it is by the pull request's author"
	case approval.Commit != head || approval.Commit != p.Head:
		return "it is of another commit than the pull request's head"
	}
	if doubt := r.distrust(approval.User, nil); doubt != "" {
		return doubt
	}
	for _, review := range later {
		if review.State == github.ChangesRequested && r.distrust(review.User, nil) == "" {
			return review.User.Login + " has requested changes since"
		}
	}
	return r.retargetedSince(p, approval.Submitted)
}

// retargetedSince catches a new base, under which the same head is another change.
func (r *Reader) retargetedSince(p github.Pull, approved time.Time) string {
	events, err := r.client.Events(r.ctx, p.Number)
	switch {
	case err != nil:
		return "the pull request's history could not be read: " + r.failed(err)
	case slices.ContainsFunc(events, func(e github.Event) bool { return e.Kind == "base_ref_changed" && e.Created.After(approved) }):
		return "the pull request has got another base branch since"
	default:
		return ""
	}
}
