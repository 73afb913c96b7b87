package cpp

import (
	"slices"
	"strings"
)

// head is what the tokens of a declaration show before its body.
type head struct {
	// parameters is the index of the parentheses after a function's name, or 0.
	parameters int
	// key is the index just past class, struct or union, operator that just past that word, and colon that of a colon.
	key, operator, colon int
	angles               int
	namespace, arrow     bool
	// expression marks what can be no function and no class.
	expression bool
}

func (h *head) read(tokens []token, i int) {
	switch t, before := tokens[i], at(tokens, i-1); {
	case t.is("operator") && h.parameters == 0:
		h.operator = i + 1
	case h.operator > 0 && h.parameters == 0:
		if t.is("(") && i > h.operator {
			h.parameters = i
		}
	case t.is("namespace"), t.kind == literal && before.is("extern") && at(tokens, i+1).is("{"):
		h.namespace = true
	case t.is("<"):
		h.angles++
	case t.is(">"):
		h.angles = max(h.angles-1, 0)
	case h.angles > 0:
	case isClassKey(t):
		h.key = i + 1
	case t.is(":") && h.colon == 0:
		h.colon = i
	case h.parameters > 0 && !isMacro(tokens[h.parameters-1]):
		h.arrow = h.arrow || t.is("->") || t.is("requires")
	case t.is("(") && h.colon == 0 && (before.kind == word && !isKeyword(before) || before.is(">")):
		if h.parameters == 0 || !isMacro(before) { // a macro before the name only decorates it
			h.parameters = i
		}
	case t.is("="), t.is("."), t.is("->"), t.is("<<"), t.is("enum"), t.is("using"), t.is("[") && !at(t.kids, 0).is("["),
		isOperatorWord(t) && !t.is("typename") && !t.is("template"):
		h.expression = true
	}
}

func (h *head) isClass(tokens []token) bool {
	return h.key > 0 && !h.expression && (h.parameters == 0 || isMacro(tokens[h.parameters-1]) && h.parameters < len(tokens)-1)
}

// isFunction reports whether the braces after the tokens are a function's body, and no initialiser.
func (h *head) isFunction(tokens []token, in scope) bool {
	last := tokens[len(tokens)-1]
	if h.parameters == 0 || h.expression || in.local && !last.is("(") {
		return false
	}
	return h.colon < h.parameters || last.kind == group || last.is(".")
}

// functionName returns the declared name, without its qualifiers.
func (h *head) functionName(tokens []token) string {
	if h.operator > 0 {
		return spell(tokens[h.operator-1 : h.parameters])
	}
	i := nameBefore(tokens, h.parameters)
	if at(tokens, i-1).is("~") {
		return "~" + tokens[i].text
	}
	return at(tokens, i).text
}

// nameBefore returns the index of the name that ends just before an index, perhaps with a template's arguments.
func nameBefore(tokens []token, end int) int {
	depth := 0
	for i := end - 1; i >= 0; i-- {
		switch {
		case tokens[i].is(">"):
			depth++
		case tokens[i].is("<"):
			depth--
		case depth <= 0:
			return i
		}
	}
	return -1
}

// function writes a definition with its name, after that of its class, and the names of its parameters.
func (w *writer) function(tokens []token, h head, body token) {
	name, start := h.functionName(tokens), nameBefore(tokens, h.parameters)
	if h.operator > 0 {
		start = h.operator - 1
	} else if strings.HasPrefix(name, "~") {
		start--
	}
	if at(tokens, start-1).is("::") {
		name = at(tokens, nameBefore(tokens, start-1)).text + " " + name
	}
	w.put(tokens[0], "void")
	w.name(tokens[h.parameters-1], name)
	w.parameters(tokens[h.parameters], false)
	w.enclose(body, "{", func() {
		if h.colon > h.parameters {
			for _, initialiser := range splitAtCommas(tokens[h.colon+1:]) {
				w.statement(initialiser)
			}
		}
		w.statements(body.kids, scope{local: true})
	})
}

// parameters writes the name of each, which in a macro has no type before it.
func (w *writer) parameters(list token, untyped bool) {
	w.list(list, "(", func(tokens []token) {
		if end := slices.IndexFunc(tokens, func(t token) bool { return t.is("=") || t.is("[") }); end > 0 {
			tokens = tokens[:end]
		}
		w.add("int")
		if name := at(tokens, len(tokens)-1); name.kind == word && !isKeyword(name) && (untyped || len(tokens) > 1) && !at(tokens, len(tokens)-2).is("::") {
			w.name(name, name.text)
		}
	})
}

// class writes a class as a namespace, in which the grammar also takes a macro for a statement.
func (w *writer) class(tokens []token, h head, body token) {
	end := len(tokens)
	if h.colon >= h.key {
		end = h.colon
	}
	own := end
	if at(tokens, own-1).is("final") {
		own--
	}
	name := ""
	if i := nameBefore(tokens, own); i >= h.key {
		name = tokens[i].text
	}
	w.put(tokens[0], "namespace")
	w.add(encode(name))
	w.enclose(body, "{", func() {
		w.add(encode(bases) + "(")
		for i, base := range splitAtCommas(tokens[min(end+1, len(tokens)):]) {
			if i > 0 {
				w.add(",")
			}
			if t := at(base, nameBefore(base, len(base))); t.text != "" {
				w.name(t, t.text)
			} else {
				w.add(encode(opaque))
			}
		}
		w.add(");")
		w.statements(body.kids, scope{class: name})
	})
}
