package settings

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/diffledger/diffledger/internal/lazy"
)

// A call is one simple command of a script.
type call struct {
	words []string
	// forgiven is the text that hides the command's failure, if any does.
	forgiven string
}

// idleIf is how a message names a test whose outcome changes nothing.
const idleIf = "if ...; then echo"

// A shellScript is what a script runs and sets.
type shellScript struct {
	source string
	calls  []call
	// variables holds each assignment, as a key and a value.
	variables []*node
	// stopsOnError records a `set -e`, and lenient a `set +e` that is in force.
	stopsOnError, lenient bool
	// canExit records an exit with a failure, and idleTest an `if` that only prints, whatever it finds.
	canExit, idleTest bool
}

var (
	expression   = lazy.Compile(`\$\{\{.*?\}\}`)
	continuation = lazy.Compile(" `\n") // PowerShell's
	readsStatus  = lazy.Compile(`\$\?|PIPESTATUS|LASTEXITCODE`)
	mayFail      = lazy.Compile(`\b(exit|return)\b *($|[^ 0])|\bfalse\b|=`)
	failingExit  = lazy.Compile(`\bexit +[^ 0]`)
	doesNothing  = lazy.Compile(`^[{( \n]*(true|:|echo|printf|exit 0|/bin/true)($|[\s;)])`)
	unquoteWord  = strings.NewReplacer(`"`, "", `'`, "", "\\\n", "")
)

// parseShell reads a script. One that is no valid shell, such as PowerShell, is read line by line.
func parseShell(source string) *shellScript {
	source = continuation.ReplaceAllString(expression.ReplaceAllStringFunc(source, asVariable), " \\\n")
	s := &shellScript{canExit: failingExit.MatchString(source)}
	if !s.parse(source) {
		for line := range strings.Lines(strings.ReplaceAll(source, "\\\n", " ")) {
			s.parse(line)
		}
	}
	s.source = source
	return s
}

var lastName = lazy.Compile(`[A-Za-z_]\w*`)

// asVariable turns a workflow's expression into a variable that is named after its last word.
func asVariable(expression string) string {
	names := append([]string{"expression"}, lastName.FindAllString(expression, -1)...)
	return "${" + names[len(names)-1] + "}"
}

func (s *shellScript) parse(source string) bool {
	if deepNesting.MatchString(source) {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return false
	}
	s.source = source
	for i, statement := range file.Stmts {
		if strings.TrimSuffix(s.text(statement), ";") == "exit 0" {
			break // what follows never runs
		}
		forgiven := ""
		if last := file.Stmts[len(file.Stmts)-1]; i == len(file.Stmts)-2 && last.Pos().Line() == statement.End().Line() &&
			(s.text(last) == "exit 0" || s.text(last) == "true") {
			forgiven = "; " + s.text(last)
		}
		s.walk(statement, forgiven)
	}
	return true
}

func (s *shellScript) text(n syntax.Node) string {
	end := min(int(n.End().Offset()), len(s.source))
	start := min(int(n.Pos().Offset()), end)
	return s.source[start:min(end, start+2000)]
}

func (s *shellScript) walk(root syntax.Node, forgiven string) {
	syntax.Walk(root, func(visited syntax.Node) bool {
		switch n := visited.(type) {
		case *syntax.BinaryCmd:
			if n.Op != syntax.OrStmt {
				break
			}
			if fallback := s.text(n.Y); doesNothing.MatchString(fallback) && !mayFail.MatchString(fallback) {
				s.walk(n.X, "|| "+doesNothing.FindStringSubmatch(fallback)[1])
				return false
			}
		case *syntax.IfClause:
			if len(n.Cond) > 0 && s.onlyPrints(n) { // an else is a clause with no condition
				s.idleTest = true
				for _, condition := range n.Cond {
					s.walk(condition, idleIf)
				}
				return false
			}
		case *syntax.Assign:
			if n.Name != nil && n.Value != nil {
				s.variables = append(s.variables, &node{key: n.Name.Value, value: unquoteWord.Replace(s.text(n.Value))})
			}
		case *syntax.CallExpr:
			s.record(n, forgiven)
		}
		return true
	})
}

// onlyPrints reports whether an `if` ends well on either branch. With a failing
// exit elsewhere, an `exit 0` in it is what tells success from failure.
func (s *shellScript) onlyPrints(n *syntax.IfClause) bool {
	body := n.Then
	if n.Else != nil {
		if len(n.Else.Cond) > 0 {
			return false
		}
		body = slices.Concat(body, n.Else.Then)
	}
	return !slices.ContainsFunc(body, func(statement *syntax.Stmt) bool {
		_, isCall := statement.Cmd.(*syntax.CallExpr)
		text := s.text(statement)
		keepsResult := strings.Contains(text, "$(") || slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool {
			return r.Op != syntax.DplOut && !strings.HasPrefix(s.text(r.Word), "/dev/")
		})
		return !isCall || !doesNothing.MatchString(text) || keepsResult || s.canExit && strings.HasPrefix(text, "exit")
	})
}

func (s *shellScript) record(n *syntax.CallExpr, forgiven string) {
	c := call{forgiven: forgiven}
	for _, w := range n.Args {
		c.words = append(c.words, unquoteWord.Replace(s.text(w)))
	}
	if len(c.words) == 0 {
		return
	}
	if c.words[0] == "set" && len(c.words) > 1 && (strings.Contains(c.words[1], "e") || slices.Contains(c.words, "errexit")) {
		s.lenient = c.words[1][0] == '+'
		s.stopsOnError = s.stopsOnError || !s.lenient
	}
	if s.lenient && c.forgiven == "" {
		c.forgiven = "set +e"
	}
	s.calls = append(s.calls, c)
}
