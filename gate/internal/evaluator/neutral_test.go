// Package evaluator_test holds the evaluator's packages to their shape.
package evaluator_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/lang"
)

// A language is one folder of lang, and a framework or a tool is data. That
// stays so only while no other code knows one by name.
func TestOnlyLangNamesALanguageOrAFramework(t *testing.T) {
	names := forbidden(t)
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "lang" || entry.Name() == "testdata" || strings.HasSuffix(name, "test")):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := os.ReadFile(name)
		for _, found := range mentions(source, names) {
			t.Errorf("%s names %s", name, found)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestMentionsAreFound(t *testing.T) {
	const source = `package p
// As in Kotlin. JUnit XML is a format, and we trust it. Go on.
func isPythonFile(name string) bool { group.Go(f); return name == "pytest" || ext == ".rs" || language == "Go" }`
	want := []string{"Kotlin", "Python", "pytest", `".rs"`, `"Go"`}
	if got := mentions([]byte(source), forbidden(t)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// forbidden matches the languages that are read, their extensions, and the frameworks that have a data file.
func forbidden(t *testing.T) *regexp.Regexp {
	t.Helper()
	words := []string{"golang", "typescript", "csharp", "cpp", "vitest", "cargo", "maven", "gradle", "eslint", "npm"}
	literals := []string{`"Go"`, `Go's`, `C#`, `C\+\+`}
	for _, language := range lang.All().All {
		if language.Lower == nil {
			continue
		}
		if name := language.Name; name != "Go" && name[0] != 'C' {
			words = append(words, name)
		}
		for _, extension := range language.Paths.Extensions {
			literals = append(literals, regexp.QuoteMeta(`"`+extension+`"`))
		}
	}
	files, err := fs.Glob(os.DirFS("frameworks"), "*.yml")
	if err != nil || len(files) == 0 {
		t.Fatal(files, err)
	}
	for _, file := range files {
		if name := strings.TrimSuffix(file, ".yml"); name != "common" && !strings.Contains(name, "-") {
			words = append(words, name)
		}
	}
	return regexp.MustCompile(`(?i:\b(?:` + strings.Join(words, "|") + `)\b)|` + strings.Join(literals, "|"))
}

var (
	hump = regexp.MustCompile(`([a-z])([A-Z])`)
	// These are a format of reports and the paths of libraries, and no knowledge of a language.
	allowed = strings.NewReplacer("JUnit XML", "", "golang.org/", "")
)

// mentions lists the forbidden names in a file's identifiers, strings and comments.
func mentions(source []byte, names *regexp.Regexp) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, scanner.ScanComments)
	var found []string
	for {
		switch _, kind, text := s.Scan(); kind {
		case token.EOF:
			return found
		case token.IDENT:
			found = append(found, names.FindAllString(hump.ReplaceAllString(text, "$1 $2"), -1)...)
		default:
			found = append(found, names.FindAllString(allowed.Replace(text), -1)...)
		}
	}
}
