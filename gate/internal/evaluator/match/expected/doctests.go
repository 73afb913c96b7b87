package expected

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/assertion"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/symbolic"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/internal/lazy"
)

var (
	// session matches the prompts of a docstring with their output, and fenced the code of a doc comment that is run.
	session = lazy.Compile(`(?m)(?:^[ \t]*>>> .*\n(?:[ \t]*[^\s"'>].*\n|[ \t]*['"][^'"].*\n|[ \t]*(?:''|"")\n)*)+`)
	fenced  = lazy.Compile("(?m)^[ \t]*//[/!] ?```(\\w*).*\n((?:[ \t]*//[/!].*\n)*?)[ \t]*//[/!] ?```")
	// margin matches what stands before the code on one of their lines.
	margin = lazy.Compile(`^[ \t]*(?:>>> |//[/!] ?(?:# )?)`)
	// printed matches the comment that says what an example function must print.
	printed = lazy.Compile(`(?ms)^\s*// (?:Unordered o|O)utput:(.*)\}`)
)

// doctest is one step of an example in the documentation.
type doctest struct {
	// before is the code of the example's earlier steps, and output what the step prints.
	before, code, output string
	start                int
}

func hasDoctests(f *facts.File) bool {
	return f.HasGrammar() && f.Kind == paths.Product && (strings.Contains(f.Text, ">>> ") || strings.Contains(f.Text, "/ ```") || strings.Contains(f.Text, "! ```"))
}

func doctestsOf(f *facts.File) []doctest {
	blocks := session.FindAllStringIndex(f.Text, -1)
	for _, at := range fenced.FindAllStringSubmatchIndex(f.Text, -1) {
		if kind := f.Text[at[2]:at[3]]; f.Language.Testing.Graft != nil && (kind == "" || strings.EqualFold(kind, f.Language.Name)) {
			blocks = append(blocks, at[4:])
		}
	}
	var all []doctest
	for _, at := range blocks {
		var before, output strings.Builder // the steps' strings share their memory
		start := at[0]
		for line := range strings.Lines(f.Text[at[0]:at[1]]) {
			if prefix := margin.FindString(line); prefix != "" {
				output.Reset()
				all = append(all, doctest{before: before.String(), code: strings.TrimSpace(line[len(prefix):]), start: start + len(prefix)})
				if !strings.Contains(line, "assert") {
					before.WriteString(line[len(prefix):])
				}
			} else if len(all) > 0 {
				output.WriteString(strings.TrimSpace(line) + "\n")
				all[len(all)-1].output = output.String()
			}
			start += len(line)
		}
	}
	return all
}

// doctests records the examples in a file's documentation that now show another result.
func (f *finder) doctests(file *facts.File) {
	oldFile := f.change.Base.File(file.Change.Old)
	if oldFile == nil || !hasDoctests(file) || !oldFile.HasGrammar() {
		return
	}
	was, is := doctestsOf(oldFile), doctestsOf(file)
	lost, gained := lostDoctests(was, is), lostDoctests(is, was)
	if len(lost) == 0 || len(lost) > maxFeeds || len(gained) > maxFeeds || file.AsTests() == nil || oldFile.AsTests() == nil {
		return
	}
	for _, old := range lost {
		for _, next := range gained {
			if old.before == next.before && f.doctest(oldFile, file, old, next) {
				break
			}
		}
	}
}

func lostDoctests(some, others []doctest) []doctest {
	have := map[string]bool{}
	for _, d := range others {
		have[d.code+"\n"+d.output] = true
	}
	return slices.DeleteFunc(slices.Clone(some), func(d doctest) bool { return have[d.code+"\n"+d.output] })
}

// doctest records an edit if two steps ask the same and expect otherwise, and reports whether it did.
func (f *finder) doctest(oldFile, file *facts.File, old, next doctest) bool {
	was, is := old.asTest(oldFile), next.asTest(file)
	if was == nil || is == nil {
		return false
	}
	pair := match.AssertionPair{Old: was.Assertions[0], New: is.Assertions[0]}
	e := Edit{File: file, Line: file.LineAt(next.start), Tests: []*facts.Unit{is}, Old: old.code, New: next.code}
	switch a, b := oriented(pair.Old.Predicate), oriented(pair.New.Predicate); {
	case !sameDeep(a.Subject, b.Subject):
		return false
	case old.output != "" && next.output != "":
		if sameText(old.output, next.output) || !f.runsSessions(file) {
			return false
		}
		e.was, e.is = strings.TrimSpace(old.output), strings.TrimSpace(next.output)
		e.Old, e.New, e.Line = e.was, e.is, e.Line+1
	default:
		d := f.demandsOtherwise(pair, a, b)
		if d == nil {
			return false
		}
		e.was, e.is = d.old.Name, d.next.Name
	}
	e.run = f.passing(e, symbolic.Case{})
	f.add(e)
	return true
}

func sameText(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

// asTest makes a test of a step that asserts or prints something, with the steps before it. It returns nil for any other.
func (d doctest) asTest(f *facts.File) *facts.Unit {
	parsed, err := f.Side.Change.Parser.Parse(f.Language.Lower(f.Path), d.before+d.code+"\n")
	if err != nil || parsed.Broken() || len(parsed.Root.Kids) == 0 {
		return nil
	}
	for n := range parsed.Root.All() {
		n.At(len(f.Text), len(f.Text)) // its offsets are not the file's
	}
	last := parsed.Root.Kids[len(parsed.Root.Kids)-1]
	predicates := f.AsTests().Reader.Read(last)
	if len(predicates) == 0 && d.output != "" {
		predicates = []assertion.Predicate{{Relation: assertion.Equal, Subject: last}}
	}
	if len(predicates) == 0 {
		return nil
	}
	u := &facts.Unit{Role: facts.Test, Name: d.code, File: f.AsTests(), Parent: &facts.Unit{Role: facts.Group, File: f.AsTests(), At: parsed.Root}, At: parsed.Root, Body: parsed.Root}
	predicates[0].At = last
	u.Assertions = []*facts.Assertion{{Predicate: predicates[0], Unit: u}}
	return u
}

// runsSessions reports whether a file, the project's settings or a test nearby asks for the prompts in docstrings to be run.
func (f *finder) runsSessions(file *facts.File) bool {
	const most = 30
	head := f.change.Head
	all, err := head.Paths()
	f.change.Fail(err)
	settings := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		kind := f.change.Languages.Paths.Kind(name)
		return kind != paths.Settings && kind != paths.Manifest || name[0] != '.' && path.Dir(name) != "." && !strings.HasPrefix(file.Path, path.Dir(name))
	})
	asks := func(other *facts.File) bool { return other != nil && strings.Contains(other.Text, "doctest") }
	return asks(file) || slices.ContainsFunc(settings[:min(len(settings), most)], func(name string) bool { return asks(head.Open(name)) }) ||
		slices.ContainsFunc(head.TestsNear(file.Path), asks)
}

// printedOutput records an example function whose comment now demands other output.
func (f *finder) printedOutput(p match.UnitPair) {
	if p.New.Role == facts.Group || p.Old.At.Deep != p.New.At.Deep || !strings.HasPrefix(p.New.Name, "Example") {
		return
	}
	file := p.New.File.File
	old, next := printed.FindStringSubmatch(p.Old.File.Source(p.Old.At)), printed.FindStringSubmatch(file.Source(p.New.At))
	if old == nil || next == nil {
		return
	}
	was, is := strings.ReplaceAll(old[1], "//", ""), strings.ReplaceAll(next[1], "//", "")
	if !sameText(was, is) {
		_, lost, gained := trimCommon(strings.Split(was, "\n"), strings.Split(is, "\n"))
		was, is = strings.TrimSpace(strings.Join(lost, "\n")), strings.TrimSpace(strings.Join(gained, "\n"))
		f.add(Edit{File: file, Line: p.New.LastLine() - 1, Tests: []*facts.Unit{p.New}, Old: was, New: is, was: was, is: is})
	}
}
