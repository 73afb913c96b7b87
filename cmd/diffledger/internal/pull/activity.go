package pull

import (
	"slices"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/github"
)

// Activity is something that happened to a review or a comment.
type Activity struct {
	// Action is the event's own word, such as "submitted", "created" or "dismissed".
	Action string
	// By wrote the review or the comment, and Before is its text until an edit.
	By           github.Actor
	Body, Before string
	// State is empty for a comment.
	State github.ReviewState
}

// Effect is what an activity can do to a pull request's verdict.
type Effect int

// The effects of an activity.
const (
	NoEffect Effect = iota
	// MayClear can only turn a red run green.
	MayClear
	// MayWithdraw can turn a green run red.
	MayWithdraw
)

// Effect says whether an activity is worth judging the pull request again. It
// errs towards yes: the run that follows decides what counts.
func (r *Reader) Effect(p github.Pull, a Activity) (Effect, error) {
	accepts := len(acceptancesIn(a.Body)) > 0
	effect := NoEffect
	switch a.Action {
	case "dismissed":
		effect = MayWithdraw
	case "edited", "deleted":
		// GitHub reports an edit with no change of text as a review is submitted.
		if len(acceptancesIn(a.Before)) > 0 || accepts && a.Action == "deleted" {
			effect = MayWithdraw
		}
	default:
		if accepts || a.State == github.Approved {
			effect = MayClear
		}
		if a.State == github.ChangesRequested {
			reviews, err := r.reviews(p.Number)
			if err != nil {
				return NoEffect, err
			}
			if slices.ContainsFunc(reviews, func(review github.Review) bool { return review.State == github.Approved }) {
				effect = MayWithdraw
			}
		}
	}
	// Nobody but a maintainer may spend the repository's minutes.
	if effect == NoEffect || r.distrust(a.By, nil) != "" {
		return NoEffect, r.outage
	}
	return effect, nil
}
