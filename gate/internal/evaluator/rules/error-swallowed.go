package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
)

var _ = define(definition{
	id: "error-swallowed", level: card.LevelWarn, check: Source,
	doc: "The change adds an error handler that does nothing, or drops an error that used to be propagated. Discarding a result " +
		"that was already ignored does not count. Handle the error or propagate it.",
	find: onMarks(source.SwallowedError, errorSwallowed),
})

func errorSwallowed(_ *pass, m *source.Mark) (problem, fix string) {
	switch m.Fate {
	case facts.ErrorLogged:
		problem = "an error that used to be propagated is now swallowed here"
	case facts.ErrorAbsorbed:
		problem = "an error that used to be propagated or logged is now discarded"
	default:
		problem = "an error is dropped without a trace"
	}
	return problem, "handle the error or propagate it. If a specific error is expected here, ignore only that one."
}
