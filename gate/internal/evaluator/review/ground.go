package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
	"github.com/diffledger/diffledger/internal/text"
)

// judgement is what came of one attempt.
type judgement struct {
	outcome card.ReviewOutcome
	// problem says why the outcome is not valid.
	problem string
	format  answer.Format
	// bugs and omitted are set only for a valid or an incomplete answer.
	bugs    []bug
	omitted []*file
}

// bug is a grounded finding, with the rows that it is about.
type bug struct {
	answer.Finding
	file *file
	rows []row
}

// judge checks an answer's format and then its grounding in what was shown.
func (s *session) judge(raw string, shown part) judgement {
	a, err := answer.Parse(raw)
	if err != nil {
		return judgement{outcome: card.ReviewMalformed, problem: s.hide(err.Error())}
	}
	j := judgement{outcome: card.ReviewValid, format: a.Format}
	var problems []string
	for _, f := range a.Findings {
		if b, err := s.ground(f, shown); err != nil {
			problems = append(problems, fmt.Sprintf("line %d: %v", f.At, err))
		} else {
			j.bugs = append(j.bugs, b)
		}
	}
	if i := slices.IndexFunc(a.Reviewed, func(name string) bool { return s.byName[name] == nil }); i >= 0 {
		problems = append(problems, fmt.Sprintf("files_reviewed: %s is not in the change", s.quote(a.Reviewed[i])))
	}
	if problems != nil {
		return judgement{outcome: card.ReviewUngrounded, format: a.Format, problem: strings.Join(problems, "; ")}
	}
	// A checklist has no list of files, and speaks for all that were shown.
	if a.Format == answer.JSON {
		j.omitted = slices.DeleteFunc(shown.files(), func(f *file) bool { return slices.Contains(a.Reviewed, f.name) })
	}
	if len(j.omitted) > 0 {
		j.outcome, j.problem = card.ReviewIncomplete, "files_reviewed leaves out "+names(j.omitted, maxPartFiles)
	}
	return j
}

func (s *session) ground(f answer.Finding, shown part) (bug, error) {
	name := s.quote(f.Path)
	i := slices.IndexFunc(shown.excerpts, func(e excerpt) bool { return e.file.name == f.Path })
	if s.byName[f.Path] == nil {
		return bug{}, fmt.Errorf("%s is not in the change", name)
	} else if i < 0 {
		return bug{}, fmt.Errorf("%s is not in the diff that was shown", name)
	}
	e := shown.excerpts[i]
	rows, err := e.span(f.Side, f.Line, f.EndLine)
	if err != nil {
		return bug{}, fmt.Errorf("in %s, %w", name, err)
	}
	if !s.quotes(f.Quote, rows) {
		return bug{}, fmt.Errorf("in %s, the quote %s is not on %s", name, s.quote(f.Quote), lineRange(f.Line, f.EndLine))
	}
	return bug{Finding: f, file: e.file, rows: rows}, nil
}

// span returns the rows first to last of one side. The first must be changed.
func (e excerpt) span(side answer.Side, first, last int) ([]row, error) {
	var rows []row
	for _, r := range e.rows {
		if r.side() == side && first <= r.number && r.number <= last {
			rows = append(rows, r)
		}
	}
	switch {
	case len(rows) == 0 || rows[0].number != first || rows[0].mark == unchanged:
		return nil, fmt.Errorf("line %d is not a changed line (%s)", first, e.changed(side))
	case len(rows) != last-first+1:
		return nil, fmt.Errorf("%s are not all shown on the %s side", lineRange(first, last), side)
	}
	return rows, nil
}

// changed lists the changed lines of one side, so that a retry can be right.
func (e excerpt) changed(side answer.Side) string {
	var runs [][2]int
	for _, r := range e.rows {
		if r.side() != side || r.mark == unchanged {
			continue
		}
		if n := len(runs); n > 0 && runs[n-1][1] == r.number-1 {
			runs[n-1][1] = r.number
		} else {
			runs = append(runs, [2]int{r.number, r.number})
		}
	}
	list := make([]string, len(runs))
	for i, run := range runs {
		list[i] = lineRange(run[0], run[1])
	}
	verb := "added"
	if side == answer.Old {
		verb = "removed"
	}
	return verb + ": " + cmp.Or(text.Clip(strings.Join(list, ", "), 200), "none")
}

// quotes reports whether a quotation is in the rows, white space aside. A
// reviewer that read the files themselves quotes what the prompt would have
// masked or spelled out, so that form counts too.
func (s *session) quotes(quotation string, rows []row) bool {
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = r.code
	}
	code := squeeze(strings.Join(lines, "\n"))
	return strings.Contains(code, squeeze(quotation)) || strings.Contains(code, printable(squeeze(s.hide(quotation))))
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

func lineRange(first, last int) string {
	if first == last {
		return fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("lines %d-%d", first, last)
}
