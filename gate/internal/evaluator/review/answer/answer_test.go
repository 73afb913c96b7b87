package answer

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func item(severity, rest string) string { return "- [ ] (severity: " + severity + ") " + rest }

var good = item("high", "src/a.go:12 : nil map")

func wantRefusal(t *testing.T, raw, want string) {
	t.Helper()
	if a, err := Parse(raw); err == nil || !strings.HasPrefix(err.Error(), want) || !reflect.DeepEqual(a, Answer{}) {
		t.Errorf("Parse(%.200q) = %+v, %v; want the error %q", raw, a, err, want)
	}
}

func TestChecklist(t *testing.T) {
	for raw, findings := range map[string]int{
		NoIssues:                               0,
		"\n \t" + NoIssues + " \r\n\r\n":       0,
		good:                                   1,
		good + " \r\n" + good + "\r\n":         2,
		strings.Repeat(good+"\n", MaxItems):    MaxItems,
		item("low", "app/[id]/é.tsx:1 : x"):    1,
		item("low", ".env:1 : `a` : b (c)\td"): 1,
	} {
		if a, err := Parse(raw); err != nil || a.Format != Checklist || len(a.Findings) != findings {
			t.Errorf("Parse(%q) = %+v, %v; want %d findings", raw, a, err, findings)
		}
	}
	a, _ := Parse("\n" + good + "\n" + item("low", "b:3 : x ? y : z"))
	want := []Finding{
		{Severity: High, Path: "src/a.go", Side: New, Line: 12, EndLine: 12, Reason: "nil map", At: 2},
		{Severity: Low, Path: "b", Side: New, Line: 3, EndLine: 3, Reason: "x ? y : z", At: 3},
	}
	if !reflect.DeepEqual(a.Findings, want) {
		t.Errorf("got %+v, want %+v", a.Findings, want)
	}
}

func TestChecklistRefusals(t *testing.T) {
	for _, c := range [][2]string{
		{" \n", "line 1: the answer is empty"},
		{"No blocking issues found", "line 1: extra text"},
		{"no blocking issues found.", "line 1: extra text"},
		{NoIssues + " Nice work!", "line 1: extra text"},
		{NoIssues + "\n" + NoIssues, "line 2: extra text"},
		{NoIssues + "\n" + good, "line 2: both forms together"},
		{good + "\n" + NoIssues, "line 2: both forms together"},
		{"Here is my review:\n" + good, "line 1: extra text"},
		{"\n\n" + good + "\nThat is all.", "line 4: extra text"},
		{good + "\n \n" + good, "line 2: a blank line"},
		{"```\n" + good + "\n```", "line 1: a code fence"},
		{"```json\n{}\n```", "line 1: a code fence"},
		{good + "\n~~~", "line 2: a code fence"},
		{strings.Repeat(good+"\n", MaxItems+1), "line 9: more than 8"},
		{item("low", "a:1 : x") + "\n" + item("medium", "a:1 : x"), "line 2: a medium finding follows a low one"},
		{good + "\n  " + good, "line 2: a finding must be written exactly"},
		{"- [x] (severity: high) a:1 : x", "line 1: a finding must be written exactly"},
		{item("High", "a:1 : x"), `line 1: the severity "High" is not`},
		{item("high|medium|low", "a:1 : x"), "line 1: the severity is not"},
		{item("low", "a:1: x"), `line 1: " : " is missing`},
		{item("low", "a:1 :  "), "line 1: the reason is empty"},
		{item("low", "a : x"), `line 1: ":line" is missing`},
		{item("low", ":1 : x"), "line 1: the path is empty"},
		{item("low", "/etc/a:1 : x"), "line 1: the path is absolute"},
		{item("low", "a b:1 : x"), "line 1: the path has a space"},
		{item("low", "a\u00a0b:1 : x"), "line 1: the path has a space"},
		{item("low", "C:/a:1 : x"), "line 1: the path has a colon"},
		{item("low", `a\b:1 : x`), "line 1: the path has a backslash"},
		{item("low", "a/../b:1 : x"), `line 1: the path has ".."`},
		{good + "\rextra", "line 1: a control character"},
		{good + "\u2028extra", "line 1: a control character"},
		{good + "\n" + good + "\xff", "line 2: the answer is not UTF-8"},
		{NoIssues + strings.Repeat(" ", MaxSize), "the answer is larger than the limit"},
	} {
		wantRefusal(t, c[0], c[1])
	}
	for _, line := range []string{"0", "-1", "+1", "01", "1-2", "1.0", "L1", "٣", "", "99999999999999999999"} {
		wantRefusal(t, item("low", "a:"+line+" : x"), "line 1: the line is not a positive integer")
	}
}

const finding = `{"path": "a b:c.go", "side": "old", "line": 3, "end_line": 4,
"quote": "q", "reason": "r", "fix": "f", "severity": "low"}`

func document(findings ...string) string {
	return "{\"findings\": [\n" + strings.Join(findings, ",\n") + "],\n\"files_reviewed\": [\"a b:c.go\"]}"
}

func edited(from, to string) string { return document(strings.Replace(finding, from, to, 1)) }

func TestJSON(t *testing.T) {
	a, err := Parse("\n" + document(finding, finding) + "\r\n")
	f := Finding{Severity: Low, Path: "a b:c.go", Side: Old, Line: 3, EndLine: 4, Quote: "q", Reason: "r", Fix: "f", At: 3}
	g := f
	g.At = 5
	if want := (Answer{JSON, []Finding{f, g}, []string{"a b:c.go"}}); err != nil || !reflect.DeepEqual(a, want) {
		t.Errorf("got %+v, %v; want %+v", a, err, want)
	}
}

func many(n int) string { return document(strings.Repeat(finding+",", n-1) + finding) }

// Whatever the published schema can express, it and the parser judge alike.
func TestJSONAgreesWithSchema(t *testing.T) {
	source, err := jsonschema.UnmarshalJSON(strings.NewReader(Schema))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("answer.json", source) != nil {
		t.Fatal("the schema does not load:", err)
	}
	schema := compiler.MustCompile("answer.json")
	for raw, refusal := range map[string]string{
		document():                    "",
		many(MaxFindings):             "",
		many(MaxFindings + 1):         "line 22: more than 20",
		`{}`:                          "line 1: the answer lacks files_reviewed, findings",
		`{"findings": null}`:          "line 1: findings must be an array",
		`{"Findings": []}`:            `line 1: unknown key "Findings"`,
		`{"verdict": "pass"}`:         `line 1: unknown key "verdict"`,
		`{"files_reviewed":[1]}`:      "line 1: files_reviewed[] must be a string",
		document(`"bug"`):             "line 2: a finding must be an object",
		edited(`"fix": "f",`, ""):     "line 3: a finding lacks fix",
		edited(`"fix"`, `"note"`):     `line 3: unknown key "note"`,
		edited(`"q"`, `""`):           "line 3: quote must be a string",
		edited(`"q"`, `["q"]`):        "line 3: quote must be a string",
		edited(`"low"`, `"critical"`): `line 3: the severity "critical"`,
		edited(`"old"`, `"left"`):     `line 3: the side "left"`,
		edited(`3`, `0`):              "line 2: line must be a positive integer",
		edited(`3`, `"3"`):            "line 2: line must be a positive integer",
		edited(`4`, `4.5`):            "line 2: end_line must be a positive integer",
	} {
		instance, err := jsonschema.UnmarshalJSON(strings.NewReader(raw))
		if err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(instance); (err == nil) != (refusal == "") {
			t.Errorf("the schema says %v of %s", err, raw)
		}
		if refusal != "" {
			wantRefusal(t, raw, refusal)
		} else if _, err := Parse(raw); err != nil {
			t.Errorf("%s: %v", raw, err)
		}
	}
}

func TestJSONRefusalsBeyondSchema(t *testing.T) {
	for _, c := range [][2]string{
		{strings.TrimSuffix(document(finding), "}") + `, "findings": []}`, `line 4: "findings" is given twice`},
		{document() + "\n\nHope this helps.", "line 5: extra text"},
		{document() + document(), "line 3: extra text"},
		{document(finding, ""), "line 4: not valid JSON"},
		{edited(`"r"`, `'r'`), "line 3: not valid JSON"},
		{edited(`"r"`, `" "`), "line 3: reason must be a string that is not blank"},
		{edited(`4`, `2`), "line 3: end_line 2 is before line 3"},
	} {
		wantRefusal(t, c[0], c[1])
	}
}

func TestEveryPrefixOfJSONIsCutShort(t *testing.T) {
	whole := document(finding, finding)
	for n := 1; n < len(whole); n++ {
		wantRefusal(t, whole[:n], fmt.Sprintf("line %d: the JSON is cut short", 1+strings.Count(strings.TrimSpace(whole[:n]), "\n")))
	}
}

func TestErrorsDoNotRepeatTheAnswer(t *testing.T) {
	const marker = "q7-private-9z"
	for _, raw := range []string{
		marker, item(marker, "a:1 : x"), item("low", "/"+marker+":1 : x"), item("low", "a:"+marker+" : x"),
		edited("fix", marker), edited("old", marker), edited("3", `"`+marker+`"`), document() + marker,
	} {
		if _, err := Parse(raw); err == nil || strings.Contains(err.Error(), marker) {
			t.Errorf("Parse(%q): %v", raw, err)
		}
	}
}

func TestWhatCannotBeSeenIsNamed(t *testing.T) {
	for raw, cause := range map[string]string{
		"\x1b[32m" + NoIssues + "\x1b[0m": "colour codes", "- [ ]\u00a0(severity: low) a.py:1 : wrong": "no-break space",
	} {
		if _, err := Parse(raw); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %s", raw, err, cause)
		}
	}
}
