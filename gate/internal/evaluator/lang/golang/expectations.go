package golang

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// maxClauses is the longest chain that is searched for EXPECT.
const maxClauses = 16

// expectation reads gomock's m.EXPECT().Send(to).Times(2), which fails the test unless the calls come.
// One that any number of calls satisfies only stubs, and demands nothing.
func expectation(r *assertion.Reader, n *syntax.Node, read []assertion.Predicate) []assertion.Predicate {
	var mode *syntax.Node
	for clauses := 0; n.Is(syntax.Call) && clauses < maxClauses; n, clauses = n.Receiver(), clauses+1 {
		if recorder := n.Receiver(); recorder.Is(syntax.Call) && recorder.Last() == "EXPECT" {
			if mode.Last() == "AnyTimes" {
				return []assertion.Predicate{}
			}
			return r.Called(syntax.New(syntax.Member, n.Last(), recorder.Receiver()), n.Args(), mode)
		}
		switch n.Last() {
		case "Times", "MinTimes", "MaxTimes", "AnyTimes":
			mode = n
		}
	}
	return read
}
