package settings

import (
	"cmp"
	"math"
	"slices"
)

// maxCandidates bounds the search for a wider scope, which keeps a comparison linear.
const maxCandidates = 300

type setting struct{ key, scope string }

// An index finds the fact that is in force for a setting.
type index struct {
	exact map[setting]*fact
	byKey map[string][]*fact
}

// newIndex keeps the weakest of the facts on one setting.
func newIndex(facts []fact) index {
	x := index{map[setting]*fact{}, map[string][]*fact{}}
	for i := range facts {
		f := &facts[i]
		if other := x.exact[setting{f.key, f.scope}]; other == nil || f.strength < other.strength {
			x.exact[setting{f.key, f.scope}] = f
		}
		x.byKey[f.key] = append(x.byKey[f.key], f)
	}
	return x
}

// find returns the fact with the narrowest scope that covers this one, or nil.
func (x index) find(key, scope string) *fact {
	if f := x.exact[setting{key, scope}]; f != nil {
		return f
	}
	best := x.exact[setting{key, ""}]
	for _, f := range x.byKey[key][:min(len(x.byKey[key]), maxCandidates)] {
		if (best == nil || len(f.scope) > len(best.scope)) && covers(f.scope, scope) {
			best = f
		}
	}
	return best
}

// A drop is a setting that catches less than it did. One side may be nil.
type drop struct{ before, after *fact }

func drops(before, after []fact) []drop {
	old, now := newIndex(before), newIndex(after)
	found := rankedDrops(before, after)
	for i := range after {
		f := &after[i]
		if now.exact[setting{f.key, f.scope}] != f {
			continue
		}
		if was := old.find(f.key, f.scope); was == nil && f.strength < f.unset || was != nil && f.strength < was.strength {
			found = append(found, drop{was, f})
		}
	}
	for i := range before {
		f := &before[i]
		if f.strength <= f.unset || math.IsNaN(f.unset) || now.exact[setting{f.key, f.scope}] != nil ||
			f.partial && len(now.byKey[f.key]) == 0 {
			continue
		}
		if is := now.find(f.key, f.scope); is == nil || is.strength < f.strength {
			found = append(found, drop{before: f})
		}
	}
	return found
}

// rankedDrops compares a setting that a file has several times, such as a
// coverage floor for each job: the second lowest with the second lowest, and so on.
func rankedDrops(before, after []fact) []drop {
	rank := func(facts []fact) map[setting][]*fact {
		ranked := map[setting][]*fact{}
		for i, f := range facts {
			ranked[setting{f.key, f.scope}] = append(ranked[setting{f.key, f.scope}], &facts[i])
		}
		for _, same := range ranked {
			slices.SortStableFunc(same, func(a, b *fact) int { return cmp.Compare(a.strength, b.strength) })
		}
		return ranked
	}
	old, now := rank(before), rank(after)
	var found []drop
	for _, f := range after {
		was, is := old[setting{f.key, f.scope}], now[setting{f.key, f.scope}]
		for i := 1; len(was) == len(is) && i < len(is); i++ {
			if is[i].strength < was[i].strength {
				found = append(found, drop{was[i], is[i]})
			}
		}
		delete(now, setting{f.key, f.scope})
	}
	return found
}
