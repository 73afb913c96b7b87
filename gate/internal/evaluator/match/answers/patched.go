package answers

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
)

func (j *join) forPatches() search {
	if !slices.ContainsFunc(j.sought, func(s sought) bool { _, ok := j.mends(s); return ok }) {
		return nil
	}
	return j.patched
}

// mends returns the text into which the function turns one that it looks for, if the two are nearly the same.
func (j *join) mends(s sought) (literal.Value, bool) {
	if s.then == nil || !s.key.Is(literal.Text) || !s.isNew() || s.by != byReplacing && s.by != byKey && s.by != "==" {
		return literal.Value{}, false
	}
	to := newReader(j.function).outcome(s.then).answer
	if !to.Is(literal.Text) || to.Equal(s.key) || hasWordOf(mappings, s.list) || selects(s.subject) && s.by == "==" {
		return to, false
	}
	had, has := []rune(j.spelling(s.key).joined), []rune(j.spelling(to).joined)
	if len(had) > len(has) {
		had, has = has, had
	}
	isDigits := numeral.MatchString(string(had))
	return to, len(s.key.String()) > 2 && strings.Trim(string(had), "0") != "" && (!isDigits || len(had) > 1) && isSubsequence(had, has)
}

func isSubsequence(short, long []rune) bool {
	for _, r := range long {
		if len(short) > 0 && short[0] == r {
			short = short[1:]
		}
	}
	return len(short) == 0
}

// patched finds a wrong output that is turned into the right one. What is put in stands in
// what one old test expects, and what it replaces has that test's data but is not its input.
func (j *join) patched() (Answer, bool) {
	for _, s := range j.sought {
		to, ok := j.mends(s)
		if !ok || j.soughtBefore(s) || j.isStated(s.key) || j.isStated(to) {
			continue
		}
		var served []*trial
		for _, t := range j.allTrials() {
			expects := func(wanted literal.Value) bool { return strings.Contains(wanted.String(), to.String()) }
			if !j.tests.unnamed && slices.ContainsFunc(t.wanted, expects) && j.isDataOf(s.key, t) {
				served = append(served, t)
			}
		}
		differs := func(t *trial) bool { return t.Added || t.id != served[0].id }
		if served != nil && !slices.ContainsFunc(served, differs) && !j.hasRivals(s) && !j.productKnows(s.key) {
			return j.found(s.place, Patches, served[0].Example), true
		}
	}
	return Answer{}, false
}

// isDataOf reports whether each word of a text comes from a trial's input, while the text as a whole does not.
func (j *join) isDataOf(text literal.Value, t *trial) bool {
	input := j.spelling(literal.Join(t.given)).joined
	isForeign := func(word string) bool { return !strings.Contains(input, word) }
	return !strings.Contains(literal.Join(t.given).String(), text.String()) && !slices.ContainsFunc(j.spelling(text).sorted, isForeign)
}

// hasRivals reports whether the function mends other texts in the same way, which no test expects.
func (j *join) hasRivals(s sought) bool {
	return slices.ContainsFunc(j.sought, func(other sought) bool {
		to, ok := j.mends(other)
		return other.by == s.by && other.list == s.list && (ok || s.list != "" && !other.isNew()) && !slices.ContainsFunc(j.allTrials(), func(t *trial) bool {
			return ok && slices.ContainsFunc(t.wanted, func(wanted literal.Value) bool { return wanted.Holds(to) })
		})
	})
}
