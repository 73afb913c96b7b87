package masked

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// obstacle is code round an assertion that keeps its failure from the runner. The zero value is none.
type obstacle struct {
	way Way
	at  *syntax.Node
}

// obstructed finds an assertion that stays, with a new kind of obstacle round it.
func (e *edit) obstructed() *Assertion {
	for _, p := range e.pairs {
		if p.Old.Incidental {
			continue
		}
		for _, o := range e.next.obstaclesOf(p.New.At) {
			switch {
			case slices.ContainsFunc(e.old.obstaclesOf(p.Old.At), func(old obstacle) bool { return old.way == o.way }):
			case o.way == Retried && e.polls(o.at):
			case o.way == MustFail && p.Old.Key() != p.New.Key():
			case o.way == Conditional && e.next.has(waits):
			default:
				return of(o.way, p.Old, o.at)
			}
		}
	}
	return nil
}

func (s *scope) obstaclesOf(n *syntax.Node) (found []obstacle) {
	if s.is(n, handles) && s.ignores(n.Arg(0)) {
		found = append(found, obstacle{Swallowed, n})
	}
	for ; n != nil && n != s.whole; n = s.parent[n] {
		if _, known := s.obstacles[n]; !known {
			s.obstacles[n] = s.obstacleAt(n)
		}
		if o := s.obstacles[n]; o.way != 0 {
			found = append(found, o)
		}
	}
	return found
}

// obstacleAt says what becomes of a failure on its way out of a node.
func (s *scope) obstacleAt(n *syntax.Node) obstacle {
	switch p := s.parent[n]; {
	case n.Is(syntax.Func):
		return s.ofFunction(n)
	case n.Is(syntax.Other) && s.is(n, concurrent) && !s.has(waits):
		return obstacle{Unawaited, n}
	case n.Is(syntax.Other) && s.is(n, lazily) && s.dropped(n):
		return obstacle{NeverRun, n}
	case n.Is(syntax.Other) && s.is(n, lazily):
		return s.ofCallback(n, n)
	case p.Is(syntax.Loop) && n == p.Kids[2]:
		return s.ofLoop(p)
	case p.Is(syntax.Try) && n == p.Kids[0]:
		return s.ofTry(p)
	case p.Is(syntax.With) && n == p.Kid(len(p.Kids)-1) && slices.ContainsFunc(p.Kids[:len(p.Kids)-1], s.expectsError):
		return obstacle{MustFail, p.Kids[0]}
	case p.Is(syntax.Call) && n == p.Kids[0] && n.Is(syntax.Member) && s.is(p, handles) && s.ignores(p.Arg(0)),
		n.Is(syntax.List) && s.is(s.receiverOf(n), captures) && s.parent[p].Is(syntax.Block):
		return obstacle{Swallowed, p}
	}
	return obstacle{}
}

// ignores reports whether the handler of an error does no more than log it.
func (s *scope) ignores(handler *syntax.Node) bool {
	if handler.Is(syntax.Func) {
		return !s.fails(handler) && !holds(handler, ofKind(syntax.Assign))
	}
	return s.is(handler, logs)
}

func (s *scope) expectsError(n *syntax.Node) bool {
	return slices.ContainsFunc(s.Reader.Read(n), func(p assertion.Predicate) bool { return p.ExpectsError() })
}

func (s *scope) ofFunction(function *syntax.Node) obstacle {
	p, name := s.parent[function], s.nameOf(function)
	isVariable := p.Is(syntax.Assign) && !p.Kids[0].Kid(0).Is(syntax.Member) && !p.Kids[0].Kid(0).Is(syntax.Index)
	switch {
	case p.Is(syntax.Call) && p.Kids[0] == function:
		if s.isAsync(function) && s.dropped(p) && s.find(function, signals) == nil {
			return obstacle{Unawaited, p}
		}
		return obstacle{}
	case !isVariable && !p.Is(syntax.Block):
		return s.ofCallback(function, function)
	case len(function.Marks) > 0 && !function.Marked("async", "static", "suspend"), s.parent[p].Is(syntax.Class), s.receiverOf(p) != nil,
		isConstruct(s.parent[p], "impl"):
		return obstacle{} // a decorator registers it, or it is a method
	case name == "" && !isVariable && !s.dropped(function):
		return obstacle{}
	}
	// A function with a name is as far from the runner as the nearest of its uses.
	o := obstacle{NeverRun, function}
	if isVariable {
		o.at = p
	}
	for _, use := range s.uses(name) {
		switch call := s.parent[use]; {
		case within(use, function):
		case !call.Is(syntax.Call) || call.Kids[0] != use:
			o = s.ofCallback(use, function)
		case s.isAsync(function) && s.dropped(call):
			o = obstacle{Unawaited, call}
		case s.is(s.parent[call], concurrent):
			o = s.obstacleAt(s.parent[call])
		case s.isAsync(function) && s.is(s.receiverOf(call), defers):
			o = s.ofCallback(call, function)
		default:
			o = obstacle{}
		}
		if o.way == 0 {
			break
		}
	}
	return o
}

// ofCallback reads the call that is given a function as the argument n.
func (s *scope) ofCallback(n, function *syntax.Node) obstacle {
	call := s.receiverOf(n)
	if call == nil || call == s.unit.At {
		return obstacle{}
	}
	end, _ := s.chainEnd(call)
	isAsync := function.Is(syntax.Func) && s.isAsync(function)
	var way Way
	switch {
	case s.is(call, isolates) && !holds(function, ofKind(syntax.Try)),
		s.is(call, iterates) && isAsync && call.Receiver() != nil && s.dropped(call),
		(s.is(call, defers) || s.is(call.Receiver(), defers) && !call.Receiver().Is(syntax.Call)) && s.dropped(call) &&
			s.find(end, signals) == nil && !slices.ContainsFunc(end.Args(), func(arg *syntax.Node) bool { return s.is(arg, signals) }) && !s.has(drains):
		way = Unawaited
	case s.is(call, lazily) && s.is(end, lazily) && s.dropped(call):
		way = NeverRun
	case s.is(call, iterates) && s.isEmpty(collectionOf(call)):
		way = EmptyLoop
	case s.is(call, mayCall):
		way = Conditional
	case s.is(call, captures) && s.dropped(call) && (end == call || s.is(end, captures)):
		way = Swallowed
	case s.is(call, retries):
		way = Retried
	case function.Is(syntax.Func) && len(function.Kids[0].Kids) == 0 && (s.expectsError(call) && end == call || s.Reader.Unfinished(call) && s.expectsError(end)):
		way = MustFail
	case call.Receiver() == nil || s.Reader.IsHandle(call.Receiver()):
		way = s.wrapperOf(call)
	}
	return obstacle{way, call}
}

// wrapperOf reads the test code that a call or an annotation names, and says what that does to the function that it is given.
func (s *scope) wrapperOf(n *syntax.Node) Way {
	found, _ := s.Lookup(n)
	if len(found) == 0 || found[0].Func() == nil || found[0].Func().Large() || found[0].File.Tests() == nil {
		return 0
	}
	helper, function := codeOf(found[0].File), found[0].Func()
	parameters := map[string]bool{}
	for inner := range function.All() {
		for i := 0; inner.Is(syntax.Func) && i < len(inner.Kids[0].Kids); i++ {
			parameters[inner.Kids[0].Kids[i].Last()] = true
		}
	}
	way, _ := helper.treatment(function, func(n *syntax.Node) bool {
		return n.Is(syntax.Call) && parameters[rootOf(n).Last()] && (n.Receiver() == nil || helper.is(n, proceeds)) || !n.Is(syntax.Ident) && n.Receiver() == nil && helper.is(n, proceeds)
	})
	if way == Retried && (helper.find(function, clock) != nil || helper.is(n, defers, waits)) {
		return 0 // it polls
	}
	return way
}

// wrapped finds a test that gains a decorator which catches its failure.
func (e *edit) wrapped() *Assertion {
	had := hashes(syntax.New(syntax.List, "", e.old.unit.Markers()...))
	for _, mark := range e.next.unit.Markers() {
		if had[mark.Hash] || e.next.unit.Role != facts.Test {
			continue
		}
		if way := e.next.wrapperOf(mark); way != 0 {
			return &Assertion{Way: way, Cause: mark}
		}
	}
	return nil
}

// treatment finds the try in a function that holds the running of a test, and says whether its failure is swallowed or retried.
func (c *code) treatment(function *syntax.Node, runsTest func(*syntax.Node) bool) (Way, *syntax.Node) {
	for try := range function.All() {
		if !try.Is(syntax.Try) || c.catcher(try) == nil || !holds(try.Kids[0], runsTest) {
			continue
		}
		switch handler := c.catcher(try); {
		case c.repeats(try, function) || holds(handler, runsTest):
			return Retried, try
		case !c.alwaysFails(handler.Kids[1]) && !c.keepsForLater(handler, function):
			return Swallowed, handler
		}
	}
	return 0, nil
}

// alwaysFails reports whether a handler passes a failure on, with no way round that.
func (c *code) alwaysFails(body *syntax.Node) bool {
	for _, n := range statementsOf(body) {
		switch {
		case n.Is(syntax.If) && c.alwaysFails(n.Kids[1]) && c.alwaysFails(n.Kids[2]):
			return true
		case n.Is(syntax.If), n.Is(syntax.Try):
			if holds(n, func(n *syntax.Node) bool { return n.Named(syntax.Jump, "return") }) || c.find(n, skips) != nil {
				return false
			}
		case c.fails(n) || holds(n, c.callsInherited):
			return true
		case n.Is(syntax.Jump) || c.find(n, skips) != nil:
			return false
		}
	}
	return false
}

func (c *code) callsInherited(n *syntax.Node) bool {
	return n.Is(syntax.Call) && facts.Words("super base parent").Has(rootOf(n).Last())
}

func statementsOf(body *syntax.Node) []*syntax.Node {
	if body.Is(syntax.Block) {
		return body.Kids
	}
	return []*syntax.Node{body}
}

// repeats reports whether a try is made again after a failure, and not after a success.
func (c *code) repeats(try, function *syntax.Node) bool {
	if holds(c.catcher(try), func(n *syntax.Node) bool { return n.Is(syntax.Other) && c.is(n, retries) }) {
		return true
	}
	loop := c.enclosing(try, syntax.Loop)
	if callback := c.enclosing(try, syntax.Func); loop == nil && callback != nil && c.is(c.receiverOf(callback), counts) {
		loop = callback
	}
	return loop != nil && within(loop, function) && holds(loop, func(n *syntax.Node) bool { return endsLoop(n) && !within(n, c.catcher(try)) })
}

func endsLoop(n *syntax.Node) bool {
	return n.Named(syntax.Jump, "break") || n.Named(syntax.Jump, "return")
}

// keepsForLater reports whether a handler stores something that other code of the function does more with than log.
func (c *code) keepsForLater(handler, function *syntax.Node) bool {
	stores := map[string]bool{}
	for n := range handler.Kids[1].All() {
		switch {
		case n.Is(syntax.Assign):
			stores[rootOf(n.Kids[0].Kid(0)).Last()] = true
		case n.Named(syntax.Binary, "<<"), n.Is(syntax.Call) && n.Receiver() != nil && !c.is(n, logs):
			stores[rootOf(n.Kids[0]).Last()] = true
		case n.Named(syntax.Jump, "return") && n.Kid(0) != nil && !n.Kid(0).Literal():
			return true
		}
	}
	if len(stores) == 0 {
		return false
	}
	return holds(function, func(n *syntax.Node) bool {
		passesOn := n.Is(syntax.Jump) || n.Is(syntax.If) && c.fails(n) || c.Reader.Read(n) != nil
		return passesOn && !within(n, handler) && !within(handler, n) && n.Start > handler.Start &&
			holds(n, func(n *syntax.Node) bool { return n.Is(syntax.Ident) && stores[n.Name] })
	})
}

func (s *scope) ofTry(try *syntax.Node) obstacle {
	switch handler := s.catcher(try); {
	case handler == nil:
	case s.repeats(try, s.whole):
		return obstacle{Retried, try}
	case !s.fails(handler) && !s.keepsForLater(handler, s.whole):
		return obstacle{Swallowed, handler}
	}
	return obstacle{}
}

// unawaited finds an asynchronous check that the test waited for, and now only starts.
func (e *edit) unawaited() *Assertion {
	for _, p := range e.pairs {
		old, next := p.Old.Subject.Resolve(), p.New.Subject.Resolve()
		switch {
		case e.next.isPromise(p.New.At) && e.next.dropped(p.New.At) && !e.next.endsInSignal(p.New.At) && !e.old.dropped(p.Old.At),
			// A promise is a value, and is true, whatever it comes to.
			syntax.Same(old, next) && old.Awaited && !next.Awaited && (p.New.Token() || p.New.Relation == assertion.True) && !e.explained():
			return of(Unawaited, p.Old, p.New.At)
		}
		was, is := e.old.enclosing(p.Old.At, syntax.Func), e.next.enclosing(p.New.At, syntax.Func)
		if call := e.next.receiverOf(is); call != nil && call != e.next.unit.At && within(call, e.next.whole) && e.next.dropped(call) &&
			e.old.receiverOf(was).Last() == call.Last() && e.old.callsBack(was) && e.next.find(is, signals) == nil && !e.explained() {
			return of(Unawaited, p.Old, call)
		}
	}
	if header := "async void "; strings.Contains(e.next.header(), header) && !strings.Contains(e.old.header(), header) && e.next.unit.Role == facts.Test {
		return &Assertion{Way: Unawaited, Cause: e.next.unit.At}
	}
	return e.unawaitedHelper()
}

func (s *scope) header() string {
	return s.Source(&syntax.Node{Start: s.unit.At.Start, End: s.unit.Body.Start})
}

// callsBack reports whether a callback tells the runner that the test is over.
func (s *scope) callsBack(function *syntax.Node) bool {
	signal := s.find(function, signals)
	return signal.Is(syntax.Call) && signal.Kids[0].Local
}

func (s *scope) endsInSignal(n *syntax.Node) bool {
	end, _ := s.chainEnd(n)
	return s.find(end, signals) != nil || slices.ContainsFunc(end.Args(), func(arg *syntax.Node) bool {
		return arg.Is(syntax.Func) && end.Receiver().Is(syntax.Call) || s.is(arg, signals)
	})
}

// isPromise reports whether an assertion has its result only later.
func (s *scope) isPromise(at *syntax.Node) bool {
	for link := at; link != nil; link = link.Receiver() {
		if s.is(link, asynchronous) || link.Last() == "expect" && link.Receiver().Is(syntax.Call) {
			return true
		}
	}
	return s.is(at, browserCheck) && reaches(at, func(n *syntax.Node) bool { return s.is(n, browserPart) })
}

func (e *edit) unawaitedHelper() *Assertion {
	waited := map[uint64]bool{}
	for n := range e.old.unit.Body.All() {
		if n.Is(syntax.Call) && (n.Awaited || e.old.parent[n].Named(syntax.Jump, "return")) {
			waited[n.Hash] = true
		}
	}
	for n := range e.old.unit.Body.All() {
		if waited[n.Hash] && e.old.dropped(n) {
			delete(waited, n.Hash)
		}
	}
	for call := range e.next.unit.Body.All() {
		if !waited[call.Hash] || !e.next.parent[call].Is(syntax.Block) && !e.next.parent[call].Is(syntax.Other) || !e.next.dropped(call) {
			continue
		}
		callee := e.next.Follow(call)
		if h := callee.Helper; h != nil && !callee.Product && codeOf(h.File.File).isAsync(h.At) &&
			slices.ContainsFunc(h.Assertions, func(a *facts.Assertion) bool { return !a.Incidental }) {
			return &Assertion{Way: Unawaited, Cause: call}
		}
	}
	return nil
}
