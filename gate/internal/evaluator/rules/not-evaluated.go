package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

var _ = define(definition{
	id: "not-evaluated", level: card.LevelNeedsHuman,
	doc: "The evaluator could not read a file, so its rules were not applied to that file. Split or repair the file, or let a " +
		"maintainer read it. The finding is only a warning if the file was unreadable at the base too, if it is generated or " +
		"vendored, or if it is a test file that could be read apart from the code that does not parse. A test file in an " +
		"unsupported language gets a warning when it loses lines.",
	find: notEvaluated,
})

func notEvaluated(p *pass) {
	if p.check == Source {
		for _, f := range p.Head.Changed {
			noteUnparsed(p, f)
		}
		describeReading(p)
	}
	for _, u := range p.TakeUnread() {
		version, report := cmp.Or(u.File.New, u.File.Old), p.report
		if u.Already || source.IsForeign(p.Change, u.File) {
			report = p.warn
		}
		report(rule.Hit{
			Path: u.File.Path, Content: string(version.OID),
			Message: "this file could not be read, so the evaluator's rules were not applied to it: " + p.Quote(u.Cause),
			Fix:     "split or repair the file so that it can be read. If it has to stay as it is, ask a maintainer to read it.",
		})
	}
}

// noteUnparsed notes source code that never reached a parser, or that is not what it looks like.
func noteUnparsed(p *pass, f *facts.File) {
	old := p.Base.File(f.Change.Old)
	if f.Kind == paths.TestData || f.Kind == paths.Snapshot || old != nil && old.OID == f.OID && old.Kind == f.Kind {
		return
	}
	switch cause := source.Unreadable(f); {
	case cause != "":
		already := old != nil && old.Kind == f.Kind && old.Unread == f.Unread && f.Unread != tree.Symlink && source.Unreadable(old) != ""
		p.NoteUnread(facts.Unread{File: f.Change, Cause: cause, Already: already})
	case f.Language != nil && !f.HasGrammar() && f.Kind == paths.Test && old != nil && f.Change.Removes(1, len(old.Lines())):
		cause := "it is a test in " + f.Language.Name + ", a language that is not supported, and it loses lines"
		p.NoteUnread(facts.Unread{File: f.Change, Cause: cause, Already: true})
	}
}

// maxListed is how many paths one note names.
const maxListed = 20

// describeReading says on the card how each file was read.
func describeReading(p *pass) {
	read := map[source.Reading][]string{}
	for _, f := range p.Head.Changed {
		name := f.Path
		if f.Unread != "" {
			name += " (" + f.Unread + ")"
		}
		how := source.ReadingOf(f)
		read[how] = append(read[how], name)
	}
	trees := len(read[source.AsTree]) + len(read[source.InPart])
	p.result.Detail = fmt.Sprintf("%s read as syntax trees, %d as text", text.Count(trees, "file"), len(read[source.AsText]))
	list := func(title string, names []string) {
		if len(names) == 0 {
			return
		}
		note := title + ": " + strings.Join(names[:min(len(names), maxListed)], ", ")
		if len(names) > maxListed {
			note += fmt.Sprintf(" and %d more", len(names)-maxListed)
		}
		p.result.Notes = append(p.result.Notes, note)
	}
	list("text rules only", read[source.AsText])
	list("text rules where it does not parse", read[source.InPart])
	list("not read", read[source.NotRead])
}
