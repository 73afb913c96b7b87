package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// An equality is how a class compares its objects. All its fields go by fieldKey.
type equality struct {
	file *facts.File
	name string
	// class is nil where another file declares it.
	class   *syntax.Node
	methods []*syntax.Node
	// helpers are the other methods of the class.
	helpers map[string]*syntax.Node
	// fields has the code that declares each. Those in varying surely differ between objects.
	fields  map[string]*syntax.Node
	varying map[string]bool
	// hidden are those that a comparison of properties does not see.
	hidden []string

	comparison
}

// maxOverloads bounds the methods of one equality.
const maxOverloads = 8

// derivingWords, in the header or the annotations of a class, give it an equality of its fields.
const derivingWords facts.Words = "data record dataclass define frozen attrs PartialEq Data Value EqualsAndHashCode"

var (
	// leftOut matches the declaration of a field that a derived equality passes over.
	leftOut = lazy.Compile(`\b(compare|eq|cmp) *= *False\b|Equal\w*\.Exclude\b|\b(PartialEq|EqualsAndHashCode)\W+(ignore|skip)|\btransient\b|\bIgnoreEquality\b`)
	// listedFields matches the options of a derived equality that name the fields to leave out, or to take.
	listedFields = lazy.Compile(`\b(exclude|of) *= *(\{[^}]*\}|"\w+")`)
	// components matches the header of a record, and component the name of each of its fields.
	components    = lazy.Compile(`\brecord +(\w+)[^({]*\(([^()]*\))`)
	component     = lazy.Compile(`\s([A-Za-z_]\w*)\s*[,)]`)
	typeArguments = lazy.Compile(`<[^()]*?>|=[^,)]*`)
	// promoted matches what makes a field of the parameter after it.
	promoted = lazy.Compile(`\b(public|private|protected|readonly) +[\w?\\| ]*$`)
)

// fieldKey spells a field and its getter alike.
func fieldKey(name string) string {
	return strings.TrimPrefix(syntax.Plain(strings.TrimLeft(name, "@$")), "get")
}

func isEquality(name string) bool {
	name = strings.ReplaceAll(syntax.Plain(name), " ", "")
	return equalityOperators.Has(name) || facts.Words("equal isequal equalto isequalto").Has(name)
}

// equalities finds the equality of each class of a file.
type equalities struct {
	all      []*equality
	ofClass  map[string]*equality
	ofMethod map[*syntax.Node]*equality
}

var equalitiesOf = facts.Derive(func(f *facts.File) *equalities {
	found := &equalities{ofClass: map[string]*equality{}, ofMethod: map[*syntax.Node]*equality{}}
	of := func(name string) *equality {
		if found.ofClass[name] == nil {
			e := &equality{file: f, name: name, helpers: map[string]*syntax.Node{}, fields: map[string]*syntax.Node{}, varying: map[string]bool{}}
			found.all, found.ofClass[name] = append(found.all, e), e
		}
		return found.ofClass[name]
	}
	for _, d := range f.Declarations() {
		switch {
		case d.Node.Is(syntax.Class) && of(d.Name).class != nil: // another class of that name
			of(d.Name).opaque = true
		case d.Node.Is(syntax.Class):
			of(d.Name).readHeader(d.Node)
		case d.Class != nil && d.Func() == nil:
			of(d.Class.Name).noteField(d)
		case d.Func() == nil && d.Node.Kids[1].Is(syntax.Call) && syntax.IsCapitalised(d.Name): // a class that a call makes
			of(d.Name).noteListed(d.Node.Kids[1])
		}
	}
	for _, fn := range functionsOf(f).all {
		switch owner := fn.owner; {
		case isEquality(fn.name):
			if owner == "" {
				owner = operandType(f, fn.node)
			}
			of(owner).methods, found.ofMethod[fn.node] = append(of(owner).methods, fn.node), of(owner)
		case owner != "":
			of(owner).noteMethod(fn)
		}
	}
	for _, e := range found.all {
		e.readMethods()
	}
	return found
})

// operandType returns the first type that the parameters of a function name, or "".
func operandType(f *facts.File, function *syntax.Node) string {
	_, parameters, _ := strings.Cut(f.Opening(function), "(")
	parameters, _, _ = strings.Cut(parameters, ")")
	for word := range syntax.WordsIn(parameters) {
		if syntax.IsCapitalised(word) {
			return word
		}
	}
	return ""
}

func (e *equality) add(name string, at *syntax.Node, varies bool) {
	key := fieldKey(name)
	if e.fields[key] == nil {
		e.fields[key] = at
	}
	e.varying[key] = e.varying[key] || varies
}

// readHeader takes the fields that a class lists in its bases, or has by position.
func (e *equality) readHeader(class *syntax.Node) {
	e.class = class
	for _, base := range append([]*syntax.Node{class.Kids[0]}, class.Kids[0].Kids...) {
		e.noteListed(base)
	}
	if m := components.FindStringSubmatch(e.file.Opening(class)); m != nil && m[1] == e.name {
		for _, name := range component.FindAllStringSubmatch(typeArguments.ReplaceAllString(m[2], ""), -1) {
			e.add(name[1], class, true)
		}
	}
	if body := class.Kids[1]; body.Is(syntax.Other) && strings.HasPrefix(e.file.Opening(body), "(") {
		for i := range strings.Count(strings.TrimRight(e.file.Opening(body), ",) \n"), ",") + 1 {
			e.add(strconv.Itoa(i), class, true)
		}
	}
}

func (e *equality) noteListed(call *syntax.Node) {
	for _, arg := range call.Args() {
		for _, name := range syntax.Elements(arg) {
			if name.Is(syntax.String) && name.Name != e.name {
				for word := range syntax.WordsIn(name.Name) {
					e.add(word, call, true)
				}
			}
		}
	}
}

func (e *equality) noteField(d facts.Declaration) {
	isConstant := len(d.Name) > 1 && d.Name == strings.ToUpper(d.Name) || strings.HasSuffix(d.Name, "__")
	if !isConstant && !d.Node.Marked("static", "const") {
		e.add(d.Name, d.Node, d.Node.Kids[1].Is(syntax.Block))
	}
}

// noteMethod takes the fields that a method fills from its parameters.
func (e *equality) noteMethod(fn *named) {
	e.helpers[fieldKey(fn.name)] = fn.node
	for _, p := range fn.node.Kids[0].Kids {
		if p.Is(syntax.Ident) && fn.constructs() {
			if at := strings.Index(e.file.Opening(p), p.Name); at >= 0 && promoted.MatchString(e.file.Text[max(p.Start+at-60, 0):p.Start+at]) {
				e.add(p.Name, p, true)
			}
		}
	}
	for _, n := range fn.node.Kids[1].Kids {
		if options := n.Arg(2); selfNames.Has(n.Arg(0).Last()) && options.Field("value") != nil && !options.Field("enumerable").Named(syntax.Const, "true") {
			e.add(n.Arg(1).Name, n, true)
			e.hidden = append(e.hidden, fieldKey(n.Arg(1).Name))
		}
		if target := n.Kid(0).Kid(0); n.Is(syntax.Assign) && selfNames.Has(target.Receiver().Last()) && n.Kids[1].Is(syntax.Ident) && n.Kids[1].Local {
			e.add(target.Name, n, true)
		}
	}
}

// header returns the annotations of the class and the words before its name.
func (e *equality) header() string {
	if e.class == nil {
		return ""
	}
	header, _, _ := strings.Cut(e.file.Opening(e.class), e.name)
	for _, mark := range e.class.Marks {
		header += " " + e.file.Opening(mark)
	}
	return header
}

// isDerived reports whether the class asks for an equality of its fields.
func (e *equality) isDerived() bool {
	header := e.header()
	return !leftOut.MatchString(header) && slices.ContainsFunc(slices.Collect(syntax.WordsIn(header)), derivingWords.Has)
}

// isDerivedToo reports whether the class lists an equality among what it derives, so that its methods compare it with other types.
func (e *equality) isDerivedToo() bool {
	return e.class != nil && slices.ContainsFunc(e.class.Marks, func(mark *syntax.Node) bool {
		return slices.ContainsFunc(mark.Args(), func(arg *syntax.Node) bool { return derivingWords.Has(arg.Last()) })
	})
}

// derives reports whether a derived equality compares a field.
func (e *equality) derives(field string) bool {
	at, header := e.fields[field], e.header()
	if at == nil || e.class == nil || slices.Contains(e.hidden, field) {
		return at != nil && e.class == nil
	}
	if m := listedFields.FindStringSubmatch(header); m != nil {
		return (m[1] == "of") == slices.ContainsFunc(slices.Collect(syntax.WordsIn(m[2])), func(word string) bool { return fieldKey(word) == field })
	}
	if e.class.Marked("data") && at.Start > e.class.Start+listEnd(e.file.Source(e.class), e.name) {
		return false // only the fields in the header count
	}
	lines, line := e.file.Lines(), e.file.LineAt(max(at.End-1, 0))
	declaration := strings.Join(lines[e.file.Line(at)-1:line], " ")
	above := strings.TrimSpace(lines[max(e.file.Line(at)-2, 0)])
	if strings.HasSuffix(above, "]") || strings.HasPrefix(above, "@") && !strings.HasSuffix(above, ";") {
		declaration += " " + above
	}
	return !leftOut.MatchString(declaration) && (!strings.Contains(header, "ExplicitlyIncluded") || strings.Contains(declaration, ".Include"))
}

// listEnd returns the offset at which the first parentheses after a name close.
func listEnd(code, name string) int {
	depth := 0
	for i := max(strings.Index(code, "class "+name), 0); i < len(code); i++ {
		switch code[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(code)
}
