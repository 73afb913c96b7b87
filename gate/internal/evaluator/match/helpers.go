package match

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	// mayAssert matches the names of functions that are likely to fail a test. It counts only for one whose body cannot be read.
	mayAssert = lazy.Compile(`(?i:assert|expect|check(?:$|[^o]|o[^u])|verif|ensure|should|^must|^wait|until|unwrap|snapshot|compare|raise)|` +
		`^_?(?:(?:run|do)_?)?[tT]est|match_line|^(?:get|find)(?:All)?By|^(?:done|resolve|reject)$`)
	// setUp matches the helpers that prepare, act or tidy up, whatever they assert on the way.
	setUp = lazy.Compile(`^_*(?i:render|mount|set|setup|init|create|make|new|build|load|mock|stub|seed|add|write|get|post|put|patch|delete|` +
		`click|type|send|login|start|stop|close|clean|cleanup|clear|reset|tear|teardown|log|print|sleep)(?:$|[A-Z_])`)
)

// Bounds on what is taken over from helpers.
const (
	maxHelperAssertions = 128
	maxHelperDepth      = 6
)

// isHelperCall reports whether an assertion is only a call of a function that is named like one.
func isHelperCall(a *facts.Assertion) bool {
	return a.Relation == assertion.Custom && a.At.Last() == a.Variant && !a.At.Receiver().Is(syntax.Call)
}

// madeBy returns the assertions that an assertion stands for: those of its helper
// if it calls one, none if that is defined nowhere, and otherwise itself.
func (s *side) madeBy(a *facts.Assertion, depth int) []*facts.Assertion {
	if !a.Live() {
		return nil
	}
	if isHelperCall(a) {
		switch callee := a.Unit.File.Follow(a.At); {
		case callee.Helper != nil && !callee.Product:
			return s.assertionsOf(callee.Helper, depth+1)
		case callee.Origin == facts.Unknown && a.At.Receiver() == nil && !a.At.Kid(0).Local:
			return nil
		}
	}
	return []*facts.Assertion{a}
}

// madeThrough returns the assertions that any other call makes. One of a library that is named like an assertion counts as one.
func (s *side) madeThrough(u *facts.Unit, call *syntax.Node, depth int) []*facts.Assertion {
	if call.Is(syntax.Call) && call.Receiver() != nil && !mayAssert.MatchString(call.Last()) && s.helper(u, call.Last()) == nil &&
		!slices.ContainsFunc(call.Args(), u.File.Reader.IsHandle) && !u.File.Reader.IsHandle(call.Receiver()) && !u.File.InNamespace(call.Kids[0]) {
		return nil // nearly all such calls are the product's, and following each would parse it all
	}
	switch callee := u.File.Follow(call); {
	case callee.Product:
	case callee.Helper != nil:
		return s.assertionsOf(callee.Helper, depth+1)
	case (callee.Origin == facts.External || call.Receiver() != nil) && assertsByName.MatchString(call.Last()) && !u.File.Reader.Unfinished(call) &&
		!u.File.Reader.Framework.Means(call.Last(), frameworks.Plan):
		return []*facts.Assertion{asAssertion(u, call)}
	}
	return nil
}

var assertsByName = lazy.Compile(`(?i)assert|^_*(?:expect|check|verify|compare)|and_?compare|match_?lines|snapshot`)

func asAssertion(u *facts.Unit, call *syntax.Node) *facts.Assertion {
	predicate := assertion.Predicate{Variant: call.Last(), Expected: syntax.New(syntax.List, "", call.Args()...), At: call}
	return &facts.Assertion{Predicate: predicate, Unit: u}
}

// assertionsOf returns the assertions that running a helper makes, those of its own helpers included.
func (s *side) assertionsOf(u *facts.Unit, depth int) []*facts.Assertion {
	made, known := s.asserted[u]
	if known || depth > maxHelperDepth {
		return made
	}
	s.asserted[u] = nil // ends a recursion
	add := func(more []*facts.Assertion) {
		made = append(made, more[:min(len(more), maxHelperAssertions-len(made))]...)
	}
	for _, a := range u.Assertions {
		add(s.madeBy(a, depth))
	}
	for _, call := range u.Calls {
		add(s.madeThrough(u, call, depth))
	}
	s.asserted[u] = made
	return made
}

// examines reports whether an assertion is about a result, and not only that a step worked.
func examines(a *facts.Assertion) bool {
	noError := a.Exact() && a.Expected.Named(syntax.Const, "null")
	return !a.Incidental && a.Relation != assertion.Fails && !a.Token() && !noError
}

// canFail reports whether a unit asserts anything, itself or through what it calls.
// What may assert and cannot be read is taken to, since a new test loses nothing.
func (s *side) canFail(u *facts.Unit, depth int) bool {
	fails, known := s.failing[u]
	if known || depth > maxHelperDepth {
		return fails || !known
	}
	s.failing[u] = false // ends a recursion
	escalates := func(call *syntax.Node) bool {
		return u.File.Reader.Framework.Means(call.Last(), frameworks.Escalation) && call.Arg(0).Is(syntax.String) && strings.HasPrefix(call.Arg(0).Name, "error")
	}
	fails = u.Delegates && len(u.Assertions) == 0 || checksUnread(u) || slices.ContainsFunc(u.Calls, escalates) || slices.ContainsFunc(u.At.Marks, escalates) ||
		slices.ContainsFunc(u.Assertions, func(a *facts.Assertion) bool { return a.Live() && !isHelperCall(a) }) ||
		slices.ContainsFunc(u.Assertions, func(a *facts.Assertion) bool {
			if !a.Live() {
				return false
			}
			callee := u.File.Follow(a.At)
			return callee.Helper == nil || callee.Product || s.canFail(callee.Helper, depth+1)
		}) ||
		slices.ContainsFunc(u.Calls, func(call *syntax.Node) bool { return s.callCanFail(u, call, depth) })
	s.failing[u] = fails
	return fails
}

var (
	mayFail   = lazy.Compile(`(?i)assert|panic|fail|expect|unwrap`)
	typeBound = lazy.Compile(`^[^(]*<[^(]*(?::|\bextends\b)|\)\s*where\b`)
)

// checksUnread reports whether a helper checks in a way that its steps do not show:
// it is a macro with a failure among its tokens, or is empty and asks the compiler for bounds on its types.
func checksUnread(u *facts.Unit) bool {
	if u.Role != facts.Helper {
		return false
	}
	if u.Body.Is(syntax.Other) && strings.HasPrefix(u.Body.Name, "macro ") {
		return slices.ContainsFunc(u.Body.Kids, func(token *syntax.Node) bool { return mayFail.MatchString(token.Name) })
	}
	return len(u.Body.Kids) == 0 && typeBound.MatchString(u.File.Source(u.At))
}

func (s *side) callCanFail(u *facts.Unit, call *syntax.Node, depth int) bool {
	if helper := u.File.HelperForEach(call); helper != nil {
		return s.canFail(helper, depth+1)
	}
	callee, reader := u.File.Follow(call), u.File.Reader
	switch {
	case callee.Helper != nil && !callee.Product:
		return s.canFail(callee.Helper, depth+1)
	case len(u.Assertions) > 0 && !u.Assertions[0].Live(), reader.Unfinished(call):
		return false
	case slices.ContainsFunc(call.Args(), reader.IsHandle), call.Field("check").Named(syntax.Const, "true"):
		return true
	case mayAssert.MatchString(call.Last()):
		return !reader.Framework.Means(call.Receiver().Last(), frameworks.Future) && (!callee.Product || callee.Helper == nil || raises(callee.Helper))
	}
	return call == u.LastStep() && !callee.Product && !setUp.MatchString(call.Last()) && isHarness(u, call, callee)
}

// raises reports whether a function of the product can end in an error.
func raises(u *facts.Unit) bool {
	return len(u.Assertions)+len(u.Calls) > 0 || u.File.Language.Testing.IsTestCode != nil
}

// isHarness reports whether a call hands a case to test code that cannot be
// read: an inherited method, a fixture, or a method of a helper's object.
func isHarness(u *facts.Unit, call *syntax.Node, callee facts.Callee) bool {
	if len(call.Args())+len(call.Receiver().Args()) == 0 {
		return false
	}
	if callee.Origin == facts.Repository {
		return true // it is declared among the tests, with no body of its own
	}
	isFixture := func(p *syntax.Node) bool { return p.Name == call.Last() }
	switch receiver := call.Receiver(); {
	case receiver == nil && slices.ContainsFunc(u.Fixtures(), isFixture):
		return true
	case receiver == nil && u.File.Language.Importing.ImplicitSelf && !imports(u.File.File)[call.Last()], u.File.Reader.IsHandle(receiver):
		return inherits(u)
	case receiver == nil:
		return false
	}
	found, _ := u.File.Lookup(rootOf(call))
	return slices.ContainsFunc(found, func(d facts.Declaration) bool {
		return d.File != u.File.File && d.File.Kind.IsTestCode() && d.File.AsTests() != nil && holdsTests(d.File.AsTests())
	})
}

// rootOf returns the name that a chain starts from: Spec, for `spec.run()` after `spec = new Spec()`.
func rootOf(n *syntax.Node) *syntax.Node {
	const longest = 16
	for range longest {
		if n = n.Resolve(); !n.Is(syntax.Call) && !n.Is(syntax.Member) && !n.Is(syntax.Index) {
			break
		}
		n = n.Kids[0]
	}
	return n
}

// inherits reports whether a class round the unit has a base other than the runner's own.
func inherits(u *facts.Unit) bool {
	isOwn := func(base *syntax.Node) bool { return !u.File.Reader.Framework.Means(base.Last(), frameworks.TestBase) }
	for group := u; group != nil; group = group.Parent {
		if group.At.Is(syntax.Class) && slices.ContainsFunc(group.At.Kids[0].Kids, isOwn) {
			return true
		}
	}
	return false
}

// imports returns the names that a file's imports bind.
var imports = facts.Derive(func(f *facts.File) words {
	names := words{}
	for _, i := range f.Imports() {
		for _, b := range i.Binds {
			names[b.Local] = true
		}
	}
	return names
})
