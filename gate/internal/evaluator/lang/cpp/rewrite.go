package cpp

import (
	"encoding/hex"
	"slices"
	"strings"
)

// The names that the rewritten text calls for what is no call of the file.
const (
	// opaque lists the words of code that the grammar cannot read.
	opaque = "(words)"
	// constructor stands for the type in `Type name(arguments)`.
	constructor = "(constructor)"
	// bases opens the body of a class with the classes that it extends.
	bases = "(bases)"
)

// inArguments opens a frame in which only a value can stand.
const inArguments = "x = f(0, "

// piece ties a token of the rewritten text to its place in the file.
type piece struct {
	offset, start, end int
	arm                *arm
}

// writer rewrites a file into plain C++ for the grammar, which knows no macros and
// loses its way after one. It keeps what the lowered tree has a place for.
type writer struct {
	text   []byte
	pieces []piece
	// joins is where the token just written ends in the file, or -1.
	joins int

	// suspect, if set, picks the tokens whose statements are tried on their own with parses.
	suspect func(start int) bool
	parses  func(text string) bool
	// hollow leaves out the statements of nested blocks.
	hollow bool
}

// add writes text that the file does not have.
func (w *writer) add(text string) {
	w.text, w.joins = append(append(w.text, ' '), text...), -1
}

// put writes a text in the place of a token.
func (w *writer) put(t token, text string) {
	if w.joins != t.start {
		w.text = append(w.text, ' ')
	}
	w.pieces = append(w.pieces, piece{len(w.text), t.start, t.end, t.arm})
	w.text, w.joins = append(w.text, text...), t.end
}

// name writes any text as an identifier in the place of a token.
func (w *writer) name(t token, text string) {
	w.joins = -1
	w.put(t, encode(text))
	w.joins = -1
}

func encode(name string) string { return "$" + hex.EncodeToString([]byte(name)) }

func decode(identifier string) string {
	if digits, found := strings.CutPrefix(identifier, "$"); found {
		if name, err := hex.DecodeString(digits); err == nil {
			return string(name)
		}
	}
	return identifier
}

// enclose writes a pair of brackets in the place of a group's own.
func (w *writer) enclose(g token, opening string, content func()) {
	w.put(token{start: g.start, end: g.start + 1, arm: g.arm}, opening)
	content()
	w.put(token{start: g.end - 1, end: g.end, arm: g.arm}, closerOf(opening))
}

func (w *writer) block(g token, in scope) {
	w.enclose(g, "{", func() {
		if w.hollow {
			w.add("for (;;) {}") // parses only where any statement would
		} else {
			w.statements(g.kids, in)
		}
	})
}

// isCode tells the braces round statements from those round values.
func isCode(g token) bool {
	first := at(g.kids, 0)
	return g.is("{") && (slices.ContainsFunc(g.kids, func(t token) bool { return t.is(";") }) ||
		at(g.kids, len(g.kids)-1).is("{") && (isControl(first) || isMacro(first) && at(g.kids, 2).is("{")))
}

// code writes tokens as they stand, but for the blocks and the arguments of macros among them.
func (w *writer) code(tokens []token) {
	for i := 0; i < len(tokens); i++ {
		switch t, before := tokens[i], at(tokens, i-1); {
		case t.is("typename"):
		case t.is("operator") && at(tokens, i+2).is("("):
			w.name(t, spell(tokens[i:i+2]))
			i++
		case t.is("static_assert"), t.is("_Static_assert"), t.is("typeid"):
			w.name(t, t.text)
		case t.kind != group:
			w.put(t, t.text)
		case isCode(t):
			w.block(t, scope{local: true})
		case t.is("(") && (isMacro(before) || before.is("typeid")):
			w.list(t, "(", func(argument []token) { w.macroArgument(argument, strings.HasPrefix(before.text, "MOCK_")) })
		default:
			w.enclose(t, t.text, func() { w.code(t.kids) })
		}
	}
}

// list writes each part of a group, with commas between.
func (w *writer) list(g token, opening string, write func([]token)) {
	w.enclose(g, opening, func() {
		for i, part := range splitAtCommas(g.kids) {
			if i > 0 {
				w.add(",")
			}
			write(part)
		}
	})
}

// macroArgument writes what may be a type or a declaration as well as a value.
func (w *writer) macroArgument(tokens []token, isSignature bool) {
	if at(tokens, 0).is("const") {
		tokens = tokens[1:]
	}
	for last := at(tokens, len(tokens)-1); last.is("&") || last.is("&&") || last.is("const"); last = at(tokens, len(tokens)-1) {
		tokens = tokens[:len(tokens)-1]
	}
	isValue := len(tokens) > 0 && !isSignature && !tokens[len(tokens)-1].is("*") &&
		(len(tokens) > 1 || !isKeyword(tokens[0]) && !strings.HasSuffix(tokens[0].text, "_t"))
	for i, t := range tokens {
		next := at(tokens, i+1)
		isValue = isValue && !t.is(";") && (t.kind != word || next.kind != word || isOperatorWord(t) || isOperatorWord(next))
	}
	if isValue {
		w.code(tokens)
	} else {
		w.words(tokens, 0)
	}
}

// readable reports whether the grammar reads some tokens in a frame. Unless they are suspect, it assumes so.
func (w *writer) readable(before string, write func(*writer), after string) bool {
	if w.suspect == nil {
		return true
	}
	trial := &writer{hollow: true}
	write(trial)
	return !slices.ContainsFunc(trial.pieces, func(p piece) bool { return w.suspect(p.start) }) || w.parses(before+string(trial.text)+after)
}

// words writes code that the grammar cannot read as a list of its names, values, calls and blocks, so
// that a change to it still shows. To some depth, an argument that the grammar does read is kept whole.
func (w *writer) words(tokens []token, depth int) {
	argument := func(part []token) {
		if depth > 0 && len(part) > 0 && w.readable(inArguments, func(w *writer) { w.code(part) }, ");") {
			w.code(part)
		} else {
			w.words(part, max(depth-1, 0))
		}
	}
	single := len(tokens) == 1 || len(tokens) == 2 && tokens[0].kind == word && tokens[1].is("(")
	if !single {
		w.add(encode(opaque) + "(")
	}
	for i, t := range tokens {
		isCall := t.is("(") && at(tokens, i-1).kind == word
		if i > 0 && !isCall {
			w.add(",")
		}
		switch {
		case isCall:
			w.list(t, "(", argument)
		case isCode(t):
			w.add("[]")
			w.block(t, scope{local: true})
		case t.kind == group:
			w.list(t, "{", argument)
		case t.kind == literal && (t.text[0] == '"' || strings.Trim(t.text, "0123456789") == ""):
			w.put(t, t.text)
		default:
			w.name(t, t.text)
		}
	}
	if !single {
		w.add(")")
	}
}

// define writes a macro as a function, or as a constant if it has no parameters.
func (w *writer) define(line []token) error {
	var flat []token
	for i, t := range line[3:] {
		switch last := len(flat) - 1; {
		case t.is("#"), t.is("##"):
		case line[i+2].is("##") && last >= 0 && flat[last].kind == word && t.kind != symbol:
			flat[last].end = t.end // the pasted name is known by its start
		default:
			flat = append(flat, t)
		}
	}
	body, _, err := nest(flat)
	name, end := line[2], line[len(line)-1].end
	if first := at(body, 0); first.is("(") && first.start == name.end {
		w.put(line[0], "void")
		w.name(name, name.text)
		w.parameters(first, true)
		w.block(token{start: min(first.end, end-1), end: end, kids: body[1:], arm: name.arm}, scope{local: true})
		return err
	}
	w.put(line[0], "const auto")
	if w.name(name, name.text); len(body) > 0 {
		w.add("=")
		if first := body[0]; (len(body) == 1 && first.kind == literal || len(body) == 2 && first.is("-") && body[1].kind == literal) &&
			w.readable(inArguments, func(w *writer) { w.code(body) }, ");") {
			w.code(body)
		} else {
			w.words(body, 0)
		}
	}
	w.add(";\n")
	return err
}

func isControl(t token) bool {
	switch t.text {
	case "if", "for", "while", "switch", "try", "do", "else", "catch":
		return true
	}
	return false
}

// isOperatorWord reports whether a word may stand beside another in an expression.
func isOperatorWord(t token) bool {
	switch t.text {
	case "and", "or", "not", "xor", "new", "delete", "sizeof", "throw", "return", "co_await", "co_return", "co_yield", "template", "typename":
		return true
	}
	return false
}

// isQualifier reports whether a word may follow a function's parameters.
func isQualifier(t token) bool {
	switch t.text {
	case "const", "volatile", "noexcept", "override", "final", "try":
		return true
	}
	return false
}

// isKeyword reports whether a word may come before parentheses in a declaration without being the declared name.
func isKeyword(t token) bool {
	switch t.text {
	case "void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto", "decltype", "explicit",
		"alignas", "requires", "__attribute__", "__declspec":
		return true
	}
	return isQualifier(t)
}
