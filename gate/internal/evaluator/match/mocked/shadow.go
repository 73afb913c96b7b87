package mocked

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// isTestCode reports whether a declaration is there for tests alone.
func isTestCode(d facts.Declaration) bool {
	if d.File.Kind.IsForTests() {
		return true
	}
	is := d.File.Language.Testing.IsTestCode
	if is == nil {
		return false
	}
	return slices.ContainsFunc(d.File.Root().Kids, func(n *syntax.Node) bool { return d.Node.Within(n) && is(n) })
}

// redefinition returns the test code that a call of the test now leads to, by a
// local definition, an import or a subclass. It is nil if that passes the call on.
func (s *scope) redefinition(call *syntax.Node) *standIn {
	name := call.Last()
	var own *standIn
	for _, at := range s.trace(call.Receiver()) {
		for _, method := range methodsIn(at.Node) {
			if method.Name == name {
				own = &standIn{file: at.in.File.File, at: method}
			}
		}
	}
	if found, _ := s.Lookup(call); own == nil && len(found) > 0 && isTestCode(found[0]) && found[0].Func() != nil {
		own = &standIn{file: found[0].File, at: found[0].Node}
	}
	if own == nil {
		own = s.shadowOf(call)
	}
	if own == nil || callsReal(own, name) {
		return nil
	}
	return own
}

// shadowOf returns the method of a set-up file whose class has the name of the product's, and is nearer to the test: it is of the test's own package.
func (s *scope) shadowOf(call *syntax.Node) *standIn {
	found, _ := s.Lookup(call)
	if len(s.supports) == 0 || len(found) == 0 || found[0].Class == nil || isTestCode(found[0]) {
		return nil
	}
	class := found[0].Class.Name
	isBare := func(at stage) bool { return at.Last() == class && at.Receiver() == nil }
	if !slices.ContainsFunc(s.trace(call.Receiver()), isBare) || s.moduleOf(syntax.New(syntax.Ident, class)) != "" {
		return nil
	}
	for _, support := range s.supports {
		if !support.Mentions([]string{class}) || !slices.Contains(s.Side.Finder().Package(s.File), support.Path) {
			continue
		}
		var outermost *syntax.Node
		for _, d := range support.Declarations() {
			if d.Name == class && d.Class == nil {
				outermost = d.Node
			} else if outermost != nil && d.Class == outermost && d.Name == call.Last() && d.Func() != nil {
				return &standIn{file: support.File, at: d.Node}
			}
		}
	}
	return nil
}

// methodsIn returns the methods of a class, or of an object whose class has no name.
func methodsIn(value *syntax.Node) []*syntax.Node {
	body := value.Arg(len(value.Args()) - 1)
	if value.Is(syntax.Class) {
		body = value
	}
	if body.Is(syntax.Class) {
		body = body.Kids[1]
	}
	if !body.Is(syntax.Block) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(body.Kids), func(n *syntax.Node) bool { return !n.Is(syntax.Func) })
}

// callsReal reports whether a function of the tests only wraps the product's of the same name.
func callsReal(own *standIn, name string) bool {
	tests := own.file.AsTests()
	if tests != nil && (reader{tests}).alters(own.function(), name) {
		return false
	}
	for n := range own.at.Kids[1].All() {
		if !n.Is(syntax.Call) {
			continue
		}
		found, _ := own.file.Lookup(n)
		isOwn := len(found) > 0 && found[0].Node == own.at
		if n.Last() == name && !isOwn || len(found) > 0 && found[0].Name == name && !isTestCode(found[0]) ||
			tests != nil && (reader{tests}).holds(n.Kids[0], frameworks.CallsThrough) {
			return true
		}
	}
	return false
}

// handsOn reports whether a function of the tests calls any of the product's, and leaves the result alone.
func handsOn(own *standIn, name string) bool {
	tests := own.file.AsTests()
	if tests == nil || (reader{tests}).alters(own.function(), name) {
		return false
	}
	for n := range own.at.Kids[1].All() {
		if n.Is(syntax.Call) && tests.Follow(n).Product {
			return true
		}
	}
	return false
}

// productFunction returns the product's function of a name in a file, unless it is left for a subclass to write.
func productFunction(f *facts.File, name string) *facts.Declaration {
	if f == nil {
		return nil
	}
	for _, d := range f.Declarations() {
		if d.Name != name || d.Func() == nil || isTestCode(d) {
			continue
		}
		if last := lastStep(d.Func()); d.Func().Kids[1].Size() > 2 && (!last.Named(syntax.Jump, "throw") || len(d.Func().Kids[1].Kids) > 1) {
			return &d
		}
	}
	return nil
}

// namesakeDeclares reports whether the module that a test file is named after has a function.
func (s *scope) namesakeDeclares(call *syntax.Node) bool {
	if call.Receiver() != nil && !s.extendsSubject(call) {
		return false
	}
	for _, name := range s.Side.Finder().Named(s.File, subjectOf(s.File)) {
		if d := productFunction(s.Side.Open(name), call.Last()); d != nil && (d.Class == nil) == (call.Receiver() == nil) {
			return true
		}
	}
	return false
}

// extendsSubject reports whether a method is of a class that has the name of the one under test, or extends that.
func (s *scope) extendsSubject(call *syntax.Node) bool {
	found, _ := s.Lookup(call)
	if len(found) == 0 || found[0].Class == nil {
		return false
	}
	class, subject := found[0].Class, subjectOf(s.File)
	for base := range class.Kids[0].All() {
		if plain(base.Last()) == subject {
			return true
		}
	}
	return plain(class.Name) == subject || !isTestCode(found[0])
}
