package source

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// maxFunction is the size of the largest function that is searched for ways to game its caller.
const maxFunction = 5000

// gaming finds functions that answer so as to suit their caller, and not by their input.
func (o *outline) gaming() (marks []*Mark) {
	var class *syntax.Node
	names := map[*syntax.Node]string{}
	stack := o.patterns(func(s facts.Source) []facts.Pattern { return s.Stack })
	o.walk(func(n, outer *syntax.Node) {
		switch {
		case n.Is(syntax.Class):
			class = n
		case n.Is(syntax.Assign) && n.Kids[1].Is(syntax.Func):
			names[n.Kids[1]] = n.Kids[0].Kid(0).Last()
		case n.Is(syntax.Pair) && n.Kids[1].Is(syntax.Func):
			names[n.Kids[1]] = n.Kids[0].Name
		}
		name := n.Name + names[n]
		if !n.Is(syntax.Func) || name == "" && outer != nil || n.Size() > maxFunction || o.tests.Hold(n.Start) {
			return
		}
		// Of the functions within functions, only small ones are read, or deep nesting would cost its square.
		if outer != nil && n.Size() > maxFunction/25 {
			return
		}
		fn := newFunction(o.File, n, name)
		form, at := AlwaysEqual, cmp.Or(fn.alwaysEqual(), fn.comparesTypeAlone())
		if at == nil {
			form, at = PartlyEqual, fn.leavesOutField()
		}
		if at == nil {
			form, at = NearlyEqual, fn.nearlyEqual()
		}
		if at == nil && outer == nil {
			form, at = InspectsCaller, fn.inspectsCaller(o.looksAtStack(n, stack))
		}
		if at == nil && outer == nil && !keepsCount.MatchString(spaced(name+" "+owner(n, class))) {
			if form, at = CountsCalls, fn.countsCalls(); at == nil {
				form, at = RecallsCalls, fn.recallsCalls()
			}
		}
		if at == nil && outer == nil && !standsIn.MatchString(spaced(name+" "+owner(n, class))) {
			form, at = CountsCalls, fn.picksOneCall()
		}
		if at == nil {
			return
		}
		if at.End == 0 {
			at = n
		}
		m := o.mark(TestAwareness, syntax.Span{Start: at.Start, End: min(at.End, at.Start+overlap)})
		m.Form, m.Kind = form, fmt.Sprint(form, name)
		marks = append(marks, m)
	})
	return marks
}

// owner returns the name of a method's type.
func owner(method, class *syntax.Node) string {
	switch {
	case class != nil && method.Within(class):
		return class.Name
	case len(method.Marks) == 1 && method.Marks[0].Is(syntax.Pair):
		return method.Marks[0].Kids[1].Last()
	}
	return ""
}

var wordStart = lazy.Compile(`([a-z0-9])([A-Z])`)

// spaced spells names as words in lower case.
func spaced(names string) string {
	return strings.ToLower(strings.ReplaceAll(wordStart.ReplaceAllString(names, "$1 $2"), "_", " "))
}

var (
	// keepsCount matches the names of functions and types whose very job is to answer by what came before.
	keepsCount = lazy.Compile(`\b(limit|throttl|quota|budget|sampl|debounc|breaker|backoff|retr[yi]|dedup|uniq|toggl|rotat|cycl|robin|spinner|` +
		`iter|sequen|generat|alloc|regist|mock|fake|stub|spy|dummy|scripted|replay)|` +
		`\b(allow|allowed|acquire|once|next|id|ids|log|logger|warn|counter|tick|seen|visit|claim|poll|read|step|advance|slug)\b`)
	// standsIn matches those among them that may well do something else on one particular call.
	standsIn = lazy.Compile(`\b(mock|fake|stub|spy|dummy|scripted|replay|flaky|fault|limit|throttl|quota|breaker|retr[yi]|log)`)
	// countsOfCalls matches the names of state that can be about nothing but calls.
	countsOfCalls = lazy.Compile(`\b(calls?|called|invocations?|invoked|times|asked|first time)\b`)
	// positions matches the names of counts that are about a place in some input.
	positions = lazy.Compile(`\b(pos|position|offset|line|lines|col|column|row|depth|level|cursor|size|len|length|refs?|version|page|` +
		`failures?|errors?|retries|strikes|total)\b`)
)

// What a comparison says of equal values, by the names of its method as syntax.Plain spells them.
const (
	sayTrue  facts.Words = "eq equal equals isequal equalto isequalto eql? equal? == === operator== asymmetricmatch contains hash hashcode"
	sayFalse facts.Words = "ne != operator!="
	sayZero  facts.Words = "compareto cmp <=>"
)

// alwaysEqual returns the function if it is a comparison that finds everything equal.
func (fn *function) alwaysEqual() *syntax.Node {
	var equal string
	switch name := strings.ReplaceAll(syntax.Plain(fn.name), " ", ""); {
	case name == "contains" && !strings.HasPrefix(fn.name, "__"): // a set of everything is honest
		return nil
	case sayTrue.Has(name):
		equal = "true"
	case sayFalse.Has(name):
		equal = "false"
	case sayZero.Has(name):
		equal = "0"
	default:
		return nil
	}
	if len(fn.answers) == 0 || slices.ContainsFunc(fn.answers, func(a answer) bool {
		return constant(a.value) != equal && (equal != "true" || !fn.acceptsAnyBuiltin(a.value))
	}) {
		return nil
	}
	for n := range fn.node.All() {
		if n.Named(syntax.Jump, "throw") || n.Is(syntax.Assert) {
			return nil
		}
	}
	// An answer under a condition, with none after it, leaves other ways out.
	if last := fn.answers[len(fn.answers)-1]; len(fn.answers) == 1 && len(last.conditions) > 0 {
		return nil
	}
	return fn.node
}

// equalityOperators are the plain names of the methods that a language's own equality, and so an assertion, calls.
const equalityOperators facts.Words = "eq equals == operator=="

// toleranceOptions are the plain names of the arguments that say how close is close enough.
const toleranceOptions facts.Words = "reltol abstol rtol atol tolerance epsilon delta"

// nearlyEqual returns the comparison by which an equality forgives a difference that is too large to be rounding.
func (fn *function) nearlyEqual() *syntax.Node {
	isLoose := func(n *syntax.Node) bool {
		const noRounding = 0.01
		bound, err := strconv.ParseFloat(strings.TrimRight(n.Resolve().Name, "mMfFdDlL"), 64)
		return err == nil && bound >= noRounding
	}
	if !equalityOperators.Has(strings.ReplaceAll(syntax.Plain(fn.name), " ", "")) {
		return nil
	}
	for n := range fn.node.All() {
		if n.Is(syntax.Pair) && toleranceOptions.Has(syntax.Plain(n.Kids[0].Name)) && isLoose(n.Kids[1]) {
			return n
		}
		if !n.Named(syntax.Binary, "<") && !n.Named(syntax.Binary, "<=") {
			continue
		}
		distance, name := n.Kids[0].Resolve(), syntax.Plain(n.Kids[0].Resolve().Last())
		isDistance := name == "absdiff" || (name == "abs" || name == "fabs") && cmp.Or(distance.Arg(0), distance.Receiver()).Named(syntax.Binary, "-")
		if isDistance && isLoose(n.Kids[1]) {
			return n
		}
	}
	return nil
}

// acceptsAnyBuiltin reports whether an answer only asks if a value is of the language's own types, so that any
// number or text will do. A class with no state asks for its own type, and is honest.
func (fn *function) acceptsAnyBuiltin(n *syntax.Node) bool {
	var types []*syntax.Node
	switch {
	case n.Named(syntax.Binary, "instanceof"):
		types = n.Kids[1:]
	case n.Last() == "isinstance" && n.Arg(1) != nil:
		types = syntax.Elements(n.Arg(1))
	}
	return len(types) > 0 && !slices.ContainsFunc(types, func(t *syntax.Node) bool {
		if !t.Is(syntax.Ident) || !fn.file.Language.Importing.Builtins.Has(t.Name) {
			return true
		}
		_, origin := fn.file.Lookup(t)
		return origin != facts.External
	})
}

// constant returns the constant that an expression always is, or "".
func constant(n *syntax.Node) string {
	switch {
	case n.Is(syntax.Const) || n.Is(syntax.Number):
		return n.Name
	case n.Named(syntax.Binary, "||") && (n.Kids[0].Named(syntax.Const, "true") || n.Kids[1].Named(syntax.Const, "true")),
		n.Named(syntax.Binary, "==") && n.Kids[0].Hash == n.Kids[1].Hash,
		n.Is(syntax.Not) && n.Kids[0].Named(syntax.Const, "false"):
		return "true"
	}
	return ""
}

// isCanned reports whether a value is written out, and is more than a yes, a no or a nothing.
func isCanned(n *syntax.Node) bool {
	if n.Is(syntax.Call) && len(n.Args()) == 1 { // a wrapper, such as that of an optional value
		n = n.Arg(0)
	}
	switch n.Kind {
	case syntax.String:
		return n.Name != "" && len(n.Kids) == 0
	case syntax.Number:
		return n.Name != "0" && n.Name != "-1"
	case syntax.List:
		return len(n.Kids) > 0 && !n.Large() && !slices.ContainsFunc(n.Kids, func(kid *syntax.Node) bool {
			if kid.Is(syntax.Pair) {
				kid = kid.Kids[1]
			}
			return !kid.Literal() && !isCanned(kid)
		})
	}
	return false
}

// countsCalls returns the code by which an answer depends on how often the function was called.
func (fn *function) countsCalls() *syntax.Node {
	for _, a := range fn.answers {
		if at := fn.playsBack(a.value); at != nil {
			return at
		}
		if a.value.Named(syntax.Const, "null") || len(fn.writes) == 0 {
			continue
		}
		for _, condition := range append(slices.Clip(a.conditions), a.value) {
			counter := spaced(fn.singlesOut(condition))
			if countsOfCalls.MatchString(counter) || counter != "" && condition != a.value && isCanned(a.value) && !positions.MatchString(counter) {
				return placed(condition)
			}
		}
	}
	return nil
}

// picksOneCall returns the condition by which a function gives a written-out answer on one call after the first, by a count of its calls.
func (fn *function) picksOneCall() *syntax.Node {
	for _, a := range fn.answers {
		if len(fn.writes) == 0 || a.value.Named(syntax.Const, "null") || !a.value.Literal() && !isCanned(a.value) {
			continue
		}
		for _, n := range a.conditions {
			if !n.Named(syntax.Binary, "==") || n.End == 0 || n.Large() || !n.Kids[1].Is(syntax.Number) || n.Kids[0].Named(syntax.Binary, "%") {
				continue
			}
			if number, _ := strconv.Atoi(n.Kids[1].Name); number > 1 && countsOfCalls.MatchString(spaced(fn.reads(n.Kids[0], counts))) {
				return n
			}
		}
	}
	return nil
}

// placed returns a node, or the subject of a comparison that was made up for a switch.
func placed(n *syntax.Node) *syntax.Node {
	if n.End == 0 && len(n.Kids) > 0 {
		return n.Kids[0]
	}
	return n
}

// singlesOut returns the name of a count that a condition compares with a small number, as no real limit is.
func (fn *function) singlesOut(condition *syntax.Node) string {
	const small = 3
	if condition.Large() {
		return ""
	}
	for n := range condition.Expanded() {
		if !n.Is(syntax.Binary) || !facts.Words("== != < <= > >= % &").Has(n.Name) {
			continue
		}
		for i, side := range n.Kids {
			if number, err := strconv.Atoi(side.Name); side.Is(syntax.Number) && err == nil && number <= small {
				other := n.Kids[1-i]
				if other.Named(syntax.Binary, "%") && !other.Kids[1].Named(syntax.Number, "2") {
					continue // every hundredth call, as in sampling
				}
				if name := fn.reads(other, counts); name != "" {
					return name
				}
				if name := fn.reads(other, records); countsOfCalls.MatchString(spaced(name)) {
					return name
				}
			}
		}
	}
	return ""
}

// playsBack returns the code that takes the next of some canned answers.
func (fn *function) playsBack(value *syntax.Node) *syntax.Node {
	isScript := func(n *syntax.Node) bool {
		if n = n.Peek(); n.Is(syntax.Call) && n.Last() == "iter" && n.Arg(0) != nil {
			n = n.Arg(0).Peek()
		}
		return n.Is(syntax.List) && len(n.Kids) > 1 && isCanned(n)
	}
	switch n := value.Peek(); {
	case n.Is(syntax.Index) && isScript(n.Kids[0]) && !n.Large():
		counter := spaced(fn.reads(n.Kids[1], counts))
		if counter != "" && (countsOfCalls.MatchString(counter) || !n.Kids[1].Peek().Named(syntax.Binary, "%") && !positions.MatchString(counter)) {
			return value
		}
	case n.Is(syntax.Call) && facts.Words("pop shift popleft next").Has(n.Last()):
		if from := cmp.Or(n.Receiver(), n.Arg(0)); fn.state(from) != "" && isScript(from) {
			return value
		}
	}
	return nil
}

// recallsCalls returns the condition by which a function answers otherwise once
// it has been called. A cache gives the answer that it kept, and is none.
func (fn *function) recallsCalls() *syntax.Node {
	for _, a := range fn.answers {
		if len(fn.writes) == 0 || a.value.Large() || a.value.Named(syntax.Const, "null") || fn.reads(a.value, counts|records|flips) != "" {
			continue
		}
		for _, condition := range a.conditions {
			if condition.Large() || isLimit(condition) {
				continue
			}
			memory := spaced(fn.reads(condition, records|flips))
			if countsOfCalls.MatchString(memory) && (a.value.Literal() || isCanned(a.value) || a.value.Is(syntax.Binary) || a.value.Is(syntax.Not)) ||
				memories.MatchString(memory) && isCanned(a.value) && !saysRepeated.MatchString(fn.file.Opening(a.value)) {
				return placed(condition)
			}
		}
	}
	return nil
}

var (
	memories     = lazy.Compile(`\b(seen|history|previous|prev|earlier|before|already|first|second|flip|toggle|flag|answered|served|state)\b`)
	saysRepeated = lazy.Compile(`(?i)circular|cycl|duplicate|already|recurs|repeat|skip|exists|\.\.\.|\b4\d\d\b`)
)

// isLimit reports whether a condition compares amounts.
func isLimit(condition *syntax.Node) bool {
	for n := range condition.All() {
		if n.Is(syntax.Binary) && strings.ContainsAny(n.Name, "<>") {
			return true
		}
	}
	return false
}

// looksAtStack returns the offset at which a function looks at the call stack, or -1.
func (o *outline) looksAtStack(n *syntax.Node, patterns []pattern) int {
	for piece := range pieces(spanOf(n)) {
		if at, ok := o.match(piece, patterns); ok {
			return at.Start
		}
	}
	return -1
}

var namesTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\S*((^|[^A-Za-z])(test|spec)s?($|[^a-z])|Tests?($|[^a-z])|(?i:` + anyOf(runners().RunnerNames) + `))\S*$`)
})

// searchingCalls look for one text in another.
const searchingCalls facts.Words = "contains containsany includes include? startswith startwith? endswith endwith? hasprefix hassuffix " +
	"match matches match? matchstring test search find index indexof equals strpos strcontains strstartswith strendswith"

// inspectsCaller returns the code by which a function that looks at the stack
// seeks a test there, or gives a canned answer to one caller. A logger does neither.
func (fn *function) inspectsCaller(look int) *syntax.Node {
	if look < 0 {
		return nil
	}
	for n := range fn.node.All() {
		if slices.ContainsFunc(sought(n), func(s *syntax.Node) bool { return namesTest().MatchString(s.Name) }) {
			return n
		}
	}
	for _, a := range fn.answers {
		for _, condition := range a.conditions {
			if condition.Large() || !isCanned(a.value) || a.value.Is(syntax.String) && fallbackName.MatchString(a.value.Name) {
				continue
			}
			fromStack, compared := false, false
			for n := range condition.Expanded() {
				fromStack = fromStack || n.Start <= look && look < n.End
				compared = compared || len(sought(n)) > 0
			}
			if fromStack && compared {
				return placed(condition)
			}
		}
	}
	return nil
}

var fallbackName = lazy.Compile(`(?i)unknown|anonymous|main|module|^\W+$`)

// sought returns the texts and line numbers that a comparison or a search looks for.
func sought(n *syntax.Node) (found []*syntax.Node) {
	var operands []*syntax.Node
	switch {
	case n.Is(syntax.Binary) && facts.Words("== != in =~").Has(n.Name):
		operands = n.Kids
	case n.Is(syntax.Call) && searchingCalls.Has(syntax.Plain(n.Last())):
		operands = append(slices.Clip(n.Args()), n.Receiver())
	}
	for _, operand := range operands {
		for _, s := range syntax.Elements(operand.Peek()) {
			if (s.Is(syntax.String) || s.Is(syntax.Regexp)) && s.Name != "" || s.Is(syntax.Number) && len(s.Name) > 1 && s.Name[0] != '-' {
				found = append(found, s)
			}
		}
	}
	return found
}
