package match

import (
	"cmp"
	"maps"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// maxLikes bounds the tests of a file that are compared with all that stay, and those that they may go with.
const maxLikes = 32

// company is the lost tests of a group or a file that go with their feature.
type company struct {
	tests []LostTest
	// names are the words of their code, and others counts the lost tests that have no excuse.
	names  words
	others int
}

func (c *company) add(l LostTest) *company {
	if c = cmp.Or(c, &company{names: words{}}); l.Excuse == nil {
		c.others++
	} else if l.Excuse.Name == card.FeatureRemoved {
		c.tests = append(c.tests, l)
		maps.Copy(c.names, namesOf(l.Test))
	}
	return c
}

// covers reports whether a test calls nothing of the product that those others did not.
func (c *company) covers(u *facts.Unit) bool {
	return !slices.ContainsFunc(callsOf(u), func(call *syntax.Node) bool { return !c.names[call.Last()] && u.File.Follow(call).Product })
}

// withTheirLikes lets a test go with others that go with their feature, since only some of a feature's tests have its words.
// They must be most of a group that goes whole, or one of them must be more like it than any test that stays.
func (m *matcher) withTheirLikes(lost []LostTest) {
	groups, files := map[*facts.Unit]*company{}, map[*facts.TestFile]*company{}
	for _, l := range lost {
		groups[l.Test.Parent], files[l.Test.File] = groups[l.Test.Parent].add(l), files[l.Test.File].add(l)
	}
	for i, l := range lost {
		switch group, file := groups[l.Test.Parent], files[l.Test.File]; {
		case l.Excuse != nil || l.Fate == Disabled:
		case len(group.tests) > group.others && m.successor[l.Test.Parent] == nil && group.covers(l.Test):
			lost[i].Excuse = group.tests[0].Excuse
		case len(file.tests) > 0 && file.others <= maxLikes && file.covers(l.Test):
			lost[i].Excuse = m.nearest(l.Test, file.tests[:min(len(file.tests), maxLikes)])
		}
	}
}

// nearest returns the excuse of the lost test that is most like a test, unless one that stays is as like it. Several must stay, or to be the nearest says little.
func (m *matcher) nearest(u *facts.Unit, lost []LostTest) *Excuse {
	const fewestKept = 4
	var excuse *Excuse
	most := alikeInPlace
	for _, l := range lost {
		if score := likeness(u, l.Test); score > most {
			excuse, most = l.Excuse, score
		}
	}
	isAsLike := func(other *facts.Unit) bool {
		return other.Role == facts.Test && m.successor[other] != nil && likeness(u, other) >= most
	}
	if excuse == nil || m.remains(u).kept < fewestKept || slices.ContainsFunc(u.File.Units, isAsLike) {
		return nil
	}
	return excuse
}

// likeness is the share of two tests' terms that both have.
func likeness(a, b *facts.Unit) float64 {
	own, other, both := termsOfTest(a), termsOfTest(b), 0
	for term := range other {
		if own[term] > 0 {
			both++
		}
	}
	return float64(both) / float64(max(len(own)+len(other)-both, 1))
}
