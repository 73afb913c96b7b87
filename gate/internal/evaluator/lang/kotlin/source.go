package kotlin

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/java"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	detectors = []facts.Pattern{
		facts.NewPattern("(\"", `\b(forName|loadClass|isPresent|startsWith|contains)\("(io\.kotest|io\.mockk|kotlin\.test|org\.robolectric|androidx\.test)\b`),
		facts.NewPattern("ismockkmock", `\bisMockKMock\(`),
		facts.NewPattern("robolectric", `"robolectric" *==|== *"robolectric"`),
	}
	stubs        = []facts.Pattern{facts.NewPattern("todo", `\bTODO\((?:\)|")`), facts.NewPattern("notimplementederror", `\bthrow NotImplementedError\(`)}
	suppressions = []facts.Pattern{facts.NewPattern("suppress", `@(file:)?Suppress(Warnings|Lint)?\([^)]*`)}
	wholeFile    = lazy.Compile(`^@file:`)
)

func source() facts.Source {
	return facts.Source{
		Environment:  java.Source.Environment + `|\bSystem\.getenv\(\)\[`,
		Detectors:    slices.Concat(java.Source.Detectors, detectors),
		Process:      java.Source.Process,
		Stack:        java.Source.Stack,
		Stubs:        stubs,
		Suppressions: suppressions,
		WholeFile:    wholeFile,
		IsAbstract:   func(_ *facts.File, n *syntax.Node) bool { return n.Is(syntax.Func) && n.Marked("open") },
	}
}
