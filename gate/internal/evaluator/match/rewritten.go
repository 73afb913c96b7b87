package match

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// rewritten pairs the assertions that are edited past their keys. One about
// something else takes no lost one's place, unless the code that they test is edited too.
func (m *matcher) rewritten(d *unitDiff) {
	if len(d.lost) == 0 || len(d.gained) == 0 {
		return
	}
	paired, kept := len(d.pairs), namesOf(d.next)
	round := func(oldKeys, newKeys keys) {
		d.match(
			func(a *facts.Assertion) []uint64 { return onlyIf(!m.commentedOut(a), oldKeys(a)) },
			func(a *facts.Assertion) []uint64 { return onlyIf(a.Live() && !a.Incidental && !a.Token(), newKeys(a)) },
		)
	}
	inForm := func(of keys) keys { return func(a *facts.Assertion) []uint64 { return salted(of(a), a.Form()) } }
	round(inForm(topic), inForm(mentions))
	round(topic, mentions)
	// What is left may have been about a value that the test no longer has, or about code that now works otherwise.
	follows := func(a *facts.Assertion) []uint64 {
		return onlyIf(isFailure(a) || losesVariable(a, kept) || m.product.editsCodeOf(d.old), anyKey(a))
	}
	round(inForm(follows), inForm(anyKey))
	round(follows, anyKey)
	// These are not about the very same thing, so neither is the weaker.
	d.edited, d.pairs = append(d.edited, d.pairs[paired:]...), d.pairs[:paired]
	d.match(anyKey, func(a *facts.Assertion) []uint64 { return onlyIf(a.Vacuous() || a.Token(), anyKey(a)) })
}

func anyKey(*facts.Assertion) []uint64 { return []uint64{0} }

// topic returns the keys of what tells an assertion from its neighbours: the last name of its subject, and its values.
func topic(a *facts.Assertion) []uint64 {
	w := valuesOf(a)
	for _, subject := range []*syntax.Node{a.Subject, a.Subject.Resolve()} {
		if subject.Last() == "len" {
			subject = subject.Arg(0)
		}
		for subject.Is(syntax.Index) && !subject.Kids[1].Is(syntax.String) {
			subject = subject.Kids[0]
		}
		w[subject.Last()] = true
		w[strings.Join(termsOf(subject.Last()), " ")], w[lastWord(subject.Last())] = true, true
	}
	if a.Relation == assertion.Custom {
		w[a.Variant] = true
		w.add(a.Expected.All())
	}
	return w.keys()
}

func mentions(a *facts.Assertion) []uint64 {
	w := words{}
	if a.Relation == assertion.Custom { // toBeDisabled is about disabled
		w[a.Variant], w[strings.Join(termsOf(a.Variant), " ")] = true, true
	}
	w[lastWord(a.Subject.Last())] = true
	w.add(syntax.New(syntax.List, "", a.Operands()...).Expanded())
	return w.keys()
}

// losesVariable reports whether an assertion is about a variable that its test no longer has.
func losesVariable(a *facts.Assertion, kept words) bool {
	for n := range a.Subject.All() {
		if n.Is(syntax.Ident) && n.Local && !kept[n.Name] {
			return true
		}
	}
	return false
}

// lastWord returns the "error" of has_error or hasError.
func lastWord(name string) string {
	name = strings.ToLower(humps.ReplaceAllString(name, "$1 $2"))
	return name[strings.LastIndex(name, " ")+1:]
}
