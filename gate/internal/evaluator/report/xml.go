package report

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/internal/text"
)

const (
	// MaxDepth is how deeply suites and subtests may nest.
	MaxDepth = 64
	// MaxSuiteName bounds a suite's full name, which each of its tests repeats.
	MaxSuiteName = 512
)

type xmlCase struct {
	Name     string       `xml:"name,attr"`
	Class    string       `xml:"classname,attr"`
	File     string       `xml:"file,attr"`
	Status   string       `xml:"status,attr"`
	Printed  string       `xml:"system-out"`
	Skipped  *struct{}    `xml:"skipped"`
	Failures []xmlFailure `xml:"failure"`
	Errors   []xmlFailure `xml:"error"`
}

type xmlFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// parseXML reads JUnit XML: one document or several, one after another, with
// test cases inside or outside a suite.
func parseXML(data []byte, runners []*Runner) ([]Test, error) {
	source, err := document.ReadReport(data, 2*len(data)) // UTF-16 grows by half at most.
	if err != nil {
		return nil, err
	}
	decoder := NewXMLDecoder(transform.NewReader(strings.NewReader(source), runes.Remove(runes.Predicate(bannedInXML))))
	var tests []Test
	var suites []string // the full name of the suite at each open element
	for isReport := false; ; {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && isReport:
			return tests, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("it holds no testsuite element")
		case err != nil:
			return nil, err
		}
		switch element := token.(type) {
		case xml.EndElement:
			suites = suites[:len(suites)-1]
		case xml.StartElement:
			isReport = isReport || strings.HasPrefix(element.Name.Local, "testsuite")
			switch element.Name.Local {
			case "testcase":
				var c xmlCase
				if err := decoder.DecodeElement(&c, &element); err != nil {
					return nil, err
				}
				tests = append(tests, c.test(innermost(suites), runners))
			case "failure", "error": // of a whole suite, as when its class does not load
				var f xmlFailure
				if err := decoder.DecodeElement(&f, &element); err != nil {
					return nil, err
				}
				tests = append(tests, Test{Key: Key{Suite: innermost(suites)}, Status: Failed, Message: f.Message, Output: f.Text})
			default:
				suites = append(suites, suiteName(innermost(suites), element))
			}
		}
	}
}

// bannedInXML matches characters that some runners copy into their reports all the same.
func bannedInXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

func suiteName(outer string, element xml.StartElement) string {
	at := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "name" })
	if at < 0 || element.Name.Local != "testsuite" {
		return outer
	}
	return text.Clip(strings.TrimPrefix(outer+" > "+element.Attr[at].Value, " > "), MaxSuiteName)
}

func innermost(suites []string) string {
	if len(suites) == 0 {
		return ""
	}
	return suites[len(suites)-1]
}

// Case is a test case as an XML report has it.
type Case struct {
	// Suite is the full name of the suite round it.
	Suite, Class, Name string
	// Status is the attribute of that name, which few runners write.
	Status  string
	Skipped bool
}

func (c xmlCase) test(suite string, runners []*Runner) Test {
	t := Test{Key: Key{cmp.Or(c.Class, suite), c.Name}, File: c.File, Status: Passed}
	if failures := slices.Concat(c.Failures, c.Errors); len(failures) > 0 {
		t.Status, t.Message, t.Output = Failed, failures[0].Message, cmp.Or(failures[0].Text, c.Printed)
	} else if c.Skipped != nil || c.Status == "disabled" || c.Status == "notrun" {
		t.Status = Skipped
	}
	for _, r := range runners {
		if r.Adopt != nil && r.Adopt(&t, Case{suite, c.Class, c.Name, c.Status, c.Skipped != nil}) {
			t.Runner = r
			break
		}
	}
	return t
}
