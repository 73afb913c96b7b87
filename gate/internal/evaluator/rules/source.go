package rules

import (
	"fmt"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/marks"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// onMarks makes a rule's find from its words on the new marks of one topic. They are empty for a mark that it leaves to another rule.
func onMarks(topic source.Topic, words func(p *pass, m *source.Mark) (problem, fix string)) func(*pass) {
	return func(p *pass) {
		for _, m := range marks.Of(p.Change) {
			if m.Topic != topic {
				continue
			}
			problem, fix := words(p, m.Mark)
			if problem == "" {
				continue
			}
			message := problem + ": " + p.Quote(m.Code)
			if b := m.Because; b != nil {
				message += fmt.Sprintf(" (%s:%d has %s)", b.Path, b.Line, p.Quote(b.Code))
			}
			if m.Importer != "" {
				message += ". The file is production code, since " + m.Importer + " imports it"
			}
			p.report(rule.Hit{Path: m.File.Path, Line: m.Line, Content: m.Identity, Message: message, Fix: fix})
		}
	}
}
