// Package request is what a host tells the engine about a pull request. The
// host decides who may speak; the engine decides what their words do.
package request

// Request is a pull request, or a batch of them. Its zero value is a local run.
type Request struct {
	Author, Branch string
	// Batch marks pull requests that were each judged and now merge together.
	Batch bool
	// Entries are the commits at which each pull request joins a batch.
	Entries []string
	// Grants, Acceptances, Approvals and FailedHeads are called at most once, and
	// only where their answer matters. Each may be nil.
	// The error of Grants says that an outage may have kept a scope from the list.
	Grants func() ([]Grant, error)
	// Acceptances returns with its error those that could be read.
	Acceptances func() ([]Acceptance, error)
	Approvals   func() ([]Approval, error)
	// FailedHeads counts the earlier heads on which the check failed. It may
	// stop counting at enough.
	FailedHeads func(enough int) (int, error)
	// Maker returns the account that the host vouches made all of these commits,
	// or why it vouches for none. Where it is nil, their author lines are believed.
	Maker func(commits []string) (login string, err error)
	// HowToAccept words how a maintainer accepts the finding with this id.
	// byApproval says that an approval would do too.
	HowToAccept func(id string, byApproval bool) string
}

// Grant is a claim to a scope for the task. It has a Block or is Named.
type Grant struct {
	Source, By string
	// Block is the inside of a fenced diffledger block.
	Block string
	// Named is the name of one of the policy's scopes.
	Named string
	// SelfDeclared marks the author's own word: a block in the body, or a label
	// that they applied.
	SelfDeclared bool
	// Ignored is the host's cause for not counting it.
	Ignored string
}

// Acceptance is a claim to clear findings.
type Acceptance struct {
	IDs        []string
	By, Reason string
	// Own marks one by the pull request's author.
	Own bool
	// Ignored is the host's cause for not counting it.
	Ignored string
}

// Approval is an approving review that is still its writer's verdict.
type Approval struct {
	By, Commit string
	// Entry is, in a batch, the commit at which the approved pull request joins it.
	Entry string
	// Ignored is the host's cause for not counting it.
	Ignored string
}
