package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/text"
)

const (
	// maxDepth is how deeply suites and subtests may nest.
	maxDepth = 64
	// maxSuiteName bounds a suite's full name, which each of its tests repeats.
	maxSuiteName = 512
)

type junitCase struct {
	Name     string         `xml:"name,attr"`
	Class    string         `xml:"classname,attr"`
	File     string         `xml:"file,attr"`
	Printed  string         `xml:"system-out"`
	Skipped  *struct{}      `xml:"skipped"`
	Failures []junitFailure `xml:"failure"`
	Errors   []junitFailure `xml:"error"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// ParseJUnit reads JUnit XML: one document or several, one after another, with
// test cases inside or, as Node writes them, outside a suite.
func ParseJUnit(data []byte) ([]Test, error) {
	clean := transform.NewReader(text.NewReader(bytes.NewReader(data)), runes.Remove(runes.Predicate(bannedInXML)))
	raw := xml.NewDecoder(clean)
	raw.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	decoder := xml.NewTokenDecoder(&shallow{decoder: raw})
	var tests []Test
	var suites []string // the full name of the suite at each open element
	for isJUnit := false; ; {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && isJUnit:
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
			isJUnit = isJUnit || strings.HasPrefix(element.Name.Local, "testsuite")
			if element.Name.Local != "testcase" {
				suites = append(suites, suiteName(innermost(suites), element))
				continue
			}
			var c junitCase
			if err := decoder.DecodeElement(&c, &element); err != nil {
				return nil, err
			}
			tests = append(tests, c.test(innermost(suites)))
		}
	}
}

// bannedInXML matches characters that Node copies into its reports all the same.
func bannedInXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// shallow refuses a document that nests too deeply.
type shallow struct {
	decoder *xml.Decoder
	depth   int
}

func (s *shallow) Token() (xml.Token, error) {
	token, err := s.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		if s.depth++; s.depth > maxDepth {
			return nil, fmt.Errorf("its elements nest more than %d deep", maxDepth)
		}
	case xml.EndElement:
		s.depth--
	}
	return token, err
}

func suiteName(outer string, element xml.StartElement) string {
	at := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "name" })
	if at < 0 || element.Name.Local != "testsuite" {
		return outer
	}
	return text.Clip(strings.TrimPrefix(outer+" > "+element.Attr[at].Value, " > "), maxSuiteName)
}

func innermost(suites []string) string {
	if len(suites) == 0 {
		return ""
	}
	return suites[len(suites)-1]
}

var scriptName = lazy.Compile(`^(/.*|\S+)\.[cm]?[jt]s$`)

func (c junitCase) test(suite string) Test {
	t := Test{Key: Key{cmp.Or(c.Class, suite), c.Name}, File: c.File, Status: Passed}
	failures := slices.Concat(c.Failures, c.Errors)
	switch {
	case c.Class == "test" && suite != "pytest":
		// Some versions escape a quote twice.
		t.Runner, t.Suite, t.Name = Node, suite, strings.ReplaceAll(c.Name, "&quot;", `"`)
	case suite == "pytest":
		t.Runner = Pytest
	}
	// Node lets a test that is marked "todo" fail, and writes both elements.
	if c.Skipped != nil && (len(failures) == 0 || t.Runner == Node) {
		t.Status = Skipped
	} else if len(failures) > 0 {
		t.Status, t.Message, t.Output = Failed, failures[0].Message, cmp.Or(failures[0].Text, c.Printed)
	}
	switch {
	case t.Runner == Pytest && c.Class == "", t.Message == "collection failure":
		t.Key = Key{Suite: strings.TrimPrefix(c.Class+"."+c.Name, ".")}
		// Pytest skipped a whole module or, with no name at all, was ended in a test.
		if t.Status != Failed {
			t.Status = Empty
		}
	case t.Runner == Node && suite == "" && scriptName.MatchString(c.Name) &&
		(t.Status == Passed || t.Message == "test failed"):
		// Node names a file where it ran no test from it, or could not load it.
		t.Key, t.File = Key{Suite: c.Name}, c.Name
		if t.Status == Passed {
			t.Status = Empty
		}
	}
	return t
}
