package policy

import (
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/glob"
)

// Override sets rules' levels for some paths.
type Override struct {
	Paths glob.Set
	Rules map[card.Rule]card.Level
}

// Levels is what a policy sets rules to, path by path. Its zero value sets none.
type Levels struct {
	rules     map[card.Rule]card.Level
	overrides []Override
	file      string
}

// Levels returns the levels of a policy that the repository keeps at file.
func (p Policy) Levels(file string) Levels { return Levels{p.Rules, p.Overrides, file} }

// At returns a rule's level at a path, or "" where the policy leaves the
// default. No override reaches the policy file, or a finding that has no path.
func (l Levels) At(id card.Rule, path string) card.Level {
	if path != "" && path != l.file && path != DefaultPath {
		for _, o := range slices.Backward(l.overrides) {
			if level, set := o.Rules[id]; set && o.Paths.Match(path) {
				return level
			}
		}
	}
	return l.rules[id]
}
