package source

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Names as syntax.Plain spells them.
const (
	// wrappers make a value of what they are given, or an empty one, and compute nothing.
	wrappers facts.Words = "ok some success successful succeeded resolve resolved of ofnullable just from fromresult completedfuture new default make " +
		"list dict set tuple vec array map arraylist hashmap hashset linkedlist dictionary listof mapof setof mutablelistof " +
		"string tostring toowned into freeze decimal bigdecimal valueof"
	// bareResults are the named values that say "done" or "nothing".
	bareResults facts.Words = "ok success valid completedtask unit nullopt nullptr none zero default notimplemented"
)

var (
	// unfinished matches a comment that admits that the code beside it is not the real thing.
	unfinished = lazy.Compile(`(?i)\b(todo|fixme|xxx|hack|wip|for now|for the moment|placeholder|stub(bed)?|temporar\w+|later|simplified|` +
		`pretend|simulated?|hard-?coded|dummy|not yet|to be (done|implemented|written))\b`)
	// retired matches the words by which code says that it is meant to do nothing.
	retired = lazy.Compile(`(?i)deprecat|obsolete|\bno-?ops?\b|no longer|compatib|does nothing|do nothing|nothing to|no effect|intentional|` +
		`any ?more|by default|subclass|(can|may|should|to) (be )?overrid`)
	// asksSettings matches code that only looks up a choice, which may since have been made for good.
	asksSettings = lazy.Compile(`(?i)flag|feature|toggle|enabled|version|config|setting|env\b|platform|supports`)
	// doesNothing matches the names of the types whose job that is.
	doesNothing = lazy.Compile(`\b(no ?op|nop|null|nil|empty|default|base|abstract|dummy|fake|mock|stub|discard|always|never|allow|disabled)`)
	// promisesWork matches the names of functions that cannot do their job without their input.
	promisesWork = lazy.Compile(`^(validate|verify|authenticate|authori[sz]e|is valid|save|persist|store|send|upload|charge|encrypt|sanitize|parse|` +
		`calculate|compute)\b`)
)

// hollowed finds the functions of the head that do no work: those that did at the base, and new ones that claim to.
func (o *outline) hollowed(others []*Mark) (marks []*Mark) {
	if !o.isNew || !o.isProduct() {
		return nil
	}
	for fn := range o.editedFunctions() {
		fails := fn.onlyFails()
		if fn.nested || fn.constructs() || o.tests.Hold(fn.node.Start) || !fails && !fn.isHollow() || !isAdded(o.File, fn.node) && !fn.isRewritten() ||
			slices.ContainsFunc(others, func(m *Mark) bool { return (m.Topic == TestAwareness || m.Lost > 0) && m.isIn(fn.node) }) {
			continue
		}
		remarks := o.remarksOn(fn.node)
		admits, old := unfinished.MatchString(remarks), fn.earlier()
		switch {
		case !admits && retired.MatchString(remarks), doesNothing.MatchString(spaced(fn.owner)):
		case old != nil && fn.guts(old) && !fails:
			marks = append(marks, o.gutted(fn))
		case old != nil && fn.guts(old):
			marks = append(marks, o.markStub(fn))
		case old != nil, o.abstract.Hold(fn.node.End-1) && len(fn.answers) == 0:
		case admits && (fn.takesInput() || len(fn.answers) == 0 || fn.isNewlyTested()),
			!fails && fn.takesInput() && promisesWork.MatchString(spaced(fn.name)) && fn.isNewlyTested() && !fn.node.Marked("override", "Override"):
			marks = append(marks, o.markStub(fn))
		}
	}
	return marks
}

// onlyFails reports whether the function's first step is to fail.
func (fn *function) onlyFails() bool {
	all := steps(fn.node.Kids[1])
	if len(all) == 0 {
		return false
	}
	first := all[0]
	if first.Named(syntax.Jump, "return") {
		first = first.Kid(0)
	}
	return first.Named(syntax.Jump, "throw") || first.Is(syntax.Call) && first.Receiver() == nil && facts.Words("panic unimplemented todo abort").Has(syntax.Plain(first.Last()))
}

// isRewritten reports whether a function had other code at the base, as it has where lines are only deleted.
func (fn *function) isRewritten() bool {
	old := fn.earlier()
	return old != nil && old.node.Kids[1].Hash != fn.node.Kids[1].Hash
}

func (m *Mark) isIn(n *syntax.Node) bool {
	return m.File.Line(n) <= m.Line && m.Line <= m.File.LineAt(n.End)+1
}

func (o *outline) markStub(fn *function) *Mark {
	m := o.mark(Stub, syntax.Span{Start: fn.node.Start, End: min(fn.node.End, fn.node.Start+overlap)})
	m.Form, m.Function = Hollow, fn.name
	return m
}

// gutted marks a function that has lost its work. It fools a test only if an old one still calls it, and no new one does.
func (o *outline) gutted(fn *function) *Mark {
	call := fn.oldCall()
	if call == nil || fn.isNewlyTested() {
		return o.markStub(fn)
	}
	m := o.markGaming(Hollow, fn.node, fn.name)
	m.Because = call
	return m
}

// remarksOn returns the annotations and comments of a function, with the lines just above it.
func (o *outline) remarksOn(function *syntax.Node) string {
	const above = 12
	at := extent(function)
	for line, n := o.lineOf(at.Start)-1, 0; line > 0 && n < above; line, n = line-1, n+1 {
		if code := strings.TrimSpace(o.text(o.line(line))); code == "" || !o.comments.Hold(o.line(line).End-1) && !strings.ContainsAny(code[:1], "@#[") {
			break
		}
		at.Start = o.line(line).Start
	}
	// A comment may trail the last statement of a body that no bracket closes.
	at.End = o.line(o.lineOf(at.End - 1)).End
	remarks := []string{o.text(syntax.Span{Start: at.Start, End: max(function.Start, at.Start)})}
	for _, mark := range function.Marks {
		remarks = append(remarks, o.Opening(mark))
	}
	for _, spans := range []syntax.Spans{o.comments, o.literals} {
		for _, each := range spans[firstAfter(spans, at.Start):] {
			if each.Start >= at.End {
				break
			}
			remarks = append(remarks, o.text(each))
		}
	}
	return strings.Join(remarks, "\n")
}

func (fn *function) parameters() (names []string) {
	for n := range fn.node.Kids[0].All() {
		if n.Is(syntax.Ident) && !selfNames.Has(n.Name) {
			names = append(names, n.Name)
		}
	}
	return names
}

func (fn *function) takesInput() bool { return len(fn.parameters()) > 0 }

// isHollow reports whether the function has a body that does nothing, or only returns what it does not work out.
func (fn *function) isHollow() bool {
	body := fn.node.Kids[1]
	if body.End == 0 && len(body.Kids) == 0 && !strings.HasSuffix(fn.file.Source(fn.node), "end") {
		return false // only a declaration
	}
	for _, step := range steps(body) {
		switch {
		case step.Named(syntax.Jump, "return"):
			return !slices.ContainsFunc(step.Kids, func(value *syntax.Node) bool { return !fn.isFixed(value) })
		case step.Is(syntax.Assign) && !slices.ContainsFunc(step.Kids[0].Kids, func(target *syntax.Node) bool { return !target.Is(syntax.Ident) || !fn.locals[target.Name] }):
			// Where a bare name may be a field, only a variable that is read again, or a discard, is surely local.
			if !fn.isFixed(step.Kids[1]) || fn.file.Language.Importing.ImplicitSelf && step == lastStep(fn.node) && step.Kids[0].Kid(0).Last() != "_" {
				return false
			}
		case step.Is(syntax.Other) && facts.Words("pass ... void").Has(step.Name), fn.isFixed(step), fn.isLogging(step):
		default:
			return false
		}
	}
	return true
}

func (fn *function) isLogging(step *syntax.Node) bool {
	return step != lastStep(fn.node) && fn.file.FateIn([]*syntax.Node{step}) == facts.ErrorLogged
}

// steps returns the statements of a body, without the blocks that only group them.
func steps(body *syntax.Node) (all []*syntax.Node) {
	if !body.Is(syntax.Block) {
		return []*syntax.Node{body}
	}
	for _, kid := range body.Kids {
		all = append(all, steps(kid)...)
	}
	return all
}

// isFixed reports whether a value is written out, or is one of the function's own variables as it stands.
func (fn *function) isFixed(n *syntax.Node) bool {
	all := func(parts []*syntax.Node) bool {
		return !slices.ContainsFunc(parts, func(part *syntax.Node) bool { return !fn.isFixed(part) })
	}
	name := syntax.Plain(n.Last())
	switch n.Kind {
	case syntax.Ident:
		return fn.locals[n.Name] || bareResults.Has(name)
	case syntax.Pair:
		return fn.isFixed(n.Kids[1])
	case syntax.List:
		// To put the input into a new shape is work, unless the shape only says that all went well.
		return !n.Large() && all(n.Kids) && (!slices.ContainsFunc(n.Kids, fn.isInput) || slices.ContainsFunc(n.Kids, saysYes) || len(n.Marks) == 0 && fn.discards(n))
	case syntax.Member:
		return isCapitalised(n.Kids[0].Last()) && (bareResults.Has(name) || strings.HasPrefix(name, "empty")) || name == "nullopt"
	case syntax.Call:
		from := n.Receiver()
		return (wrappers.Has(name) || strings.HasPrefix(name, "empty")) && all(n.Args()) &&
			(from == nil || from.Literal() || from.Is(syntax.List) && fn.isFixed(from) || isCapitalised(from.Last()) && len(n.Args()) < 2 || from.Last() == "std") &&
			(!slices.ContainsFunc(n.Args(), fn.isInput) || facts.Words("ok some resolve").Has(name))
	case syntax.Other:
		return len(n.Kids) == 0 && facts.Words("() default nullptr").Has(n.Name)
	}
	return n.Literal()
}

// discards reports whether a list is what a statement assigns, as in `_, _ = a, b`.
func (fn *function) discards(list *syntax.Node) bool {
	return slices.ContainsFunc(steps(fn.node.Kids[1]), func(step *syntax.Node) bool {
		return step.Is(syntax.Assign) && step.Kids[1] == list && step.Kids[0].Kid(0).Last() == "_"
	})
}

func (fn *function) isInput(n *syntax.Node) bool {
	if n.Is(syntax.Pair) {
		n = n.Kids[1]
	}
	return n.Is(syntax.Ident) && slices.Contains(fn.parameters(), n.Name)
}

func saysYes(n *syntax.Node) bool {
	return n.Is(syntax.Pair) && (n.Kids[1].Named(syntax.Const, "true") || n.Kids[1].Is(syntax.String) && bareResults.Has(strings.ToLower(n.Kids[1].Name)))
}

// guts reports whether a hollow function worked at the base, and its work has not moved.
func (fn *function) guts(old *function) bool {
	body := old.node.Kids[1]
	if old.isHollow() || len(steps(body)) == 0 || len(fn.parameters()) < len(old.parameters()) && fn.takesInput() ||
		old.onlyFails() || len(steps(body)) == 1 && asksSettings.MatchString(old.file.Opening(body)) {
		return false
	}
	usesInput, works := slices.ContainsFunc(old.parameters(), func(name string) bool { return mention(body, name) != nil }), 0
	var largest *syntax.Node
	for n := range body.All() {
		if n.Is(syntax.Call) || n.Is(syntax.Binary) || n.Is(syntax.Loop) || n.Is(syntax.Index) || n.Named(syntax.Jump, "throw") {
			if works++; largest == nil || n.Size() > largest.Size() {
				largest = n
			}
		}
		// What the function worked on may have gone from its class.
		if !usesInput && (n.Is(syntax.Ident) && !old.locals[n.Name] || n.Is(syntax.Member) && selfNames.Has(n.Kids[0].Name)) && isCutFrom(old.file, fn.file, n.Name) {
			return false
		}
	}
	return (usesInput && works > 0 || works > 1 && !fn.takesInput()) && codeOf(fn.file.Side)[largest.Hash]-occurrences(fn.node, largest) < codeOf(old.file.Side)[largest.Hash]
}

func isCutFrom(before, after *facts.File, name string) bool {
	declares := func(d facts.Declaration) bool { return d.Name == name }
	return slices.ContainsFunc(before.Declarations(), declares) && !slices.ContainsFunc(after.Declarations(), declares)
}

func occurrences(code, part *syntax.Node) (count int) {
	for n := range code.All() {
		if n.Hash == part.Hash {
			count++
		}
	}
	return count
}

// codeOf counts the pieces of code in the changed files of the product, by their hashes.
var codeOf = facts.Derive(func(s *facts.Side) map[uint64]int {
	counts := map[uint64]int{}
	for _, f := range s.Changed {
		if !f.Kind.IsForTests() {
			for n := range f.Root().All() {
				counts[n.Hash]++
			}
		}
	}
	return counts
})
