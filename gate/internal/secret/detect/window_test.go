package detect

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/diffledger/diffledger/gate/internal/secret/catalog"
)

// sample writes a random string that the expression matches, but for its assertions.
func sample(rng *rand.Rand, re *syntax.Regexp, out *strings.Builder) {
	repeat := func(least, most int) {
		if most < 0 {
			most = least + []int{3, 40, 600}[rng.IntN(3)]
		}
		for range []int{least, most, least + rng.IntN(most-least+1)}[rng.IntN(3)] {
			sample(rng, re.Sub[0], out)
		}
	}
	switch re.Op { //nolint:exhaustive // The rest are assertions and sequences.
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 && rng.IntN(2) == 0 {
				r = unicode.ToLower(r)
			}
			out.WriteRune(r)
		}
	case syntax.OpCharClass:
		var members []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for r := max(re.Rune[i], '\t'); r <= min(re.Rune[i+1], '~'); r++ {
				members = append(members, r)
			}
		}
		out.WriteRune(members[rng.IntN(len(members))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteRune([]rune(".. é")[rng.IntN(4)])
	case syntax.OpAlternate:
		sample(rng, re.Sub[rng.IntN(len(re.Sub))], out)
	case syntax.OpQuest:
		repeat(0, 1)
	case syntax.OpStar:
		repeat(0, -1)
	case syntax.OpPlus:
		repeat(1, -1)
	case syntax.OpRepeat:
		repeat(re.Min, re.Max)
	default:
		for _, sub := range re.Sub {
			sample(rng, sub, out)
		}
	}
}

// planted returns a text with matches of the rule, near misses and lone keywords.
func planted(t *testing.T, rng *rand.Rand, r *catalog.Rule) []byte {
	t.Helper()
	var out strings.Builder
	plant := func(r *catalog.Rule) string {
		tree, err := syntax.Parse(r.Regexp().String(), syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		var s strings.Builder
		sample(rng, tree, &s)
		return s.String()
	}
	for range 10 {
		keyword, match := r.Keywords[rng.IntN(len(r.Keywords))], plant(r)
		if !containsAny(strings.ToLower(match), r.Keywords...) {
			if !r.Shape.Detached() {
				continue // The catalogue does not promise this one.
			}
			out.WriteString(keyword + "\n")
		}
		for _, part := range r.Parts {
			out.WriteString(plant(catalog.Lookup(part.ID).Rule()) + " \n")
		}
		out.WriteString(match + []string{" ", "\n", "\r\n"}[rng.IntN(3)])
		out.WriteString([]string{"", keyword + " ", match[:len(match)/2] + "\n"}[rng.IntN(3)])
		out.WriteString(strings.Repeat([]string{"{ filler, é }", "x := y\n"}[rng.IntN(2)], rng.IntN(2)*rng.IntN(120)) + " ")
	}
	return []byte(out.String())
}

// The automaton, the windows and the test of their shape together must find
// what each expression finds when it is simply run over the whole text.
func TestFastPathFindsWhatEachExpressionFinds(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	paths := []string{"a.php", "a.tf", "nuget.config"}
	for _, e := range catalog.Entries() {
		r := e.Rule()
		if replaced[e.ID] || r.PartOnly || r.Regexp == nil {
			continue
		}
		path := paths[max(0, slices.IndexFunc(paths, func(p string) bool { return r.Path != nil && r.Path.MatchString(p) }))]
		reported := 0
		for round := 0; round < 2 || reported == 0 && round < 30; round++ {
			slow := pass{path: path, text: planted(t, rng, r), roles: map[string]role{}}
			fast := Find(path, slow.text)
			for _, groups := range r.Regexp().FindAllSubmatchIndex(slow.text, -1) {
				start, end := secretOf(r, slow.text, groups)
				grade := slow.grade(r, hit{groups[0], start, end})
				if grade == 0 {
					continue
				}
				reported++
				slow.found = []Match{{Start: start, End: end, Grade: grade, Value: string(slow.text[start:end]), rule: r.ID}}
				slow.excusePublic()
				want := slow.found[0]
				if !slices.ContainsFunc(fast, func(m Match) bool {
					return m.Start == start && m.End == end && m.Grade == want.Grade && m.Value == want.Value && m.rule == r.ID
				}) {
					t.Errorf("%s: missed %q", r.ID, slow.text[groups[0]:groups[1]])
				}
			}
			for _, m := range fast {
				if strings.Contains(m.Kind, "("+r.ID+")") && m.Encoding == "" && !r.Regexp().Match(slow.text) {
					t.Errorf("%s: made up %q", r.ID, m.Value)
				}
			}
		}
		if reported == 0 {
			t.Errorf("%s never reports anything", r.ID)
		}
	}
}

// A window ends in the middle of some word. That must not pass for the word's end.
func TestWindowsEdgeIsNoBoundary(t *testing.T) {
	const tooLong = "AKIA" + "Q7ZW3XK5MJ2VB6TN" + "MORE"
	for gap := range 60 {
		if found := FindTokens([]byte("asia" + strings.Repeat(" ", gap+1) + "x" + tooLong + " " + tooLong + strings.Repeat(" ", gap) + " asia")); len(found) > 0 {
			t.Fatalf("gap %d: %+v", gap, found)
		}
	}
}
