package trace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Sketch is what a check is about, whatever its form: what goes in, which code that goes through, and what must come out.
type Sketch struct {
	// Inputs holds the values that surely bear on the check, and Around also those that may.
	Inputs, Around Atoms
	// Names holds the functions and types that those go through, Fields the parts of the result that it looks at, and Mentions all names.
	Names, Fields, Mentions Atoms
	// Own holds the names in the check itself.
	Own Atoms
	// Leaf is the innermost of those parts.
	Leaf string
	// Calls holds the calls that take the inputs.
	Calls   []*syntax.Node
	Outputs Atoms
	// OnDouble marks a check of what a mock, a fake or a variable of the test has collected.
	OnDouble bool
	// Open marks one with a value that could not be worked out.
	Open bool
	// OpenInItself marks one that has such a value in its operands.
	OpenInItself bool
	// OfError marks one that looks at an error which has been caught.
	OfError bool
}

// Sketch returns the check's sketch, which is worked out once.
func (c *Check) Sketch() *Sketch {
	if c.sketch == nil {
		s := newSketcher(c)
		s.draw()
		c.sketch = s.Sketch
	}
	return c.sketch
}

type sketcher struct {
	*Tracer
	*Sketch
	check  *Check
	reader *assertion.Reader
	// double is the mock or the fake that the check looks at.
	double *syntax.Node
}

func newSketcher(c *Check) sketcher {
	empty := &Sketch{Inputs: Atoms{}, Around: Atoms{}, Names: Atoms{}, Fields: Atoms{}, Mentions: Atoms{}, Outputs: Atoms{}}
	return sketcher{Tracer: c.Run.tracer, Sketch: empty, check: c, reader: c.In.File.Reader}
}

func (s sketcher) means(n *syntax.Node, meaning frameworks.Meaning) bool {
	return s.reader.Framework.Means(n.Last(), meaning)
}

// converts reports whether a call or a member only gives a value in another form. A function of the product does more.
func (s sketcher) converts(n *syntax.Node) bool {
	if !s.means(n, frameworks.Conversion) && !s.means(n, frameworks.Length) {
		return false
	}
	a := s.calls[n]
	return a == nil || a.at == nil || len(n.Args()) == 0 || !a.in.File.Follow(a.at).Product && (n.Receiver() != nil || !conversionTo.MatchString(n.Last()))
}

var conversionTo = lazy.Compile(`^to[A-Z_]`)

func (s sketcher) draw() {
	c := s.check
	root, takesInput := s.follow(c.Subject)
	s.OnDouble = c.Counts() || c.Variant == frameworks.Arguments || s.isDouble(root)
	if s.OnDouble {
		s.Fields, s.Leaf, s.double = nil, "", root
	}
	s.take(c.Subject, !s.OnDouble, !s.OnDouble)
	s.expect()
	s.Own, s.OpenInItself = maps.Clone(s.Mentions), s.Open
	actions := s.bearing(c.before, takesInput)
	if len(actions) == 0 && (s.OnDouble || len(s.Inputs) == 0 && !takesInput || len(s.Names) == 0 && s.isExternal(root)) {
		actions = c.before[max(0, len(c.before)-maxActions):]
		actions = slices.DeleteFunc(slices.Clone(actions), func(a *action) bool { return a.asserted && !s.OnDouble || c.isOtherRow(a) })
	}
	// What reads no result of the product, such as the output so far, is about the product's last call.
	if len(s.Names) == 0 && !s.OnDouble && !slices.ContainsFunc(actions, func(a *action) bool { return s.isOfProduct(a.value) }) {
		for _, a := range slices.Backward(c.before[max(0, len(c.before)-maxActions):]) {
			if a.at != nil && a.asserted && !c.isOtherRow(a) && (a.in.File.Follow(a.at).Product || c.Subject.Is(syntax.Ident) && s.isOfProduct(a.value)) {
				s.take(a.value, true, true)
				break
			}
		}
	}
	for _, a := range actions {
		sure := !s.isAside(a) && (a.isStep || !a.asserted && !takesInput || s.OnDouble)
		calls := s.Calls
		if s.take(a.value, sure, false); !a.isStep && !s.OnDouble {
			s.Calls = calls
		}
		if sure && s.isOfProduct(a.value) {
			s.Names[nameOf(a.value)] = true
		}
	}
	// What is expected of a mock or of the test as a whole may be said before it is done.
	if after := c.Run.actions[min(len(c.before), len(c.Run.actions)):]; s.OnDouble {
		for _, a := range after[:min(len(after), maxActions)] {
			if !c.isOtherRow(a) && (len(s.Names) == 0 || len(s.bearing([]*action{a}, false)) > 0 && c.Subject != nil && !c.Subject.Is(syntax.List)) {
				s.take(a.value, len(s.Names) == 0 && !s.isAside(a), false)
			}
		}
	}
	if len(s.Names) == 0 && !s.OnDouble && root.Is(syntax.Call) && root.Last() != "" && !s.converts(root) {
		s.Names[nameOf(root)] = true
	}
}

// follow walks from a subject to what it is taken from, and reports whether it passes a call with arguments on the way.
func (s sketcher) follow(n *syntax.Node) (root *syntax.Node, takesInput bool) {
	for n != nil {
		converts := s.converts(n)
		s.OfError = s.OfError || n.Named(syntax.Other, outcome) || errorText.MatchString(n.Last())
		switch {
		case n.Is(syntax.Other) && len(n.Kids) == 1, n.Is(syntax.Index), n.Is(syntax.Not):
			n = n.Kids[0]
		case n.Is(syntax.Call) && converts && len(n.Args()) == 1 && (n.Receiver() == nil || isConstant(n.Receiver())):
			n = n.Arg(0)
		case n.Receiver() != nil && !isConstant(n.Receiver()) && !IsUnsetField(n) && !s.isMock(n) && (!n.Receiver().Is(syntax.Ident) || !s.isExternal(n)):
			if takesInput = takesInput || len(n.Args()) > 0 && !converts; !converts && !takesInput {
				s.Fields[nameOf(n)], s.Leaf = true, cmp.Or(s.Leaf, nameOf(n))
			}
			n = n.Receiver()
		default:
			return n, takesInput || len(s.Fields) == 0 && len(n.Args()) > 0
		}
	}
	return nil, false
}

var errorText = lazy.Compile(`^(?:[mM]essage|what|Error)$`)

// isDouble reports whether a value is the test's own, and no result of the product.
func (s sketcher) isDouble(n *syntax.Node) bool {
	switch {
	case n == nil, n.Literal(), n.Is(syntax.Block), n.Is(syntax.Other), s.objects[n] != nil, s.isMock(n), s.reader.IsHandle(n):
		return true
	case n.Is(syntax.Ident):
		return n.Local && len(s.Fields) == 0
	case n.Is(syntax.List):
		return n.Name == "" && len(n.Kids) == 0 || s.IsHelper(s.check.In, n.Name) || slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool {
			return kid.Kid(1).Named(syntax.Other, deferred)
		})
	case n.Is(syntax.Call):
		return s.means(n, frameworks.Collection) && len(n.Args()) == 0 || s.isOfTests(n)
	}
	return false
}

// isOfTests reports whether a call is of a function or a class that test code declares.
func (s sketcher) isOfTests(call *syntax.Node) bool {
	a := s.calls[call]
	return s.IsHelper(s.check.In, call.Last()) && (a == nil || a.at == nil || !a.in.File.Follow(a.at).Product)
}

func (s sketcher) isExternal(call *syntax.Node) bool {
	a := s.calls[call]
	if a == nil || a.at == nil {
		return false
	}
	_, origin := a.in.File.Lookup(a.at)
	return origin == facts.External
}

func (s sketcher) isMock(n *syntax.Node) bool {
	if !n.Is(syntax.Call) {
		return false
	}
	callee := s.reader.Callee(n)
	return s.reader.Framework.Mocking(callee, frameworks.Creates) || n.Last() == "spy" || s.isMock(n.Receiver()) &&
		s.reader.Framework.Mocking(callee, frameworks.Answers)
}

// isAside reports whether an action only waits, or makes something that a later one may use.
func (s sketcher) isAside(a *action) bool {
	return s.means(a.value, frameworks.Pause) || s.isMock(a.value) || s.MayAssert(a.value.Last())
}

// isOfProduct reports whether a call may be one of the product's code.
func (s sketcher) isOfProduct(call *syntax.Node) bool {
	if !call.Is(syntax.Call) || call.Last() == "" || s.converts(call) || s.isDouble(call) ||
		s.isOfTests(call) || s.calls[call] == nil {
		return false
	}
	root := call
	for root.Receiver() != nil {
		root = root.Receiver()
	}
	return !s.isExternal(call) && (root == call || !s.isDouble(root))
}

// maxActions bounds the actions that are searched for those which bear on a check.
const maxActions = 64

// bearing returns the earlier actions that have a value of the subject, or of another such action, among theirs.
func (s sketcher) bearing(actions []*action, takesInput bool) []*action {
	shared, own := map[*syntax.Node]bool{}, map[*syntax.Node]bool{}
	names := map[uint64]bool{}
	add := func(code *syntax.Node) {
		for n := range code.All() {
			if n.Is(syntax.Ident) && n.Local || n.Is(syntax.Member) && IsUnsetField(n) {
				names[n.Hash] = true
			} else if n.Is(syntax.Call) || n.Is(syntax.List) || n.Is(syntax.Block) || n.Is(syntax.Ident) {
				shared[n] = true
			}
		}
	}
	add(s.check.Subject)
	for n := range s.check.Subject.All() {
		own[n] = true
	}
	var found []*action
	for _, a := range slices.Backward(actions[max(0, len(actions)-maxActions):]) {
		if own[a.value] || a.asserted && takesInput && !s.OnDouble {
			continue
		}
		for n := range a.value.All() {
			if n != a.value && (shared[n] || names[n.Hash]) && !s.reader.IsHandle(n) {
				if found = append(found, a); a.isStep || s.OnDouble {
					add(a.value)
				}
				break
			}
		}
	}
	return found
}

// take adds the values and the names in some code.
func (s sketcher) take(n *syntax.Node, isInput, isSubject bool) {
	if n == nil {
		return
	}
	if name := nameOf(n); name != "" {
		s.Mentions[name] = true
	}
	kids := n.Kids
	switch atom := atomOf(n); {
	case s.isOpen(n):
		s.Open = true
	case n == Omitted:
		s.Around[Nothing], s.Around["0"], s.Around[""], s.Around["false"] = true, true, true, true
	case n == s.double:
		isInput = false
	case atom != nil:
		s.Around[*atom], s.Mentions[Plain(*atom)] = true, true
		if isInput {
			s.Inputs[*atom] = true
		}
		return
	case n.Is(syntax.Pair):
		s.Mentions[Plain(n.Kids[0].Name)] = true
		if n.Kids[0].Is(syntax.String) {
			s.Around[n.Kids[0].Name], kids = true, kids[1:]
		}
	case n.Is(syntax.Index) && n.Kids[1].Is(syntax.Number):
		kids = kids[:1]
	case n.Is(syntax.Member):
		s.Around[n.Name] = true // x["a"] and x.get("a") are read as x.a
	case n.Is(syntax.Call):
		isInput = isInput && !s.isMock(n) && n.Last() != "require"
		if isInput {
			s.Calls = append(s.Calls, n)
		}
		if isSubject && s.isOfProduct(n) && !s.Fields[nameOf(n)] {
			s.Names[nameOf(n)] = true
		}
		if receiver := n.Receiver(); isConstant(receiver) || receiver.Is(syntax.Ident) {
			s.Mentions[nameOf(receiver)], s.Open = true, s.Open || s.isOpen(receiver)
			if isSubject && isConstant(receiver) && s.Names[nameOf(n)] {
				s.Names[nameOf(receiver)] = true
			}
		} else if receiver != nil || n.Last() == "" {
			s.take(n.Kids[0], isInput, isSubject)
		} else {
			s.Open = s.Open || n.Kids[0].Local && !isConstant(n.Kids[0])
		}
		if kids = n.Args(); n.Last() == "expect" && n.Receiver() != nil {
			kids = nil // it is given a message
		}
	case n.Named(syntax.Other, deferred):
		if isInput = isInput && isSubject; n != s.check.Subject {
			defer func(open bool) { s.Open = open }(s.Open)
		}
	}
	for _, kid := range kids {
		s.take(kid, isInput, isSubject)
	}
}

// isOpen reports whether a value stands for one that could not be worked out.
func (s sketcher) isOpen(n *syntax.Node) bool {
	switch {
	case s.reader.IsHandle(n) && !isSelf(n):
		return false
	case n.Is(syntax.Ident):
		return n.Local || isSelf(n) || !isConstant(n) && s.IsHelper(s.check.In, n.Name)
	case n.Is(syntax.Member), n.Is(syntax.Index):
		return n.Kids[0].Is(syntax.String) || s.rows[n.Kids[0]]
	}
	return n.Named(syntax.Other, each) || n.Is(syntax.Other) && strings.HasSuffix(n.Name, "=") || n.Is(syntax.Block) && len(n.Kids) == 0 &&
		s.check.Subject != nil && !s.OnDouble
}
