package card

// Review accounts for a model's review.
type Review struct {
	// Source is where the answers came from.
	Source string `json:"source"`
}
