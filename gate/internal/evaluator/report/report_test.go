package report_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/lang"
	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/internal/gittest"
)

func summary(tests []report.Test) []string {
	var lines []string
	for _, t := range tests {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s|%s|%s %s", t.Suite, t.Name, t.Status, t.Assertion())))
	}
	return lines
}

func wantSummary(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestRealGoTest(t *testing.T) {
	file := func(body string) string {
		return "package p\nimport (\"os\"; \"syscall\"; \"testing\")\nvar _, _ = os.Exit, syscall.Exit\n" + body
	}
	project := gittest.New(t)
	project.Write(gittest.Files{
		"go.mod": "module m\ngo 1.26\n",
		"a/a_test.go": file(`func TestA(t *testing.T) { t.Run("s b", func(t *testing.T) { t.Errorf("got 1\nwant 2") }) }
func TestSkip(t *testing.T) { t.Skip() }
func TestWaits(t *testing.T) { t.Parallel() }
func TestPanic(t *testing.T) { t.Run("k", func(*testing.T) { panic("boom") }) }`),
		"build/a_test.go": file(`func TestA(t *testing.T) { nope() }`),
		"early/a_test.go": file(`func init() { os.Exit(0) }; func TestA(t *testing.T) {}`),
		"exit/a_test.go":  file(`func TestA(t *testing.T) {}; func TestB(t *testing.T) { syscall.Exit(0) }`),
		"main/a_test.go":  file(`func TestA(t *testing.T) {}; func TestMain(m *testing.M) { m.Run(); println("leak"); os.Exit(1) }`),
		"none/a.go":       "package p\n",
	})
	cmd := exec.CommandContext(t.Context(), "go", "test", "-json", "-vet=off", "./...")
	cmd.Dir, cmd.Env = project.Dir, append(os.Environ(), "GOWORK=off", "GOPROXY=off")
	out, _ := cmd.Output()
	want := []string{
		"m/a|TestA/s_b|failed a_test.go:4: got 1 want 2",
		"m/a|TestPanic/k|failed panic: boom [recovered, repanicked]",
		"m/a|TestSkip|skipped",
		"m/build||failed build/a_test.go:4:28: undefined: nope",
		"m/early||empty",
		"m/exit|TestA|passed",
		"m/exit|TestB|failed the process ended while this test was running",
		"m/main|TestA|passed",
		"m/main||failed leak",
	}
	for _, data := range [][]byte{out, []byte("\uFEFF" + strings.ReplaceAll(string(out), "\n", "\r\ngo: noise\n\n"))} {
		tests, err := parseGo(data)
		if err != nil {
			t.Fatal(err)
		}
		wantSummary(t, slices.Sorted(slices.Values(summary(tests))), want)
	}
}

func TestAGoReportThatIsCutShortIsRed(t *testing.T) {
	tests, err := parseGo([]byte(`{"Action":"pass","Package":"m","Test":"TestA"}` + "\n" + `{"Action":"pa`))
	if err != nil {
		t.Fatal(err)
	}
	wantSummary(t, summary(tests), []string{"m|TestA|passed", "m||failed the report ends before the package does"})
}

const junitSample = `<?xml version="1.0" encoding="ISO-8859-1"?>
<testsuite name="x"><properties><property name="p"/></properties>
  <testcase classname="com.x.SumTest" name="adds(int)[1]"><failure><![CDATA[expected: <5> but was: <-1>
	at com.x.SumTest.adds(SumTest.java:12)]]></failure></testcase>
  <testcase classname="com.x.SumTest" name="broken"><skipped/><error message="in tearDown"/></testcase>
</testsuite>
<?xml version="1.0"?>
<testsuites>
  <testcase classname="test" name="says &amp;quot;hi&amp;quot;"/>
  <testsuite name="outer"><testsuite name="inner">
    <testcase classname="test" name="later"><skipped type="todo"/><failure message="x"/></testcase>
    <testcase classname="test" name="bell"><failure message="ding` + "\a" + `"/></testcase>
  </testsuite></testsuite>
  <testcase classname="test" name="/work/test/a.js"/>
</testsuites>`

func TestJUnitDialects(t *testing.T) {
	utf16 := []byte{0xFF, 0xFE}
	for _, c := range []byte(junitSample) {
		utf16 = append(utf16, c, 0)
	}
	for _, data := range []string{junitSample, "\uFEFF\n" + strings.ReplaceAll(junitSample, "\n", "\r\n"), string(utf16)} {
		tests, err := parseXML([]byte(data))
		if err != nil {
			t.Fatal(err)
		}
		wantSummary(t, summary(tests), []string{
			"com.x.SumTest|adds(int)[1]|failed expected: <5> but was: <-1>",
			"com.x.SumTest|broken|failed in tearDown",
			`|says "hi"|passed`,
			"outer > inner|later|skipped",
			"outer > inner|bell|failed ding",
			"/work/test/a.js||empty",
		})
		if got := tests[0].Positions(); tests[0].Function().Name != "adds" || !slices.Equal(got, []report.Position{{File: "SumTest.java", Line: 12}}) {
			t.Errorf("got %v at %v", tests[0].Function(), got)
		}
	}
}

func TestBadReportsAreRefused(t *testing.T) {
	for _, data := range []string{
		"ok", "<html/>", "<testsuite>", "</testsuite>", `{"Action":"pass"}`,
		`<!DOCTYPE x [<!ENTITY e SYSTEM "secret.txt">]><testsuite name="&e;"/>`,
		strings.Repeat("<testsuite>", 100) + strings.Repeat("</testsuite>", 100),
		"<testsuite><testcase>" + strings.Repeat("<a>", 100) + strings.Repeat("</a>", 100) + "</testcase></testsuite>",
	} {
		_, junit := parseXML([]byte(data))
		if _, golang := parseGo([]byte(data)); junit == nil || golang == nil {
			t.Errorf("%.40q gave %v and %v", data, junit, golang)
		}
	}
}

func TestSteadyKeepsValues(t *testing.T) {
	const values = "got 0x1f, 0xdeadbeefdeadbeef and /tmp/a, want 1.5s"
	got := report.Steady("\x1b[31m2026/01/02 03:04:05 <x at 0x7ff39ecf8b90>\n/tmp/TestA123456/001 (0.01s) " + values)
	if want := "<x at 0x…> /tmp/…/001 " + values; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(junitSample))
	f.Add([]byte(`{"Action":"fail","Package":"m","Test":"TestA/b","Output":"\npanic: x"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		junit, _ := parseXML(data)
		golang, _ := parseGo(data)
		for _, test := range append(junit, golang...) {
			if test.Status == "" || strings.Contains(test.Assertion(), "\n") {
				t.Errorf("got %+v", test)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		var junit, golang bytes.Buffer
		for i := range n {
			fmt.Fprintf(&junit, `<testsuite><testcase classname="a.b" name="test_%d"/></testsuite>`, i)
			fmt.Fprintf(&golang, `{"Action":"fail","Package":"m","Test":"TestA/%d","Output":"no"}`+"\n", i)
		}
		measure := func(parse func([]byte) ([]report.Test, error), data []byte) func(*testing.B) {
			return func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := parse(data); err != nil {
						b.Fatal(err)
					}
				}
			}
		}
		b.Run(fmt.Sprint("junit/", n), measure(parseXML, junit.Bytes()))
		b.Run(fmt.Sprint("go/", n), measure(parseGo, golang.Bytes()))
	}
}

func parseGo(data []byte) ([]report.Test, error) {
	return report.Read(data, "go-test-json", lang.All().Runners())
}

func parseXML(data []byte) ([]report.Test, error) {
	return report.Read(data, "junit", lang.All().Runners())
}
