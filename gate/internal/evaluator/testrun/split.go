package testrun

import (
	"io"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/sandbox"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/policy"
)

type side int

const (
	base side = iota
	head
)

// mix is the tree of one run: the code of one side with the test files of one.
type mix struct {
	code, tests side
	// log names the run's evidence, and title names it for a reader.
	log, title string
	// preamble is lines of shell that go before the policy's command.
	preamble string
}

var (
	theChange         = mix{code: head, tests: head, log: "change", title: "the change's tests on the change's code"}
	baseTestsOnChange = mix{code: head, tests: base, log: "base-tests", title: "the base's tests on the change's code"}
	theBase           = mix{code: base, tests: base, log: "base", title: "the base's tests on the base's code"}
	newTestsOnBase    = mix{code: base, tests: head, log: "new-tests", title: "the change's tests on the base's code"}
)

// split is a change, divided into its test files and the rest.
type split struct {
	*facts.Change
	isTest func(path string) bool
	// testPaths and codePaths have every path that differs between the sides.
	testPaths map[string]bool
	codePaths []string
	// edited has, by its old path, each test file of the base that the change
	// edits, moves or deletes, and written each file by its new path.
	edited, written map[string]*tree.File
	// grafts has, for the code of each side and by that side's path, the source files whose own tests the change edits.
	grafts [2]map[string]graft
	// followed has the base's test files as they run on the change's code, where that takes the product's new names.
	// retitled has those names.
	followed map[string]*facts.File
	retitled map[string]string
}

func splitChange(c *facts.Change, tests *policy.Tests) *split {
	s := &split{
		Change: c, isTest: tests.Files.Match, followed: map[string]*facts.File{}, retitled: map[string]string{},
		testPaths: map[string]bool{}, edited: map[string]*tree.File{}, written: map[string]*tree.File{},
		grafts: [2]map[string]graft{{}, {}},
	}
	if len(tests.Files) == 0 {
		helpers := strayHelpers(c)
		s.isTest = func(name string) bool { return helpers[name] || c.Languages.Paths.Kind(name).IsForTests() }
	}
	for _, f := range c.Files {
		if f.New != nil {
			s.written[f.Path] = f
		}
		if testsAlone := s.sortInnerTests(f); testsAlone {
			continue
		}
		s.sort(f.Path)
		if f.Old == nil || f.Status == card.Copied {
			continue
		}
		s.sort(f.Old.Path)
		if s.isTest(f.Old.Path) {
			s.edited[f.Old.Path] = f
		}
	}
	s.followRenames()
	return s
}

func (s *split) sort(name string) {
	if s.isTest(name) {
		s.testPaths[name] = true
	} else {
		s.codePaths = append(s.codePaths, name)
	}
}

func (s *split) changesTests() bool { return len(s.testPaths)+len(s.grafts[head]) > 0 }
func (s *split) changesCode() bool  { return len(s.codePaths) > 0 }

// changesBehaviour reports whether the change is more than tests and prose.
func (s *split) changesBehaviour() bool {
	return slices.ContainsFunc(s.codePaths, func(name string) bool { return s.Languages.Paths.Kind(name) != paths.Prose })
}

// changesExpectations reports whether a test can mean something new though its
// own text is as it was: the change edits test files, or adds data for tests.
func (s *split) changesExpectations() bool {
	for name := range s.testPaths {
		if s.edited[name] != nil || s.Languages.Of(name) == nil {
			return true
		}
	}
	return len(s.grafts[base]) > 0
}

// testsWritten identifies what the change makes of the tests.
func (s *split) testsWritten() string {
	var content strings.Builder
	for _, f := range s.Files {
		if _, grafted := s.grafts[head][f.Path]; f.New != nil && (grafted || s.testPaths[f.Path]) {
			content.WriteString(f.Path + "\x00" + string(f.New.OID))
		}
	}
	return content.String()
}

// changesSelection reports whether the change can alter which tests run without
// touching a test file: through a runner's settings, or a script that runs it.
func (s *split) changesSelection(tests *policy.Tests) bool {
	return slices.ContainsFunc(s.Files, func(f *tree.File) bool {
		if s.isTest(f.Path) && s.changesCode() {
			return false // the run with the base's test files shows it
		}
		kinds := s.Languages.Paths
		return kinds.ByName(f.Path) == paths.Manifest || kinds.Kind(f.Path) == paths.Settings ||
			kinds.Kind(f.Path) == paths.TestSupport || strings.Contains(tests.Setup+"\n"+tests.Run, f.Path)
	})
}

func (s *split) snapshot(of side) *facts.Side {
	if of == base {
		return s.Base
	}
	return s.Head
}

// fill writes a mix, and lists its files in the layout. Test files that the
// chosen side lacks are left out: a new set-up file has no say over the base's tests.
func (s *split) fill(m mix, into *sandbox.Tree, l *layout) error {
	copyFrom := func(from side, wanted func(string) bool) error {
		return s.snapshot(from).Walk(func(name string, mode git.Mode, size int64, content io.Reader) error {
			if !wanted(name) {
				return nil
			}
			l.add(name)
			if g, ok := l.graft(name); ok {
				size, content = int64(len(g.text)), strings.NewReader(g.text)
			} else if f := l.followed(name); f != nil {
				size, content = int64(len(f.Text)), strings.NewReader(f.Text)
			}
			return into.Add(name, mode, size, content)
		})
	}
	if m.code == m.tests {
		return copyFrom(m.code, func(string) bool { return true })
	}
	// The test files go first, so they win where the other side has a symlink or
	// a file in place of their folder.
	if err := copyFrom(m.tests, func(name string) bool { return s.testPaths[name] }); err != nil {
		return err
	}
	return copyFrom(m.code, func(name string) bool { return !s.testPaths[name] })
}
