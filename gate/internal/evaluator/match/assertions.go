package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// assertions finds a counterpart or an excuse for each check that a unit
// loses, by ever weaker evidence, and reports the rest.
func (m *matcher) assertions(d *unitDiff) {
	if m.old.neverRuns(d.old) || m.new.neverRuns(d.next) {
		return
	}
	d.lost = slices.DeleteFunc(d.lost, func(c *facts.Assertion) bool { return !c.Live() })
	d.dropUncaught()
	d.gained = slices.DeleteFunc(d.gained, func(c *facts.Assertion) bool {
		helper := m.new.checker(c)
		return c.Repeats || helper != nil && m.new.weight(helper) == 0
	})
	m.silenced(d)
	d.matchBy(func(c *facts.Assertion) []uint64 { return salted(subjectKeys(c), c.Form()) })
	moved := len(d.lost)
	d.lost = slices.DeleteFunc(d.lost, func(c *facts.Assertion) bool { return m.gains.take(c, d.old.File.Change.Path) })
	moved -= len(d.lost)
	d.matchBy(func(c *facts.Assertion) []uint64 { return salted(expectedKeys(c), c.Form()) })
	d.match(subjectKeys, func(c *facts.Assertion) []uint64 { return onlyIf(c.Exact(), subjectKeys(c)) })
	d.match(subjectKeys, func(c *facts.Assertion) []uint64 { return append(subjectKeys(c), expectedKeys(c)...) })
	d.matchBy(expectedKeys)
	d.matchBy(func(c *facts.Assertion) []uint64 { return onlyIf(c.Relation == assertion.Throws, []uint64{c.Form()}) })
	if len(d.lost) > 0 {
		m.narrowed(d)
		m.approximated(d)
		m.absorb(d, moved)
		m.rewritten(d)
	}
	m.guarded(d)
	m.weakerArms(d)
	survivors := map[*syntax.Node]*facts.Assertion{}
	for _, p := range d.pairs {
		survivors[p.Old.At] = p.New
		if loss := m.loss(p); loss != "" {
			m.weakened(p, loss)
		}
	}
	for _, c := range d.lost {
		if next := survivors[c.At]; next != nil {
			m.weakened(AssertionPair{c, next}, assertion.OneLess)
		} else {
			m.removed(d, c)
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
	if subject := c.Subject.Resolve(); c.Unit.File.Reader.Framework.Means(subject.Last(), frameworks.Unwrapping) {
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
func (m *matcher) loss(p AssertionPair) assertion.Loss {
	if assertion.Coerces(p.Old.Predicate, p.New.Predicate) {
		return assertion.LooseEquality
	}
	if p.Old.DeepKey() == p.New.DeepKey() {
		return ""
	}
	loss := p.New.Unit.File.Reader.Weaker(p.Old.Predicate, p.New.Predicate)
	if loss == assertion.LooserValue && p.Old.Relation == p.New.Relation &&
		(m.product.drops(m.remains(p.Old.Unit), p.Old.Expected, p.Old.Detail) || m.product.rewords(p.Old.Expected, p.New.Expected)) {
		return ""
	}
	return loss
}

// narrowed reports a whole value of which only some parts are checked now.
func (m *matcher) narrowed(d *unitDiff) {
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
				other := next.Subject.Last() != "len" && was.shared(now) == was.shared(constantsIn(now)) && m.product.changes()
				if !other && !was.within(now) && !m.product.drops(m.remains(d.old), c.Expected) {
					m.weakened(AssertionPair{c, next}, assertion.OnlyPart)
				}
				return true
			}
		}
		return false
	})
}

// rewritten pairs what is left in order: a test may come to check something else.
func (m *matcher) rewritten(d *unitDiff) {
	d.lost = slices.DeleteFunc(d.lost, func(c *facts.Assertion) bool {
		left := m.remains(d.old)
		return !m.commentedOut(c) && (m.product.drops(left, c.Operands()...) || m.product.dropsCall(left, c))
	})
	paired := len(d.pairs)
	for _, key := range []func(*facts.Assertion) uint64{(*facts.Assertion).Form, func(*facts.Assertion) uint64 { return 0 }} {
		d.match(
			func(c *facts.Assertion) []uint64 { return onlyIf(!m.commentedOut(c), []uint64{key(c)}) },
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

func (m *matcher) commentedOut(c *facts.Assertion) bool {
	file := c.Unit.File
	return m.remains(c.Unit).comments[uncomment(file.Lines()[file.Line(c.At)-1])]
}

func (m *matcher) weakened(p AssertionPair, how assertion.Loss) {
	m.Weakened = append(m.Weakened, Weakened{AssertionPair: p, How: how})
}

func (m *matcher) removed(d *unitDiff, a *facts.Assertion) {
	m.LostAssertions = append(m.LostAssertions, LostAssertion{Assertion: a, In: d.next})
}
