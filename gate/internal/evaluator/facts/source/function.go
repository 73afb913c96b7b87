package source

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A function is what one function answers, and what it remembers between calls.
type function struct {
	file *facts.File
	*named
	answers []answer
	// locals tells, by its first appearance, whether a name lives only as long as a call.
	locals map[string]bool
	// writes holds how it changes the state that outlives a call, by the state's name.
	writes map[string]write
	// isCallee marks one that is read for its caller's sake. Its own calls are not followed.
	isCallee bool
}

// An answer is a value that a function returns.
type answer struct {
	value *syntax.Node
	// conditions are the innermost of those that lead to it.
	conditions []*syntax.Node
	// explicit marks one after a return, where a call too is surely a value.
	explicit bool
}

// A write is the ways in which a function changes some state.
type write uint8

const (
	counts  write = 1 << iota // adds to a number
	records                   // adds to a collection
	flips                     // sets or negates a flag
	toggles                   // negates a flag
	undoes                    // takes from it, resets it, or changes it in a loop
)

const (
	selfNames facts.Words = "self this cls Self $this static"
	// Names of calls, as syntax.Plain spells them.
	countingCalls  facts.Words = "incrementandget getandincrement addandget getandadd fetchadd increment inc addint32 addint64 adduint64 next"
	recordingCalls facts.Words = "append push add insert put set pushback emplace store setdefault merge"
	undoingCalls   facts.Words = "pop remove delete discard clear shift popleft erase decrementandget fetchsub decrement"
	flippingCalls  facts.Words = "swap getandset compareandset compareandswap"
	maxConditions              = 4
)

func newFunction(f *facts.File, of *named) *function {
	fn := &function{file: f, named: of, locals: map[string]bool{}, writes: map[string]write{}}
	fn.declare(of.node.Kids[0])
	fn.readWrites(of.node.Kids[1], false)
	fn.readAnswers(of.node.Kids[1], answer{}, true)
	return fn
}

func (fn *function) declare(pattern *syntax.Node) {
	for n := range pattern.All() {
		if _, seen := fn.locals[n.Name]; n.Is(syntax.Ident) && !seen {
			fn.locals[n.Name] = !selfNames.Has(n.Name) && !strings.HasPrefix(n.Name, "@") && !fn.isStatic(n)
		}
	}
}

// sharedDefault matches a parameter's default that a language may make once for all calls.
var sharedDefault = lazy.Compile(`^\w+=[\[{]`)

// isStatic reports whether a variable is declared to keep its value between calls.
func (fn *function) isStatic(n *syntax.Node) bool {
	before := fn.file.Text[max(min(n.Start, len(fn.file.Text))-80, 0):min(n.Start, len(fn.file.Text))]
	if n.Start < fn.node.Kids[1].Start {
		return sharedDefault.MatchString(fn.file.Text[min(n.Start, len(fn.file.Text)):min(n.End+8, len(fn.file.Text))])
	}
	return strings.HasPrefix(strings.TrimLeft(before[strings.LastIndexAny(before, "\n;{")+1:], " \t"), "static ")
}

// state names the state that an expression stands for, or returns "" for what lives only as long as a call.
func (fn *function) state(n *syntax.Node) string {
	for n.Is(syntax.Index) || n.Is(syntax.Call) && n.Receiver() != nil {
		if n.Is(syntax.Call) {
			n = n.Kids[0]
		}
		n = n.Kids[0]
	}
	root := n
	for root.Is(syntax.Member) || root.Is(syntax.Index) {
		root = root.Kids[0]
	}
	if !root.Is(syntax.Ident) || fn.locals[root.Name] && root.Name != receiverOf(fn.node) || selfNames.Has(n.Name) {
		return ""
	}
	return n.Name
}

func (fn *function) readWrites(n *syntax.Node, inLoop bool) {
	note := func(target *syntax.Node, w write) {
		if name := fn.state(target); name != "" && w != 0 {
			if fn.writes[name] |= w; inLoop {
				fn.writes[name] |= undoes
			}
		}
	}
	switch n.Kind {
	case syntax.Func, syntax.Class:
		return
	case syntax.Ident:
		if _, seen := fn.locals[n.Name]; !seen {
			fn.locals[n.Name] = false
		}
	case syntax.Loop:
		fn.declare(n.Kids[1])
		inLoop = true
	case syntax.Assign:
		fn.readWrites(n.Kids[1], inLoop)
		for _, target := range n.Kids[0].Kids {
			w := fn.assigned(target, n.Kids[1])
			if !target.Is(syntax.Member) && !target.Is(syntax.Index) && !isUpdate(n.Kids[1]) {
				fn.declare(target)
			}
			note(target, w)
		}
		return
	case syntax.Call:
		target := n.Receiver()
		switch name := syntax.Plain(n.Last()); {
		case fn.countedBy(n):
			fn.writes[n.Last()] |= counts
		case countingCalls.Has(name) || name == "add" && len(n.Args()) == 1 && n.Arg(0).Named(syntax.Number, "1"):
			note(target, counts)
			note(n.Arg(0), counts)
		case recordingCalls.Has(name) && slices.ContainsFunc(n.Args(), addsOne):
			note(target, counts)
		case recordingCalls.Has(name):
			note(target, records)
		case flippingCalls.Has(name) && slices.ContainsFunc(n.Args(), func(arg *syntax.Node) bool { return arg.Is(syntax.Const) }):
			note(target, flips)
		case undoingCalls.Has(name):
			note(target, undoes)
		case slices.ContainsFunc(n.Args(), countsItsParameter):
			note(target, counts)
		}
	case syntax.Binary:
		if n.Name == "<<" {
			note(n.Kids[0], records)
		}
	case syntax.Other:
		if code := strings.TrimRight(fn.file.Opening(n), "; "); len(n.Kids) == 1 && (strings.HasPrefix(code, "++") || strings.HasSuffix(code, "++")) {
			note(n.Kids[0], counts)
		} else if len(n.Kids) == 1 && (strings.HasPrefix(code, "--") || strings.HasSuffix(code, "--")) {
			note(n.Kids[0], undoes)
		}
	}
	for _, kid := range n.Kids {
		fn.readWrites(kid, inLoop)
	}
}

// countedBy reports whether a call is of a small function of the file that returns a count of its own calls.
func (fn *function) countedBy(call *syntax.Node) bool {
	const small = 40
	found := functionsOf(fn.file).byName[call.Last()]
	if fn.isCallee || len(call.Args()) > 0 || len(found) != 1 || found[0].node.Size() > small || fn.node.Size() <= found[0].node.Size() {
		return false
	}
	helper := &function{file: fn.file, named: found[0], locals: map[string]bool{}, writes: map[string]write{}, isCallee: true}
	helper.declare(helper.node.Kids[0])
	helper.readWrites(helper.node.Kids[1], false)
	return len(helper.writes) == 1 && helper.reads(lastStep(helper.node), counts) != ""
}

func isUpdate(value *syntax.Node) bool {
	return value.Is(syntax.Other) && len(value.Name) <= 3 && (strings.HasSuffix(value.Name, "=") || value.Name == "++" || value.Name == "--")
}

// countsItsParameter reports whether some code is a small function that adds one to what it is given.
func countsItsParameter(n *syntax.Node) bool {
	if !n.Is(syntax.Func) || n.Size() > maxDetector || len(n.Kids[0].Kids) != 1 {
		return false
	}
	given := n.Kids[0].Kids[0].Name
	for part := range n.Kids[1].All() {
		isUpdated := part.Is(syntax.Assign) && part.Kids[1].Named(syntax.Other, "+=") || part.Last() == "set" && addsOne(part.Arg(0))
		if isUpdated && mention(part.Kids[0], given) != nil {
			return true
		}
	}
	return false
}

func addsOne(n *syntax.Node) bool {
	n = n.Peek()
	return n.Named(syntax.Binary, "+") && (n.Kids[0].Named(syntax.Number, "1") || n.Kids[1].Named(syntax.Number, "1"))
}

// assigned says what an assignment does to its target.
func (fn *function) assigned(target, value *syntax.Node) write {
	switch {
	case value.Named(syntax.Other, "+=") || value.Named(syntax.Other, "++") || addsOne(value):
		return counts
	case value.Named(syntax.Other, "-="), value.Named(syntax.Other, "--"):
		return undoes
	case value.Is(syntax.Not) && value.Kids[0].Hash == target.Hash, value.Named(syntax.Other, "^="):
		return flips | toggles
	case value.Is(syntax.Not), value.Is(syntax.Const) && value.Name != "null" && !target.Is(syntax.Index):
		return flips
	case target.Is(syntax.Index), value.Is(syntax.Call) && value.Last() == "append":
		return records
	}
	return 0
}

// readAnswers finds what a node returns. In the last place of a body, a value needs no return.
func (fn *function) readAnswers(n *syntax.Node, a answer, last bool) {
	under := func(condition *syntax.Node) answer {
		inner := a
		inner.conditions = append(slices.Clone(a.conditions[max(len(a.conditions)-maxConditions+1, 0):]), condition)
		return inner
	}
	switch {
	case n.Is(syntax.Func) || n.Is(syntax.Class):
	case n.Named(syntax.Jump, "return") && len(n.Kids) > 0:
		a.explicit = true
		fn.readAnswers(n.Kids[0], a, true)
	case n.Is(syntax.If):
		fn.readAnswers(n.Kids[1], under(n.Kids[0]), last)
		fn.readAnswers(n.Kids[2], under(n.Kids[0]), last)
	case n.Is(syntax.Block):
		for i, kid := range n.Kids {
			fn.readAnswers(kid, a, last && i == len(n.Kids)-1)
		}
	case isSwitch(n):
		// Each arm compares the subject with something.
		for _, arm := range n.Kids[1:] {
			fn.readAnswers(arm, under(syntax.NewBinary("==", n.Kids[0], syntax.New(syntax.Number, "1"))), last)
		}
	case last && n.Is(syntax.Other) && len(n.Kids) > 0 && holdsAny(n.Name, "match_", "when_", "arrow_"):
		fn.readAnswers(n.Kids[len(n.Kids)-1], a, true)
	case last && !n.Is(syntax.Assign) && !n.Is(syntax.Loop) && !n.Is(syntax.Jump) && !n.Is(syntax.Try) && !n.Is(syntax.With) &&
		(a.explicit || !n.Is(syntax.Call) && !n.Is(syntax.Other)):
		a.value = n
		fn.answers = append(fn.answers, a)
	default:
		for _, kid := range n.Kids {
			fn.readAnswers(kid, a, false)
		}
	}
}

func isSwitch(n *syntax.Node) bool {
	kind, _, _ := strings.Cut(strings.ToLower(n.Name), " ")
	return n.Is(syntax.Other) && len(n.Kids) > 1 &&
		facts.Words("switchstmt switch_statement switch_expression match_statement match_expression when_expression case").Has(kind)
}

// reads returns the name of some state that an expression reads, and that the function changes in one of some ways only.
func (fn *function) reads(n *syntax.Node, ways write) string {
	for part := range n.Expanded() {
		if w := fn.writes[part.Name]; w&ways != 0 && w&undoes == 0 && (part.Is(syntax.Member) || part.Is(syntax.Ident) && !fn.locals[part.Name]) {
			return part.Name
		}
	}
	return ""
}
