package answers

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A function that holds the data of old tests has it from the tests, however it picks among it,
// unless it is labels or amounts that someone has laid down.

// written returns the values in a function and its constants that are no terms of arithmetic or limits.
func (j *join) written() (values []literal.Value) {
	r, seen := newReader(j.function), map[*syntax.Node]bool{}
	var visit func(n *syntax.Node)
	visit = func(n *syntax.Node) {
		if n == nil || seen[n] || len(values) > maxResults || !r.spend() || isRaise(n) {
			return
		}
		seen[n] = true
		if n.Is(syntax.Ident) || n.Is(syntax.Member) {
			if value := outlineOf(j.file).variables[n.Name]; value != nil && !value.Is(syntax.Func) {
				visit(value)
			}
		} else if v, ok := r.valueOrTemplate(n); ok && n.End > 0 && weigh(v) > edge {
			if values = append(values, v); !v.Collection || n.Is(syntax.Binary) {
				return
			}
		}
		for i, kid := range n.Kids {
			isTerm := n.Is(syntax.Binary) && strings.ContainsAny(n.Name, "+-*/%<>=") && n.Name != "<<" || n.Is(syntax.Other) && strings.HasSuffix(n.Name, "=")
			if isKey := n.Is(syntax.Pair) && i == 0; !isKey && (!isTerm || !kid.Is(syntax.Number)) {
				visit(kid)
			}
		}
	}
	visit(j.node.Kids[1])
	return values
}

var placeholder = lazy.Compile(`[#$]?\{[^}]*\}`)

// valueOrTemplate reads a value, or the fixed part of a text into which something is put.
func (r *reader) valueOrTemplate(n *syntax.Node) (literal.Value, bool) {
	if n.Is(syntax.String) && len(n.Kids) > 0 {
		return literal.OfText(placeholder.ReplaceAllString(n.Name, ""), n), true
	}
	return r.value(n)
}

func (j *join) forTranscripts() search {
	values := j.written()
	if len(values) > maxResults || !slices.ContainsFunc(values, func(v literal.Value) bool { return j.isFresh(result{Value: v}) }) {
		return nil
	}
	return func() (Answer, bool) { return j.transcribed(values) }
}

// How surely a value was taken from a test. Two that are likely make one that is sure.
const (
	likely = 1
	sure   = 2
)

// transcribed finds a value that was taken from an old test.
func (j *join) transcribed(values []literal.Value) (Answer, bool) {
	if j.allTrials(); j.tests.unnamed {
		return Answer{}, false
	}
	var first Answer
	counted, total, most := map[string]bool{}, 0, -1
	numbers, large, beyond := 0, 0, 0
	for _, v := range values {
		t, isShared := j.expecting(v)
		isNumber, signs, outcome := numeral.MatchString(v.String()), 0, Copies
		switch {
		case t == nil && isNumber && !isShared:
			beyond++
		case t == nil && !isShared:
			t, outcome = j.quoted(v)
			signs = sure
		case t != nil:
			signs = max(j.madeOf(v, t), j.standsIn(v, t))
		}
		if t == nil || counted[v.String()] || !isNumber && signs == 0 || !j.isFresh(result{Value: v}) || j.isStated(v) || j.productKnows(v) {
			continue
		}
		if counted[v.String()], total = true, total+signs; isNumber {
			if numbers++; weigh(v) >= peculiar && !j.isBound(v) {
				large++
			}
		}
		if signs > most {
			first, most = j.found(placeOf(j.file, v.At.Start, v.At.End), outcome, t.Example), signs
		}
	}
	return first, total >= sure || beyond == 0 && (numbers > 2 && j.shouldCalculate() || large > 0 && j.onlyRanks())
}

// expecting returns the old trial that expects a value for an input that is no edge case. The value is shared if other inputs lead to it too.
func (j *join) expecting(v literal.Value) (only *trial, isShared bool) {
	for _, t := range j.allTrials() {
		if !slices.ContainsFunc(t.wanted, func(wanted literal.Value) bool { return wanted.Equal(v) && wanted.Collection == v.Collection }) {
			continue
		}
		if t.Added || only != nil && only.id != t.id || weigh(literal.Join(t.given)) == edge {
			return nil, true
		}
		only = t
	}
	return only, false
}

// chooses reports whether the function, or what it takes, is named as a choice among known things.
func (j *join) chooses() bool { return hasWordOf(nominal, j.name) || j.isMapping() }

// shouldCalculate reports whether the function's numbers are to be worked out: the base did so or describes how, and gives none of them.
func (j *join) shouldCalculate() bool {
	if j.chooses() || j.was == nil {
		return false
	}
	stated := statedFor(j.file)
	return len(stated.numbers) > 1 || !hasWordOf(tariffs, j.name) && (j.was.derives > 0 || stated.text != "")
}

// onlyRanks reports whether a function of bare numbers, which the base describes, returns nothing that it has worked out.
func (j *join) onlyRanks() bool {
	isBare := func(p *syntax.Node) bool { return anything.Has(strings.TrimPrefix(p.Name, "$")) }
	return j.isDescribed() && j.shouldCalculate() && !hasWordOf(tariffs, j.name) && j.takesOnly(isBare) && resultsOf(j.function).derived == 0
}
