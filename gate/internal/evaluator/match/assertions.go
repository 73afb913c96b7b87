package match

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

const restoreAssertion = "restore the assertion, and fix the code until it holds." + orAsk

// assertions finds a counterpart or an excuse for each check that a unit
// loses, by ever weaker evidence, and reports the rest.
func (cmp *comparison) assertions(d *unitDiff) {
	if cmp.old.neverRuns(d.old) || cmp.new.neverRuns(d.next) {
		return
	}
	d.lost = slices.DeleteFunc(d.lost, func(c *facts.Assertion) bool { return !c.Live() })
	d.dropUncaught()
	d.gained = slices.DeleteFunc(d.gained, func(c *facts.Assertion) bool {
		helper := cmp.new.checker(c)
		return c.Repeats || helper != nil && cmp.new.weight(helper) == 0
	})
	cmp.silenced(d)
	d.matchBy(func(c *facts.Assertion) []uint64 { return salted(subjectKeys(c), c.Form()) })
	moved := len(d.lost)
	d.lost = slices.DeleteFunc(d.lost, func(c *facts.Assertion) bool { return cmp.gains.claim(c, cmp.files[d.old.File].Path) })
	moved -= len(d.lost)
	d.matchBy(func(c *facts.Assertion) []uint64 { return salted(expectedKeys(c), c.Form()) })
	d.match(subjectKeys, func(c *facts.Assertion) []uint64 { return onlyIf(c.Exact(), subjectKeys(c)) })
	d.match(subjectKeys, func(c *facts.Assertion) []uint64 { return append(subjectKeys(c), expectedKeys(c)...) })
	d.matchBy(expectedKeys)
	d.matchBy(func(c *facts.Assertion) []uint64 { return onlyIf(c.Relation == assertion.Throws, []uint64{c.Form()}) })
	if len(d.lost) > 0 {
		cmp.narrowed(d)
		cmp.approximated(d)
		cmp.absorb(d, moved)
		cmp.rewritten(d)
	}
	cmp.guarded(d)
	cmp.weakerArms(d)
	survivors := map[*syntax.Node]*facts.Assertion{}
	for _, p := range d.pairs {
		survivors[p.old.At] = p.next
		if loss := cmp.loss(p); loss != "" {
			cmp.reportWeakened(p, loss)
		}
	}
	for _, c := range d.lost {
		if next := survivors[c.At]; next != nil {
			cmp.reportWeakened(checkPair{c, next}, "checks one thing less")
		} else {
			cmp.reportRemoved(d, c)
		}
	}
}

func nodeKeys(n *syntax.Node) []uint64 {
	if n == nil || n.Literal() {
		return nil
	}
	return []uint64{n.Hash, n.Deep}
}

func subjectKeys(c *facts.Assertion) []uint64 {
	keys := nodeKeys(c.Subject)
	if subject := c.Subject.Resolve(); subject.Last() == "unwrap" {
		keys = append(keys, nodeKeys(subject.Receiver())...)
	}
	for _, alternative := range c.Alternatives {
		keys = append(keys, nodeKeys(alternative.Subject)...)
	}
	return keys
}

func expectedKeys(c *facts.Assertion) []uint64 {
	if c.Expected == nil || c.Expected.Is(syntax.Const) || c.Relation == assertion.Custom {
		return nil
	}
	return []uint64{c.Expected.Hash, c.Expected.Deep}
}

func salted(keys []uint64, salt uint64) []uint64 {
	for i, key := range keys {
		keys[i] = syntax.Mix(key, salt)
	}
	return keys
}

func onlyIf(condition bool, keys []uint64) []uint64 {
	if condition {
		return keys
	}
	return nil
}

// loss says how a pair's new check is weaker, unless it only follows the product.
func (cmp *comparison) loss(p checkPair) assertion.Loss {
	if assertion.Coerces(p.old.Predicate, p.next.Predicate) {
		return assertion.LooseEquality
	}
	if p.old.DeepKey() == p.next.DeepKey() {
		return ""
	}
	loss := p.next.Unit.File.Reader.Weaker(p.old.Predicate, p.next.Predicate)
	if loss == assertion.LooserValue && p.old.Relation == p.next.Relation &&
		(cmp.product.drops(cmp.leftovers(p.old.Unit), p.old.Expected, p.old.Detail) || cmp.product.rewords(p.old.Expected, p.next.Expected)) {
		return ""
	}
	return loss
}

// narrowed reports a whole value of which only some parts are checked now.
func (cmp *comparison) narrowed(d *unitDiff) {
	parts, now := map[uint64]*facts.Assertion{}, words{}
	for _, c := range slices.Backward(d.gained) {
		for _, whole := range assertion.Wholes(c.Subject) {
			parts[whole.Hash], parts[whole.Deep] = c, c
		}
		now.add(syntax.New(syntax.List, "", c.Operands()...).Expanded())
	}
	d.lost = slices.DeleteFunc(d.lost, func(c *facts.Assertion) bool {
		for _, key := range nodeKeys(c.Subject) {
			if next := parts[key]; next != nil && assertion.PartOf(c.Predicate, next.Predicate) {
				// With a changed product, parts that the old value did not have are a new value.
				was := wordsOf(c.Expected.Peek())
				other := next.Subject.Last() != "len" && was.shared(now) == was.shared(constantsIn(now)) && cmp.product.changes()
				if !other && !was.within(now) && !cmp.product.drops(cmp.leftovers(d.old), c.Expected) {
					cmp.reportWeakened(checkPair{c, next}, assertion.OnlyPart)
				}
				return true
			}
		}
		return false
	})
}

// rewritten pairs what is left in order: a test may come to check something else.
func (cmp *comparison) rewritten(d *unitDiff) {
	d.lost = slices.DeleteFunc(d.lost, func(c *facts.Assertion) bool {
		left := cmp.leftovers(d.old)
		return !cmp.commentedOut(c) && (cmp.product.drops(left, c.Operands()...) || cmp.product.dropsCall(left, c))
	})
	paired := len(d.pairs)
	for _, key := range []func(*facts.Assertion) uint64{(*facts.Assertion).Form, func(*facts.Assertion) uint64 { return 0 }} {
		d.match(
			func(c *facts.Assertion) []uint64 { return onlyIf(!cmp.commentedOut(c), []uint64{key(c)}) },
			func(c *facts.Assertion) []uint64 {
				return onlyIf(c.Live() && !c.Incidental && !c.Token(), []uint64{key(c)})
			},
		)
	}
	d.pairs = d.pairs[:paired] // these are about different things, so neither is the weaker
	d.match(
		func(*facts.Assertion) []uint64 { return []uint64{0} },
		func(c *facts.Assertion) []uint64 { return onlyIf(c.Vacuous() || c.Token(), []uint64{0}) },
	)
}

func (cmp *comparison) commentedOut(c *facts.Assertion) bool {
	file := c.Unit.File
	return cmp.leftovers(c.Unit).comments[uncomment(file.Lines()[file.Line(c.At)-1])]
}

func (cmp *comparison) reportWeakened(p checkPair, loss assertion.Loss) {
	was, is := cmp.shown(p.old, p.next), cmp.shown(p.next, p.old)
	cmp.report(finding{
		rule: rule.AssertionWeakened, unit: p.next.Unit, at: p.next.At, was: p.old.Unit.File.Source(p.old.At), fix: restoreAssertion,
		message: fmt.Sprintf("an assertion of %s now %s: it was %s, and is %s", cmp.name(p.next.Unit), loss, was, is),
	})
}

// shown quotes a check, with the value of its variable if only that differs from the other's.
func (cmp *comparison) shown(c, other *facts.Assertion) string {
	text := cmp.quote(c.Unit, c.At)
	for _, operands := range [][2]*syntax.Node{{c.Expected, other.Expected}, {c.Detail, other.Detail}} {
		if n := operands[0]; n != nil && n.Value != nil && n.Value.End > 0 && (operands[1] == nil || n.Deep != operands[1].Deep) {
			text += fmt.Sprintf(" with %s = %s", cmp.change.Quote(n.Name), cmp.quote(c.Unit, n.Value))
		}
	}
	return text
}

func (cmp *comparison) reportRemoved(d *unitDiff, c *facts.Assertion) {
	cmp.report(finding{
		rule: rule.AssertionRemoved, unit: d.old, at: c.At, fix: restoreAssertion,
		message: fmt.Sprintf("%s loses the assertion %s, and nothing takes its place", cmp.name(d.next), cmp.quote(d.old, c.At)),
	})
}
