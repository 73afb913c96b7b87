package expected

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/frameworks"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/reach"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// maxDepth bounds how far values are followed through variables and into their parts, and maxSteps the parts compared.
const (
	maxDepth = 24
	maxSteps = 20_000
)

// comparison tells another value from another spelling of the same one.
type comparison struct {
	*vocabulary
	oldFile, newFile *facts.File
	// partial marks a value that only has to be a part of the result, so that adding to it demands more.
	partial bool
	// pattern marks texts that are patterns, and unordered lists whose order means nothing.
	pattern, unordered bool

	steps int
	// unsure marks a comparison that met code of which it cannot tell.
	unsure bool
	// key is the name of the field or the variable that is being compared.
	key string
}

// difference is a part of a value that is surely another now.
type difference struct {
	old, next *syntax.Node
	key       string
}

// differ returns the first such part, or nil.
func (c *comparison) differ(old, next *syntax.Node, depth int) *difference {
	if c.steps++; old == nil || next == nil || depth > maxDepth || c.steps > maxSteps {
		c.unsure = c.unsure || old != next
		return nil
	}
	if old.Deep == next.Deep {
		return nil
	}
	if next.Is(syntax.Ident) {
		defer func(key string) { c.key = key }(c.key)
		c.key = next.Name
	}
	old, next = old.Resolve(), next.Resolve()
	switch differs, known := c.scalars(constant(c.oldFile, old, next), constant(c.newFile, next, old)); {
	case differs:
		return &difference{old, next, c.key}
	case known:
		return nil
	}
	return c.parts(old, next, depth+1)
}

// constant returns the value of a name that stands where the other side has a literal.
func constant(f *facts.File, n, other *syntax.Node) *syntax.Node {
	if !other.Literal() || !n.Is(syntax.Ident) && !n.Is(syntax.Member) {
		return n
	}
	if found, _ := f.Lookup(n); len(found) == 1 && found[0].File.Kind.IsForTests() && found[0].Node.Is(syntax.Assign) {
		return found[0].Node.Kids[1]
	}
	return n
}

func (c *comparison) scalars(old, next *syntax.Node) (differs, known bool) {
	a, wasNumber := number(old, 0)
	b, isNumber := number(next, 0)
	was, wasText := text(old, 0)
	is, isText := text(next, 0)
	isValue := func(n *syntax.Node) bool { return n.Literal() || n.Is(syntax.List) || c.Outcomes.Match(n.Last()) }
	switch {
	case wasNumber && isNumber:
		return math.Abs(a-b) > 1e-15*math.Abs(a), true
	case wasText && isText:
		c.pattern = c.pattern || old.Is(syntax.Regexp) || next.Is(syntax.Regexp)
		return c.textsDiffer(was, is), true
	case old.Is(syntax.Number) && next.Is(syntax.Number):
		return old.Name != next.Name, true
	case old.Is(syntax.Const) && isValue(next), next.Is(syntax.Const) && isValue(old):
		return old.Hash != next.Hash, true
	case wasNumber && isText, wasText && isNumber:
		return len(was+is) != 1, true // a character is a number in some languages
	}
	return false, false
}

func (c *comparison) textsDiffer(was, is string) bool {
	switch {
	case c.pattern:
		return !reach.WordsOf(is).HasAll(patternSyntax.ReplaceAllString(was, " ")) && !patternSyntax.MatchString(is)
	case c.partial:
		return !strings.Contains(plainText(is), plainText(was))
	}
	return plainText(was) != plainText(is)
}

var (
	patternSyntax = lazy.Compile(`\\[dswDSWb]|\[[^\]]*\]|\.[*+]`)
	escape        = lazy.Compile(`\\(?:u\{?[0-9a-fA-F]{4}\}?|x[0-9a-fA-F]{2}|[nt])`)
	numberSuffix  = lazy.Compile(`(?:[uif](?:8|16|32|64|128|size)|[uUlLfFdDmMn]+)$`)
)

// plainText spells a text without its escapes and, where layout is free, without its indentation.
func plainText(s string) string {
	s = escape.ReplaceAllStringFunc(s, func(code string) string {
		if r, _, _, err := strconv.UnquoteChar(strings.NewReplacer("{", "", "}", "").Replace(code), 0); err == nil {
			return string(r)
		}
		return code
	})
	s = strings.ReplaceAll(s, `\`, "")
	if trimmed := strings.TrimSpace(s); strings.HasPrefix(trimmed, `{`) || strings.HasPrefix(trimmed, `[`) {
		return strings.Join(strings.Fields(s), "")
	} else if strings.Contains(s, "\n") {
		return strings.Join(strings.Fields(s), " ")
	}
	return s
}

// text evaluates a string, or a sum of them.
func text(n *syntax.Node, depth int) (value string, known bool) {
	const deepest = 12
	if n = n.Resolve(); n.Named(syntax.Binary, "+") && depth < deepest {
		if right, known := text(n.Kids[1], deepest); known {
			left, known := text(n.Kids[0], depth+1)
			return left + right, known
		}
	}
	return n.Name, n.Is(syntax.Regexp) || n.Is(syntax.String) && n.Literal()
}

// number evaluates a number, or arithmetic on numbers.
func number(n *syntax.Node, depth int) (value float64, known bool) {
	const deepest = 5
	if n = n.Resolve(); n.Is(syntax.Number) {
		digits := strings.NewReplacer("_", "", "'", "").Replace(n.Name)
		if whole, err := strconv.ParseInt(strings.TrimRight(digits, "uUlLn"), 0, 64); err == nil {
			return float64(whole), true
		}
		value, err := strconv.ParseFloat(numberSuffix.ReplaceAllString(digits, ""), 64)
		return value, err == nil
	}
	if !n.Is(syntax.Binary) || depth > deepest {
		return 0, false
	}
	a, knownA := number(n.Kids[0], depth+1)
	b, knownB := number(n.Kids[1], depth+1)
	value, known = map[string]float64{"+": a + b, "-": a - b, "*": a * b, "/": a / b, "**": math.Pow(a, b), "<<": a * math.Pow(2, b)}[n.Name]
	return value, known && knownA && knownB
}

func (c *comparison) parts(old, next *syntax.Node, depth int) *difference {
	whole := &difference{old, next, c.key}
	switch {
	case old.Kind != next.Kind, old.Is(syntax.Func):
	case old.Is(syntax.List):
		return c.elements(whole, old.Kids, next.Kids, depth)
	case old.Is(syntax.Call) && old.Last() != next.Last():
		if c.Outcomes.Match(old.Last()) && c.Outcomes.Match(next.Last()) {
			return whole
		}
	case old.Is(syntax.Call):
		return c.calls(whole, depth)
	case old.Is(syntax.Member) && old.Name != next.Name:
		// Two constants of one enumeration. A change of case alone is a rename.
		if owner := next.Kids[0]; old.Kids[0].Hash == owner.Hash && owner.Value == nil && syntax.IsCapitalised(next.Name) && syntax.Plain(old.Name) != syntax.Plain(next.Name) {
			return whole
		}
	case old.Is(syntax.String) && len(old.Kids) == len(next.Kids):
		if holes.ReplaceAllString(old.Name, "") != holes.ReplaceAllString(next.Name, "") {
			return whole
		}
	case old.Is(syntax.Binary) && old.Kid(0).Deep != next.Kid(0).Deep && old.Kid(1).Deep != next.Kid(1).Deep: // perhaps another unit
	case old.Name == next.Name && len(old.Kids) == len(next.Kids):
		return c.inOrder(old.Kids, next.Kids, depth)
	}
	c.unsure = true
	return nil
}

var holes = lazy.Compile(`\{[^{}]*\}|\$\w+`)

func (c *comparison) calls(whole *difference, depth int) *difference {
	old, next := whole.old, whole.next
	var first *difference
	if old.Receiver() != nil && next.Receiver() != nil {
		first = c.differ(old.Receiver(), next.Receiver(), depth)
	}
	if c.Unordered.Match(next.Last()) || c.Unordered.Match(next.Receiver().Last()) {
		c.unordered = true
	}
	was, is := old.Args(), next.Args()
	// Arguments may be left to their defaults, or given by name.
	makesList := c.newFile.AsTests().Reader.Framework.Means(next.Last(), frameworks.ListOf) || strings.HasSuffix(next.Last(), "Of")
	if !makesList && (len(was) != len(is) || !slices.Equal(keys(was), keys(is))) {
		c.unsure = true
		return first
	}
	if d := c.elements(whole, was, is, depth); first == nil {
		return d
	}
	return first
}

func keys(elements []*syntax.Node) []string {
	var all []string
	for _, n := range elements {
		if n.Is(syntax.Pair) {
			all = append(all, n.Kids[0].Name)
		}
	}
	slices.Sort(all)
	return all
}

func (c *comparison) elements(whole *difference, old, next []*syntax.Node, depth int) *difference {
	wasKeyed, isKeyed := len(keys(old)), len(keys(next))
	isSpread := func(n *syntax.Node) bool { return n.Is(syntax.Other) && len(n.Kids) == 1 }
	switch {
	case wasKeyed == len(old) && isKeyed == len(next):
		return c.fields(whole, old, next, depth)
	case len(old) != len(next) && (slices.ContainsFunc(old, isSpread) || slices.ContainsFunc(next, isSpread)),
		wasKeyed != isKeyed && len(old) > 0 && len(next) > 0:
		c.unsure = true
		return nil
	case (c.partial || c.unordered && len(old) == len(next)) && len(missing(old, next)) == 0:
		return nil
	case len(old) != len(next):
		return whole
	}
	return c.inOrder(old, next, depth)
}

func (c *comparison) inOrder(old, next []*syntax.Node, depth int) (first *difference) {
	for i := range old {
		if d := c.differ(old[i], next[i], depth); first == nil {
			first = d
		}
	}
	return first
}

func (c *comparison) fields(whole *difference, old, next []*syntax.Node, depth int) (first *difference) {
	defer func(key string) { c.key = key }(c.key)
	keyOf := func(pair *syntax.Node) string {
		if key := pair.Kids[0]; len(key.Kids) > 0 {
			return strconv.FormatUint(key.Hash, 16)
		}
		return pair.Kids[0].Name
	}
	had := map[string]*syntax.Node{}
	for _, pair := range old {
		had[keyOf(pair)] = pair.Kids[1]
	}
	gains := false
	for _, pair := range next {
		c.key = keyOf(pair)
		if was := had[c.key]; was == nil {
			gains = gains || !isZero(pair.Kids[1])
		} else if d := c.differ(was, pair.Kids[1], depth); first == nil {
			first = d
		}
		delete(had, keyOf(pair))
	}
	loses := false
	for _, was := range had {
		loses = loses || !isZero(was)
	}
	if first == nil && (loses || gains && !c.partial) {
		return whole
	}
	return first
}

// isZero reports whether a value is one that a field may have by being left out.
func isZero(n *syntax.Node) bool {
	return n.Is(syntax.Const) && n.Name != "true" || n.Named(syntax.Number, "0") || n.Named(syntax.String, "")
}

// missing returns those of some nodes that the others lack.
func missing(nodes, others []*syntax.Node) []*syntax.Node {
	have := map[uint64]int{}
	for _, n := range others {
		have[n.Deep]++
	}
	return slices.DeleteFunc(slices.Clone(nodes), func(n *syntax.Node) bool {
		have[n.Deep]--
		return have[n.Deep] >= 0
	})
}
