package card

// Finding is one broken rule, with the next step.
type Finding struct {
	// ID is 20 hex digits of a hash of the rule, the path and the offending
	// content. It survives a rebase and lapses when that content changes.
	ID       string      `json:"id"`
	Rule     Rule        `json:"rule"`
	Level    Level       `json:"level"`
	Path     string      `json:"path,omitempty"`
	Line     int         `json:"line,omitempty"`
	Message  string      `json:"message"`
	Fix      string      `json:"fix"`
	Fixer    Fixer       `json:"fixer"`
	Accepted *Acceptance `json:"accepted,omitempty"`
}

// Blocks reports whether the finding keeps the change from passing.
func (f Finding) Blocks() bool {
	return f.Accepted == nil && f.Level != LevelWarn
}

// Acceptance records who cleared a finding, and why.
type Acceptance struct {
	By     string `json:"by"`
	Reason string `json:"reason"`
	// Commit is the commit that By approved, if a review cleared the finding.
	Commit string `json:"commit,omitempty"`
}

// Rule is a rule's id, such as "path-outside-allowlist".
type Rule string

// Level is what a finding does to the verdict.
type Level string

// The levels of a finding.
const (
	LevelFail       Level = "fail"
	LevelNeedsHuman Level = "needs-human"
	LevelWarn       Level = "warn"
)

// Fixer is who may act on a finding.
type Fixer string

// Those who can act on a finding.
const (
	Author     Fixer = "author"
	Maintainer Fixer = "maintainer"
)
