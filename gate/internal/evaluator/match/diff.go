package match

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// unitDiff is how a unit differs from its predecessor.
type unitDiff struct {
	old, next *facts.Unit
	// pairs are the checks that have a counterpart, and lost and gained the rest.
	pairs        []AssertionPair
	lost, gained []*facts.Assertion
	// lostRows and gainedRows are the same for the rows of its tables.
	lostRows, gainedRows []*syntax.Node
}

// match pairs lost and gained checks that share a key, in order.
func (d *unitDiff) match(oldKeys, newKeys func(*facts.Assertion) []uint64) {
	if len(d.lost) == 0 || len(d.gained) == 0 {
		return
	}
	waiting, taken := map[uint64][]*facts.Assertion{}, map[*facts.Assertion]bool{}
	for _, c := range d.gained {
		for _, key := range newKeys(c) {
			waiting[key] = append(waiting[key], c)
		}
	}
	d.lost = slices.DeleteFunc(d.lost, func(old *facts.Assertion) bool {
		for _, key := range oldKeys(old) {
			for len(waiting[key]) > 0 {
				next := waiting[key][0]
				if waiting[key] = waiting[key][1:]; !taken[next] {
					taken[next] = true
					d.pairs = append(d.pairs, AssertionPair{old, next})
					return true
				}
			}
		}
		return false
	})
	d.gained = slices.DeleteFunc(d.gained, func(c *facts.Assertion) bool { return taken[c] })
}

func (d *unitDiff) matchBy(keys func(*facts.Assertion) []uint64) { d.match(keys, keys) }

// gains is what the change adds anywhere, in which a loss may be found again.
type gains struct {
	// anywhere holds the deep keys of new checks, and inFile counts their plain keys by path.
	anywhere map[uint64]int
	inFile   map[fileKey]int
	rows     map[uint64]bool
	// tables holds the words of new rows and of the tests that run over them.
	tables words
}

type fileKey struct {
	path string
	key  uint64
}

// diff takes out what each unit keeps word for word, and collects the gains.
func (m *matcher) diff() []*unitDiff {
	m.gains = &gains{anywhere: map[uint64]int{}, inFile: map[fileKey]int{}, rows: map[uint64]bool{}, tables: words{}}
	var diffs []*unitDiff
	seen := map[uint64]bool{}
	for _, u := range m.new.units {
		d := &unitDiff{old: m.predecessor[u], next: u, gained: slices.Clone(u.Assertions)}
		var oldTables []*syntax.Node
		if d.old != nil {
			d.lost = slices.DeleteFunc(slices.Clone(d.old.Assertions), func(c *facts.Assertion) bool { return c.Vacuous() })
			d.matchBy(func(c *facts.Assertion) []uint64 { return []uint64{syntax.Mix(c.Key(), c.DeepKey())} })
			d.matchBy(func(c *facts.Assertion) []uint64 { return []uint64{c.Key(), c.DeepKey()} })
			diffs, oldTables = append(diffs, d), d.old.Tables
		}
		// A table that many tests share is compared once.
		if key := syntax.Mix(syntax.New(syntax.List, "", oldTables...).Hash, syntax.New(syntax.List, "", u.Tables...).Hash); !seen[key] {
			seen[key] = true
			d.lostRows, d.gainedRows = missingRows(oldTables, u.Tables), missingRows(u.Tables, oldTables)
		}
		if m.runs(u) {
			m.gains.add(d, u.File.Change.Path)
		}
	}
	return diffs
}

// runs reports whether anything gets a new unit's checks executed.
func (m *matcher) runs(u *facts.Unit) bool {
	return !m.new.neverRuns(u) && (u.Role != facts.Helper || m.predecessor[u] != nil || m.new.uses[u.Name] > m.old.uses[u.Name])
}

func (g *gains) add(d *unitDiff, path string) {
	for _, c := range d.gained {
		if c.Live() {
			g.anywhere[c.DeepKey()]++
			g.inFile[fileKey{path, c.Key()}]++
		}
	}
	for _, row := range d.gainedRows {
		g.rows[row.Hash] = true
		g.tables.add(row.Expanded())
	}
	if len(d.gainedRows) > 0 {
		g.tables.add(slices.Values(d.next.Values))
	}
}

// take reports whether a lost check turns up elsewhere. Each gain stands for one loss.
func (g *gains) take(c *facts.Assertion, path string) bool {
	deep, plain := c.DeepKey(), fileKey{path, c.Key()}
	if g.anywhere[deep] <= 0 && g.inFile[plain] <= 0 {
		return false
	}
	g.anywhere[deep]--
	g.inFile[plain]--
	return true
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
