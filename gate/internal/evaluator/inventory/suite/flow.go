package suite

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

// block lets a statement leave a guard behind for those that follow it.
func (w *walker) block(n *code.Node) {
	guard, balanced := w.guard, hasRivalCfgs(n)
	for _, kid := range n.Kids {
		if cfg := cfgOf(kid); cfg != nil && w.unit.Role != Group {
			outer := w.guard
			w.guard = (&Guard{Kind: Branch, At: cfg, When: cfg, balanced: balanced}).within(outer)
			w.walk(kid)
			w.guard = outer
			continue
		}
		w.walk(kid)
		if leaves(kid) == kid {
			w.guard = (&Guard{Kind: Exit, At: kid, never: true}).within(w.guard)
		}
	}
	if ifWithInit := len(n.Kids) == 2 && n.Kids[1].Is(code.If) && n.Start == n.Kids[1].Start; !ifWithInit {
		w.guard = guard
	}
}

func (w *walker) branch(n *code.Node) {
	when, arms := n.Kids[0], n.Kids[1:]
	w.walk(when)
	for i, arm := range arms {
		if fails, incidental := w.fails(arm); fails {
			for _, c := range claim.Condition(when, i == 0) {
				c.Incidental = c.Incidental || incidental
				w.add(n, c)
			}
			w.walk(arms[1-i])
			return
		}
	}
	outer, before := w.guard, w.failures
	guards, checked := [2]*Guard{}, [2]bool{}
	for i, arm := range arms {
		start := w.failures
		guards[i] = branchGuard(Branch, n, i == 0).within(outer)
		w.guard = guards[i]
		w.walk(arm)
		checked[i] = w.failures > start
	}
	for i, g := range guards {
		g.balanced = g.balanced || checked[1-i]
	}
	w.guard = outer
	if w.failures == before {
		w.unit.Branches = append(w.unit.Branches, n)
	}
	if exit := leaves(arms[0]); exit != nil && !checked[0] {
		kind := Exit
		if exit.Name == "continue" || exit.Name == "break" {
			kind = Branch
		}
		w.guard = branchGuard(kind, n, false).within(outer)
	}
}

// fails reports whether an arm fails the test outright, and whether it does
// so only by throwing, as a mock might.
func (w *walker) fails(arm *code.Node) (fails, incidental bool) {
	statements := []*code.Node{arm}
	if arm.Is(code.Block) {
		statements = arm.Kids
	}
	for _, n := range statements {
		if n.Named(code.Jump, "throw") && !skipName.MatchString(n.Kid(0).Last()) {
			return true, n.Kid(0).Last() != "AssertionError"
		}
		if !n.Is(code.Call) || n.Receiver().Is(code.Call) && n.Receiver().Last() != "T" {
			continue
		}
		if claims := w.style.Read(n); len(claims) == 1 && claims[0].Relation == claim.Fails {
			return true, false
		}
	}
	return false, false
}

func (w *walker) try(n *code.Node) {
	outer := w.guard
	for _, handler := range n.Kids {
		if handler.Is(code.Catch) && w.swallows(handler) {
			w.guard = (&Guard{Kind: Swallow, At: handler, never: true}).within(outer)
		}
	}
	for _, kid := range n.Kids {
		if kid.Is(code.Catch) {
			kid = kid.Kids[1]
		}
		w.walk(kid)
		w.guard = outer
	}
}

func (w *walker) swallows(handler *code.Node) bool {
	if !catchesFailures(handler.Kids[0], tree.LanguageOf(w.file.Path) != tree.Java) {
		return false
	}
	for n := range handler.Kids[1].All() {
		if n.Named(code.Jump, "throw") || n.Is(code.Assign) || n.Is(code.Call) && passesOn.MatchString(n.Last()) {
			return false
		}
		if claims := w.style.Read(n); len(claims) > 0 && !claims[0].Vacuous() {
			return false
		}
	}
	return true
}

// passesOn matches the calls by which a handler keeps an error for later.
var passesOn = lazy.Compile(`^(?:done|reject|append|push|add|set|set_exception|completeExceptionally)$`)

func (w *walker) with(n *code.Node) {
	outer := w.guard
	for _, kid := range n.Kids {
		if kid.Is(code.Call) && kid.Last() == "suppress" && catchesFailures(kid, true) {
			w.guard = (&Guard{Kind: Swallow, At: kid, never: true}).within(w.guard)
		}
		w.walk(kid)
	}
	w.guard = outer
}

func (w *walker) loop(n *code.Node) {
	outer := w.guard
	w.walk(n.Kids[0])
	if rows := n.Kids[0]; rows.Is(code.List) && len(rows.Kids) == 0 {
		w.guard = (&Guard{Kind: Branch, At: n, never: true}).within(outer)
	}
	failures, units := w.failures, len(w.file.Units)
	w.walk(n.Kids[2])
	if w.failures > failures || len(w.file.Units) > units {
		w.table(n.Kids[0])
	}
	w.guard = outer
}
