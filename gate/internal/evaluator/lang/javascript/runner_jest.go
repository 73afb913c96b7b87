package javascript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/internal/text"
)

// jestFile is an entry of testResults, in what `jest --json` writes.
type jestFile struct {
	Name, Status, Message string
	AssertionResults      []struct {
		AncestorTitles, FailureMessages []string
		Title, Status                   string
	}
}

// jest has a format of its own, since its JUnit XML needs a package that the project would have to add.
func jest() *report.Runner {
	r := &report.Runner{Format: "jest-json", Declared: report.WholeName, Command: jestCommand}
	r.Parse = func(data []byte) ([]report.Test, error) {
		files, err := jestFiles(data)
		var tests []report.Test
		for _, file := range files {
			tests = file.appendTests(tests, r)
		}
		return tests, err
	}
	// Jest's paths are absolute.
	r.Complete = func(tests []report.Test, _ string, files report.Files) []report.Test {
		for i := range tests {
			if t := &tests[i]; t.Runner == r {
				t.Suite = cmp.Or(files.Resolve(t.File), t.File) + strings.TrimPrefix(t.Suite, t.File)
			}
		}
		return tests
	}
	return r
}

// jestFiles reads one report, or several that were joined. Other text may follow them, such as a table of coverage.
func jestFiles(data []byte) (files []jestFile, err error) {
	data, err = io.ReadAll(text.NewReader(bytes.NewReader(data)))
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	for more := true; more; more = bytes.HasPrefix(bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n"), []byte(`{"`)) {
		var written struct{ TestResults []jestFile }
		if err := decoder.Decode(&written); err != nil {
			return nil, err
		} else if written.TestResults == nil && files == nil {
			return nil, errors.New("it has no testResults")
		}
		files = append(files, written.TestResults...)
	}
	return files, nil
}

func (f jestFile) appendTests(tests []report.Test, r *report.Runner) []report.Test {
	file, explained := text.Clip(f.Name, report.MaxSuiteName), false
	for _, a := range f.AssertionResults {
		suite := strings.Join(append([]string{file}, a.AncestorTitles...), " > ")
		t := report.Test{Key: report.Key{Suite: suite, Name: cmp.Or(a.Title, `""`)}, Status: report.Skipped, Runner: r, File: file}
		switch a.Status {
		case "passed":
			t.Status = report.Passed
		case "failed":
			t.Status, t.Output, explained = report.Failed, strings.Join(a.FailureMessages, "\n"), true
		}
		tests = append(tests, t)
	}
	if f.Status == "failed" && !explained {
		tests = append(tests, report.Test{Key: report.Key{Suite: file}, Status: report.Failed, Runner: r, File: file, Output: f.Message})
	}
	return tests
}

func jestCommand(t report.Test, file string, _ report.Files) []string {
	if file == "" {
		return nil
	}
	words := []string{"npx", "jest", "--runTestsByPath", report.Operand(file)}
	if t.Name != "" {
		words = append(words, "--testNamePattern="+regexp.QuoteMeta(t.Name)+"$")
	}
	return words
}
