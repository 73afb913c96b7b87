package rules

import (
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

const orAskMaintainer = " If that is intended, stop and ask a maintainer."

// testReport words the findings and excuses of one rule on tests.
type testReport struct {
	*pass
	*match.Result
	// reported holds the code that has its finding, however many tests that affects.
	reported map[testPlace]bool
	excuses  []*excuseGroup
	groups   map[excuseKey]*excuseGroup
}

type testPlace struct {
	file  *facts.TestFile
	start int
}

// onTests makes a rule's find from a function of the matched tests.
func onTests(find func(*testReport)) func(*pass) {
	return func(p *pass) {
		r := &testReport{pass: p, Result: match.Tests(p.Change), reported: map[testPlace]bool{}, groups: map[excuseKey]*excuseGroup{}}
		find(r)
		r.writeExcuses()
	}
}

// testHit is a hit at a node of a unit, on either side.
type testHit struct {
	unit *facts.Unit
	at   *syntax.Node
	// was is the old code, where at is its replacement.
	was          string
	message, fix string
	warns        bool
}

// add reports a hit or, if it has an excuse, records that under the noun for what is lost.
func (r *testReport) add(h testHit, noun string, excuse *match.Excuse) {
	file := h.unit.File
	if r.reported[testPlace{file, h.at.Start}] {
		return
	}
	line := lineOnHead(h.unit, h.at)
	if excuse != nil {
		r.addExcuse(file.Change.Path, line, noun, 1, excuse)
		return
	}
	r.reported[testPlace{file, h.at.Start}] = true
	report := r.report
	if h.warns {
		report = r.warn
	}
	content := strings.Join(strings.Fields(h.unit.Title()+" \x00 "+h.was+" \x00 "+file.Source(h.at)), " ")
	report(rule.Hit{Path: file.Change.Path, Line: line, Content: content, Message: h.message, Fix: h.fix})
}

// lineOnHead returns the line at which a node of a changed file is, or was.
func lineOnHead(u *facts.Unit, at *syntax.Node) int {
	line := u.File.Line(at)
	if at == u.At {
		line = u.Line()
	}
	if u.File.Version == u.File.Change.Old {
		return match.NewLine(u.File.Change, line)
	}
	return line
}

func (r *testReport) quote(u *facts.Unit, n *syntax.Node) string {
	return "`" + r.Quote(u.File.Source(n)) + "`"
}

// name says what a unit is, for a message.
func (r *testReport) name(u *facts.Unit) string {
	title := `"` + r.Quote(u.Title()) + `"`
	switch {
	case u.Parent == nil:
		return "this file"
	case u.Role == facts.Test:
		return "test " + title
	case u.Role == facts.Group:
		return "group " + title
	}
	return "helper " + title
}

// excuseKey is what the losses of one entry on the card share, which keeps the card small.
type excuseKey struct {
	path, noun string
	name       card.Excuse
	evidence   *facts.File
}

type excuseGroup struct {
	excuseKey
	first       *match.Excuse
	line, count int
}

func (r *testReport) addExcuse(path string, line int, noun string, count int, e *match.Excuse) {
	key := excuseKey{path, noun, e.Name, e.File}
	if r.groups[key] == nil {
		r.groups[key] = &excuseGroup{excuseKey: key, first: e, line: line}
		r.excuses = append(r.excuses, r.groups[key])
	}
	r.groups[key].count += count
}

func (r *testReport) writeExcuses() {
	for _, g := range r.excuses {
		lead := text.Count(g.count, g.noun)
		if g.count > 1 && g.name != card.Reverted {
			lead += ", such as this one"
		}
		r.excuse(g.path, g.line, g.name, lead+": "+r.evidence(g.first))
	}
}

// evidence says where a reader can see that an excuse holds.
func (r *testReport) evidence(e *match.Excuse) string {
	if e.Name == card.Reverted {
		return "the change undoes commit " + e.Commit
	}
	place, code := r.place(e), "`"+r.Quote(e.Code)+"`"
	switch {
	case e.Name != card.FeatureRemoved && e.Code == "":
		return "it is now at " + place
	case e.Name != card.FeatureRemoved:
		return "it is now " + code + " at " + place
	case e.Line == 0:
		return "it tested " + place + ", which is deleted"
	case e.Code == "":
		return "it tested the code at " + place + " of the base, which is gone"
	}
	return "it tested " + code + " at " + place + " of the base, which is gone"
}

func (r *testReport) place(e *match.Excuse) string {
	if e.Line == 0 {
		return r.MaskName(e.File.Path)
	}
	return r.MaskName(e.File.Path) + ":" + strconv.Itoa(e.Line)
}
