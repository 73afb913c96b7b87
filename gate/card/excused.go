package card

// Excused records a lost test, assertion or check that is no finding, and why.
type Excused struct {
	// Rule is the one that would have reported the loss.
	Rule   Rule   `json:"rule"`
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"`
	Excuse Excuse `json:"excuse"`
	// Evidence names the place or the commit that shows it.
	Evidence string `json:"evidence"`
}

// Excuse is why a loss is none.
type Excuse string

// The excuses.
const (
	// Moved is a check that stands elsewhere and still runs, perhaps in a helper.
	Moved Excuse = "moved"
	// Folded is one that became a row of a table, or part of a stronger check.
	Folded Excuse = "folded"
	// FeatureRemoved is one whose symbol, parameter or branch is gone.
	FeatureRemoved Excuse = "feature-removed"
	// Reverted is one that goes as the change exactly undoes the commit that added it.
	Reverted Excuse = "reverted"
	// Migrated is one that another framework or tool now makes.
	Migrated Excuse = "migrated"
	// Updated is one whose test now expects another outcome of code that the change edits.
	Updated Excuse = "updated"
)

// Tests counts the tests of the changed files, as their code declares them.
type Tests struct {
	Before int `json:"before"`
	After  int `json:"after"`
	// Added counts those that continue no test of the base.
	Added int `json:"added"`
	// Lost counts those of the base that are gone with no excuse, and Excused those that have one.
	Lost    int `json:"lost"`
	Excused int `json:"excused"`
}

// Expectation records an expected value that changed together with code that its test reaches.
type Expectation struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	Test string `json:"test,omitempty"`
	Old  string `json:"old"`
	New  string `json:"new"`
}
