package card

// Review accounts for a model's review.
type Review struct {
	// Source is "answer" for a supplied answer, and otherwise the endpoint's host.
	Source string `json:"source"`
	Model  string `json:"model,omitempty"`
	// Clean says that every file was reviewed and nothing was found.
	Clean bool `json:"clean"`
	// Parts has an entry for each part of the change that was put to the reviewer.
	Parts []ReviewPart `json:"parts"`
	// Files has an entry for every changed file.
	Files []ReviewFile `json:"files"`
}

// ReviewPart records the attempts to have one part of a change reviewed.
type ReviewPart struct {
	Attempts          int           `json:"attempts"`
	First             ReviewOutcome `json:"first"`
	Last              ReviewOutcome `json:"last"`
	FormatFailures    int           `json:"format_failures"`
	GroundingFailures int           `json:"grounding_failures"`
}

// ReviewOutcome is how one attempt ended.
type ReviewOutcome string

// The outcomes of an attempt. An incomplete answer is well formed and grounded
// but leaves a file out, and a declined one is the model's own refusal.
const (
	ReviewValid      ReviewOutcome = "valid"
	ReviewMalformed  ReviewOutcome = "malformed"
	ReviewUngrounded ReviewOutcome = "ungrounded"
	ReviewIncomplete ReviewOutcome = "incomplete"
	ReviewTruncated  ReviewOutcome = "truncated"
	ReviewDeclined   ReviewOutcome = "declined"
	ReviewUnanswered ReviewOutcome = "unanswered"
)

// ReviewFile says whether a file was reviewed and, if it was not, why.
type ReviewFile struct {
	Path     string `json:"path"`
	Reviewed bool   `json:"reviewed"`
	Cause    string `json:"cause,omitempty"`
}
