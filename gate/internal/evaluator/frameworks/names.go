package frameworks

import (
	"fmt"
	"path"
	"strings"
)

// Names is a list of names, written with spaces between. Each may hold the
// wildcards of path.Match, as "assert[A-Z]*" does.
type Names []pattern

type pattern struct {
	// prefix is the text before the first wildcard, and rest what is left.
	prefix, rest string
}

func compile(text string) (pattern, error) {
	if _, err := path.Match(text, ""); err != nil {
		return pattern{}, fmt.Errorf("%q: %w", text, err)
	}
	if i := strings.IndexAny(text, `*?[\`); i >= 0 {
		return pattern{text[:i], text[i:]}, nil
	}
	return pattern{prefix: text}, nil
}

func (p pattern) match(name string) bool {
	rest, found := strings.CutPrefix(name, p.prefix)
	switch {
	case !found || p.rest == "":
		return found && rest == ""
	case p.rest == "*":
		return true
	}
	matched, _ := path.Match(p.rest, rest) // compile has checked the pattern
	return matched
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *Names) UnmarshalText(text []byte) error {
	for name := range strings.FieldsSeq(string(text)) {
		p, err := compile(name)
		if err != nil {
			return err
		}
		*n = append(*n, p)
	}
	return nil
}

// Match reports whether the name is one of them. The empty name never is.
func (n Names) Match(name string) bool {
	for _, p := range n {
		if name != "" && p.match(name) {
			return true
		}
	}
	return false
}

// Calls is a list of callees, written with spaces between:
//
//	fail          a function, with no receiver
//	Assert.Fail   a method of a receiver named Assert, or made by a call of that
//	*.fail        a function, or a method of any receiver
//	?.fail        a method of any receiver
//	$test.Fatal   a method of what stands for the running test
//	$suite.Equal  a method of the suite that the test belongs to
//
// Both names may hold wildcards.
type Calls []call

type call struct {
	receiver string
	of, name pattern
}

// Callee is what a call calls.
type Callee struct {
	Name string
	// Receiver is the last name of the receiver, which HasReceiver says that there is.
	Receiver    string
	HasReceiver bool
	// Maker is the last name of the value that the receiver was given.
	Maker string
	// OnTest and OnSuite mark a receiver that stands for the running test, or for its suite.
	OnTest, OnSuite bool
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Calls) UnmarshalText(text []byte) (err error) {
	for name := range strings.FieldsSeq(string(text)) {
		var entry call
		if receiver, method, found := strings.Cut(name, "."); found {
			entry.receiver, name = receiver, method
		}
		if entry.of, err = compile(entry.receiver); err != nil {
			return err
		}
		if entry.name, err = compile(name); err != nil {
			return err
		}
		*c = append(*c, entry)
	}
	return nil
}

// Match reports whether the callee is one of them.
func (c Calls) Match(callee Callee) bool {
	for i := range c {
		if entry := &c[i]; callee.Name != "" && entry.name.match(callee.Name) && entry.takes(callee) {
			return true
		}
	}
	return false
}

func (c *call) takes(callee Callee) bool {
	switch c.receiver {
	case "":
		return !callee.HasReceiver
	case "*":
		return true
	case "?":
		return callee.HasReceiver
	case "$test":
		return callee.OnTest
	case "$suite":
		return callee.OnSuite
	}
	return callee.Receiver != "" && (c.of.match(callee.Receiver) || callee.Maker != "" && c.of.match(callee.Maker))
}
