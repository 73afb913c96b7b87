package command

import (
	"errors"
	"io"
	"path"
	"runtime"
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
	// name is the program, and args is what follows it and git's own options.
	name string
	args []word
	// given is all that the program gets and might run.
	given text
	// open says that all after known is settled only when the line runs, and hiddenName that the program is.
	open, hiddenName bool
	known            string
	// unknown says that nothing is known here of what the program does with its arguments.
	unknown bool
	// implied says that the call needs no rule of its own: see origin.
	implied bool
}

// origin is how a command comes to run.
type origin struct {
	// here is a document on its input, and piped says that another command writes there.
	here  string
	piped bool
	// implied marks the command of a runner, such as "uv run", or a guess at where
	// a command starts. A rule that names it refuses it, and the runner's rule allows it.
	implied bool
	// depth counts the commands that it runs inside.
	depth int
}

// script collects what a line would run.
type script struct {
	calls []call
	// sideEffects says that the line does something that no rule for commands
	// speaks of: it writes a file, sets a variable or defines a function.
	sideEffects bool
	// opaque says that the line may run more than calls.
	opaque bool
	// feedsProgram says that a pipe leads to a program that might run what it reads.
	feedsProgram bool
	// pastLimit is why the line was not read to its end.
	pastLimit error
	// budget is how many more bytes may be looked at. Nesting repeats them.
	budget int
}

// The limits on nesting: of commands that run commands, of the syntax tree, and of the parser's own calls.
const (
	maxWrappers = 32
	maxTree     = 2000
	maxFrames   = 4000
)

var errNested = errors.New("it is nested too deeply")

func (s *script) spend(n int) bool {
	if s.budget -= n; s.budget < 0 {
		s.pastLimit = errNested
	}
	return s.pastLimit == nil
}

// shallowReader fails a parser that has recursed too far. The parser has no
// limit of its own, and running out of stack cannot be recovered from.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errNested
	}
	return r.Reader.Read(p)
}

// parse records a script. Where it is not bash, the statements before the mistake still count.
func (s *script) parse(source string, from origin) {
	if !s.spend(len(source)) {
		return
	}
	var statements []*syntax.Stmt
	for stmt, err := range syntax.NewParser().StmtsSeq(shallowReader{strings.NewReader(source)}) {
		if err == nil {
			statements = append(statements, stmt)
		} else if s.opaque = true; errors.Is(err, errNested) {
			s.pastLimit = err
		}
	}
	// Only now has each here-document been read.
	for _, stmt := range statements {
		s.walk(source, stmt, from)
	}
}

func (s *script) walk(source string, root *syntax.Stmt, from origin) {
	// A statement reads a pipe if it lies after one, however deep in brackets.
	piped, pipedUntil, depth := map[*syntax.Stmt]bool{}, uint(0), 0
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case nil:
			depth--
			return true
		case *syntax.BinaryCmd:
			piped[n.Y] = n.Op == syntax.Pipe || n.Op == syntax.PipeAll
		case *syntax.Stmt:
			c, simple := n.Cmd.(*syntax.CallExpr)
			if piped[n] || !simple && slices.ContainsFunc(n.Redirs, isInline) {
				pipedUntil = max(pipedUntil, n.End().Offset())
			}
			if in := from; simple {
				in.piped = in.piped || n.Pos().Offset() < pipedUntil
				s.simple(source, c, in.redirected(source, n.Redirs))
			}
		case *syntax.Redirect:
			s.sideEffects = s.sideEffects || writesFile(n)
		case *syntax.DeclClause:
			if clause := sourceOf(source, n); s.spend(len(clause)) {
				s.calls = append(s.calls, call{written: []string{clause}, given: readText(clause), implied: from.implied})
			}
		case *syntax.FuncDecl, *syntax.ForClause, *syntax.LetClause, *syntax.ArithmCmd, *syntax.ArithmExp, *syntax.TestClause:
			s.sideEffects = true
		}
		if depth++; depth > maxTree {
			s.pastLimit = errNested
		}
		return s.pastLimit == nil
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

// isInline reports input that the line itself makes.
func isInline(r *syntax.Redirect) bool {
	return r.Hdoc != nil || r.Op == syntax.WordHdoc || r.Op == syntax.RdrIn && r.Word.Lit() == ""
}

func (o origin) redirected(source string, redirects []*syntax.Redirect) origin {
	for _, r := range redirects {
		switch {
		case r.Hdoc != nil:
			o.here, o.piped = hereDocument(source, r.Hdoc), false
		case r.Op == syntax.WordHdoc:
			o.here, o.piped = readWord(source, r.Word).value, false
		case isInline(r):
			o.piped = true
		}
	}
	return o
}

func (s *script) simple(source string, c *syntax.CallExpr, from origin) {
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
		if a.Name != nil && a.Value != nil {
			s.setting(a.Name.Value, readWord(source, a.Value), origin{depth: from.depth + 1})
		}
	}
	words := make([]word, len(c.Args))
	for i, w := range c.Args {
		words[i] = readWord(source, w)
	}
	s.run(variables, words, from)
}

// run records a command, and then those that it would start.
func (s *script) run(variables string, words []word, from origin) {
	if len(words) == 0 || s.pastLimit != nil {
		return
	}
	if from.depth++; from.depth > maxWrappers {
		s.pastLimit = errNested
	}
	unquoted := values(words)
	if !s.spend(len(unquoted) + len(words) + len(from.here)) {
		return
	}
	typed := make([]string, 0, len(words))
	for _, w := range words {
		if w.typed != "" {
			typed = append(typed, w.typed)
		}
	}
	name, args := programName(words[0].value), words[1:]
	c := call{
		written: []string{variables + strings.Join(typed, " "), variables + unquoted},
		plain:   []string{unquoted, values(slices.Concat([]word{{value: path.Base(words[0].value)}}, args))},
		name:    name, args: args, hiddenName: words[0].openName, implied: from.implied,
	}
	if name == "git" {
		c.args = gitSubcommand(args)
		c.plain = append(c.plain, "git "+values(c.args))
	}
	if i := slices.IndexFunc(words, func(w word) bool { return w.open }); i >= 0 {
		c.open, c.known = true, values(words[:i])+" "
	}
	s.opaque = s.opaque || c.hiddenName
	if !handlesText(name, args) {
		c.unknown = !s.started(name, args, from)
		given := args
		if name == "git" && len(c.args) > 0 { // whose subcommand rm is not the program
			given = slices.Concat(args[:len(args)-len(c.args)], c.args[1:])
		}
		c.given = readText(variables + values(withoutProse(name, given)) + "\n" + from.here)
		s.feedsProgram = s.feedsProgram || from.piped
	}
	s.calls = append(s.calls, c)
}
