package trace

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// parametersOf returns what a function's arguments are bound to, in a slice that the caller may change.
func parametersOf(function *syntax.Node) []*syntax.Node {
	if function.Kids[0].Is(syntax.Ident) {
		return []*syntax.Node{function.Kids[0]}
	}
	return slices.DeleteFunc(slices.Clone(function.Kids[0].Kids), func(p *syntax.Node) bool { return isSelf(p) || p.Named(syntax.Other, "marks") })
}

// pass binds arguments to parameters, by name and then by place.
func (t *Tracer) pass(function *syntax.Node, args []*syntax.Node, f *frame) {
	parameters, args := parametersOf(function), slices.Clone(args)
	for _, p := range parameters {
		if i := slices.IndexFunc(args, func(arg *syntax.Node) bool { return isPair(arg) && arg.Kids[0].Name == strings.TrimPrefix(p.Name, "$") }); i >= 0 {
			f.names[p.Name] = args[i].Kids[1]
			args = slices.Delete(args, i, i+1)
		}
	}
	for i, p := range parameters {
		switch rest := restOf(f.unit.File, p); {
		case f.names[p.Name] != nil:
		case rest != nil:
			taken := slices.IndexFunc(args, isPair)
			if taken < 0 || i == len(parameters)-1 {
				taken = len(args)
			}
			f.names[rest.Name], args = syntax.New(syntax.List, "", slices.Clone(args[:taken])...), args[taken:]
		case i == len(parameters)-1 && (len(args) > 1 || slices.ContainsFunc(args, isPair)):
			t.bind(p, syntax.New(syntax.List, "", args...), f)
		case len(args) > 0 && !isPair(args[0]):
			if isConstant(args[0]) {
				t.markCell(args[0])
			}
			t.bind(p, args[0], f)
			args = args[1:]
		case p.Is(syntax.Ident):
			f.names[p.Name] = defaultOf(f.unit.File, function, p)
		default:
			t.bind(p, syntax.New(syntax.List, "", syntax.New(syntax.Pair, "", syntax.New(syntax.String, ""), nothing())), f)
		}
	}
}

var restSign = lazy.Compile(`(?:[(,|]\s*\*\*?|\.\.\.|\bvararg |\bparams \S+ )$`)

// restOf returns the name of a parameter that takes all the other arguments, or nil for any other.
func restOf(file *facts.TestFile, p *syntax.Node) *syntax.Node {
	switch last := p.Kid(len(p.Kids) - 1); {
	case p.Is(syntax.Other) && last.Is(syntax.Assign) && strings.HasSuffix(p.Name, "..."):
		return last.Kids[0].Kid(0)
	case p.Is(syntax.Other) && len(p.Kids) == 1 && last.Is(syntax.Ident) && !strings.HasPrefix(p.Name, "object"):
		return last
	case p.Is(syntax.Ident) && (restSign.MatchString(file.Source(&syntax.Node{Start: p.Start - nearby, End: p.Start})) ||
		file.Source(&syntax.Node{Start: p.End, End: p.End + len(" ...")}) == " ..."):
		return p
	}
	return nil
}

var defaultValue = lazy.Compile(`^[^=,)]*[=:]\s*("[^"]*"|'[^']*'|-?[\d.]+|(?i:true|false|null|none|nil)|\{\}|\[\])\s*[,)]`)

// defaultOf reads a parameter's default from the text, since the tree leaves it out. Only a literal is read.
func defaultOf(file *facts.TestFile, function, parameter *syntax.Node) *syntax.Node {
	if found := defaultValue.FindStringSubmatch(file.Source(&syntax.Node{Start: parameter.Start, End: function.Kids[1].Start + 1})); found != nil {
		if found[1] == "{}" || found[1] == "[]" {
			return syntax.New(syntax.List, "")
		}
		return literal(found[1])
	}
	return unknown(parameter)
}
