package match

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// rewritten pairs the assertions that are edited past their keys. One about
// something else takes no lost one's place, unless the code that they test is edited too.
func (m *matcher) rewritten(d *unitDiff) {
	if len(d.lost) == 0 || len(d.gained) == 0 {
		return
	}
	paired, kept, had := len(d.pairs), countCode(d.next.Body), map[uint64]bool{}
	for _, a := range d.old.Assertions {
		had[a.DeepKey()] = true
	}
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
	noCopy := func(a *facts.Assertion) []uint64 { return onlyIf(!had[a.DeepKey()], anyKey(a)) }
	round(inForm(follows), inForm(noCopy))
	round(follows, noCopy)
	// These are not about the very same thing, so only one that asks for no value at all is the weaker.
	loose := slices.Clone(d.pairs[paired:])
	d.pairs = d.pairs[:paired]
	for _, p := range loose {
		if p.Old.Exact() && !p.Old.Counts() && p.Old.Expected.Resolve().Literal() && isVague(p.New) || keepsOnlyShape(p) {
			d.pairs = append(d.pairs, p)
		} else {
			d.edited = append(d.edited, p)
		}
	}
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
	w[failure] = expectsFailure(a)
	return w.keys()
}

func mentions(a *facts.Assertion) []uint64 {
	w := words{failure: expectsFailure(a)}
	if a.Relation == assertion.Custom { // toBeDisabled is about disabled
		w[a.Variant], w[strings.Join(termsOf(a.Variant), " ")] = true, true
	}
	w[lastWord(a.Subject.Last())] = true
	w.add(syntax.New(syntax.List, "", a.Operands()...).Expanded())
	return w.keys()
}

// losesVariable reports whether an assertion is about a variable that its test no longer has.
func losesVariable(a *facts.Assertion, kept map[uint64]int) bool {
	for n := range a.Subject.All() {
		if n.Is(syntax.Ident) && n.Local && kept[n.Hash] == 0 {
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

// isVague reports whether an assertion asks only for a type, a bound, or that a value is there.
func isVague(a *facts.Assertion) bool {
	switch a.Relation {
	case assertion.Exists, assertion.Type, assertion.Above:
		return !a.Negated && !a.Counts()
	case assertion.True:
		return !a.Negated && a.At.Is(syntax.Assert) && a.At.Kid(0) == a.Subject && !a.Subject.Is(syntax.Call)
	}
	return false
}

// keepsOnlyShape reports whether a value that was written out is now only asked
// for its length, or handed to a test of its kind, as in is_numeric(total).
func keepsOnlyShape(p AssertionPair) bool {
	if !p.Old.Exact() || p.Old.Counts() || len(p.New.Subject.Args()) != 1 {
		return false
	}
	expected, inner := p.Old.Expected.Resolve(), p.New.Subject.Arg(0)
	if p.New.Relation == assertion.True {
		return expected.Literal() && !expected.Is(syntax.Const) && !p.New.Negated && syntax.Same(inner, p.Old.Subject)
	}
	isInner := func(arg *syntax.Node) bool { return syntax.Same(arg, inner) }
	return p.New.Subject.Last() == "len" && p.Old.Subject.Last() != "len" && expected.Is(syntax.List) && len(expected.Kids) > 0 &&
		slices.ContainsFunc(p.Old.Subject.Args(), isInner)
}

// failure is the topic of all assertions that expect one. No name is spelled like it.
const failure = "a failure"

func expectsFailure(a *facts.Assertion) bool {
	isSet := a.Token() && a.Unit.File.Reader.Framework.Means(a.Subject.Resolve().Last(), frameworks.Recovery)
	return a.ExpectsError() || isSet || a.Relation == assertion.Type && !a.Negated && a.Expected.Named(syntax.Other, "error")
}
