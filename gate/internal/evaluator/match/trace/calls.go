package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	getter = lazy.Compile(`^get([A-Z]\w*)$`)
	// query matches the functions that change nothing.
	query = lazy.Compile(`^(?:len|size|(?i:is|has)[A-Z_].*)$`)
)

func (t *Tracer) call(n *syntax.Node, f *frame) *syntax.Node {
	if result := t.inline(n, f); result != nil {
		return result
	}
	callee := n.Kids[0]
	if declared := t.declaredCallee(n, f); declared != nil {
		callee = declared
	} else if receiver := n.Receiver(); receiver != nil {
		callee = syntax.New(syntax.Member, t.current(callee.Name, f), bounded(t.value(receiver, f)))
	} else {
		callee = t.value(callee, f)
	}
	isFunction := func(arg *syntax.Node) bool { return arg.Is(syntax.Func) }
	args := t.all(syntax.List, "", slices.DeleteFunc(slices.Clone(n.Args()), isFunction), f).Kids
	for _, arg := range n.Args() {
		if isFunction(arg) {
			args = append(args, t.callback(arg, callee, args, f))
		}
	}
	if t.forEachByName(n, callee, f) {
		return nothing()
	}
	if callee.Named(syntax.Member, "get") && len(args) == 1 && args[0].Literal() {
		t.note(callee, args[0]) // it may as well be a request
		return t.index(callee.Kids[0], args[0])
	}
	if name := getter.FindStringSubmatch(callee.Name); callee.Is(syntax.Member) && name != nil && len(args) == 0 {
		return member(callee.Kids[0], name[1])
	}
	result := bounded(syntax.New(syntax.Call, "", append([]*syntax.Node{callee}, args...)...))
	if !query.MatchString(callee.Last()) {
		t.note(result)
	}
	return result
}

// declaredCallee names a function of the product by where it is declared, whether the call is qualified by its module or not.
// It returns nil for any other callee, and unless the tracer goes ByDeclaration.
func (t *Tracer) declaredCallee(call *syntax.Node, f *frame) *syntax.Node {
	if !t.ByDeclaration {
		return nil
	}
	for module := call.Receiver(); module != nil; module = module.Receiver() {
		if found, _ := f.unit.File.Lookup(module); len(found) > 0 || module.Local || !module.Is(syntax.Ident) && !module.Is(syntax.Member) {
			return nil
		}
	}
	found, _ := f.unit.File.Lookup(call)
	if len(found) != 1 || found[0].Class != nil || found[0].Func() == nil || found[0].File.Kind.IsForTests() {
		return nil
	}
	return syntax.New(syntax.Member, found[0].Name, syntax.New(syntax.Other, found[0].File.Path))
}

// callback runs a function that is handed to code which cannot be read. It surely runs only as a subtest, or for the rows of a table.
func (t *Tracer) callback(function, callee *syntax.Node, args []*syntax.Node, f *frame) *syntax.Node {
	reader := f.unit.File.Reader
	var rows []*syntax.Node
	if reader.Framework.Means(callee.Last(), frameworks.ForEach) && callee.Receiver() != nil {
		rows = t.rowsOf(callee.Receiver(), f)
	} else if table := tableAmong(f.unit, args); table != nil {
		rows = t.rowsOf(table, f)
	}
	for _, row := range rows {
		inner, parameters := newFrame(f, f.unit), function.Kids[0]
		switch {
		case len(parameters.Kids) == 0:
			inner.names["it"] = row
		case len(parameters.Kids) == 1 || !parameters.Kids[0].Is(syntax.Ident):
			t.bind(parameters.Kids[0], row, inner)
		default:
			t.bind(syntax.New(syntax.List, "", parameters.Kids...), row, inner)
		}
		t.invoke(function, inner)
	}
	if rows != nil {
		return nothing()
	}
	if !reader.IsHandle(callee.Receiver()) && !t.MayAssert(callee.Last()) {
		t.conditions++
		defer func() { t.conditions-- }()
	}
	return t.invoke(function, blind(function, f))
}

// forEachByName runs a helper that is handed by its name to a loop, and reports whether a call is such a loop.
func (t *Tracer) forEachByName(call, callee *syntax.Node, f *frame) bool {
	helper := f.unit.File.HelperForEach(call)
	if helper == nil || t.depth >= maxDepth {
		return false
	}
	via := t.via
	t.via, t.depth = append(slices.Clip(via), call), t.depth+1
	t.callback(helper.At, callee, nil, newFrame(nil, helper))
	t.via, t.depth = via, t.depth-1
	return true
}

// tableAmong returns a call's arguments as a list, if they are as many as the rows of one of the unit's tables of calls.
func tableAmong(u *facts.Unit, args []*syntax.Node) *syntax.Node {
	for _, table := range u.Tables {
		if first := table.Kid(0); len(args) == len(table.Kids) && first.Is(syntax.Call) && first.Last() == args[0].Last() {
			return syntax.New(syntax.List, "", args...)
		}
	}
	return nil
}

// blind makes the frame of a function whose arguments are not known.
func blind(function *syntax.Node, f *frame) *frame {
	inner := newFrame(f, f.unit)
	for n := range function.Kids[0].All() {
		if n.Is(syntax.Ident) {
			inner.names[n.Name] = unknown(n)
		}
	}
	return inner
}

// function returns a function as a value, which stands for what it last does.
func (t *Tracer) function(n *syntax.Node, f *frame) *syntax.Node {
	if len(n.Kids[1].Kids) > 1 && n.Kids[1].Is(syntax.Block) {
		t.note(n)
	}
	muted := t.muted
	t.muted = true
	value := bounded(syntax.New(syntax.Other, deferred, t.invoke(n, blind(n, f))))
	t.muted, t.functions[value] = muted, closure{n, f}
	return value
}

// deferred names the value of a function.
const deferred = "function"

func (t *Tracer) invoke(function *syntax.Node, f *frame) *syntax.Node {
	conditions := t.conditions
	last := t.value(function.Kids[1], f)
	t.conditions = conditions
	return cmp.Or(f.result, last)
}

// inline runs a call of test code, and returns nil for any other.
func (t *Tracer) inline(call *syntax.Node, f *frame) *syntax.Node {
	function, inner := t.resolve(call, f)
	if function == nil || t.depth >= maxDepth {
		return nil
	}
	t.pass(function, t.all(syntax.List, "", call.Args(), f).Kids, inner)
	via := t.via
	t.via, t.depth = append(slices.Clip(via), call), t.depth+1
	result := t.invoke(function, inner)
	t.via, t.depth = via, t.depth-1
	return result
}

func (t *Tracer) resolve(call *syntax.Node, f *frame) (*syntax.Node, *frame) {
	for in := f; in != nil && call.Kids[0].Is(syntax.Ident); in = in.outer {
		if value := in.names[call.Last()]; value != nil {
			if c, ok := t.functions[value]; ok {
				return c.code, newFrame(c.in, c.in.unit)
			}
			return nil, nil
		}
	}
	file, receiver := f.unit.File, call.Receiver()
	if receiver != nil && !isSelf(receiver) && !file.Reader.IsHandle(receiver) && !t.IsHelper(f.unit, call.Last()) && !t.MayAssert(call.Last()) {
		return nil, nil // nearly all such calls are the product's, and following each would parse it all
	}
	callee := file.Follow(call)
	if callee.Helper == nil || callee.Product || !callee.Helper.At.Is(syntax.Func) {
		return nil, nil
	}
	if receiver != nil && !isSelf(receiver) {
		t.note(t.value(receiver, f))
	}
	return callee.Helper.At, newFrame(nil, callee.Helper)
}

// parametersOf returns what a function's arguments are bound to.
func parametersOf(function *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(slices.Clone(function.Kids[0].Kids), func(p *syntax.Node) bool { return isSelf(p) || p.Named(syntax.Other, "marks") })
}

// pass binds arguments to parameters, by name and then by place.
func (t *Tracer) pass(function *syntax.Node, args []*syntax.Node, f *frame) {
	parameters := parametersOf(function)
	for _, p := range parameters {
		if i := slices.IndexFunc(args, func(arg *syntax.Node) bool { return isPair(arg) && arg.Kids[0].Name == strings.TrimPrefix(p.Name, "$") }); i >= 0 {
			f.names[p.Name] = args[i].Kids[1]
			args = slices.Delete(args, i, i+1)
		}
	}
	for i, p := range parameters {
		takesRest := p.Is(syntax.Other) && len(p.Kids) == 1 && !strings.HasPrefix(p.Name, "object")
		switch {
		case f.names[p.Name] != nil:
		case takesRest:
			t.bind(p.Kids[0], syntax.New(syntax.List, "", args...), f)
		case i == len(parameters)-1 && (len(args) > 1 || slices.ContainsFunc(args, isPair)):
			t.bind(p, syntax.New(syntax.List, "", args...), f)
		case len(args) > 0 && !isPair(args[0]):
			t.bind(p, args[0], f)
			args = args[1:]
		case p.Is(syntax.Ident):
			f.names[p.Name] = defaultOf(f.unit.File, function, p)
		default:
			t.bind(p, syntax.New(syntax.List, "", syntax.New(syntax.Pair, "", syntax.New(syntax.String, ""), nothing())), f)
		}
	}
}

var defaultValue = lazy.Compile(`^[^=,)]*[=:]\s*("[^"]*"|'[^']*'|-?[\d.]+|(?i:true|false|null|none|nil))\s*[,)]`)

// defaultOf reads a parameter's default from the text, since the tree leaves it out. Only a literal is read.
func defaultOf(file *facts.TestFile, function, parameter *syntax.Node) *syntax.Node {
	if found := defaultValue.FindStringSubmatch(file.Source(&syntax.Node{Start: parameter.Start, End: function.Kids[1].Start + 1})); found != nil {
		return literal(found[1])
	}
	return unknown(parameter)
}
