package frameworks

import (
	"strings"
	"testing"
)

func TestEveryFileFitsTheSchema(t *testing.T) {
	for _, language := range Languages() {
		all, err := For(language)
		if err != nil || len(all.Declarations) == 0 {
			t.Errorf("%s: no way to declare a test, or %v", language, err)
		}
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	for data, want := range map[string]string{
		"marker: []":                                      "field marker not found",
		"markers: [{effect: hide, link: x}]":              `"hide" is not one of`,
		"markers: [{effect: skip, link: x, option: y}]":   "2 lists of names",
		"declarations: [{role: test, function: 'test['}]": "syntax error in pattern",
		"matchers: [{relation: equal, names: toBe}]":      "lower case",
		"words: {wild: x}":                                `"wild" is not one of`,
	} {
		all := &Framework{Words: map[Meaning]Names{}}
		if err := all.add([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", data, err, want)
		}
	}
}

func TestCalls(t *testing.T) {
	method := Callee{Name: "fail", Receiver: "x", HasReceiver: true}
	for _, c := range []struct {
		calls  string
		callee Callee
		want   bool
	}{
		{"fail", Callee{Name: "fail"}, true},
		{"fail", method, false},
		{"*.fa*", Callee{Name: "fail"}, true},
		{"?.fail", Callee{Name: "fail"}, false},
		{"y.fail x.fail", method, true},
		{"$test.fail", method, false},
		{"*.*", Callee{}, false},
	} {
		var calls Calls
		if err := calls.UnmarshalText([]byte(c.calls)); err != nil || calls.Match(c.callee) != c.want {
			t.Errorf("%q on %+v: want %v (%v)", c.calls, c.callee, c.want, err)
		}
	}
}
