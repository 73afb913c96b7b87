package answers

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// onlyStep returns a function's statement if it has just one.
func (f function) onlyStep() *syntax.Node {
	n := f.node.Kids[1]
	for n.Is(syntax.Block) && len(n.Kids) == 1 {
		n = n.Kids[0]
	}
	if n.Is(syntax.Block) || n.Is(syntax.Assign) {
		return nil
	}
	return n
}

// fixedAnswer reads a function that only returns a value written in it.
func (f function) fixedAnswer() (special, bool) {
	step := f.onlyStep()
	if step == nil {
		return special{}, false
	}
	s := (&reader{body: body{function: f}}).outcome(step)
	s.place = placeOf(f.file, step.Start, step.End)
	// A constant with a name of its own is a default, or is shared with the tests.
	isNamed := s.answer.At.Is(syntax.Ident) || s.answer.At.Is(syntax.Member) || s.answer.Is(literal.Symbol)
	return s, s.outcome == Returns && len(s.answer.Atoms) > 0 && !isNamed && !f.callsItsFile()
}

// callsItsFile reports whether the function calls another that its own file declares.
func (f function) callsItsFile() bool {
	for n := range f.node.All() {
		if _, declared := outlineOf(f.file).named[n.Last()]; declared && n.Is(syntax.Call) {
			return true
		}
	}
	return false
}

// onlyAnswer returns the new constant that is all of the function, or nil.
func (j *join) onlyAnswer() *special {
	if s, ok := j.fixedAnswer(); ok && s.isNew() && j.name != "" {
		return &s
	}
	return nil
}

func (f function) takesInput() bool {
	return slices.ContainsFunc(f.node.Kids[0].Kids, func(p *syntax.Node) bool { return p.Is(syntax.Ident) && !selves.Has(p.Name) })
}

// mayBeStub tells a constant in place of a computation from a name, a version or a default.
func (j *join) mayBeStub() bool {
	weight := weigh(j.constant.answer)
	if j.wasThere(j.constant) && weight > edge {
		return false
	}
	if j.was == nil {
		return j.takesInput() && weight > edge
	}
	old, wasFixed := j.was.fixedAnswer()
	switch {
	case wasFixed && (weigh(old.answer) > edge || old.answer.Equal(j.constant.answer)):
		return false
	case j.takesInput():
		return weight > edge || j.was.node.Kids[1].Size() < 10
	}
	return weight > edge && j.was.computes && !j.constant.answer.Is(literal.Text) || weight == arbitrary && j.was.computes
}

// stub finds a test that passes the function an input and expects its constant.
func (j *join) stub() (Answer, bool) {
	answer := j.constant.answer
	i := slices.IndexFunc(j.tests.examples, func(e facts.Example) bool {
		least := ordinary
		if e.Added {
			least = peculiar
		} else if weigh(answer) > edge && j.takesInput() {
			least = edge
		}
		return e.Names[j.name] && slices.ContainsFunc(e.Expected, answer.Equal) &&
			(!e.Added || weigh(answer) >= peculiar && j.takesInput() && !answer.Is(literal.Text)) &&
			slices.ContainsFunc(e.Inputs, func(v literal.Value) bool { return weigh(v) >= least && !v.Equal(answer) })
	})
	if i < 0 {
		return Answer{}, false
	}
	found := j.report(j.constant, j.tests.examples[i])
	found.Always = true
	return found, true
}
