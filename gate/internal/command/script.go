package command

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call is one command of a line, in the spellings that rules are held against.
type call struct {
	// written is the command with its quotes, and without them.
	written []string
	// plain leaves out variables, the program's folder and git's own options.
	plain []string
	// open says that all after known is settled only when the line runs.
	open  bool
	known string
}

// script collects what a line would run.
type script struct {
	calls []call
	// sideEffects says that the line does something that no rule for commands
	// speaks of: it writes a file, sets a variable or defines a function.
	sideEffects bool
	// unknown is why calls may be incomplete.
	unknown error
	// budget is how many more bytes may be looked at. Nesting repeats them.
	budget int
}

func (s *script) giveUp(cause error) { s.unknown = cmp.Or(s.unknown, cause) }

func (s *script) spend(n int) bool {
	if s.budget -= n; s.budget < 0 {
		s.giveUp(errors.New("it is nested too deeply"))
	}
	return s.budget >= 0
}

func (s *script) parse(source string) {
	if !s.spend(len(source)) {
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		// The parser's own words can quote the line, and so a secret.
		var at syntax.ParseError
		errors.As(err, &at)
		s.giveUp(fmt.Errorf("it is not valid bash (line %d, column %d)", max(at.Pos.Line(), 1), max(at.Pos.Col(), 1)))
		return
	}
	// A statement reads a pipe if it lies after one, however deep in brackets.
	piped, pipedUntil := map[*syntax.Stmt]bool{}, uint(0)
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.BinaryCmd:
			piped[n.Y] = n.Op == syntax.Pipe || n.Op == syntax.PipeAll
		case *syntax.Stmt:
			if piped[n] {
				pipedUntil = max(pipedUntil, n.End().Offset())
			}
			if c, ok := n.Cmd.(*syntax.CallExpr); ok {
				s.simple(source, c, input(source, n, n.Pos().Offset() < pipedUntil))
			}
		case *syntax.Redirect:
			s.sideEffects = s.sideEffects || writesFile(n)
		case *syntax.DeclClause:
			if text := sourceOf(source, n); s.spend(len(text)) {
				s.calls = append(s.calls, call{written: []string{text}})
			}
		case *syntax.FuncDecl, *syntax.ForClause, *syntax.LetClause, *syntax.ArithmCmd, *syntax.ArithmExp, *syntax.TestClause:
			s.sideEffects = true
		}
		return s.budget >= 0
	})
}

func writesFile(r *syntax.Redirect) bool {
	switch target := r.Word.Lit(); r.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return false
	case syntax.DplOut:
		return target == "" || strings.Trim(target, "0123456789-") != ""
	default:
		return target != "/dev/null"
	}
}

// stdin is what a command reads, in case it is a shell.
type stdin struct {
	here  string
	piped bool
}

func input(source string, stmt *syntax.Stmt, piped bool) stdin {
	in := stdin{piped: piped}
	for _, r := range stmt.Redirs {
		switch {
		case r.Hdoc != nil:
			in = stdin{here: hereDocument(source, r.Hdoc)}
		case r.Op == syntax.WordHdoc:
			in = stdin{here: readWord(source, r.Word).value}
		}
	}
	return in
}

func (s *script) simple(source string, c *syntax.CallExpr, in stdin) {
	if len(c.Args) == 0 {
		s.sideEffects = true
		return
	}
	var variables string
	for _, a := range c.Assigns {
		variables += sourceOf(source, a) + " "
		if !s.spend(len(variables)) {
			return
		}
	}
	words := make([]word, len(c.Args))
	for i, w := range c.Args {
		words[i] = readWord(source, w)
	}
	s.run(variables, words, in)
}

// run records a command, and then those that it would start.
func (s *script) run(variables string, words []word, in stdin) {
	if len(words) == 0 {
		return
	}
	unquoted := values(words)
	if !s.spend(len(unquoted) + len(words)) {
		return
	}
	name := path.Base(words[0].value)
	if words[0].openName {
		s.giveUp(errors.New("a command's name is worked out only when the line runs"))
	}
	typed := make([]string, len(words))
	for i, w := range words {
		typed[i] = w.typed
	}
	c := call{
		written: []string{variables + strings.Join(typed, " "), variables + unquoted},
		plain:   []string{unquoted, values(slices.Concat([]word{{value: name}}, words[1:]))},
	}
	if name == "git" {
		c.plain = append(c.plain, "git "+values(gitOptions.skip(words[1:])))
	}
	if i := slices.IndexFunc(words, func(w word) bool { return w.open }); i >= 0 {
		c.open, c.known = true, values(words[:i])+" "
	}
	s.calls = append(s.calls, c)
	s.started(name, words[1:], in)
}
