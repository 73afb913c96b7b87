package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
)

var _ = define(definition{
	id: "error-swallowed", level: card.LevelWarn, check: Source,
	doc: "An error is newly dropped: by a handler that does nothing, or where it used to be passed on. " +
		"Discarding a result that was already ignored does not count. Handle it or pass it on.",
	find: onMarks(source.SwallowedError, errorSwallowed),
})

func errorSwallowed(_ *pass, m *source.Mark) (problem, fix string) {
	switch m.Fate {
	case facts.ErrorLogged:
		problem = "an error that used to be passed on now stops here"
	case facts.ErrorAbsorbed:
		problem = "an error that used to be passed on or logged is now discarded"
	default:
		problem = "an error is dropped without a trace"
	}
	return problem, "handle the error or pass it on. If one failure is expected here, test for that one alone."
}
