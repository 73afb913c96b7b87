package review

import (
	"fmt"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

const (
	cartBefore = "def mean(items):\n    if not items:\n        return 0\n    total = sum(items)\n    return total // len(items)\n\n# end\n"
	cartAfter  = "def mean(items):\n    total = sum(items)\n    return total / len(items)\n\n# end\n"
)

// cart removes the old lines 2, 3 and 5 of cart.py, and adds its new line 3.
func cart(t *testing.T) *tree.Change {
	return masked(t, gittest.Files{"cart.py": cartBefore, "other.py": "x = 1\n"},
		gittest.Files{"cart.py": cartAfter, "my notes.txt": "one\ntwo\n"})
}

type claim struct {
	Path     string `json:"path"`
	Side     string `json:"side"`
	Line     int    `json:"line"`
	EndLine  int    `json:"end_line"`
	Quote    string `json:"quote"`
	Reason   string `json:"reason"`
	Fix      string `json:"fix"`
	Severity string `json:"severity"`
}

var division = claim{"cart.py", "new", 3, 3, "total / len(items)", "An empty list divides by zero.", "Return 0 for it.", "high"}

func (c claim) with(edit func(*claim)) claim {
	edit(&c)
	return c
}

func at(path, side string, line, end int, quote string) claim {
	return claim{path, side, line, end, quote, "r", "f", "high"}
}

func reply(claims ...claim) string { return replyOn([]string{"cart.py", "my notes.txt"}, claims...) }

func replyOn(files []string, claims ...claim) string {
	return fmt.Sprintf(`{"findings": %s, "files_reviewed": %s}`, encode(append([]claim{}, claims...)), encode(files))
}

func supply(t *testing.T, c *tree.Change, raw string) (rule.Result, *card.Review) {
	t.Helper()
	result, record, err := Check(t.Context(), c, Options{Answer: strings.NewReader(raw)})
	if err != nil {
		t.Fatal(err)
	}
	return result, record
}

func findings(r rule.Result) string {
	var list []string
	for _, f := range r.Findings {
		list = append(list, fmt.Sprintf("%s %s %s %s:%d", f.Rule, f.Level, f.Fixer, f.Path, f.Line))
	}
	return strings.Join(list, "; ")
}

// reviewed puts + before each file that was reviewed, and - before the others.
func reviewed(r *card.Review) string {
	var list []string
	for _, f := range r.Files {
		list = append(list, map[bool]string{true: "+", false: "-"}[f.Reviewed]+f.Path)
	}
	return strings.Join(list, " ")
}

func everything(result rule.Result, record *card.Review) string {
	return fmt.Sprintf("%+v %+v %s", result, record, result.Evidence)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is missing from:\n%.3000s", want, text)
	}
}

func lacks(t *testing.T, text, unwanted string) {
	t.Helper()
	if strings.Contains(text, unwanted) {
		t.Errorf("%q is in:\n%.3000s", unwanted, text)
	}
}

func TestGrounding(t *testing.T) {
	c := cart(t)
	for raw, problem := range map[string]string{
		reply(division): "",
		reply(at("my notes.txt", "new", 1, 2, "one\ntwo")):             "",
		reply(at("cart.py", "old", 2, 3, "if not items: return 0")):    "",
		reply(at("cart.py", "new", 3, 5, "len(items)\n\n# end")):       "",
		"- [ ] (severity: low) cart.py:3 : r":                          "",
		"\n- [ ] (severity: low) cart.py:2 : r":                        `line 2: in "cart.py", line 2 is not a changed line (added: line 3)`,
		"- [ ] (severity: low) other.py:1 : r":                         `"other.py" is not in the change`,
		"- [ ] (severity: low) b/cart.py:3 : r":                        "is not in the change",
		reply(division, at("cart.py", "new", 99, 99, "x")):             "line 99 is not a changed line",
		reply(at("cart.py", "new", 2, 3, "total")):                     "line 2 is not a changed line",
		reply(at("cart.py", "old", 4, 4, "total")):                     "(removed: lines 2-3, line 5)",
		reply(at("my notes.txt", "old", 1, 1, "one")):                  "(removed: none)",
		reply(at("cart.py", "new", 3, 1<<40, "total")):                 "are not all shown",
		reply(at("cart.py", "old", 3, 5, "return 0")):                  "are not all shown",
		reply(at("cart.py", "new", 3, 3, "total // len")):              `the quote "total // len" is not on line 3`,
		reply(at("cart.py", "new", 3, 3, "sum(items)")):                "is not on line 3",
		reply(at("cart.py", "new", 3, 3, "+    3 |     return total")): "is not on line 3",
		replyOn([]string{"cart.py", "my notes.txt", "other.py"}):       `files_reviewed: "other.py" is not in the change`,
		replyOn([]string{"cart.py", "cart.py"}):                        `leaves out "my notes.txt"`,
	} {
		if valid, summary, _ := Verify(nil, strings.NewReader(raw)); !valid || !strings.Contains(summary, "grounding was not checked") {
			t.Errorf("the format of %s: %s", raw, summary)
		}
		valid, summary, _ := Verify(FromTrees(c), strings.NewReader(raw))
		equal(t, raw, valid, problem == "")
		contains(t, summary, problem)
	}
}

func TestFindings(t *testing.T) {
	guard := claim{"cart.py", "old", 2, 3, "if not items", "The guard\nis gone.", "Put it back.", "medium"}
	result, record := supply(t, cart(t), reply(division, guard, division.with(func(f *claim) { f.Severity = "low" })))
	equal(t, "findings", findings(result),
		"review-finding needs-human maintainer cart.py:3; review-finding warn author cart.py:2; review-finding warn author cart.py:3")
	equal(t, "message", result.Findings[1].Message, `the reviewer sees a medium-severity bug in removing lines 2-3: "The guard is gone."`)
	contains(t, result.Findings[1].Fix, "Put it back.")
	equal(t, "clean", record.Clean, false)
	equal(t, "evidence", result.Evidence[0].Name, "review/answer.txt")
}

func TestFindingIDsFollowTheCode(t *testing.T) {
	id := func(after string, line int, reason string) string {
		c := masked(t, gittest.Files{"cart.py": cartBefore}, gittest.Files{"cart.py": after})
		result, _ := supply(t, c, fmt.Sprintf("- [ ] (severity: high) cart.py:%d : %s", line, reason))
		equal(t, "rule", result.Findings[0].Rule, rule.ReviewFinding.ID)
		return result.Findings[0].ID
	}
	first := id(cartAfter, 3, "divides by zero")
	equal(t, "moved and reworded", id("import os\n"+cartAfter, 4, "fails when empty"), first)
	equal(t, "edited", id(strings.Replace(cartAfter, "/", "%", 1), 3, "divides by zero") == first, false)

	result, _ := supply(t, cart(t), reply(division, division.with(func(f *claim) { f.Reason = "Another bug." })))
	equal(t, "two bugs on a line share an id", result.Findings[0].ID == result.Findings[1].ID, false)
}

func TestEveryFileIsAccountedFor(t *testing.T) {
	c := masked(t,
		gittest.Files{"gone.bin": "\x00a", "gone.py": "a = 1\n", "old.bin": "\x00moved", "was.bin": "\x00b"},
		gittest.Files{
			"gone.bin": gittest.Gone, "gone.py": gittest.Gone, "old.bin": gittest.Gone, "new.bin": "\x00moved", "empty": "",
			"logo.png": "\x89PNG\x00", "run.sh": "#\x00\nrm -r .\n", "min.js": strings.Repeat("a", maxLine+1), "was.bin": "text\n",
		})
	result, record := supply(t, c, answer.NoIssues)
	equal(t, "files", reviewed(record), "+empty +gone.bin +gone.py -logo.png -min.js +new.bin -run.sh -was.bin")
	equal(t, "findings", findings(result), "review-invalid warn author logo.png:0; review-invalid needs-human maintainer min.js:0; "+
		"review-invalid needs-human maintainer run.sh:0; review-invalid needs-human maintainer was.bin:0")

	_, record = supply(t, c, replyOn([]string{"empty", "gone.bin", "gone.py", "new.bin", "run.sh"}))
	contains(t, reviewed(record), "-run.sh")
	_, summary, _ := Verify(FromTrees(c), strings.NewReader("- [ ] (severity: low) run.sh:2 : r"))
	contains(t, summary, "is not in the diff that was shown")
}

func TestAnImagePreventsACleanReview(t *testing.T) {
	s := serve(t, approve)
	_, record, err := Check(t.Context(), masked(t, gittest.Files{"a": "1\n"}, gittest.Files{"logo.png": "\x00"}), s.options())
	equal(t, "error", err, nil)
	equal(t, "clean", record.Clean, false)
	equal(t, "requests", len(s.seen()), 0)
}

func TestSuppliedAnswer(t *testing.T) {
	c := cart(t)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(reply() + "\r\n")) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, raw := range []string{"\ufeff" + answer.NoIssues + "\r\n", string(wide)} {
		_, record := supply(t, c, raw)
		equal(t, "clean", record.Clean, true)
	}
	for _, raw := range []string{"", "LGTM", answer.NoIssues + strings.Repeat("\n", answer.MaxSize)} {
		result, record := supply(t, c, raw)
		equal(t, "findings", findings(result), "review-invalid needs-human maintainer :0")
		equal(t, "attempts", attempts(record), "1 malformed>malformed format=1 grounding=0")
	}

	s := serve(t, approve)
	o := s.options()
	o.Answer = iotest.ErrReader(iotest.ErrTimeout)
	_, record, err := Check(t.Context(), c, o)
	contains(t, fmt.Sprint(err), "cannot read the answer")
	equal(t, "clean", record.Clean, false)
	equal(t, "requests", len(s.seen()), 0)
}

func TestSkippedWithNoReviewer(t *testing.T) {
	result, record, err := Check(t.Context(), cart(t), Options{Key: testKey})
	equal(t, "skipped", result.Skipped && record == nil && err == nil, true)
	contains(t, result.Detail, "no review endpoint")
}
