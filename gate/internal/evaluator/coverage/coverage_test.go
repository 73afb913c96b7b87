package coverage_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/diffledger/diffledger/gate/internal/evaluator/coverage"
	"github.com/diffledger/diffledger/gate/internal/policy"
)

// In each sample the lines 2 and 3 of shop/cart ran, and line 5 did not.
var samples = map[policy.CoverageFormat]string{
	policy.LCOV: "TN:\nSF:shop/cart\nFN:1,total\nDA:2,1,aGFzaA\nDA:3,0\nDA:5,0\nBRDA:5,0,0,-\nend_of_record" +
		"SF:/work/shop/cart\nDA:3,1.2e+06\nDA:0,1\nDA:99,1\nend_of_record\nDA:5,1\n",
	policy.GoProfile: "mode: set\nshop/cart:2.10,3.4 2 1\nshop/cart:3.4,3.20 1 0\nshop/cart:4.1,4.9 0 0\nmode: set\nshop/cart:5.2,5.9 1 0\n",
	policy.Cobertura: `<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE coverage SYSTEM "coverage-04.dtd">
<coverage><sources><source>/work/other</source>
<source> /work/shop </source></sources><packages><package><classes>
<class filename="cart"><methods><method><lines><line number="2" hits="3"/></lines></method></methods>
<lines><line number="2" hits="3"/><line number="5" hits="0"/></lines></class></classes></package></packages></coverage>
<?xml version="1.0"?>
<coverage><class filename="shop/cart"><lines><line number="3" hits="1"/></lines></class></coverage>
`,
	policy.JaCoCo: `<?xml version="1.0" standalone="yes"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report name="a"><group name="b"><package name="shop"><class name="shop/Cart"><method name="total" line="1"/></class>
<sourcefile name="cart"><line nr="2" mi="0" ci="4"/><line nr="3" mi="2" ci="1"/><line nr="5" mi="3" ci="0"/></sourcefile>
</package></group></report>
`,
}

func place(records []*coverage.Record, paths ...string) *coverage.Coverage {
	return coverage.Place(records, coverage.Tree{Root: "/work", Paths: paths, Known: func(printed string) string {
		return map[string]string{"example.com/mod/main.go": "tool/main.go"}[printed]
	}})
}

func asUTF16(s string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + s)) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

func TestFormatsAsTheyAreSaved(t *testing.T) {
	for format, sample := range samples {
		for how, saved := range map[string]string{
			"clean": sample, "BOM": "\uFEFF" + sample, "UTF-16": asUTF16(sample), "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"),
			"spaces": "\n" + strings.ReplaceAll(sample, "\n", " \n\n\t"), "no last break": strings.TrimSpace(sample),
			"joined": "\uFEFF" + sample + "\uFEFF" + sample,
		} {
			records, err := coverage.Parse([]byte(saved), format)
			if got := fmt.Sprintf("%d", place(records, "shop/cart").Lines("shop/cart", 6)); err != nil || got != "[0 0 2 2 0 1 0]" {
				t.Errorf("%s, %s: got %s, %v", format, how, got, err)
			}
		}
	}
}

func TestWhatIsNotItsFormatIsRefused(t *testing.T) {
	for format := range samples {
		bad := []string{"", "ok\n", strings.Repeat("<a>", 100), "SF:a\nDA:one,1\n", `<class filename="a"><line number="1"`}
		for other, sample := range samples {
			if other != format {
				bad = append(bad, sample)
			}
		}
		for _, data := range bad {
			if _, err := coverage.Parse([]byte(data), format); err == nil {
				t.Errorf("%.40q passes for %s", data, format)
			}
		}
	}
}

func TestPathsAsToolsSpellThem(t *testing.T) {
	paths := []string{
		"main.go", "tool/main.go", "src/shop/tax.py", "index.js", "web/src/my app.js", "a/src/index.js", "b/src/index.js",
		"lib/io.cpp", "core/src/main/java/com/shop/Cart.java", "core/src/main/kotlin/Price.kt",
	}
	for _, c := range []struct {
		record coverage.Record
		want   string
	}{
		{coverage.Record{Path: "./index.js"}, "index.js"},
		{coverage.Record{Path: "/work/web/../index.js"}, "index.js"},
		{coverage.Record{Path: "src/my app.js"}, "web/src/my app.js"},
		{coverage.Record{Path: "file:///work/web/src/my%20app.js"}, "web/src/my app.js"},
		{coverage.Record{Path: `src\shop\tax.py`}, "src/shop/tax.py"},
		{coverage.Record{Path: "../../lib/io.cpp"}, "lib/io.cpp"},
		{coverage.Record{Path: "/cache/.local/lib/python3.13/site-packages/shop/tax.py"}, "src/shop/tax.py"},
		{coverage.Record{Path: ".venv/lib/python3.13/site-packages/shop/tax.py"}, "src/shop/tax.py"},
		{coverage.Record{Path: "example.com/mod/main.go"}, "tool/main.go"},
		{coverage.Record{Path: "index.js", Roots: []string{"/work/b/src"}}, "b/src/index.js"},
		{coverage.Record{Path: "work/lib/io.cpp", Roots: []string{"/"}}, "lib/io.cpp"},
		{coverage.Record{Path: "lib/io.cpp", Roots: []string{"."}}, "lib/io.cpp"},
		{coverage.Record{Path: "com/shop/Cart.java", ByPackage: true}, "core/src/main/java/com/shop/Cart.java"},
		{coverage.Record{Path: "com/shop/Price.kt", ByPackage: true}, "core/src/main/kotlin/Price.kt"},
		{coverage.Record{Path: "src/index.js"}, "a/src/index.js? b/src/index.js?"},
		{coverage.Record{Path: "index.js", Roots: []string{"/work/a/src", "/work/b/src"}}, "a/src/index.js? b/src/index.js?"},
		{coverage.Record{Path: "dist/index.js"}, ""},
		{coverage.Record{Path: "/usr/include/io.cpp"}, ""},
	} {
		placed, got := place([]*coverage.Record{&c.record}, paths...), ""
		for _, name := range paths {
			if placed.Doubts(name) {
				got += " " + name + "?"
			} else if placed.Lines(name, 1) != nil {
				got += " " + name
			}
		}
		if strings.TrimSpace(got) != c.want {
			t.Errorf("%+v is taken for %q, want %q", c.record, got, c.want)
		}
	}
}

func TestALookAlikeDoesNotCoverAFileThatIsListedItself(t *testing.T) {
	records, err := coverage.Parse([]byte("SF:/usr/lib/shop/tax.py\nDA:1,1\nSF:src/shop/tax.py\nDA:1,0\nSF:x/shop/tax.py\nDA:1,1\n"), policy.LCOV)
	if got := place(records, "src/shop/tax.py").Lines("src/shop/tax.py", 1).At(1); err != nil || got != coverage.Missed {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	for format, sample := range samples {
		f.Add(sample, string(format))
	}
	f.Add("shop/cart:1.1,2147483647.1 1 1\n", string(policy.GoProfile))
	f.Fuzz(func(t *testing.T, data, format string) {
		records, err := coverage.Parse([]byte(data), policy.CoverageFormat(format))
		if (err == nil) != (len(records) > 0) {
			t.Errorf("got %d records and %v", len(records), err)
		}
		if lines := place(records, "shop/cart").Lines("shop/cart", 9); lines.At(0) != coverage.Unlisted || len(lines) > 10 {
			t.Errorf("got %v", lines)
		}
	})
}

func BenchmarkParseAndPlace(b *testing.B) {
	for _, files := range []int{1000, 10_000} {
		var trace strings.Builder
		var paths []string
		for i := range files {
			paths = append(paths, fmt.Sprintf("packages/p%d/src/index.js", i))
			fmt.Fprintf(&trace, "SF:src/index.js\nDA:1,1\nSF:p%d/src/index.js\n%s", i, strings.Repeat("DA:7,1\n", 100))
		}
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			for b.Loop() {
				records, _ := coverage.Parse([]byte(trace.String()), policy.LCOV)
				place(records, paths...)
			}
		})
	}
}

func TestADeclaredEncoding(t *testing.T) {
	for _, name := range []string{"caf\xe9", "café"} {
		data := `<?xml version="1.0" encoding="ISO-8859-1"?><coverage><class filename="` + name + `"/></coverage>`
		if records, err := coverage.Parse([]byte(data), policy.Cobertura); err != nil || records[0].Path != "café" {
			t.Errorf("%q: got %v, %v", name, records, err)
		}
	}
}
