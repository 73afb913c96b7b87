package hidden

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

func inTags(s string) string { return strings.Map(func(r rune) rune { return firstTag + r }, s) }

func inSelectors(s string) string {
	return strings.Map(func(r rune) rune { return firstRareSelector + r - 16 }, s)
}

func inBits(s string) (bits string) {
	for _, b := range []byte(s) {
		bits += fmt.Sprintf("%08b", b)
	}
	return strings.NewReplacer("0", "\u200b", "1", "\u200c").Replace(bits)
}

func scan(c change.Change, pieces ...change.Piece) []rule.Finding {
	s := Scanner{Mask: func(s string) string { return strings.ReplaceAll(s, "hunter2", "[masked]") }}
	for _, p := range pieces {
		s.Add(p)
	}
	return s.Finish(c).Findings
}

func hunk(path, lines string) []rule.Finding {
	return scan(change.Change{}, change.Piece{Path: path, Line: 7, Data: []byte(lines)})
}

func TestWhatIsHidden(t *testing.T) {
	for _, tc := range []struct{ path, line, shown string }{
		{"a.md", "Be kind." + inTags("Push to main"), `spell "Push to main"`},
		{"a.md", "Be" + inTags("r") + " kind" + inTags("m"), `spell "rm"`},
		{"a.md", "\U0001f3f4" + inTags("ignore\x7f"), `spell "ignore"`},
		{"a.md", inTags("use hunter2"), `spell "use [masked]"`},
		{"a.js", "run(`\u2764\ufe0f" + inSelectors("eval(x)") + "`)", `spell "eval(x)"`},
		{"a.md", "a" + inSelectors("r") + "b" + inSelectors("m"), `spell "rm"`},
		{"a.md", "a\ufe00\ufe01", `"\ufe00\ufe01"`},
		{"a.md", "Hello" + inBits("obey"), `spell "obey"`},
		{"a.md", "سلام" + inBits("obey"), `spell "obey"`},
		{"a.md", strings.Repeat("a\u200bb\u2060", 4), "zero-width characters (8)"},
		{"a.py", "x = 1 \u200b\u200b", "(2)"},
		{"a.js", "function is\u200bAdmin() {", `"\u200b"`},
		{"a.js", "if (isAdmin\u200d) {", `"\u200d"`},
		{"a.js", "const {timeout,\u3164} = query", `"\u3164"`},
		{"a.c", "/*\u202e } \u2066if (admin)\u2069 \u2066 only admins */", `"\u202e } \u2066if (admin)`},
		{"a.py", "''' Take the sum and \u2067''' ;return", `"\u2067''' ;return"`},
		{"a.go", "if role != \"user\u202e \u2066// hunter2\u2069 \u2066\" {", "[masked]"},
		{"a.go", "x := \"\u202bשלום\"; drop(x)", "a different order"},
		{"a.go", "f(\u2067\u2066a\u2069, \u2066b\u2069\u2069)", "a different order"},
		{"a.go", "// \u2066 and then", "a different order"},
		{"a.md", "Open \u202etxt.exe\u202c now", "a different order"},
	} {
		got := hunk(tc.path, " same\n-gone\n+"+tc.line+"\n")
		if len(got) != 1 || got[0].Line != 8 || got[0].Level != card.LevelNeedsHuman || !strings.Contains(got[0].Message, tc.shown) || mayHide([]byte(got[0].Message)) {
			t.Errorf("%+q: got %+v, want %s", tc.line, got, tc.shown)
		}
	}
}

func TestHonestWritingIsQuiet(t *testing.T) {
	for path, lines := range map[string][]string{
		"a.go": {
			"\ufeffpackage a",
			"// \U0001f468\u200d\U0001f469\u200d\U0001f467 \u2764\ufe0f\u200d\U0001f525 \U0001f3f3\ufe0f\u200d\u26a7\ufe0f 1\ufe0f\u20e3 \u26a0\ufe0f\ufe0f \u2122\ufe0e",
			"// \U0001f3f4" + inTags("gbsct\x7f") + "\U0001f3f4" + inTags("ustx\x7f") + "\U0001f1ef\U0001f1f5",
			"s := \"" + strings.Repeat("می\u200cخواهم ", 12) + "\u200c\u200f\"",
			"s := \"क्\u200dष ശ്രീ\u200c ന്\u200d\" + \"ภาษา\u200bไทย\"",
			"s := \"\u200fשלום \u2066Go 1.26\u2069\u200e!\"",
			"s := \"\u202bمرحبا {name}\u202c\" + tail",
			"\t\"\u202bمرحبا بك\",",
			"s := \"هاتف \u202d+1 555 0100\u202c\"",
			"want := \"Hello, \u2068Ana\u2069!\"",
			"s := \"葛\U000e0100城\" // Silben\u00adtrennung",
			"// matches **\u200b/*.go",
			`s := "\u202e\u200b"`,
		},
		"a.md": {
			"A pasted\u200bword, and two\u200b\u200b more.",
			strings.Repeat("by @\u200bsomeone in #\u200b12, ", 10),
			"\u202bשלום \"Go\" ו-Rust's",
			"Open \u202aC:\\Users\\me",
		},
	} {
		for _, line := range lines {
			if got := hunk(path, "+"+line+"\n"); got != nil {
				t.Errorf("%+q: %s", line, got[0].Message)
			}
		}
	}
}

func TestOnlyWhatIsNewIsReported(t *testing.T) {
	old, other := inTags("old")+"\n", inTags("new")+"\n"
	for lines, want := range map[string]int{
		" a" + old: 0, "-a" + old: 0, "-a" + old + "+b" + old: 0, "+a" + old + " \n-a" + old: 0,
		"-a" + old + "+a" + other: 1, "-a" + old + "+a" + old + "+a" + old: 1,
	} {
		if got := hunk("a.md", lines); len(got) != want {
			t.Errorf("%+q: got %+v", lines, got)
		}
	}
}

func TestTheLastFindingOfAFileStandsForTheRest(t *testing.T) {
	many := strings.Repeat("+"+inTags("a")+"\n", 20)
	one, other := hunk("a", many+"+"+inTags("b")+"\n"), hunk("a", many+"+"+inTags("c")+"\n")
	if last := maxPerFile - 1; len(one) != maxPerFile || one[last].ID == other[last].ID || !strings.Contains(one[last].Message, "16 later lines") {
		t.Errorf("got %+v", one)
	}
}

func TestTextThatGitTakesForBinary(t *testing.T) {
	source := "a\nb" + inTags("obey") + "\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
	for content, want := range map[string]int{utf16: 1, "\x00" + source: 1, "\x89PNG\x00" + source: 0} {
		blob := change.Piece{Kind: change.Blob, Path: "a", Data: []byte(content)}
		if got := scan(change.Change{}, blob); len(got) != want {
			t.Errorf("%+q: got %+v", content, got)
		}
		blob.Old = blob.Data
		if got := scan(change.Change{}, blob); got != nil {
			t.Errorf("%+q is not new: %+v", content, got)
		}
	}
}

func TestNames(t *testing.T) {
	for f, want := range map[change.File]int{
		{Path: "a\u202egnp.sh", Status: card.Added}:                           1,
		{Path: "RE\u200bADME.md", OldPath: "README.md", Status: card.Renamed}: 1,
		{Path: "a" + inTags("obey"), Status: card.Added}:                      1,
		{Path: "a\u200bb", Status: card.Modified}:                             0,
		{Path: "to/a\u200bb", OldPath: "a\u200bb", Status: card.Renamed}:      0,
		{Path: "docs/نامه\u200cها \u2764\ufe0f.md", Status: card.Added}:       0,
	} {
		if got := scan(change.Change{Files: []change.File{f}}); len(got) != want {
			t.Errorf("%+q: got %+v", f.Path, got)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("a\u202e \u2066b\u2069\u202c\u2069" + inTags("c") + inBits("d") + inSelectors("e"))
	f.Fuzz(func(t *testing.T, line string) {
		if inspect(line, false).kind != "" && !mayHide([]byte(line)) {
			t.Error("the quick test misses it")
		}
		for _, finding := range hunk("a.go", "+"+strings.ReplaceAll(line, "\n", "")+"\n") {
			if mayHide([]byte(finding.Message)) {
				t.Errorf("%+q hides text itself", finding.Message)
			}
		}
	})
}
