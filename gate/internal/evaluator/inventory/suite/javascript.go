package suite

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/claim"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/lazy"
)

var javascript = adapter{
	style:      styleOfJavaScript,
	holdsTests: supportsTests,
	declare:    declareJavaScript,
}

var (
	strictAssert = lazy.Compile(`\bstrict(?: as |: *)assert\b|\bassert *= *[^\n;]*\.strict\b`)
	// The group is the module that assert comes from.
	importsAssert = lazy.Compile(`\b(?:import|const|let|var)\b[\w\s{,*]*\bassert\b[\w\s,}]*(?:from|= *require\()\s*["']([^"']+)`)
)

// styleOfJavaScript finds which assert a file uses. Without an import, only equal surely coerces.
func styleOfJavaScript(v *tree.Version) claim.Style {
	style, imports, module := claim.Style{Handles: []string{"t"}}, headOf(v.Text), ""
	if !strings.Contains(v.Text, "assert.") || strictAssert.MatchString(imports) {
		return style
	}
	if m := importsAssert.FindStringSubmatch(imports); m != nil {
		module = strings.TrimPrefix(m[1], "node:")
	}
	switch module {
	case "assert":
		style.Coercing = []string{"equal", "deepEqual"}
	case "chai", "vitest", "":
		style.Coercing = []string{"equal"}
	}
	return style
}

var (
	// The groups are the prefix, the kind, and the suffix of a project's own wrapper.
	jsDeclarer = lazy.Compile(`^([xf]?)(it|test|specify|describe|context|suite)([A-Z_]\w*)?$`)
	jsLinks    = []string{
		"only", "skip", "todo", "fixme", "fail", "fails", "failing", "skipIf", "runIf", "each", "for",
		"concurrent", "sequential", "serial", "parallel", "shuffle", "describe", "test",
	}
)

func declareJavaScript(w *walker, n *code.Node) *Unit {
	if !n.Is(code.Call) || len(n.Args()) == 0 {
		return nil
	}
	root, links := declarer(n.Kids[0])
	parts := jsDeclarer.FindStringSubmatch(root.Last())
	if parts == nil || w.unit.Role == Test && parts[1]+parts[3] != "" {
		return nil
	}
	title, body := n.Arg(0), callback(n)
	u := &Unit{Role: Test, Name: title.Name, At: n, Body: body}
	if !title.Is(code.String) {
		u.Name = w.file.Source(title)
	}
	if wrapper := parts[3] != ""; body == nil && (wrapper || len(links) == 0 || !title.Is(code.String) || w.unit.Role == Test) ||
		title.Is(code.Func) || wrapper && !title.Is(code.String) {
		return nil
	}
	if u.Body == nil {
		u.Body, u.Delegates = code.New(code.Block, ""), true
	}
	if parts[3] != "" || assertsTypes(w.file.Source(n)) {
		u.Delegates = true // to the wrapper, or to the compiler
	}
	if slices.Contains([]string{"describe", "context", "suite"}, parts[2]) {
		u.Role = Group
	}
	switch {
	case parts[1] == "f" && parts[3] == "" && title.Is(code.String) && w.isRunners(root):
		u.Focus = root
	case n.Arg(1).Field("only").Named(code.Const, "true"):
		u.Focus = n.Arg(1)
	case parts[1] == "x" || n.Arg(1).Field("skip", "todo").Named(code.Const, "true"):
		u.Skips = append(u.Skips, Skip{At: &code.Node{Start: n.Start, End: max(u.Body.Start, title.End)}, Always: true})
	case skipMarker.MatchString(parts[3]) || mentionsSkip(root.Value):
		u.Skips = append(u.Skips, Skip{At: root, When: root})
	}
	w.links(u, links)
	return u
}

// assertsTypes reports whether the compiler checks a claim in some code, such as `type _ = Expect<Equal<A, B>>`.
func assertsTypes(source string) bool {
	return slices.ContainsFunc([]string{"@ts-expect-error", "Expect<", "Assert<"}, func(sign string) bool {
		return strings.Contains(source, sign)
	})
}

// declarer splits it.skipIf(c).each(rows) into it and its links. The root is
// nil if a link is not one of a runner's.
func declarer(callee *code.Node) (root *code.Node, links []*code.Node) {
	for callee = spelledOut(callee); callee.Receiver() != nil; callee = spelledOut(callee.Receiver()) {
		if callee.Named(code.Member, "test") && callee.Receiver().Last() == "Deno" {
			return callee, links
		}
		if !slices.Contains(jsLinks, callee.Last()) {
			return nil, nil
		}
		links = append(links, callee)
	}
	if value := callee.Resolve(); value.Is(code.If) && mentionsSkip(value) { // (ok ? it : it.skip)(...)
		root = code.New(code.Ident, "it")
		for n := range value.Kids[1].All() {
			if n.Is(code.Ident) {
				root.Name = n.Name
			}
		}
		root.Value, root.Start, root.End = value, callee.Start, callee.End
		return root, links
	}
	return callee, links
}

// spelledOut returns it.skip for it["skip"], and for a variable that holds it.
func spelledOut(n *code.Node) *code.Node {
	if n.Is(code.Index) && n.Kids[1].Is(code.String) {
		member := code.New(code.Member, n.Kids[1].Name, n.Kids[0])
		member.Start, member.End = n.Start, n.End
		return member
	}
	if value := n.Resolve(); value.Receiver().Is(code.Ident) && value.Receiver().Value == nil &&
		slices.Contains(jsLinks, value.Last()) && jsDeclarer.MatchString(value.Receiver().Name) {
		return value
	}
	return n
}

var importsFit = lazy.Compile(`import[^"';]*\bfit\b[^"';]*["']([^"']*)`)

// isRunners reports whether a name such as fit is the test runner's, and not a function that fits curves.
func (w *walker) isRunners(name *code.Node) bool {
	if from := importsFit.FindStringSubmatch(headOf(w.file.Text)); from != nil && name.Name == "fit" {
		return from[1] == "@jest/globals"
	}
	return !name.Local && w.functions[name.Name] == nil
}

func mentionsSkip(n *code.Node) bool {
	if n.Is(code.If) {
		return mentionsSkip(n.Kids[1]) || mentionsSkip(n.Kids[2])
	}
	return skipMarker.MatchString(n.Last()) && n.Last() != "only" || n.Last() == "xit" || n.Last() == "xdescribe"
}

// callback returns the body of the function that a declaring call is given, or nil.
func callback(n *code.Node) *code.Node {
	for _, arg := range n.Args()[1:] {
		if arg.Is(code.Func) {
			return arg.Kids[1]
		}
		if arg.Is(code.Call) && slices.ContainsFunc(arg.Args(), func(a *code.Node) bool { return a.Is(code.Func) }) {
			return arg // a wrapper, such as fakeAsync
		}
	}
	return nil
}

func (w *walker) links(u *Unit, links []*code.Node) {
	outer := w.unit
	w.unit = u
	for _, link := range links {
		switch name := link.Last(); name {
		case "only":
			u.Focus = link
		case "describe":
			u.Role = Group
		case "each", "for":
			w.table(link.Arg(0))
		case "fail":
			u.Skips = append(u.Skips, Skip{At: link, Always: true})
		default:
			w.mark(link)
		}
	}
	w.unit = outer
}
