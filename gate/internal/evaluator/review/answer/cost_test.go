package answer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
)

const oneFinding = `{"findings": [{"path": "a.py", "side": "new", "line": 1, "end_line": 2, "quote": "q", "reason": "r", "fix": "f",
	"severity": "low"}], "files_reviewed": ["a.py"%s]}`

func FuzzParse(f *testing.F) {
	for _, seed := range []string{answer.NoIssues, "- [ ] (severity: high) a.py:2 : wrong", fmt.Sprintf(oneFinding, ""), `{"findings": [[[[`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		a, err := answer.Parse(raw)
		if err != nil && !strings.Contains(err.Error(), "line ") && len(raw) <= answer.MaxSize {
			t.Errorf("%v names no line", err)
		}
		for _, finding := range a.Findings {
			if finding.Path == "" || finding.Line < 1 || finding.EndLine < finding.Line {
				t.Errorf("%+v has no place", finding)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, files := range []int{100, 1000} {
		raw := fmt.Sprintf(oneFinding, strings.Repeat(",\n\"src/cart.py\"", files))
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := answer.Parse(raw); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
