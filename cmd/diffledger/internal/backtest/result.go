package backtest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

// Result is what the policy would have done. The same history and policy give the same Result.
type Result struct {
	// Policy is the file's name, or "none".
	Policy   string   `json:"policy"`
	Notes    []string `json:"notes"`
	Replayed int      `json:"replayed"`
	// Blocked counts the changes with any verdict but a pass.
	Blocked      int                  `json:"blocked"`
	BlockedShare float64              `json:"blocked_share"`
	Verdicts     map[card.Verdict]int `json:"verdicts"`
	// Authors splits those figures: agents, bots, and then people.
	Authors []Group `json:"authors"`
	// BestEdit is nil where no one edit would have let a blocked change pass.
	BestEdit *Edit `json:"best_edit,omitempty"`
	// Rules is those that fired, the most frequent first.
	Rules []Fired `json:"rules"`
	Files Spread  `json:"files"`
	// NeverFired could have fired and did not. Idle could not, under this
	// policy, and NotReplayed cannot in a replay.
	NeverFired  []card.Rule `json:"never_fired"`
	Idle        []card.Rule `json:"idle"`
	NotReplayed []card.Rule `json:"not_replayed"`
	// Changes is newest first.
	Changes []Change `json:"changes"`
}

// Fired is a rule's record.
type Fired struct {
	Rule  card.Rule  `json:"rule"`
	Level card.Level `json:"level"`
	// Changes counts the changes that it fired on, however often in each.
	Changes  int       `json:"changes"`
	Examples []Example `json:"examples"`
}

// Example is one finding of a rule.
type Example struct {
	Base    string `json:"base"`
	Head    string `json:"head"`
	Pull    int    `json:"pull_request,omitempty"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

const maxExamples = 3

// Spread is how many files the changes touch.
type Spread struct {
	Budget     int      `json:"budget"`
	OverBudget int      `json:"over_budget"`
	Median     int      `json:"median"`
	P90        int      `json:"p90"`
	P99        int      `json:"p99"`
	Max        int      `json:"max"`
	Buckets    []Bucket `json:"buckets"`
}

// Bucket counts the changes of From to To files. The budget is the To of one.
type Bucket struct {
	From    int `json:"from"`
	To      int `json:"to"`
	Changes int `json:"changes"`
}

func summarise(h history, p policy) Result {
	r := Result{
		Policy: cmp.Or(p.name, "none"), Notes: notes(h, p), Replayed: len(h.changes),
		Verdicts: map[card.Verdict]int{}, Rules: fired(h.changes), Files: spread(h.changes),
		Authors: byAuthor(h.changes), BestEdit: bestEdit(h.changes, p),
		NeverFired: []card.Rule{}, Idle: []card.Rule{}, NotReplayed: needsMore, Changes: append([]Change{}, h.changes...),
	}
	for _, v := range verdicts {
		r.Verdicts[v] = 0
	}
	for _, c := range h.changes {
		r.Verdicts[c.Verdict]++
	}
	r.Blocked = r.Replayed - r.Verdicts[card.Pass]
	r.BlockedShare = math.Round(1e4*float64(r.Blocked)/float64(max(r.Replayed, 1))) / 1e4
	for _, rule := range gate.Rules() {
		switch {
		case rule.Fixed: // no policy can drop it
		case slices.Contains(needsMore, rule.ID), slices.ContainsFunc(r.Rules, func(f Fired) bool { return f.Rule == rule.ID }):
		case p.isIdle(rule.ID):
			r.Idle = append(r.Idle, rule.ID)
		case r.Replayed > r.Verdicts[card.Error]:
			r.NeverFired = append(r.NeverFired, rule.ID)
		}
	}
	return r
}

func notes(h history, p policy) []string {
	notes := []string{}
	if h.ended != "" {
		notes = append(notes, fmt.Sprintf("Found only %s. %s", text.Count(len(h.changes), "change"), h.ended))
	}
	switch {
	case p.name == "":
		notes = append(notes, "There is no policy, so the defaults were used and every path was taken to be in scope."+
			" `diffledger init` writes one.")
	case len(p.Scope) == 0:
		notes = append(notes, "The policy has no `scope`, so every path was taken to be in scope."+
			" In use, a change whose task has no scope of its own fails with no-scope.")
	}
	return notes
}

func fired(changes []Change) []Fired {
	rules := []Fired{}
	for _, c := range changes {
		for _, f := range c.findings {
			i := slices.IndexFunc(rules, func(r Fired) bool { return r.Rule == f.Rule })
			if i < 0 {
				i, rules = len(rules), append(rules, Fired{Rule: f.Rule})
			}
			r := &rules[i]
			r.Changes++
			if graver(f.Level, r.Level) {
				r.Level = f.Level
			}
			if len(r.Examples) < maxExamples {
				r.Examples = append(r.Examples, Example{c.Base, c.Head, c.Pull, f.Path, f.Line, f.Message})
			}
		}
	}
	slices.SortFunc(rules, func(a, b Fired) int { return cmp.Or(b.Changes-a.Changes, cmp.Compare(a.Rule, b.Rule)) })
	return rules
}

func spread(changes []Change) Spread {
	s := Spread{Buckets: []Bucket{}}
	var counts []int
	for _, c := range changes {
		if c.budget > 0 {
			s.Budget, counts = c.budget, append(counts, c.Files)
		}
	}
	if len(counts) == 0 {
		return s
	}
	slices.Sort(counts)
	percentile := func(p int) int { return counts[(len(counts)*p+99)/100-1] }
	upTo := func(files int) int {
		n, _ := slices.BinarySearch(counts, files+1)
		return n
	}
	s.Median, s.P90, s.P99, s.Max = percentile(50), percentile(90), percentile(99), percentile(100)
	s.OverBudget = len(counts) - upTo(s.Budget)

	edges := []int{1, 2, 5, 10, 20, 50, 100, s.Budget}
	slices.Sort(edges)
	top := max(s.Max, s.Budget)
	from := min(counts[0], 1)
	for _, to := range append(edges, top) {
		if to = min(to, top); to >= from {
			s.Buckets = append(s.Buckets, Bucket{from, to, upTo(to) - upTo(from-1)})
			from = to + 1
		}
	}
	return s
}
