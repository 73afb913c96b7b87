package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// unitDiff is how a unit of the head differs from its predecessor, which a new one lacks.
type unitDiff struct {
	old, next *facts.Unit
	// pairs are the assertions that have a counterpart, and lost and gained the rest.
	pairs        []AssertionPair
	lost, gained []*facts.Assertion
	// edited pairs those that are rewritten too far to tell whether one is the weaker.
	edited []AssertionPair
	// lostRows and gainedRows are the same for the rows of its tables.
	lostRows, gainedRows []*syntax.Node
	// moved holds the assertions of the head in which lost ones were found word for word.
	moved []*facts.Assertion
	// isRewritten marks a unit that gains or changes an assertion, a row or its title. keptTerms is read on first use.
	isRewritten bool
	keptTerms   map[string]int
	// inlined hands out the gained assertions that stand for a helper's.
	inlined *pool
}

// keys returns the hashes by which an assertion finds its counterpart in one round.
type keys func(*facts.Assertion) []uint64

// match pairs lost and gained assertions that share a key, in order.
func (d *unitDiff) match(oldKeys, newKeys keys) {
	if len(d.lost) == 0 || len(d.gained) == 0 {
		return
	}
	waiting := newPool(d.gained, newKeys)
	d.lost = slices.DeleteFunc(d.lost, func(old *facts.Assertion) bool {
		next := waiting.take(oldKeys(old)...)
		if next != nil {
			d.pairs = append(d.pairs, AssertionPair{old, next})
		}
		return next != nil
	})
	d.gained = waiting.rest()
}

func (d *unitDiff) matchBy(both keys) { d.match(both, both) }

// pool hands out each entry of a list of assertions once, by any of its keys.
type pool struct {
	all     []*facts.Assertion
	taken   []bool
	waiting map[uint64][]int
}

func newPool(all []*facts.Assertion, keysOf keys) *pool {
	p := &pool{all: all, taken: make([]bool, len(all)), waiting: map[uint64][]int{}}
	for i, a := range all {
		for _, key := range keysOf(a) {
			p.waiting[key] = append(p.waiting[key], i)
		}
	}
	return p
}

func (p *pool) take(keys ...uint64) *facts.Assertion {
	return p.takeIf(func(*facts.Assertion) bool { return true }, keys...)
}

// takeIf tries only the first few entries of each key, which keeps it quick.
func (p *pool) takeIf(fits func(*facts.Assertion) bool, keys ...uint64) *facts.Assertion {
	const tries = 32
	for _, key := range keys {
		queue := p.waiting[key]
		for len(queue) > 0 && p.taken[queue[0]] {
			queue = queue[1:]
		}
		p.waiting[key] = queue
		for _, i := range queue[:min(len(queue), tries)] {
			if !p.taken[i] && fits(p.all[i]) {
				p.taken[i] = true
				return p.all[i]
			}
		}
	}
	return nil
}

func (p *pool) rest() []*facts.Assertion {
	var rest []*facts.Assertion
	for i, a := range p.all {
		if !p.taken[i] {
			rest = append(rest, a)
		}
	}
	return rest
}

// gains is what the change adds anywhere, in which a loss may be found again.
type gains struct {
	assertions *pool
	// shared holds, by their keys, those of hooks and helpers, which run for many tests.
	shared map[uint64]*facts.Assertion
	rows   map[uint64]*Excuse
	// inputs finds a new row by its longest string.
	inputs map[string]tableRow
}

type tableRow struct {
	in  *facts.Unit
	row *syntax.Node
}

// movedKeys lets an assertion move anywhere with its values, and inside its file with its variables' names.
func movedKeys(a *facts.Assertion) []uint64 {
	return []uint64{a.DeepKey(), syntax.Mix(a.Key(), syntax.New(syntax.String, a.Unit.File.Change.Path).Hash)}
}

// looseKey is equal inside one file for assertions that differ only in whose member they are about.
func looseKey(a *facts.Assertion) uint64 {
	loose := a.Predicate
	if !loose.Subject.Is(syntax.Ident) {
		loose.Subject = withoutVariable(loose.Subject)
	}
	return syntax.Mix(syntax.New(syntax.String, a.Unit.File.Change.Path).Hash, loose.Key())
}

// withoutVariable blanks the variable that a chain starts from.
func withoutVariable(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is(syntax.Ident):
		return syntax.New(syntax.Ident, "")
	case n.Last() == "len" && len(n.Args()) == 1:
		return syntax.New(syntax.Call, "", n.Kids[0], withoutVariable(n.Kids[1]))
	case n.Receiver() != nil || n.Is(syntax.Index):
		return syntax.New(n.Kind, n.Name, append([]*syntax.Node{withoutVariable(n.Kids[0])}, n.Kids[1:]...)...)
	}
	return n
}

// diff takes out what each unit keeps word for word, and collects the gains.
func (m *matcher) diff() {
	m.gains = &gains{shared: map[uint64]*facts.Assertion{}, rows: map[uint64]*Excuse{}, inputs: map[string]tableRow{}}
	var gained []*facts.Assertion
	seen := map[uint64]bool{}
	for _, u := range m.new.units {
		d := &unitDiff{old: m.predecessor[u], next: u, gained: slices.Clone(u.Assertions)}
		m.diffs = append(m.diffs, d)
		var oldTables []*syntax.Node
		if d.old != nil {
			d.lost, oldTables = slices.DeleteFunc(slices.Clone(d.old.Assertions), (*facts.Assertion).Vacuous), d.old.Tables
			d.matchBy(func(a *facts.Assertion) []uint64 { return []uint64{syntax.Mix(a.Key(), a.DeepKey())} })
			d.matchBy(func(a *facts.Assertion) []uint64 { return []uint64{a.Key(), a.DeepKey()} })
		}
		// A table that many tests share is compared once.
		if key := syntax.Mix(syntax.New(syntax.List, "", oldTables...).Hash, syntax.New(syntax.List, "", u.Tables...).Hash); !seen[key] {
			seen[key] = true
			d.lostRows, d.gainedRows = missingRows(oldTables, u.Tables), missingRows(u.Tables, oldTables)
		}
		d.isRewritten = d.old != nil && (d.old.Name != u.Name || len(d.gainedRows) > 0 || slices.ContainsFunc(d.gained, isExamining))
		if !m.runs(u) {
			continue
		}
		for _, a := range d.gained {
			if !a.Live() {
				continue
			}
			if gained = append(gained, a); u.Role == facts.Hook || u.Role == facts.Helper {
				m.gains.shared[movedKeys(a)[0]], m.gains.shared[movedKeys(a)[1]] = a, a
			}
		}
		for _, row := range d.gainedRows {
			m.gains.rows[row.Hash] = excuseOfRow(card.Moved, u, row)
			if input := longestString(row); input != "" {
				m.gains.inputs[input] = tableRow{u, row}
			}
		}
	}
	m.gains.assertions = newPool(gained, func(a *facts.Assertion) []uint64 { return append(movedKeys(a), looseKey(a)) })
}

func excuseOfRow(name card.Excuse, u *facts.Unit, row *syntax.Node) *Excuse {
	if row.End == 0 { // a line of a text has no place of its own
		return &Excuse{Name: name, File: u.File.File, Line: u.File.Line(u.At), Code: row.Name}
	}
	return excuseAt(name, u.File.File, row)
}

// runs reports whether anything gets a new unit's assertions executed.
func (m *matcher) runs(u *facts.Unit) bool {
	return !m.new.neverRuns(u) && (u.Role != facts.Helper || m.predecessor[u] != nil || m.new.uses[u.Name] > m.old.uses[u.Name])
}

// movedTo returns the new assertion that is a lost one word for word, and runs as surely. Each stands for one loss.
func (m *matcher) movedTo(a *facts.Assertion) *facts.Assertion {
	fits := func(next *facts.Assertion) bool {
		return next.Guard.Depth() <= a.Guard.Depth() && (m.predecessor[next.Unit] != nil || len(m.new.skipsOf(next.Unit)) <= len(m.old.skipsOf(a.Unit)) ||
			next.Unit.Role != facts.Test || next.Unit.File.Change != a.Unit.File.Change)
	}
	if next := m.gains.assertions.takeIf(fits, movedKeys(a)...); next != nil {
		return next
	}
	for _, key := range movedKeys(a) {
		if next := m.gains.shared[key]; next != nil && fits(next) && runsFor(next.Unit, m.successor[a.Unit]) {
			return next
		}
	}
	return nil
}

// runsFor reports whether a hook is of a test's group, or a helper is one that the test names.
func runsFor(shared, test *facts.Unit) bool {
	if test == nil {
		return false
	}
	for group := test.Parent; shared.Role == facts.Hook && group != nil; group = group.Parent {
		if group == shared.Parent {
			return true
		}
	}
	return namesOf(test)[shared.Name]
}

var namesOfUnits = facts.Derive(func(*facts.File) map[*facts.Unit]words { return map[*facts.Unit]words{} })

// namesOf returns the words of a unit's code, its parameters included.
func namesOf(u *facts.Unit) words {
	known := namesOfUnits(u.File.File)
	if known[u] == nil {
		known[u] = wordsOf(u.At)
	}
	return known[u]
}

// missingRows returns the rows of some tables that the others lack.
func missingRows(tables, others []*syntax.Node) []*syntax.Node {
	have := map[uint64]int{}
	for _, table := range others {
		for _, row := range table.Kids {
			have[row.Hash]++
		}
	}
	var missing []*syntax.Node
	for _, table := range tables {
		for _, row := range table.Kids {
			if have[row.Hash]--; have[row.Hash] < 0 {
				missing = append(missing, row)
			}
		}
	}
	return missing
}

// surplus returns those of some calls or names that are there more often than among the others.
func surplus(nodes, others []*syntax.Node) []*syntax.Node {
	same, named := map[uint64]int{}, map[string]int{}
	for _, n := range others {
		same[n.Hash]++
		named[n.Last()]++
	}
	rest := slices.DeleteFunc(slices.Clone(nodes), func(n *syntax.Node) bool {
		if same[n.Hash]--; same[n.Hash] >= 0 {
			named[n.Last()]--
		}
		return same[n.Hash] >= 0
	})
	return slices.DeleteFunc(rest, func(n *syntax.Node) bool {
		named[n.Last()]--
		return named[n.Last()] >= 0
	})
}

// uses returns a unit's calls, and the parameters by which it asks for fixtures.
func uses(u *facts.Unit) []*syntax.Node {
	if u == nil {
		return nil
	}
	return slices.Concat(u.Calls, u.Fixtures())
}

func isExamining(a *facts.Assertion) bool { return a.Live() && examines(a) }
