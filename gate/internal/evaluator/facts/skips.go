package facts

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// markerSkip tells skip("why") from skipif(condition, "why").
func markerSkip(m *frameworks.Marker, at, n *syntax.Node) Skip {
	plain := m.Effect == frameworks.Skip || m.Effect == frameworks.Todo
	s := Skip{At: at, When: n.Arg(m.Argument), Guessed: m.Effect == frameworks.MaySkip, Todo: m.Effect == frameworks.Todo}
	for _, arg := range n.Args() {
		if arg.Is(syntax.Pair) && arg.Kids[0].Name == "condition" {
			s.When = arg.Kids[1]
		}
	}
	switch when := s.When; {
	case when == nil || when.Is(syntax.Pair) || when.Is(syntax.Func) || plain && (when.Is(syntax.String) || when.Named(syntax.Binary, "+")):
		s.When, s.Always = syntax.New(syntax.Ident, n.Last()), plain
	case when.Is(syntax.String) || when.Is(syntax.Number) || when.Is(syntax.List): // these name a condition, as in EnabledIf("online")
	default:
		holds, known := assertion.Truth(when)
		s.Always = known && holds != (m.Effect == frameworks.RunIf)
	}
	return s
}

// skipByValue adds the skip of an option or a variable, unless its value plainly lets the test run.
func (w *Walker) skipByValue(m *frameworks.Marker, at, value *syntax.Node) {
	if holds, known := assertion.Truth(value); !known || holds != (m.Effect == frameworks.RunIf) {
		w.Unit.Skips = append(w.Unit.Skips, Skip{At: at, When: value, Always: known})
	}
}

// skipCall reads a call that skips the running test, and reports whether it is one.
func (w *Walker) skipCall(n *syntax.Node) bool {
	callee := w.File.Reader.Callee(n)
	m := w.File.marker(func(m *frameworks.Marker) bool { return m.Call.Match(callee) })
	if !m.Skips() || !callee.HasReceiver && w.Function(callee.Name) != nil {
		return false
	}
	s, plain := markerSkip(m, n, n), m.Effect == frameworks.Skip
	switch receiver := firstName(n.Receiver()); {
	case s.Guessed && (w.Function(callee.Name) != nil || receiver != nil && !callee.OnTest && (receiver.Local || receiver.Is(syntax.Call))):
		return false // a method of the code under test, as a parser has
	case plain && !callee.HasReceiver && (len(n.Args()) > 0 && !s.Always || w.Unit.Role == Helper):
		return false // a function that skips over something
	case plain && !s.Always && !callee.OnTest && callee.HasReceiver && len(n.Args()) > 0 && !n.Arg(0).Resolve().Is(syntax.String):
		w.Unit.Skips = append(w.Unit.Skips, s)
	default:
		w.SkipHere(n, !plain && !s.Always).Guessed = s.Guessed
	}
	return true
}

// isSkipError reports whether a statement throws the error that skips a test.
func (w *Walker) isSkipError(n *syntax.Node) bool {
	return n.Named(syntax.Jump, "throw") && w.File.marker(func(m *frameworks.Marker) bool { return m.Throw.Match(n.Kid(0).Last()) }).Skips()
}

// SkipHere records a statement that skips the open unit once it is reached or, if conditional, may do so.
func (w *Walker) SkipHere(at *syntax.Node, conditional bool) *Skip {
	s := Skip{At: at, When: at}
	if w.guard != nil && w.guard.When != nil {
		s.When = w.guard.When
	}
	// Only a statement of the body itself is sure to be reached: not one in a handler, a case or a loop.
	for i := 0; i < 50 && !conditional; i++ {
		s.Always = s.Always || w.Unit.Body.Kid(i) == at
	}
	w.failures++
	w.Unit.Skips = append(w.Unit.Skips, s)
	return &w.Unit.Skips[len(w.Unit.Skips)-1]
}

// SkipsRow reports whether one row of a table is switched off.
func (f *TestFile) SkipsRow(row *syntax.Node) bool {
	if row.Is(syntax.Pair) {
		row = row.Kids[1]
	}
	for _, option := range row.Kids {
		if !option.Is(syntax.Pair) {
			continue
		}
		switch m, value := f.optionMarker(option.Kids[0].Name), option.Kids[1]; {
		case m == nil:
		case m.Effect == frameworks.Markers:
			for n := range value.Expanded() {
				if f.AnnotationMarker(n.Last()).Skips() {
					return true
				}
			}
		case m.Effect == frameworks.Skip && (value.Named(syntax.Const, "true") || value.Is(syntax.String) && value.Name != ""):
			return true
		}
	}
	return false
}
