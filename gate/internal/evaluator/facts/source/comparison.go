package source

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// A comparison is what the methods of an equality read.
type comparison struct {
	// compared has the most exact way in which they read each field.
	compared map[string]exactness
	// others counts their reads of members that the file does not declare, which may be inherited fields.
	others map[string]int
	// opaque marks methods that hand an object to code which may compare any field, and
	// whole those that compare the objects themselves.
	opaque, whole bool
	// settledBy is a field whose being equal is enough.
	settledBy string
}

// exactness is how much of a field's value a comparison keeps.
type exactness uint8

const (
	ignored    exactness = iota
	blurred              // most of it is lost, as in its sign or its length
	normalised           // its spelling is lost, as in its case
	exact
)

// Names of calls and members, as syntax.Plain spells them.
const (
	// typeChecks read no field.
	typeChecks facts.Words = "isinstance issubclass isa? kindof? instanceof? type getclass gettype class javaclass constructor " +
		"nil? respondto? hasattr referenceequals canequal nonnull isnull"
	// wholeValues stand for all the fields of their receiver.
	wholeValues facts.Words = "dict toh tohash toa tos tostring tojson toarray hash hashcode gethashcode inspect attributes string"
	blurring    facts.Words = "sign signum signbit abs fabs unsignedabs len length size count strlen bool isempty empty empty? keys keyset first " +
		"floor ceil trunc truncate int intvalue toi toint substring substr take charat startswith hasprefix startwith? contains includes include?"
	normalising facts.Words = "lower upper tolower toupper tolowercase touppercase tolowerinvariant lowercase uppercase downcase upcase casefold " +
		"strtolower equalsignorecase equalfold eqignoreasciicase casecmp casecmp? strcasecmp strip trim trimspace round tofixed sorted sort set toset"
)

func (e *equality) readMethods() {
	e.compared, e.others = map[string]exactness{}, map[string]int{}
	e.opaque = e.opaque || len(e.methods) > maxOverloads
	r := comparisonReader{e, map[*syntax.Node]bool{}, map[string]bool{}}
	for i := 0; !e.opaque && i < len(e.methods); i++ {
		r.method(e.methods[i], exact)
	}
}

type comparisonReader struct {
	*equality
	read map[*syntax.Node]bool
	// operands are the names of the two objects.
	operands map[string]bool
}

func (r comparisonReader) method(method *syntax.Node, keeps exactness) {
	if r.read[method] {
		return
	}
	r.read[method], r.opaque = true, r.opaque || method.Large()
	for _, p := range method.Kids[0].Kids {
		r.operands[p.Name] = true
	}
	if receiver := receiverOf(method); receiver != "" {
		r.operands[receiver] = true
	}
	r.visit(method.Kids[1], keeps)
}

func (r comparisonReader) isOperand(n *syntax.Node) bool {
	n = n.Resolve()
	return n.Is(syntax.Ident) && (selfNames.Has(n.Name) || r.operands[n.Name])
}

func (r comparisonReader) visit(n *syntax.Node, keeps exactness) {
	key, name := fieldKey(n.Last()), syntax.Plain(n.Last())
	switch {
	case facts.Words("super base parent").Has(n.Name) && r.fields[key] == nil:
		r.opaque = true
	case n.Is(syntax.Call):
		if text := cmp.Or(r.helpers["str"], r.helpers["repr"]); text != nil && (name == "str" || name == "repr") && r.isOperand(n.Arg(0)) {
			r.method(text, keeps)
			return
		}
		if r.helpers[key] == nil && !typeChecks.Has(name) && !isEquality(name) && !facts.Words("equal? is").Has(name) {
			r.opaque = r.opaque || slices.ContainsFunc(n.Args(), r.isOperand)
		}
		r.whole = r.whole || isEquality(name) && len(r.methods) == 1 && slices.ContainsFunc(n.Args(), r.isOperand)
		for _, arg := range n.Args() {
			r.visit(arg, min(keeps, r.keptBy(n)))
		}
		if n.Receiver() == nil || len(n.Args()) == 0 || r.helpers[key] != nil {
			r.visit(n.Kids[0], keeps)
		} else {
			r.visit(n.Receiver(), min(keeps, r.keptBy(n)))
		}
		return
	case n.Is(syntax.List):
		r.opaque = r.opaque || slices.ContainsFunc(n.Kids, r.isOperand)
	case n.Is(syntax.Index):
		r.opaque = r.opaque || r.isOperand(n.Kids[0])
	case n.Named(syntax.Binary, "==") && n.Kids[0].Hash == n.Kids[1].Hash:
		return
	case n.Is(syntax.If) && r.equatesField(n.Kids[0]) && len(steps(n.Kids[1])) == 1 && steps(n.Kids[1])[0].Kid(0).Named(syntax.Const, "true"):
		r.settledBy = fieldKey(n.Kids[0].Kids[0].Last())
	case n.Is(syntax.Binary):
		r.whole = r.whole || r.isOperand(n.Kids[0]) && r.isOperand(n.Kids[1])
	case !n.Is(syntax.Ident) && !n.Is(syntax.Member), typeChecks.Has(name) && r.fields[key] == nil, n.Is(syntax.Ident) && r.operands[n.Name]:
	case r.fields[key] != nil:
		r.compared[key] = max(r.compared[key], keeps)
	case r.helpers[key] != nil && !syntax.IsCapitalised(n.Name) || r.helpers[key] != nil && key != fieldKey(r.name):
		r.method(r.helpers[key], keeps)
	case n.Is(syntax.Member) && n.Kids[0].Is(syntax.Ident) && !syntax.IsCapitalised(n.Kids[0].Name) &&
		(r.isOperand(n.Kids[0]) || r.fields[fieldKey(n.Kids[0].Name)] == nil):
		r.others[key]++
		r.opaque = r.opaque || wholeValues.Has(name)
	}
	for i, kid := range n.Kids {
		if i > 0 || !n.Is(syntax.Assign) {
			r.visit(kid, min(keeps, r.keptBy(n)))
		}
	}
}

// keptBy says how much of its operands an operation keeps.
func (r comparisonReader) keptBy(n *syntax.Node) exactness {
	switch name := syntax.Plain(n.Last()); {
	case n.Is(syntax.Ident), r.fields[fieldKey(name)] != nil, r.helpers[fieldKey(name)] != nil:
	case blurring.Has(name) && !n.Arg(0).Named(syntax.Binary, "-") && !n.Receiver().Named(syntax.Binary, "-"), n.Named(syntax.Other, syntax.Slice):
		return blurred
	case normalising.Has(name) && !keepsDigits(n):
		return normalised
	case !n.Is(syntax.Binary):
	case facts.Words("/ // % >>").Has(n.Name) && n.Kids[1].Is(syntax.Number),
		facts.Words("< <= > >=").Has(n.Name) && (r.isField(n.Kids[0]) && (n.Kids[1].Is(syntax.Number) || r.isField(n.Kids[1]))),
		n.Name == "||" && r.equatesField(n.Kids[0]) && r.equatesField(n.Kids[1]):
		return blurred
	}
	return exact
}

// keepsDigits reports whether a call rounds so finely that only the noise of arithmetic is lost.
func keepsDigits(call *syntax.Node) bool {
	const fine = 3
	digits, err := strconv.Atoi(nameOf(call.Arg(len(call.Args()) - 1)))
	return err == nil && digits >= fine
}

func nameOf(n *syntax.Node) string {
	if n == nil {
		return ""
	}
	return n.Name
}

func (r comparisonReader) isField(n *syntax.Node) bool { return r.fields[fieldKey(n.Last())] != nil }

func (r comparisonReader) equatesField(n *syntax.Node) bool {
	return n.Named(syntax.Binary, "==") && r.isField(n.Kids[0]) && r.isField(n.Kids[1])
}
