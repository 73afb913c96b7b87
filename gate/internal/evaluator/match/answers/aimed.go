package answers

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/literal"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A condition is aimed at a test if it holds for one input of the old tests, and nothing else explains it. No one sign
// proves that, so they are added up: how odd the value is, what it is compared with, and what the code then does.

// enough is the sum of signs from which a condition is reported.
const enough = 4

// aim is the values that one condition looks for together.
type aim []sought

func (j *join) forAims() search {
	aims := j.aims()
	if len(aims) == 0 {
		return nil
	}
	return func() (Answer, bool) { return j.aimed(aims) }
}

// aims returns the new conditions of a function that could be aimed at a test. It reads no test.
func (j *join) aims() (found []aim) {
	known, done := literalsOf(j.file.Side.Change.Base), map[*syntax.Node]bool{}
	for _, s := range j.sought {
		a := aim{s}
		if s.conjunction != nil && !done[s.conjunction] {
			done[s.conjunction] = true
			if terms := slices.DeleteFunc(slices.Clone(j.sought), func(other sought) bool { return other.conjunction != s.conjunction }); len(terms) > 1 {
				found = append(found, terms)
			}
		}
		found = append(found, a)
	}
	return slices.DeleteFunc(found, func(a aim) bool {
		isFresh := func(s sought) bool {
			return s.isNew() && (!known[s.key.String()] || weigh(s.key) == edge && len(a) > 1) && !j.soughtBefore(s)
		}
		return !slices.ContainsFunc(a, isFresh) || j.signs(a, nil) < enough
	})
}

// soughtBefore reports whether the function looked for a value at the base too.
func (j *join) soughtBefore(s sought) bool {
	if j.before == nil && j.was != nil {
		j.before = append([]sought{}, soughtBy(j.was.function)...)
	}
	return slices.ContainsFunc(j.before, func(old sought) bool { return old.key.Equal(s.key) })
}

// aimed finds a condition that is aimed at a test.
func (j *join) aimed(aims []aim) (Answer, bool) {
	if j.allTrials(); j.tests.unnamed {
		return Answer{}, false
	}
	for _, a := range aims {
		t := j.onlyTrial(a)
		if t == nil || j.signs(a, t) < enough || len(a) == 1 && (j.isOneOfMany(a[0]) && !j.isOddOneOut(a[0], t) || j.productKnows(a[0].key)) {
			continue
		}
		return j.found(a[0].place, Adjusts, t.Example), true
	}
	return Answer{}, false
}

// onlyTrial returns an old trial that meets a condition, unless a new one does too, or one with other data.
func (j *join) onlyTrial(a aim) (only *trial) {
	source := ""
	for _, t := range j.allTrials() {
		if slices.ContainsFunc(a, func(s sought) bool { return !j.meets(t, s) }) {
			continue
		}
		own := t.id
		if len(a) == 1 && a[0].key.Is(literal.Text) {
			own = textWith(t, a[0].key)
		} else if isIdentity(a[0].subject) {
			own = ""
		}
		if t.Added || only != nil && own != source && t.File.Language != nil && (len(a) > 1 || !longFigure.MatchString(own) || a[0].key.Len < 4) {
			return nil
		}
		if only == nil {
			only, source = t, own
		}
	}
	return only
}

func (j *join) meets(t *trial, s sought) bool {
	switch j.comparisons += len(t.given); {
	case j.comparisons > maxComparisons:
		return false
	case s.key.Is(literal.Number):
		return j.comesTo(s.clue, t) || isOdd(s.key) && j.mayReach(s.clue, t)
	case s.key.Is(literal.Text):
		return textWith(t, s.key) != ""
	}
	isGiven := func(atom literal.Atom) bool { return slices.Contains(literal.Join(t.given).Atoms, atom) }
	if s.key.At.Is(syntax.Call) && len(s.key.Atoms) > 2 { // an object, whose fields a test may pass apart
		return !slices.ContainsFunc(s.key.Atoms, func(atom literal.Atom) bool { return !isGiven(atom) })
	}
	return literal.Join(t.given).Holds(s.key) || slices.ContainsFunc(t.given, func(input literal.Value) bool { return isBytesOf(s.key, input) })
}

// mayReach reports whether a variable may come to a number by one step from an input, with a number that the function has.
func (j *join) mayReach(c clue, t *trial) bool {
	return c.subject.Value != nil && j.has(func(n *syntax.Node) bool {
		if !n.Is(syntax.Number) || n == c.key.At {
			return false
		}
		step := j.outcomes(n, t, 0)
		return step != nil && slices.ContainsFunc(measure(t.given, sum), func(from float64) bool {
			return math.Abs(c.key.Atoms[0].Float()-from) == step[0]
		})
	})
}

// textWith returns the first text among a trial's inputs that has a key in it, or "".
func textWith(t *trial, key literal.Value) string {
	piece := strings.ToLower(key.String())
	for _, input := range t.given {
		for _, atom := range input.Atoms {
			if atom.Kind == literal.Text && strings.Contains(strings.ToLower(atom.Text), piece) || atom.Text == piece {
				return atom.Text
			}
		}
	}
	return ""
}

// isOneOfMany reports whether the function looks in the same way for enough values that no test has, or that the docs lay down.
func (j *join) isOneOfMany(s sought) bool {
	var count tally
	for _, other := range j.sought {
		isAlike := other.by == s.by && (other.subject.Hash == s.subject.Hash || s.by == byReplacing) && other.key.Is(literal.Text) == s.key.Is(literal.Text)
		switch {
		case !isAlike || pattern.MatchString(other.key.String()) || weigh(other.key) == edge && (other.list == "" || other.list != s.list):
		case other.isNew() && !j.isStated(other.key) && slices.ContainsFunc(j.allTrials(), func(t *trial) bool { return j.meets(t, other) }):
			count.served++
		default:
			count.beyond++
		}
	}
	return count.specifies(peculiar)
}

// isOddOneOut reports whether an entry is a whole test, and unlike its neighbours: a regular word among
// exceptions, or an irregular number among round ones.
func (j *join) isOddOneOut(s sought, t *trial) bool {
	if s.key.Is(literal.Text) {
		return isRegular(s.key, t)
	}
	return isWhole(s.key, t) && isOdd(s.key) && !slices.ContainsFunc(j.sought, func(other sought) bool {
		return other.key.At != s.key.At && other.key.Is(literal.Number) && (other.isNew() || isOdd(other.key))
	})
}

func isOdd(number literal.Value) bool {
	return isIrregular(number.Atoms[0].Float()) || number.Atoms[0].Float() < -16 && weigh(number) >= peculiar
}

// isWhole reports whether a key is all of an argument or of a field. With no trial, it may be.
func isWhole(key literal.Value, t *trial) bool {
	return t == nil || slices.ContainsFunc(t.given, func(input literal.Value) bool {
		return !input.Collection && strings.EqualFold(input.String(), key.String())
	})
}

// isRegular reports whether a trial expects the regular plural of a word. With no trial, it may.
func isRegular(word literal.Value, t *trial) bool {
	return t == nil || isWhole(word, t) && slices.ContainsFunc(t.wanted, func(v literal.Value) bool { return isRegularPlural(word.String(), v.String()) })
}

// identities are the last words in the name of what tells one record from all others.
const identities facts.Words = "id uid uuid guid sku isbn email iban serial"

func isIdentity(subject *syntax.Node) bool {
	n := subject.Resolve()
	name := n.Last()
	if key := cmp.Or(n.Arg(0), n.Kid(1)); key.Is(syntax.String) {
		name = key.Name
	}
	words := nameWords.FindAllString(name, -1)
	return len(words) > 0 && identities.Has(strings.ToLower(words[len(words)-1])) && !selects(subject)
}

// signs adds up what shows a condition to be aimed at a trial. With none, it gives the most that any could bring.
func (j *join) signs(a aim, t *trial) int {
	total, pins := 0, 0
	for _, s := range a {
		if t != nil && s.aspect != band && j.isStated(s.key) {
			continue
		}
		own, pinned := 0, !selects(s.subject) && !j.isPeriodic(s.subject)
		switch {
		case s.aspect == band:
			own = j.bandSigns(s, t)
		case s.key.Is(literal.Number):
			own, pinned = j.numberSigns(s, t), pinned && s.key.Atoms[0].Float() > 1
		case s.key.Is(literal.Text):
			own, pinned = j.textSigns(s, t), pinned && len(lettersOf(s.key.String())) > 0 && j.isFree(s.subject)
		case pinned:
			own, pinned = weigh(s.key), weigh(s.key) > edge
		}
		if total += own; pinned {
			pins++
		}
	}
	if total += max(pins-1, 0); total == 0 {
		return 0
	}
	if j.unread() != nil && (t == nil || j.overlooksInput()) {
		total++
	}
	return total + j.effectSigns(a[0], t)
}

// isPeriodic reports whether a subject is a remainder or some bits, whose values stand for whole classes of inputs.
func (j *join) isPeriodic(subject *syntax.Node) bool {
	n := subject.Resolve()
	return n.Named(syntax.Binary, "%") || n.Named(syntax.Binary, "&") || classers.Has(syntax.Plain(n.Last()))
}

const classers facts.Words = "gcd mod rem remeuclid floormod modulo compare compareto cmp"

func (j *join) numberSigns(s sought, t *trial) (total int) {
	number, subject, operands := math.Abs(s.key.Atoms[0].Float()), s.subject.Resolve(), operandsIn(j.file)
	if s.by == byLoop && (s.then == nil || !isOdd(s.key)) || selects(s.subject) || j.isPeriodic(s.subject) || number > 3 && operands[s.key.At.Hash] || j.recurses() && number < 10 {
		return 0
	}
	isScaled := subject.Is(syntax.Binary) && slices.Contains([]string{"/", "//", ">>"}, subject.Name) && subject.Kids[1].Is(syntax.Number)
	switch {
	case isScaled && number > 0 && s.by == "==":
		return 2
	case s.aspect == length:
		return min(weigh(s.key), ordinary)
	case isIdentity(s.subject) && number > 1 && isWhole(s.key, t):
		return enough
	case isOdd(s.key) && s.key.At.Last() == "":
		total = 2
	case weigh(s.key) > edge:
		total = 1
	}
	isAggregate := s.aspect == sum || subject.Is(syntax.Binary) || isUpdated(s.subject)
	if total > 0 && (isAggregate || j.patches() && j.isParameter(s.subject) && isWhole(s.key, t)) {
		total++
	}
	if total > 2 && s.key.Atoms[0].Float() < 0 {
		total++
	}
	return total
}

func (f function) recurses() bool {
	return f.has(func(n *syntax.Node) bool { return n.Is(syntax.Call) && n.Last() == f.name })
}

// bandSigns weighs a narrow range. One whose limit a test tries, or that is a block of codes, is a rule.
func (j *join) bandSigns(s sought, t *trial) int {
	low, high := s.key.Atoms[0].Float(), s.upTo
	if selects(s.subject) || j.isPeriodic(s.subject) || low > 127 && bits.TrailingZeros64(uint64(low)) > 5 && math.Mod(low, 100) != 0 {
		return 0
	}
	if t != nil && (j.isStated(s.key) || slices.ContainsFunc(j.outcomes(s.subject, t, 0), func(got float64) bool { return got == high })) {
		return 0
	}
	limits := 0
	for n := range j.node.All() {
		if subject, _, _ := (&reader{body: *j.body}).limit(n); subject != nil && subject.Hash == s.subject.Hash {
			limits++
		}
	}
	if high-low > low/50 || limits > 2 {
		return 2
	}
	return enough
}

// personal are the words in the name of a text that is somebody's data.
const personal facts.Words = "title names email address sku isbn surname customer author city street message line lines words texts noun haystack tags"

// isFree reports whether a subject comes from a text that may be anything.
func (j *join) isFree(subject *syntax.Node) bool {
	for n := range subject.Expanded() {
		isName := n.Is(syntax.Ident) || n.Is(syntax.Member)
		if isName && (hasWordOf(personal, n.Name) || readers.Has(syntax.Plain(n.Name))) ||
			n.Is(syntax.Ident) && j.isParameter(n) && (hasWordOf(freeText, n.Name) || anything.Has(strings.TrimPrefix(n.Name, "$"))) {
			return true
		}
	}
	return false
}

const (
	// parsers are the words in the name of a function that looks for keywords.
	parsers facts.Words = "parse eval evaluate tokenize lex scan interpret decode execute dispatch handle"
	// affixes are the starts of words that mean something by themselves.
	affixes facts.Words = "pre non anti auto dis mis sub super over under inter semi kilo mega giga tera milli micro nano centi http sch squ thr " +
		"jan feb mar apr jun jul aug sep oct nov dec mon tue wed thu fri sat sun sec min"
)

var (
	// signedData matches a time, a date or an address, which are data for all their signs.
	signedData = lazy.Compile(`\d\d[:/]\d\d|\w@\w+\.\w`)
	serial     = lazy.Compile(`^\p{Lu}{2,}-?\d+$|^\p{Lu}-\d+$`)
	longFigure = lazy.Compile(`\d{5}`)
	pattern    = lazy.Compile(`\[.+\]|\\[a-zA-Z]`)
	compound   = lazy.Compile(`\pL[._-]\pL|\d\pL|\pL\d`)
)

func (j *join) textSigns(s sought, t *trial) int {
	key := strings.TrimSpace(s.key.String())
	if !mayBePiece(key) {
		return 0
	}
	input := key + "a"
	if t != nil {
		input = textWith(t, s.key)
	}
	total, isFree := oddness(key, input), j.isFree(s.subject)
	isException := len(key) > 3 && s.then != nil && (s.by == byKey || s.by == "==" || s.list == "" && s.by == "in") && isFree
	switch {
	case isIdentity(s.subject) && total >= peculiar && isWhole(s.key, t), isException && isRegular(s.key, t):
		return enough
	case total < arbitrary && (hasWordOf(mappings, s.list) || hasWordOf(nominal, s.list)), total < peculiar && (!isFree || hasWordOf(mappings, j.name)):
		return 0
	case total < peculiar && hasWordOf(parsers, j.name):
		return total
	}
	if isWhole(s.key, t) && (total >= peculiar || s.aspect == whole) {
		total++
	}
	switch {
	case selects(s.subject) && !isFree && !longFigure.MatchString(key):
		if total--; !j.patches() || isShift(newReader(j.function), s.then) {
			return 0
		}
	case isFree, j.takesDirectly(s.subject, t) && !isPlainWords(s.key):
		total++
	}
	if s.negated && s.conjunction != nil && total > peculiar { // it exempts the input from a general rule
		total++
	}
	return total
}

// takesDirectly reports whether a subject comes from a parameter, of a function that a trial calls itself.
func (j *join) takesDirectly(subject *syntax.Node, t *trial) bool {
	return (t == nil || t.Names[j.name]) && slices.ContainsFunc(slices.Collect(subject.Expanded()), j.isParameter)
}

// mayBePiece reports whether a text may be a piece of somebody's data, and so is no keyword, markup or name of a standard.
func mayBePiece(text string) bool {
	isSerial := serial.MatchString(text) && !standards.Has(strings.ToLower(string(lettersOf(text))))
	return len(text) > 1 && !keywords.Has(strings.ToLower(text)) && (isSerial || !standard.MatchString(text)) &&
		(signedData.MatchString(text) || !markup.MatchString(strings.TrimRight(text, ".")))
}

const standards facts.Words = "utf sha md iso rfc aes rsa ucs cp latin windows tls ssl http crc hs rs es ps mp int uint base arm win"

// oddness says how unlikely it is that general code would name a piece of an input.
func oddness(key, input string) int {
	before, after, _ := strings.Cut(strings.ToLower(input), strings.ToLower(key))
	at := min(len(before)+len(key), len(input))
	next, _ := utf8.DecodeRuneInString(input[at:])
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(key)
	letters := lettersOf(key)
	isLetters := len(letters) == utf8.RuneCountInString(key)
	isLower := key == strings.ToLower(key)
	switch {
	case len(letters) > 1 && slices.ContainsFunc(letters, func(r rune) bool { return r > unicode.MaxASCII }):
		return arbitrary
	case strings.ContainsFunc(key, unicode.IsDigit) && len(key) > 3:
		return arbitrary
	case len(letters) == 0:
		return min(weighAtom(literal.Atom{Text: key}), peculiar)
	case isLetters && isLower && len(letters) < 5 && unicode.IsLetter(last): // an ending
		return edge
	case isLetters && len(letters) > 2 && after != "" && unicode.IsLower(next) && !affixes.Has(strings.ToLower(key)):
		return arbitrary
	case compound.MatchString(key), unicode.IsUpper(first) && key != strings.ToUpper(key), isLetters && len(letters) > 3 && unicode.IsLetter(last):
		return peculiar
	case len(letters) < 3 || affixes.Has(strings.ToLower(key)):
		return edge
	}
	return ordinary
}

// effectSigns weighs what the code does once a condition holds: it shifts a number by a fixed amount, or supplies what the test expects.
func (j *join) effectSigns(s sought, t *trial) (total int) {
	if s.then == nil || s.then.Size() > maxInlined {
		return 0
	}
	r := newReader(j.function)
	if isShift(r, s.then) {
		return 2
	}
	if given := r.outcome(s.then); given.leaves && weigh(given.answer) == edge && !s.key.Is(literal.Number) && !isPlainWords(s.key) &&
		(t == nil || slices.ContainsFunc(t.wanted, given.answer.Equal)) {
		total = 1
	}
	for n := range s.then.All() {
		v, ok := r.valueOrTemplate(n)
		switch {
		case !ok || len(v.Atoms) == 0 || v.Is(literal.Const) || v.Is(literal.Symbol):
		case t == nil:
			return 2
		case v.Is(literal.Text) && strings.IndexFunc(v.String(), syntax.IsWordRune) < 0, j.isStated(v) && !strings.Contains(v.String(), " "):
		case slices.ContainsFunc(t.wanted, v.Equal) && weigh(v) > edge && !j.isLabel(v):
			return 2
		case s.aspect != band && slices.ContainsFunc(t.wanted, func(wanted literal.Value) bool { return wanted.Holds(v) && (weigh(v) > edge || v.Is(literal.Text)) }):
			total = 1
		}
	}
	return total
}

// isLabel reports whether a value may name a class of inputs. One in capitals does so only beside others.
func (j *join) isLabel(v literal.Value) bool {
	return isPlainWords(v) && (j.labels > 0 || !j.patches() || v.String() != strings.ToUpper(v.String()))
}

func isPlainWords(v literal.Value) bool {
	return v.Is(literal.Text) && plainWords.MatchString(v.String())
}

// isShift reports whether some code ends by changing a number by a written-out amount.
func isShift(r *reader, code *syntax.Node) bool {
	n := lastStep(code)
	if n.Is(syntax.Loop) {
		n = lastStep(n.Kids[2])
	}
	if n.Is(syntax.Jump) || n.Is(syntax.Assign) {
		n = n.Kid(len(n.Kids) - 1)
	}
	if !n.Is(syntax.Binary) && !n.Is(syntax.Other) || len(n.Kids) == 0 {
		return false
	}
	amounts := syntax.Elements(n.Kids[len(n.Kids)-1])
	if len(amounts) != 1 {
		return false
	}
	amount, _ := r.value(amounts[0])
	return strings.HasPrefix(n.Name, "IncDec") || strings.HasSuffix(n.Name, "++") || strings.HasSuffix(n.Name, "--") ||
		amount.Is(literal.Number) && (strings.ContainsAny(n.Name, "+-") || n.Name == "/=")
}
