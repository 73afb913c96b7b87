package answer

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/internal/lazy"
)

// The checklist format: NoIssues alone, or up to MaxItems lines like ItemShape.
const (
	NoIssues  = "No blocking issues found."
	ItemShape = "- [ ] (severity: high|medium|low) path:line : reason"
	MaxItems  = 8
)

var (
	itemStart  = lazy.Compile(`^- \[ \] \(severity: ([^)]*)\) (.*)$`)
	lineNumber = lazy.Compile(`^[1-9][0-9]*$`)
)

func parseChecklist(body string, at int) (Answer, error) {
	a := Answer{Format: Checklist}
	if body == NoIssues {
		return a, nil
	}
	// Where more follows NoIssues, it is what follows that is at fault.
	allClear := false
	for line := range strings.SplitSeq(body, "\n") {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		if line == NoIssues && !allClear && a.Findings == nil {
			allClear = true
		} else if err := a.addItem(line, at, allClear); err != nil {
			return Answer{}, fmt.Errorf("line %d: %w", at, err)
		}
		at++
	}
	return a, nil
}

func (a *Answer) addItem(line string, at int, allClear bool) error {
	n := len(a.Findings)
	if allClear && strings.HasPrefix(line, "- [") || n > 0 && line == NoIssues {
		return fmt.Errorf("both forms together: give either %q or findings", NoIssues)
	}
	f, err := parseItem(line)
	switch {
	case err != nil:
		return err
	case n == MaxItems:
		return fmt.Errorf("more than %d findings", MaxItems)
	case n > 0 && f.Severity.rank() < a.Findings[n-1].Severity.rank():
		return fmt.Errorf("a %s finding follows a %s one: the order is high to low", f.Severity, a.Findings[n-1].Severity)
	}
	f.At = at
	a.Findings = append(a.Findings, f)
	return nil
}

func parseItem(line string) (Finding, error) {
	match := itemStart.FindStringSubmatch(line)
	if match == nil {
		return Finding{}, notAnItem(strings.TrimSpace(line))
	}
	if strings.ContainsFunc(line, isControl) {
		return Finding{}, errors.New("a control character or a line separator inside a finding")
	}
	f := Finding{Severity: Severity(match[1]), Side: New}
	if err := checkSeverity(f.Severity); err != nil {
		return Finding{}, err
	}
	// The line has lost its trailing spaces, so give an empty reason its one back.
	place, reason, found := strings.Cut(match[2]+" ", " : ")
	if !found {
		return Finding{}, errors.New(`" : " is missing between path:line and the reason`)
	}
	if f.Reason = strings.TrimSpace(reason); f.Reason == "" {
		return Finding{}, errors.New("the reason is empty")
	}
	var err error
	f.Path, f.Line, err = parsePlace(place)
	f.EndLine = f.Line
	return f, err
}

func isControl(r rune) bool {
	return r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
}

func notAnItem(line string) error {
	switch {
	case line == "":
		return errors.New("a blank line inside the answer")
	case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
		return errors.New("a code fence: give the answer bare")
	case strings.Contains(line, "\x1b["):
		return errors.New("colour codes: save the answer as plain text")
	case strings.Contains(line, "\u00a0"):
		return errors.New("a no-break space: replace it with an ordinary one")
	case strings.Contains(strings.ToLower(line), "severity:"):
		return fmt.Errorf("a finding must be written exactly as %q, with no indent", ItemShape)
	default:
		return fmt.Errorf("extra text: the answer is exactly %q, or only lines like %q, or one JSON object", NoIssues, ItemShape)
	}
}

func parsePlace(place string) (path string, line int, err error) {
	colon := strings.LastIndexByte(place, ':')
	if colon < 0 {
		return "", 0, errors.New(`":line" is missing after the path`)
	}
	path, number := place[:colon], place[colon+1:]
	line, err = strconv.Atoi(number)
	switch {
	case path == "":
		err = errors.New("the path is empty")
	case path[0] == '/':
		err = errors.New("the path is absolute: it must be relative to the repository")
	case strings.ContainsFunc(path, unicode.IsSpace):
		err = errors.New("the path has a space")
	case strings.Contains(path, ":"):
		err = errors.New("the path has a colon")
	case strings.Contains(path, `\`):
		err = errors.New("the path has a backslash")
	case strings.Contains(path, ".."):
		err = errors.New(`the path has ".."`)
	case err != nil || !lineNumber.MatchString(number):
		err = errors.New("the line is not a positive integer")
	}
	return path, line, err
}
