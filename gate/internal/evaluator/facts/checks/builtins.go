package checks

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tools"
)

// call runs one simple command.
func (in *interpreter) call(n *syntax.CallExpr, st status) {
	if len(n.Args) == 0 {
		for _, a := range n.Assigns {
			in.substitutions(a, st)
			in.assign(a, false, st)
		}
		return
	}
	words := in.fields(n.Args...)
	if len(words) == 0 {
		return
	}
	inner := st
	if name := words[0].text; name != "test" && name != "[" {
		inner.used, inner.tested, inner.hidden = false, true, in.hiding(n, name+" $(...)")
	}
	for _, argument := range n.Args {
		in.substitutions(argument, inner)
	}
	if in.builtin(n, words, st) {
		return
	}
	at := in.frame(n, words, st)
	for _, a := range n.Assigns {
		if a.Name != nil && a.Value != nil {
			at.env = at.env.with(a.Name.Value, value{word{in.place(a), in.joined(a.Value)}, true})
		}
	}
	for _, w := range words {
		st.dropped = append(slices.Clip(st.dropped), filteredIn(w)...)
	}
	for _, pattern := range slices.Compact(st.dropped) {
		// What is filtered is most often a list of packages, in which a name is followed by no file's.
		text := strings.ReplaceAll(strings.ReplaceAll(pattern.text, `\|`, "|"), "$", "/[^/]*$")
		at.extra = append(slices.Clip(at.extra), Setting{
			Place: pattern.Place, Key: Excludes, Strength: off, Files: Pattern{at.folder, text, tools.Regexp}, Shown: "grep -v " + pattern.text,
		})
	}
	in.command(words, at)
}

// frame returns the frame of a command, with what keeps it from running or from failing.
func (in *interpreter) frame(n syntax.Node, words []word, st status) frame {
	text := strings.Join(textsOf(words), " ")
	at := in.at.calling(in.place(n).Line, text)
	restraints := slices.Concat(st.under, in.skips)
	if !in.counts(st) {
		hidden := cmp.Or(in.trap, st.hidden, in.hiding(n, "no set -e"))
		if in.lenient != nil && in.trap == nil && !st.tested {
			hidden = in.lenient
		}
		restraints = append(restraints, *hidden)
	}
	for i := range restraints {
		restraints[i].Owner = cmp.Or(restraints[i].Owner, "`"+text+"`")
	}
	return at.restrained(restraints...)
}

// mayFail notes a statement by which the script may decide to fail.
func (in *interpreter) mayFail(n syntax.Node, st status) {
	if !st.tested || st.used || st.hidden != nil && strings.HasPrefix(st.hidden.Shown, "if ") {
		in.unknown = append(in.unknown, in.frame(n, []word{{text: in.text(n)}}, st))
	}
}

// builtin does what a command of the shell itself, or a function, does. It reports whether the command is one.
func (in *interpreter) builtin(n *syntax.CallExpr, words []word, st status) bool {
	arguments := textsOf(words[1:])
	switch name := words[0].text; name {
	case "set":
		in.set(n, arguments)
	case "cd", "pushd":
		if len(arguments) > 0 {
			in.at.folder = in.changeFolder(arguments[len(arguments)-1])
		}
	case "command":
		return slices.Contains(arguments, "-v") || slices.Contains(arguments, "-V")
	case "rm":
		in.remove(words)
	case "mv":
		in.remove(words[:max(len(words)-1, 1)])
	case "sed":
		if slices.ContainsFunc(arguments, func(s string) bool { return strings.HasPrefix(s, "-i") }) && strings.Contains(in.text(n), "/d") {
			in.remove([]word{words[0], words[len(words)-1]}) // it deletes lines
		}
		return false
	case "popd":
		in.at.folder = "*"
	case "shift":
		in.arguments = in.arguments[min(len(in.arguments), 1):]
	case "exit", "return":
		in.leave(n, arguments, st)
	case "test", "[", "false", "grep", "diff", "cmp":
		if !st.tested || !st.used {
			in.mayFail(n, st)
		}
	case "trap":
		if len(arguments) > 1 && in.endsWell(arguments[0]) && slices.ContainsFunc(arguments[1:], func(s string) bool { return s == "EXIT" || s == "ERR" || s == "0" }) {
			in.trap = in.hiding(n, in.text(n))
			in.trap.Owner = in.at.site.Name
		}
	case "eval":
		in.Survey.script(scriptAt(in.place(n), strings.Join(arguments, " "), ""), in.frame(n, words, st))
	case "source", ".":
		in.sourceFile(n, words, st)
	default:
		return in.callFunction(words, st)
	}
	return true
}

// changeFolder takes a computed folder that a script finds from its own path for the repository's root, as it nearly always is.
func (in *interpreter) changeFolder(to string) string {
	if !in.isFile || !strings.HasPrefix(to, "$") {
		return joinFolder(in.at.folder, to)
	}
	rest := strings.TrimPrefix(rootVariable.ReplaceAllString(to[strings.LastIndexAny(to, ")}")+1:], ""), "/")
	if folder := joinFolder("", rest); Exists(in.side, folder) && !strings.HasPrefix(rest, "$") {
		return folder
	}
	return ""
}

func (in *interpreter) set(n syntax.Node, arguments []string) {
	for i, argument := range arguments {
		sign := argument
		if i > 0 && (argument == "errexit" || argument == "pipefail") {
			sign = arguments[i-1]
		}
		turnsOn := strings.HasPrefix(sign, "-")
		switch {
		case argument == "--":
			return
		case argument == "pipefail":
			in.pipefail = turnsOn
		case argument == "errexit" || strings.ContainsAny(argument[:min(len(argument), 1)], "+-") && strings.Contains(argument, "e"):
			if in.errexit, in.lenient = turnsOn, nil; !turnsOn {
				in.lenient = in.hiding(n, "set +e")
				in.lenient.Owner = in.at.site.Name
			}
		}
	}
}

func (in *interpreter) leave(n *syntax.CallExpr, arguments []string, st status) {
	succeeds := len(arguments) > 0 && arguments[0] == "0"
	if !succeeds {
		own := st
		own.used, own.under = true, nil
		in.mayFail(n, own)
	}
	if !st.undecided {
		in.ended = true
		return
	}
	// A way out that the caller's arguments decide, such as a help text, skips nothing unasked.
	for _, s := range st.under {
		if succeeds && s.Key == Condition && len(in.calling) == 0 && !positionalParameter.MatchString(s.Shown) {
			s.Item, s.Shown, s.Owner = "not "+s.Item, "exit 0 "+s.Shown, in.at.site.Name
			in.skips = append(slices.Clip(in.skips), s)
		}
	}
}

// endsWell reports whether a trap's action ends the script with success.
func (in *interpreter) endsWell(action string) bool {
	if body := in.functions[strings.TrimSpace(action)]; body != nil {
		action = in.text(body)
	}
	return endsWell.MatchString(action) && !readsStatus.MatchString(action)
}

func (in *interpreter) callFunction(words []word, st status) bool {
	name := words[0].text
	body := in.functions[name]
	if body == nil && positionalParameter.MatchString(name) && len(in.calling) == 0 {
		// A script that runs the function which its caller names may run any.
		for _, each := range slices.Sorted(maps.Keys(in.functions)) {
			in.callFunction([]word{{words[0].Place, each}}, st)
		}
	}
	if body == nil || slices.Contains(in.calling, name) || len(in.calling) > maxCallDepth {
		return body != nil
	}
	arguments, isFile := in.arguments, in.isFile
	in.calling, in.arguments, in.isFile = append(in.calling, name), words[1:], true
	st.used = in.counts(st)
	in.statement(body, st)
	in.calling, in.arguments, in.isFile, in.ended = in.calling[:len(in.calling)-1], arguments, isFile, false
	return true
}

// sourceFile runs another script of the repository, and keeps its variables and options.
func (in *interpreter) sourceFile(n syntax.Node, words []word, st status) {
	if len(words) < 2 {
		return
	}
	f := in.findScript(words[1].text, in.at)
	if f == nil || in.at.isInside(Site{f.Path, "the script"}) || f.Path == in.Path {
		return
	}
	inner := *in
	inner.script, inner.program, inner.functions = scriptIn(f, "", words[2:]), in.parsed(f.Text), map[string]*syntax.Stmt{}
	inner.at = in.at.calling(in.place(n).Line, in.text(n))
	inner.at.site = Site{f.Path, "the script"}
	in.Sites[inner.at.site] = true
	inner.list(inner.statements, st)
	in.at.env, in.errexit, in.pipefail, in.trap, in.lenient = inner.at.env, inner.errexit, inner.pipefail, inner.trap, inner.lenient
}

func (in *interpreter) declare(n *syntax.DeclClause, st status) {
	hidden := st
	hidden.used, hidden.tested, hidden.hidden = false, true, in.hiding(n, n.Variant.Value+" ...=$(...)")
	for _, a := range n.Args {
		in.substitutions(a, hidden)
		in.assign(a, n.Variant.Value == "export", st)
	}
}

// assign keeps a variable's value. One that a branch may or may not set keeps the value that it had.
func (in *interpreter) assign(a *syntax.Assign, exported bool, st status) {
	if a.Name == nil {
		return
	}
	old, isSet := in.at.env[a.Name.Value]
	text := old.text
	switch {
	case st.undecided && isSet:
	case st.undecided && !isSet, a.Naked && !isSet:
		return
	case a.Array != nil:
		var elements []string
		for _, element := range a.Array.Elems {
			if element.Value != nil {
				elements = append(elements, textsOf(in.fields(element.Value))...)
			}
		}
		text = choose(a.Append, text+" ", "") + strings.Join(elements, " ")
	case a.Value != nil:
		text = choose(a.Append, text, "") + in.joined(a.Value)
	case !a.Naked:
		text = ""
	}
	in.at.env = in.at.env.with(a.Name.Value, value{word{in.place(a), text[:min(len(text), maxText)]}, exported || old.exported})
}

// substitutions runs the commands in the `$(...)` of a node.
func (in *interpreter) substitutions(n syntax.Node, st status) {
	syntax.Walk(n, func(each syntax.Node) bool {
		substitution, ok := each.(*syntax.CmdSubst)
		if ok {
			in.subshell(substitution.Stmts, st)
		}
		return !ok
	})
}

// firstWords returns the program of a statement's first command, with the word after it.
func (p *program) firstWords(n *syntax.Stmt) string {
	var words []string
	syntax.Walk(n, func(each syntax.Node) bool {
		if call, ok := each.(*syntax.CallExpr); ok && len(call.Args) > 0 && !slices.Contains([]string{"sleep", "echo"}, call.Args[0].Lit()) && words == nil {
			for _, argument := range call.Args[:min(len(call.Args), 2)] {
				if text := argument.Lit(); !strings.HasPrefix(text, "-") {
					words = append(words, text)
				}
			}
		}
		return words == nil
	})
	return strings.Join(words, " ")
}

func (in *interpreter) arePassive(statements []*syntax.Stmt) bool {
	return !slices.ContainsFunc(statements, func(n *syntax.Stmt) bool { return !in.isPassive(n) })
}

// isPassive reports whether a statement neither fails nor keeps a result for later.
func (in *interpreter) isPassive(n *syntax.Stmt) bool {
	if slices.ContainsFunc(n.Redirs, func(r *syntax.Redirect) bool {
		target := in.text(r.Word)
		return r.Op != syntax.DplOut && !strings.HasPrefix(target, "/dev/") && !strings.Contains(target, "STEP_SUMMARY")
	}) {
		return false
	}
	switch cmd := n.Cmd.(type) {
	case *syntax.Block:
		return in.arePassive(cmd.Stmts)
	case *syntax.Subshell:
		return in.arePassive(cmd.Stmts)
	case *syntax.BinaryCmd:
		return in.isPassive(cmd.X) && in.isPassive(cmd.Y)
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 {
			return !in.canFail // a variable that nothing turns into a failure
		}
		switch name := path.Base(cmd.Args[0].Lit()); name {
		case "exit", "return":
			return len(cmd.Args) > 1 && cmd.Args[1].Lit() == "0"
		case "true", ":", "echo", "printf", "cat", "tail", "head", "ls", "sleep", "rm", "continue":
			return !in.canFail || !strings.Contains(in.text(n), "$(")
		}
	}
	return false
}

// isTest reports whether a statement only asks a question.
func (in *interpreter) isTest(n *syntax.Stmt) bool {
	switch cmd := n.Cmd.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	case *syntax.BinaryCmd:
		return in.isTest(cmd.Y)
	case *syntax.CallExpr:
		return len(cmd.Args) > 0 && slices.Contains([]string{"test", "[", "true", "false", "command", "which", "type", "hash", "grep"}, cmd.Args[0].Lit())
	}
	return false
}

// reports tells whether the end of a pipe fails for a failure in what it reads.
func (in *interpreter) reports(n *syntax.Stmt) bool {
	call, ok := n.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return !in.isPassive(n)
	}
	words := in.fields(call.Args...)
	return slices.ContainsFunc(words, func(w word) bool {
		tool, _ := lookUp([]word{w})
		return strings.Contains(w.text, "exit-code") || tool != nil && tool.Role == tools.Reporter
	})
}
