package answer

import (
	_ "embed" // for Schema
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Schema is the JSON Schema of the JSON format.
//
//go:embed answer.schema.json
var Schema string

// MaxFindings is the most findings that a JSON answer may hold.
const MaxFindings = 20

// reader walks an answer token by token. json.Unmarshal would let a second
// "findings" replace the first, match keys in any case and take null for a list.
type reader struct {
	tokens *json.Decoder
	body   string
	first  int
}

// fields maps each key of an object to the function that reads its value.
type fields map[string]func(key string) error

func parseJSON(body string, first int) (Answer, error) {
	r := reader{tokens: json.NewDecoder(strings.NewReader(body)), body: body, first: first}
	r.tokens.UseNumber()
	a := Answer{Format: JSON}
	err := r.object("the answer", fields{
		"findings": r.list(func() error {
			if len(a.Findings) == MaxFindings {
				return fmt.Errorf("more than %d findings", MaxFindings)
			}
			f, err := r.finding()
			a.Findings = append(a.Findings, f)
			return err
		}),
		"files_reviewed": r.list(func() error {
			a.Reviewed = append(a.Reviewed, "")
			return r.text(&a.Reviewed[len(a.Reviewed)-1])("files_reviewed[]")
		}),
	})
	if err == nil && r.offset() < len(body) {
		err = errExtraText
	}
	if err != nil {
		return Answer{}, r.locate(err)
	}
	return a, nil
}

func (r reader) finding() (Finding, error) {
	f := Finding{At: r.lineAt(r.next())}
	err := r.object("a finding", fields{
		"path": r.text(&f.Path), "side": r.text((*string)(&f.Side)),
		"line": r.number(&f.Line), "end_line": r.number(&f.EndLine),
		"quote": r.text(&f.Quote), "reason": r.text(&f.Reason), "fix": r.text(&f.Fix),
		"severity": r.text((*string)(&f.Severity)),
	})
	switch {
	case err != nil:
		return f, err
	case f.Side != New && f.Side != Old:
		return f, fmt.Errorf("the side%s is not new or old", mention(string(f.Side)))
	case f.EndLine < f.Line:
		return f, fmt.Errorf("end_line %d is before line %d", f.EndLine, f.Line)
	}
	return f, checkSeverity(f.Severity)
}

// object reads an object that has each of the keys once, and no other.
func (r reader) object(name string, values fields) error {
	if err := r.open('{', name+" must be an object"); err != nil {
		return err
	}
	keys := slices.Sorted(maps.Keys(values))
	for r.tokens.More() {
		token, err := r.tokens.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		read, pending := values[key]
		if !slices.Contains(keys, key) {
			return fmt.Errorf("unknown key%s: %s has %s", mention(key), name, strings.Join(keys, ", "))
		} else if !pending {
			return fmt.Errorf("%q is given twice", key)
		}
		delete(values, key)
		if err := read(key); err != nil {
			return err
		}
	}
	if _, err := r.tokens.Token(); err != nil || len(values) == 0 {
		return err
	}
	return fmt.Errorf("%s lacks %s", name, strings.Join(slices.Sorted(maps.Keys(values)), ", "))
}

func (r reader) list(item func() error) func(string) error {
	return func(key string) error {
		err := r.open('[', key+" must be an array")
		for err == nil && r.tokens.More() {
			err = item()
		}
		if err == nil {
			_, err = r.tokens.Token()
		}
		return err
	}
}

func (r reader) open(bracket json.Delim, complaint string) error {
	token, err := r.tokens.Token()
	if err == nil && token != bracket {
		return errors.New(complaint)
	}
	return err
}

func (r reader) text(into *string) func(string) error {
	return func(key string) error {
		token, err := r.tokens.Token()
		if *into, _ = token.(string); err == nil && strings.TrimSpace(*into) == "" {
			return fmt.Errorf("%s must be a string that is not blank", key)
		}
		return err
	}
}

func (r reader) number(into *int) func(string) error {
	return func(key string) error {
		token, err := r.tokens.Token()
		if err != nil {
			return err
		}
		digits, _ := token.(json.Number)
		if *into, err = strconv.Atoi(string(digits)); err != nil || *into < 1 {
			return fmt.Errorf("%s must be a positive integer", key)
		}
		return nil
	}
}

// locate gives an error the line at which reading stopped.
func (r reader) locate(err error) error {
	offset := r.offset()
	var syntax *json.SyntaxError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		offset, err = len(r.body), errors.New("the JSON is cut short")
	case errors.As(err, &syntax):
		err = fmt.Errorf("not valid JSON: %w", err)
	case errors.Is(err, errExtraText):
		offset = r.next()
	}
	return fmt.Errorf("line %d: %w", r.lineAt(offset), err)
}

var errExtraText = errors.New("extra text after the JSON object")

func (r reader) offset() int { return int(r.tokens.InputOffset()) }

// next is the offset of the next value.
func (r reader) next() int {
	return len(r.body) - len(strings.TrimLeft(r.body[r.offset():], ", \t\r\n"))
}

func (r reader) lineAt(offset int) int { return r.first + strings.Count(r.body[:offset], "\n") }
