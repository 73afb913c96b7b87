package facts_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/internal/gittest"
)

// untouched returns the head of a change that touches none of the files.
func untouched(t testing.TB, files gittest.Files) *facts.Side {
	t.Helper()
	return treetest.Facts(t, treetest.Change(t, files, gittest.Files{"README": "changed\n"})).Head
}

// TestLookup asks the questions in the comment of each archive, one a line:
//
//	in PATH                  the file that the next lines are about
//	CODE => ANSWER           Lookup of the last code with that text
//	sees PATH => BOOLEAN
//	tests => PATHS
//	declares => NAMES
func TestLookup(t *testing.T) {
	names, _ := filepath.Glob("testdata/lookup/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files := gittest.Files{}
			for _, f := range archive.Files {
				files[f.Name] = string(f.Data)
			}
			side := untouched(t, files)
			var f *facts.File
			for line := range strings.Lines(string(archive.Comment)) {
				line = strings.TrimSpace(line)
				if question, want, found := strings.Cut(line, " => "); found {
					if got := ask(f, question); got != want {
						t.Errorf("%s: %s => %s, want %s", f.Path, question, got, want)
					}
				} else if path, found := strings.CutPrefix(line, "in "); found {
					f = side.Open(path)
				}
			}
			if err := side.Change.Err(); err != nil {
				t.Error(err)
			}
		})
	}
}

func ask(f *facts.File, question string) string {
	var answers []string
	switch other, sees := strings.CutPrefix(question, "sees "); {
	case sees:
		return fmt.Sprint(f.Sees(f.Side.Open(other)))
	case question == "tests":
		for _, test := range f.Side.TestsOf(f) {
			answers = append(answers, test.Path)
		}
	case question == "declares":
		for _, d := range f.Declarations() {
			answers = append(answers, qualifiedName(d))
		}
	default:
		n := lastWithText(f, f.Root(), question)
		if n == nil {
			return "no such code"
		}
		found, origin := f.Lookup(n)
		if origin != facts.Repository {
			return map[facts.Origin]string{facts.External: "external", facts.Unknown: "unknown"}[origin]
		}
		for _, d := range found {
			answers = append(answers, d.File.Path+":"+qualifiedName(d))
		}
	}
	return strings.Join(answers, " ")
}

func qualifiedName(d facts.Declaration) string {
	if d.Class != nil {
		return d.Class.Name + "." + d.Name
	}
	return d.Name
}

func lastWithText(f *facts.File, n *syntax.Node, text string) *syntax.Node {
	for _, kid := range slices.Backward(slices.Concat(n.Marks, n.Kids)) {
		if found := lastWithText(f, kid, text); found != nil {
			return found
		}
	}
	if strings.TrimSuffix(f.Source(n), ";") == text {
		return n
	}
	return nil
}
