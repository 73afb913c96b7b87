package cpp

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

const (
	// maxTokens refuses a file before its tokens fill the memory. Its tree would be past the limit too.
	maxTokens = 2 * syntax.MaxFileNodes
	// maxArms is the deepest nesting of conditionals that is told apart.
	maxArms = 64
)

// conditional is an #if. An #elif is another one, in its second arm.
type conditional struct {
	// when is the condition, placed at the directive.
	when  *syntax.Node
	outer *arm
	depth int
}

// arm is the code that a conditional selects if its condition holds or, with otherwise, if not.
type arm struct {
	*conditional
	otherwise bool
	// dead marks one that no build compiles.
	dead bool
}

// source is a file after its directives are read. No macro is expanded, and the code of every arm is kept.
type source struct {
	scanner
	// code is the tokens outside directives.
	code []token
	// defines and includes are the lines of those directives.
	defines, includes [][]token

	arm  *arm
	open []openConditional
}

// openConditional is an #if whose #endif is yet to come.
type openConditional struct {
	outer, first *arm
	// start is the index in code at which the current arm starts.
	start int
	// taken is set once an arm has kept a bracket whose partner is outside it.
	taken bool
}

func preprocess(text string) (*source, error) {
	s := &source{scanner: scanner{text: text}}
	total := 0
	for {
		start := len(s.code)
		s.code = s.line(s.code)
		line := s.code[start:]
		if total += len(line); total > maxTokens {
			return nil, syntax.ErrTooLarge
		} else if len(line) == 0 {
			return s, nil
		}
		for i := range line {
			line[i].arm = s.arm
		}
		if line[0].is("#") {
			s.code = s.code[:start]
			s.directive(slices.Clone(line))
		}
	}
}

func (s *source) directive(line []token) {
	switch name := at(line, 1).text; name {
	case "include", "include_next", "import":
		s.includes = append(s.includes, line)
	case "define":
		if at(line, 2).kind == word {
			s.endIncludeGuard(line)
			s.defines = append(s.defines, line)
		}
	case "if", "ifdef", "ifndef":
		outer := s.arm
		s.enter(line)
		s.open = append(s.open, openConditional{outer: outer, first: s.arm, start: len(s.code)})
	case "elif", "elifdef", "elifndef", "else", "endif":
		if len(s.open) == 0 {
			return
		}
		top := &s.open[len(s.open)-1]
		s.endArm(top)
		if name == "endif" {
			s.arm, s.open = top.outer, s.open[:len(s.open)-1]
			return
		}
		if s.arm != top.outer {
			s.arm = newArm(s.arm.conditional, true)
		}
		if name != "else" {
			s.enter(line)
		}
	}
}

func (s *source) enter(line []token) {
	c := &conditional{when: conditionOf(line), outer: s.arm}
	if s.arm != nil {
		c.depth = s.arm.depth + 1
	}
	if c.depth < maxArms {
		s.arm = newArm(c, false)
	}
}

func newArm(c *conditional, otherwise bool) *arm {
	holds, known := assertion.Truth(c.when)
	return &arm{conditional: c, otherwise: otherwise, dead: known && holds == otherwise || c.outer != nil && c.outer.dead}
}

// endIncludeGuard takes the #ifndef that opens a header for no condition, once its name is defined.
func (s *source) endIncludeGuard(define []token) {
	if len(s.code)+len(s.defines) == 0 && len(s.open) == 1 && s.arm == s.open[0].first && len(define) <= 4 &&
		syntax.Same(s.arm.when, syntax.New(syntax.Not, "", defined(define[2].text))) {
		s.arm = nil
		for i := range define {
			define[i].arm = nil
		}
	}
}

// endArm lets only one arm of a conditional open or close a bracket for the code after it.
func (s *source) endArm(c *openConditional) {
	tokens := s.code[c.start:]
	if c.start = len(s.code); len(s.open) > maxArms {
		return
	}
	if s.arm != nil && s.arm.dead && at(tokens, len(tokens)-1).is(",") { // elements of a list, which then lacks them
		c.start -= len(tokens)
		s.code = s.code[:c.start]
		return
	}
	var unpaired []int
	for i, t := range tokens {
		if last := len(unpaired) - 1; last >= 0 && isOpening(tokens[unpaired[last]]) && t.is(closerOf(tokens[unpaired[last]].text)) {
			unpaired = unpaired[:last]
		} else if isOpening(t) || isClosing(t) {
			unpaired = append(unpaired, i)
		}
	}
	if dead := s.arm != nil && s.arm.dead; !dead && !c.taken {
		c.taken = len(unpaired) > 0
		return
	}
	for _, i := range unpaired {
		tokens[i].text = ";"
	}
}

func defined(name string) *syntax.Node {
	return syntax.New(syntax.Other, "defined", syntax.New(syntax.Other, name))
}

func conditionOf(line []token) *syntax.Node {
	var when *syntax.Node
	switch name := line[1].text; {
	case strings.HasSuffix(name, "ndef"):
		when = syntax.New(syntax.Not, "", defined(at(line, 2).text))
	case strings.HasSuffix(name, "def"):
		when = defined(at(line, 2).text)
	default:
		tokens, _, _ := nest(line[2:]) // one that nests too deeply is an unknown condition
		when = condition(tokens, 0)
	}
	return when.At(line[0].start, line[len(line)-1].end)
}

// condition reads the logic of a directive's condition, and takes each comparison in it as a whole.
func condition(tokens []token, depth int) *syntax.Node {
	if depth > maxArms {
		return syntax.New(syntax.Other, spell(tokens))
	}
	for _, operator := range []string{"||", "&&"} {
		for i, t := range slices.Backward(tokens) {
			if t.is(operator) {
				return syntax.NewBinary(operator, condition(tokens[:i], depth+1), condition(tokens[i+1:], depth+1))
			}
		}
	}
	switch first := at(tokens, 0); {
	case first.is("!"):
		return syntax.New(syntax.Not, "", condition(tokens[1:], depth+1))
	case first.is("defined") && len(tokens) == 2:
		return defined(strings.Trim(spell(tokens[1:]), "()"))
	case len(tokens) != 1:
	case first.is("("):
		return condition(first.kids, depth+1)
	case first.kind == literal:
		return syntax.New(syntax.Number, strings.TrimRight(first.text, "uUlL"))
	case first.is("true"), first.is("false"):
		return syntax.Word(first.text)
	}
	return syntax.New(syntax.Other, spell(tokens))
}

// shared returns the innermost arm that holds both of two.
func shared(a, b *arm) *arm {
	for a != b && a != nil && b != nil {
		if a.depth >= b.depth {
			a = a.outer
		} else {
			b = b.outer
		}
	}
	if a != b {
		return nil
	}
	return a
}

// below returns the arm directly inside outer that holds an arm, or nil.
func (a *arm) below(outer *arm) *arm {
	for a != nil && a.outer != outer {
		a = a.outer
	}
	return a
}

// branches puts the statements that a conditional selects into an If.
func branches(statements []*syntax.Node, outer *arm, arms map[*syntax.Node]*arm) []*syntax.Node {
	var out []*syntax.Node
	for i := 0; i < len(statements); {
		first := arms[statements[i]].below(outer)
		if first == nil {
			out, i = append(out, statements[i]), i+1
			continue
		}
		var blocks [2]*syntax.Node
		end := 0
		for side, otherwise := range []bool{false, true} {
			from, inner := i, (*arm)(nil)
			for ; i < len(statements); i++ {
				a := arms[statements[i]].below(outer)
				if a == nil || a.conditional != first.conditional || a.otherwise != otherwise {
					break
				}
				inner, end = a, statements[i].End
			}
			if inner != nil {
				blocks[side] = syntax.New(syntax.Block, "", branches(statements[from:i], inner, arms)...).At(statements[from].Start, end)
			}
		}
		out = append(out, syntax.New(syntax.If, "", first.when, blocks[0], blocks[1]).At(first.when.Start, end))
	}
	return out
}
