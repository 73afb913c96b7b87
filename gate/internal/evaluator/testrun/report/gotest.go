package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/text"
)

// event is a line of `go test -json`.
type event struct {
	Action, Package, Test, Output string
	ImportPath, FailedBuild       string
}

type goTest struct {
	name   string
	status Status
	paused bool
	output strings.Builder
}

type goPackage struct {
	name   string
	status Status
	// failedBuild names the package, this one or one it imports, that did not compile.
	failedBuild string
	// cutOff is a test that ended the process with status 0. Go gives it the
	// package's last line, and the package's pass.
	cutOff string
	output strings.Builder
	tests  []*goTest
	latest map[string]*goTest
}

var goStatus = map[string]Status{"pass": Passed, "fail": Failed, "skip": Skipped}

// ParseGo reads the output of `go test -json`. It passes over lines that are no
// events, which a command that also redirects standard error puts between them.
func ParseGo(data []byte) ([]Test, error) {
	data, err := io.ReadAll(text.NewReader(bytes.NewReader(data)))
	if err != nil {
		return nil, err
	}
	var order []*goPackage
	packages, builds := map[string]*goPackage{}, map[string]*strings.Builder{}
	for line := range bytes.Lines(data) {
		var e event
		if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) || json.Unmarshal(line, &e) != nil {
			continue
		}
		if e.Action == "build-output" {
			if builds[e.ImportPath] == nil {
				builds[e.ImportPath] = &strings.Builder{}
			}
			builds[e.ImportPath].WriteString(e.Output)
		}
		if e.Package == "" {
			continue
		}
		p := packages[e.Package]
		if p == nil || p.status != "" && e.Action == "start" {
			p = &goPackage{name: e.Package, latest: map[string]*goTest{}}
			packages[e.Package], order = p, append(order, p)
		}
		p.record(e)
	}
	if len(order) == 0 {
		return nil, errors.New("it holds no event of `go test -json`")
	}
	var tests []Test
	for _, p := range order {
		tests = append(tests, p.results(builds[p.failedBuild])...)
	}
	return tests, nil
}

func (p *goPackage) record(e event) {
	if e.Test == "" {
		p.output.WriteString(e.Output)
		if status, ok := goStatus[e.Action]; ok {
			p.status, p.failedBuild = status, e.FailedBuild
		}
		return
	}
	if strings.HasPrefix(e.Output, "ok  \t"+p.name+"\t") {
		p.cutOff = e.Test
	}
	if e.Test == p.cutOff && e.Action == "pass" {
		p.status = Passed
		return
	}
	t := p.latest[e.Test]
	if t == nil || e.Action == "run" && t.status != "" {
		t = &goTest{name: e.Test}
		p.latest[e.Test], p.tests = t, append(p.tests, t)
	}
	t.output.WriteString(e.Output)
	switch e.Action {
	case "pause", "cont":
		t.paused = e.Action == "pause"
	case "pass", "fail", "skip":
		t.status = goStatus[e.Action]
	}
}

func (p *goPackage) results(build *strings.Builder) []Test {
	p.failUnfinished()
	tests := p.leaves()
	whole := Test{Key: Key{Suite: p.name}, Runner: GoTest, Status: Failed, Output: p.output.String()}
	switch {
	case slices.ContainsFunc(tests, func(t Test) bool { return t.Status == Failed }):
		return tests
	case build != nil:
		whole.Output = build.String()
	case p.status == "":
		whole.Message = "the report ends before the package does"
	case p.status == Passed && len(tests) == 0 && strings.Contains(whole.Output, "ok  \t") &&
		!strings.Contains(whole.Output, "[no tests to run]"):
		whole.Status = Empty
	case p.status != Failed:
		return tests
	}
	return append(tests, whole)
}

// failUnfinished blames the tests that were running when the process ended,
// unless another test ended it with a panic. A benchmark never reports an end.
func (p *goPackage) failUnfinished() {
	if slices.ContainsFunc(p.tests, func(t *goTest) bool { return t.status == Failed && panicIn(t) != "" }) {
		return
	}
	for _, t := range p.tests {
		if t.status == "" && !t.paused && !strings.HasPrefix(t.name, "Benchmark") {
			t.status = Failed
			t.output.WriteString("\nthe process ended while this test was running\n")
		}
	}
}

func panicIn(t *goTest) string {
	if at := strings.Index(t.output.String(), "\npanic: "); at >= 0 {
		return t.output.String()[at:]
	}
	return ""
}

// leaves returns the tests that ended, less those that a subtest failed. Go
// prints a subtest's panic under its top-level test; it is moved to the subtest.
func (p *goPackage) leaves() []Test {
	var tests []Test
	blamed, moved := map[string]bool{}, map[string]bool{}
	for _, t := range slices.Backward(p.tests) {
		if t.status == "" || t.status == Failed && blamed[t.name] {
			continue
		}
		test := Test{Key: Key{p.name, t.name}, Runner: GoTest, Status: t.status}
		if t.status == Failed {
			test.Output = t.output.String()
			if root := p.latest[test.Function().Name]; root != nil && root != t && !moved[root.name] {
				test.Output += panicIn(root)
				moved[root.name] = true
			}
			for _, parent := range parents(t.name) {
				blamed[parent] = true
			}
		}
		tests = append(tests, test)
	}
	slices.Reverse(tests)
	return tests
}

func parents(name string) []string {
	var all []string
	for i := 0; i < len(name) && len(all) < maxDepth; i++ {
		if name[i] == '/' {
			all = append(all, name[:i])
		}
	}
	return all
}
