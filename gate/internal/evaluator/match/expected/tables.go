package expected

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/symbolic"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// role is what a column of a table is for.
type role uint8

const (
	input role = iota
	label
	outcome
)

// row is a case of a table, by the role and the name of each cell.
type row struct {
	at    *syntax.Node
	cells [outcome + 1][]*syntax.Node
}

func (r row) hash(of role) uint64 { return syntax.New(syntax.List, "", r.cells[of]...).Deep }

// named returns a row's inputs by their columns.
func (r row) named() map[string]*syntax.Node {
	cells := map[string]*syntax.Node{}
	for _, cell := range r.cells[input] {
		value := cell.Kids[1]
		if value.Is(syntax.String) && value.End == 0 { // a cell of a text has no type
			value = symbolic.Literal(value.Name)
		}
		cells[syntax.Plain(cell.Kids[0].Name)] = value
	}
	return cells
}

// tablesOf adds to a unit's tables those that it goes over without asserting, as when a helper runs each row.
func tablesOf(u *facts.Unit) []*syntax.Node {
	tables := slices.Clone(u.Tables)
	if u.Role != facts.Test || len(tables) > 0 || len(u.Assertions) > 0 {
		return tables
	}
	for n := range u.Body.All() {
		if rows := n.Kid(0).Resolve(); n.Is(syntax.Loop) && rows.Is(syntax.List) && !slices.Contains(tables, rows) {
			tables = append(tables, rows)
		}
	}
	return tables
}

// tables records the rows that expect something else of the same input, or the same of another.
func (f *finder) tables(p match.UnitPair) {
	was, is := tablesOf(p.Old), tablesOf(p.New)
	key := [2]uint64{syntax.New(syntax.List, "", was...).Deep, syntax.New(syntax.List, "", is...).Deep}
	if key[0] == key[1] || len(was) != len(is) || f.compared[key] || neverRan(p.Old) || onlyPrepares(p.Old) || onlyDeclares(p.New) {
		return
	}
	f.compared[key] = true
	for i, table := range is {
		if len(table.Kids) > 0 {
			f.edited[p.New.File.File] = append(f.edited[p.New.File.File], table.Kids[0].Start)
		}
		lost, gained := f.rows(p.Old, was[i], missing(was[i].Kids, table.Kids)), f.rows(p.New, table, missing(table.Kids, was[i].Kids))
		lost, gained = pairRows(lost, gained, input, func(old, next row) { f.rowExpects(p, old, next) })
		if len(was[i].Kids) > len(table.Kids) {
			continue // another rule reports the rows that it loses
		}
		takes := func(old, next row) { f.rowTakes(p, old, next) }
		lost, gained = pairRows(lost, gained, label, takes)
		lost, gained = pairRows(lost, gained, outcome, takes)
		for j := range min(len(lost), len(gained)) {
			takes(lost[j], gained[j])
		}
	}
}

// onlyPrepares reports whether a helper or a hook asserts no more than that its steps work, so that what it goes over are no cases.
func onlyPrepares(u *facts.Unit) bool {
	return (u.Role == facts.Helper || u.Role == facts.Hook) && len(u.Assertions) > 0 &&
		!slices.ContainsFunc(u.Assertions, func(a *facts.Assertion) bool { return !a.Incidental })
}

// onlyDeclares reports whether a unit is a file of helpers, whose tables are run elsewhere.
func onlyDeclares(u *facts.Unit) bool {
	return u.Parent == nil && len(testsIn([]*facts.File{u.File.File})) == 0
}

// pairRows pairs the rows that have the same cells of one role, and returns the rest.
func pairRows(lost, gained []row, same role, pair func(old, next row)) (stillLost, stillGained []row) {
	waiting := map[uint64][]row{}
	for _, r := range lost {
		waiting[r.hash(same)] = append(waiting[r.hash(same)], r)
	}
	paired := map[*syntax.Node]bool{}
	for _, r := range gained {
		queue := waiting[r.hash(same)]
		if len(queue) == 0 || len(r.cells[same]) == 0 && (same != input || queue[0].hash(label) != r.hash(label)) {
			stillGained = append(stillGained, r)
			continue
		}
		pair(queue[0], r)
		waiting[r.hash(same)], paired[queue[0].at] = queue[1:], true
	}
	return slices.DeleteFunc(lost, func(r row) bool { return paired[r.at] }), stillGained
}

func (f *finder) rowExpects(p match.UnitPair, old, next row) {
	c := f.compare(p.Old, p.New)
	whole := &difference{old: old.at, next: next.at}
	if d := c.fields(whole, old.cells[outcome], next.cells[outcome], 0); d != nil && (d != whole || sameChecks(p)) {
		e := rowEdit(Value, p, old, next, d)
		e.run = f.passing(e, symbolic.Case{Cells: next.named(), Row: next.at})
		if old.hash(label) == next.hash(label) && len(next.cells[label]) > 0 {
			e.title, e.inverts = cmp.Or(next.cells[label][0].Kid(1), next.cells[label][0]).Name, d.inverts()
		}
		e.Explained = !sameChecks(p) || f.setUpChanges(p.Old, p.New, nil, nil)
		f.add(e)
	}
}

func (f *finder) rowTakes(p match.UnitPair, old, next row) {
	c := f.compare(p.Old, p.New)
	whole := &difference{old: old.at, next: next.at}
	d := c.fields(whole, old.cells[input], next.cells[input], 0)
	if d == nil || d == whole || c.unsure || !f.isCase(d) || !sameChecks(p) || f.setUpChanges(p.Old, p.New, nil, nil) || f.isLost(old.at) || f.isFed(old.at) {
		return
	}
	e := rowEdit(Input, p, old, next, d)
	if e.run.Cells, e.run.Row = old.named(), next.at; old.hash(outcome) != next.hash(outcome) {
		isRespelt := maps.Equal(literalWords(old.at), literalWords(next.at))
		if e.Kind = Case; isRespelt || follows(d, syntax.New(syntax.List, "", old.cells[outcome]...), syntax.New(syntax.List, "", next.cells[outcome]...)) {
			return
		}
	}
	f.swaps = append(f.swaps, e)
}

// isLost reports whether another rule reports a row, or has an excuse for it.
func (f *finder) isLost(row *syntax.Node) bool {
	return slices.ContainsFunc(f.tests.LostRows, func(lost match.LostRows) bool { return lost.Example == row })
}

// sameChecks reports whether a test still holds each row to all that it did.
func sameChecks(p match.UnitPair) bool {
	has := map[uint64]bool{}
	for _, a := range assertionsIn(p.New) {
		has[a.Key()], has[a.DeepKey()] = true, true
	}
	return !slices.ContainsFunc(assertionsIn(p.Old), func(a *facts.Assertion) bool { return !has[a.Key()] && !has[a.DeepKey()] })
}

// assertionsIn includes those of the tests that a group makes of its table.
func assertionsIn(u *facts.Unit) []*facts.Assertion {
	all := slices.Clone(u.Assertions)
	for _, child := range u.Children {
		all = append(all, assertionsIn(child)...)
	}
	return all
}

// runners returns the units that run a table of a unit.
func runners(u *facts.Unit) []*facts.Unit {
	if u.Role != facts.Group {
		return []*facts.Unit{u}
	}
	var all []*facts.Unit
	for _, child := range u.Children {
		all = append(all, runners(child)...)
	}
	return all
}

func rowEdit(kind Kind, p match.UnitPair, old, next row, d *difference) Edit {
	file := p.New.File.File
	e := Edit{Kind: kind, File: file, Line: p.New.Line(), Tests: runners(p.New)}
	if len(e.Tests) == 0 {
		e.Tests = []*facts.Unit{p.New}
	}
	if next.at.End > 0 {
		e.Line, e.at = file.Line(next.at), next.at
	}
	e.quote(p.Old.File.File, old.at, next.at, d)
	if next.at.End == 0 { // a line of a text
		e.Old, e.New = cmp.Or(old.at.Name, e.Old), cmp.Or(next.at.Name, e.New)
	}
	return e
}

// rows sorts the cells of some of a table's rows by their roles.
func (f *finder) rows(u *facts.Unit, table *syntax.Node, some []*syntax.Node) []row {
	if len(some) == 0 {
		return nil
	}
	columns, compared := columnsOf(u, table), comparedNames(u)
	rows := make([]row, len(some))
	for i, n := range some {
		title, cells := cellsOf(n)
		rows[i] = row{at: n}
		if title != nil {
			rows[i].cells[label] = []*syntax.Node{title}
		}
		names, roles := make([]string, len(cells)), make([]role, len(cells))
		positional := len(cells) - len(keys(cells))
		for j, cell := range cells {
			if names[j] = strconv.Itoa(j); cell.Is(syntax.Pair) {
				names[j], cells[j] = cell.Kids[0].Name, cell.Kids[1]
			} else if positional <= len(columns) && j < len(columns) {
				names[j] = columns[j]
			}
			roles[j] = f.roleOf(names[j], compared)
		}
		if !slices.Contains(roles, outcome) && positional > 1 && (positional > len(columns) || len(compared) == 0 && len(assertionsIn(u)) == 0) {
			roles[positional-1] = outcome
		}
		for j, cell := range cells {
			rows[i].cells[roles[j]] = append(rows[i].cells[roles[j]], syntax.New(syntax.Pair, "", syntax.New(syntax.Ident, names[j]), cell))
		}
	}
	return rows
}

func (f *finder) roleOf(column string, compared map[string]bool) role {
	isCompared, isUsed := compared[column]
	switch {
	case f.Expected.Match(column), isCompared:
		return outcome
	case isUsed:
		return input
	case f.Results.Match(column):
		return outcome
	case f.Labels.Match(column):
		return label
	}
	return input
}

// comparedNames maps the names in a unit's assertions to whether they stand only in what is expected.
func comparedNames(u *facts.Unit) map[string]bool {
	names := map[string]bool{}
	for _, a := range assertionsIn(u) {
		subject, value := a.Subject, a.Expected
		if !calls(subject) && calls(value) && subject.Last() != "" && subject.Resolve() == subject {
			subject, value = value, subject
		}
		isBound := a.Relation == assertion.Below || a.Relation == assertion.Above
		for part, isValue := range map[*syntax.Node]bool{value: !isBound, a.Detail: a.Relation == assertion.Throws} {
			for n := range part.Expanded() {
				if _, known := names[n.Last()]; !known && isValue {
					names[n.Last()] = true
				}
			}
		}
		for call := range subject.Expanded() {
			markInputs(call, names)
		}
	}
	for _, call := range u.Calls {
		if !u.File.Reader.IsHandle(call.Receiver()) && !slices.ContainsFunc(call.Args(), func(arg *syntax.Node) bool { return arg.Is(syntax.Func) }) {
			markInputs(call, names)
		}
	}
	delete(names, "")
	return names
}

func markInputs(call *syntax.Node, names map[string]bool) {
	for _, arg := range call.Args() {
		for n := range arg.All() {
			names[n.Last()] = false
		}
	}
}

// cellsOf returns the cells of a row, and its title if it is an entry of a map.
func cellsOf(n *syntax.Node) (title *syntax.Node, cells []*syntax.Node) {
	switch n = n.Resolve(); {
	case n.Is(syntax.Pair) && n.Kids[1].Is(syntax.List) && len(n.Kids[1].Kids) > 1:
		return n.Kids[0], slices.Clone(n.Kids[1].Kids)
	case n.Is(syntax.Pair), n.Is(syntax.List):
		return nil, slices.Clone(n.Kids)
	case n.Is(syntax.Call) && len(n.Args()) == 1 && n.Arg(0).Is(syntax.List):
		return nil, slices.Clone(n.Arg(0).Kids)
	case n.Is(syntax.Call):
		return nil, slices.Clone(n.Args())
	case n.Is(syntax.Binary):
		return nil, slices.Clone(n.Kids)
	case n.Is(syntax.String):
		for cell := range strings.FieldsFuncSeq(n.Name, func(r rune) bool { return r == ',' || r == '|' }) {
			cells = append(cells, syntax.New(syntax.String, strings.TrimSpace(cell)))
		}
		return nil, cells
	}
	return nil, []*syntax.Node{n}
}

// columnsOf returns the names of a table's columns: the fields of its type, the
// names in its annotation, the variables of its loop or the parameters of its test.
func columnsOf(u *facts.Unit, table *syntax.Node) []string {
	if names := fieldsOf(u.File.File, table); names != nil {
		return names
	}
	for _, mark := range u.At.Marks {
		if mark.Arg(1).Resolve() == table && mark.Arg(0).Is(syntax.String) {
			return strings.Fields(strings.ReplaceAll(mark.Arg(0).Name, ",", " "))
		} else if mark.Arg(1).Resolve() == table {
			return namesIn(mark.Arg(0))
		}
	}
	var parameters []string
	for n := range u.At.All() {
		switch {
		case n.Is(syntax.Loop) && holds(n.Kids[0], table):
			return wideAs(u.File.File, table, namesIn(n.Kids[1]))
		case n.Is(syntax.Call) && n.Receiver().Resolve() == table && n.Arg(0).Is(syntax.Func):
			return wideAs(u.File.File, table, namesIn(n.Arg(0).Kids[0]))
		case n.Is(syntax.Func) && n.Kids[1] == u.Body:
			list := slices.DeleteFunc(slices.Clone(n.Kids[0].Kids), func(kid *syntax.Node) bool { return kid.Named(syntax.Other, syntax.OuterMarks) })
			parameters = namesIn(syntax.New(syntax.List, "", list...))
		}
	}
	return wideAs(u.File.File, table, parameters)
}

// wideAs returns some names, unless one holds a whole row. Then it returns the fields of the file's type that has one for each cell.
func wideAs(f *facts.File, table *syntax.Node, names []string) []string {
	if len(names) > 1 || len(table.Kids) == 0 {
		return names
	}
	_, cells := cellsOf(table.Kids[0])
	fields := map[*syntax.Node][]string{}
	for _, d := range f.Declarations() {
		if d.Class != nil && d.Func() == nil && d.Node.Is(syntax.Assign) {
			fields[d.Class] = append(fields[d.Class], d.Name)
		}
	}
	for _, d := range f.Declarations() {
		if len(cells) > 1 && len(fields[d.Node]) == len(cells) {
			return fields[d.Node]
		}
	}
	return names
}

// fieldsOf returns the fields of the type that a table states for its rows.
func fieldsOf(f *facts.File, table *syntax.Node) []string {
	var names []string
	for _, stated := range table.Marks {
		if found, _ := f.Lookup(stated.Kid(len(stated.Kids) - 1)); len(found) > 0 {
			stated = found[0].Node
		}
		var visit func(n *syntax.Node)
		visit = func(n *syntax.Node) {
			if n.Is(syntax.Assign) {
				names = append(names, namesIn(n.Kids[0])...)
				return
			}
			for _, kid := range n.Kids {
				visit(kid)
			}
		}
		visit(stated)
	}
	return names
}

func namesIn(pattern *syntax.Node) []string {
	var names []string
	for n := range pattern.All() {
		if n.Is(syntax.Ident) && n.Name != "_" && n.Name != "self" || n.Is(syntax.String) {
			names = append(names, n.Name)
		}
	}
	return names
}
