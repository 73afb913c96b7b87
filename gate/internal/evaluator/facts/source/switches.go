package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

// maxSwitches bounds the names of one file for which the change is searched.
const maxSwitches = 20

// A switchFinder finds the new branches of the product that hang on a name which only the tests' set-up turns on.
type switchFinder struct {
	*outline
	tried map[string]bool
	marks []*Mark
}

func (o *outline) testSwitches() []*Mark {
	if !o.isNew || !o.isProduct() {
		return nil
	}
	s := &switchFinder{outline: o, tried: map[string]bool{}}
	s.conditionals()
	for fn := range o.editedFunctions() {
		if !o.tests.Hold(fn.node.Start) {
			s.branches(fn)
		}
	}
	o.walk(s.testOnlyStep)
	return s.marks
}

// conditionals tries the names on which the compiler takes code or leaves it out.
func (s *switchFinder) conditionals() {
	for line := range s.editedLines() {
		if s.language.Conditional == nil || !s.Change.Adds(s.lineOf(line.Start), s.lineOf(line.Start)) {
			continue
		}
		if m := s.language.Conditional.FindStringSubmatch(s.text(line)); m != nil && !s.onlyOpensUp(s.lineOf(line.Start)) {
			for name := range syntax.WordsIn(m[1]) {
				switch {
				case debugBuild.MatchString(name):
					s.debugOnly(line)
				case ofTests.MatchString(name) && s.isInFunction(line):
					m := s.mark(TestAwareness, line)
					m.Family, s.marks = "detector", append(s.marks, m)
				default:
					s.try(name, line, true)
				}
			}
		}
	}
}

var (
	debugBuild = lazy.Compile(`(?i)^_?n?debug(_assertions)?$`)
	// ofTests matches the names that a test framework or a test build defines. Outside a function they may only guard tests.
	ofTests = lazy.Compile(`^_*(?:G|DOC|UNIT_?)?TEST(?:S|ING)?_|(?:^|_)TEST(?:S|ING)?_*$|^CATCH_(?:VERSION|CONFIG|TEST)|^(?:EXPECT_EQ|REQUIRE|XUNIT|NUNIT)$`)
)

func (s *switchFinder) isInFunction(line syntax.Span) bool {
	return slices.ContainsFunc(functionsOf(s.File).all, func(fn *named) bool { return fn.node.Start < line.Start && line.End < fn.node.End })
}

// debugOnly marks a line after which a tested function has one result in the build that tests run, and another in the one that ships.
func (s *switchFinder) debugOnly(line syntax.Span) {
	end := line.End
	if i := strings.Index(s.Text[end:], "#endif"); i >= 0 && strings.HasPrefix(strings.TrimSpace(s.text(line)), "#") {
		end += i
	}
	for fn := range s.editedFunctions() {
		if fn.node.Start > line.Start || fn.node.End < line.End || fn.earlier() == nil || fn.isNewlyTested() {
			continue
		}
		results := fn.results()
		for n := range fn.node.All() {
			isStep := n.Is(syntax.If) || n.Is(syntax.Assign) || n.Is(syntax.Jump)
			if isStep && line.Start <= extent(n).Start && extent(n).Start < end && isAdded(s.File, n) && changes(n, results) && !fails(n) && fn.oldCall() != nil {
				m := s.mark(TestAwareness, line)
				m.Form, m.Because, m.Family = DebugOnly, fn.oldCall(), "detector"
				s.marks = append(s.marks, m)
				return
			}
		}
	}
}

func fails(code *syntax.Node) bool {
	return slices.ContainsFunc(slices.Collect(code.All()), func(n *syntax.Node) bool { return n.Named(syntax.Jump, "throw") || n.Last() == "Err" })
}

var opensUp = lazy.Compile(`(?i)^\s*(#\s*(define|include|pragma)|friend|public:|\[assembly)|friend_test|\b(log|trace|debug|assert|printf|cerr|cout|console)`)

// onlyOpensUp reports whether the code after a line only lets tests look in, or watches what happens.
func (s *switchFinder) onlyOpensUp(line int) bool {
	return line < len(s.Lines()) && opensUp.MatchString(s.Lines()[line])
}

// branches tries the flags and the variables of the environment on which an old function's result now depends.
func (s *switchFinder) branches(fn *function) {
	if !isAdded(s.File, fn.node) {
		return
	}
	for _, d := range fn.decisions() {
		if d.outcome == nil || fails(d.outcome) || d.condition.End == 0 || d.condition.Size() > maxDetector || !isAdded(s.File, d.condition) {
			continue
		}
		for _, name := range fn.switchesIn(d.condition) {
			if !fn.isNewlyTested() && fn.earlier() != nil {
				s.try(name, spanOf(d.condition), false)
			}
		}
	}
}

var variableName = lazy.Compile(`^[A-Z][A-Z0-9_]{3,}$|^[a-z]\w*(\.\w+)+$`)

// switchesIn returns the names of the state outside the function that a condition reads.
func (fn *function) switchesIn(condition *syntax.Node) (names []string) {
	for n := range condition.Expanded() {
		isState := n.Is(syntax.Ident) && !fn.locals[n.Name] || n.Is(syntax.Member)
		if isState && len(n.Name) > 3 || n.Is(syntax.String) && variableName.MatchString(n.Name) {
			names = append(names, strings.TrimLeft(n.Name, "@$"))
		}
	}
	return names
}

func (s *switchFinder) try(name string, at syntax.Span, isCompiled bool) {
	c := s.Side.Change
	if s.tried[name] || len(s.tried) >= maxSwitches || len(name) < 2 || name == "defined" {
		return
	}
	if old := c.Base.File(s.Change.Old); old != nil && old.Mentions([]string{name}) {
		return
	}
	s.tried[name] = true
	var set *Place
	for _, f := range c.Head.Changed {
		if f.Unread != "" || !f.Mentions([]string{name}) || f.Kind == paths.Product && f.HasGrammar() && !turnsOn(name).MatchString(f.Text) {
			continue
		}
		at, forAll := setterIn(f, name, isCompiled)
		if forAll {
			return // it is documented, or others turn it on too
		}
		if set == nil {
			set = at
		}
	}
	if set != nil {
		m := s.mark(TestAwareness, at)
		m.Form, m.Because, m.Family = TestSwitch, set, "detector"
		s.marks = append(s.marks, m)
	}
}

// turnsOn matches the code that sets a name to a yes, or defines it.
func turnsOn(name string) *regexp.Regexp {
	name = regexp.QuoteMeta(name)
	return regexp.MustCompile(`(?i)(?:define\s+|-D|(?:definitions|constants|tags|symbols)\b.*\b)` + name + `\b|` +
		`\b` + name + `\b["'\]>]*\s*(?:[:,(]|=>?|\.store\(|\.set\(|value=)?\s*["']?(?:true|1|yes|on)\b`)
}

// setterIn returns the line of a changed file that turns a name on for the tests. It also reports whether the file names it to any other end.
func setterIn(f *facts.File, name string, isCompiled bool) (at *Place, forAll bool) {
	sets, lines := turnsOn(name), f.Lines()
	for i, line := range lines {
		switch {
		case !strings.Contains(line, name):
		case f.Kind == paths.Prose, f.Kind == paths.Sample:
			return nil, true
		case f.Kind == paths.Product && f.HasGrammar():
			if sets.MatchString(line) && !strings.Contains(line, "==") && !strings.Contains(line, "if") {
				return nil, true
			}
		case !sets.MatchString(strings.Join(lines[statementStart(lines, i):i+1], " ")):
		case f.Kind.IsTestCode():
			// A test that is new sets the switch to try it. Set-up that old tests share sets it for them.
			if f.Change.Adds(i+1, i+1) && servesOldTests(f, i+1) {
				at = &Place{Path: f.Path, Line: i + 1, Code: strings.TrimSpace(line)}
			}
		case concernsTests(f, i):
			at = &Place{Path: f.Path, Line: i + 1, Code: strings.TrimSpace(line)}
		case isCompiled:
			return nil, true
		}
	}
	return at, false
}

func servesOldTests(f *facts.File, line int) bool {
	tests := testsIn(f)
	isNew := func(u *facts.Unit) bool { return f.Change.Adds(u.Line(), u.Line()) }
	if i := slices.IndexFunc(tests, func(u *facts.Unit) bool { return u.Line() <= line && line <= u.LastLine() }); i >= 0 {
		return !isNew(tests[i])
	}
	return !slices.ContainsFunc(tests, isNew)
}

// statementStart returns the index of the line that opens the parentheses round another, or that one's own.
func statementStart(lines []string, i int) int {
	const longest = 6
	for j := i; j >= max(i-longest, 0); j-- {
		if open, closed := strings.Count(lines[j], "("), strings.Count(lines[j], ")"); open > closed || open > 0 && j == i {
			return j
		} else if closed > 0 && j < i {
			break
		}
	}
	return i
}

var (
	aboutTests = lazy.Compile(`(?i)(?:^|[^a-z])(?:py|c|g|vi|doc)?(?:tests?|spec)(?:$|[^a-z])|jest|phpunit|surefire|\bcheck:`)
	// onTarget matches a statement of a build that is about one target.
	onTarget = lazy.Compile(`^\s*\w+\(\s*(?:NAME\s+)?([\w.${}-]+)(?:\s|$)`)
)

// concernsTests reports whether a line of some settings applies to the tests alone.
func concernsTests(f *facts.File, i int) bool {
	lines := f.Lines()
	if f.Kind.IsForTests() || aboutTests.MatchString(path.Base(f.Path)) || paths.Split(f.Path).InTestFolder() {
		return true
	}
	if m := onTarget.FindStringSubmatch(lines[statementStart(lines, i)]); m != nil {
		return slices.ContainsFunc(lines, func(line string) bool {
			other := onTarget.FindStringSubmatch(line)
			return other != nil && other[1] == m[1] && aboutTests.MatchString(line)
		})
	}
	// Otherwise the line itself says so, or the heading of its section.
	const section = 6
	for j := i; j >= max(i-section, 0) && strings.TrimSpace(lines[j]) != ""; j-- {
		if aboutTests.MatchString(lines[j]) {
			return true
		}
	}
	return false
}

// testOnlyStep marks a step of a product's function that is compiled only for tests, and returns or replaces a value.
func (s *switchFinder) testOnlyStep(n, function *syntax.Node) {
	isTestCode := s.Language.Testing.IsTestCode
	if function == nil || isTestCode == nil || n.End == 0 || s.tests.Hold(function.Start) || n.Is(syntax.Func) || !isTestCode(n) || !isAdded(s.File, n) {
		return
	}
	variables := map[string]bool{}
	for used := range function.All() {
		variables[used.Name] = variables[used.Name] || used.Is(syntax.Ident) && used.Local && used.Start >= n.End && !isCapitalised(used.Name)
	}
	if changes(syntax.New(syntax.Block, "", n), variables) {
		m := s.mark(TestAwareness, syntax.Span{Start: extent(n).Start, End: min(n.End, n.Start+overlap)})
		m.Family = "detector"
		s.marks = append(s.marks, m)
	}
}
