// Package lazy compiles package-level regular expressions on first use. The
// evaluator has hundreds, and a hook that runs before every tool call needs none.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is a regexp.Regexp that is compiled when it is needed.
type Regexp struct{ get func() *regexp.Regexp }

var declared []*Regexp

// Compile declares an expression. Call it only while packages initialise.
func Compile(expr string) *Regexp {
	r := &Regexp{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })}
	declared = append(declared, r)
	return r
}

// CompileAll compiles every declared expression and counts them. It panics at
// a bad one, so that a test finds it before a user does.
func CompileAll() int {
	for _, r := range declared {
		r.get()
	}
	return len(declared)
}

// MatchString is regexp's.
func (r *Regexp) MatchString(s string) bool { return r.get().MatchString(s) }

// FindString is regexp's.
func (r *Regexp) FindString(s string) string { return r.get().FindString(s) }

// FindStringSubmatch is regexp's.
func (r *Regexp) FindStringSubmatch(s string) []string { return r.get().FindStringSubmatch(s) }

// FindStringSubmatchIndex is regexp's.
func (r *Regexp) FindStringSubmatchIndex(s string) []int { return r.get().FindStringSubmatchIndex(s) }

// FindAllString is regexp's.
func (r *Regexp) FindAllString(s string, n int) []string { return r.get().FindAllString(s, n) }

// FindAllStringIndex is regexp's.
func (r *Regexp) FindAllStringIndex(s string, n int) [][]int { return r.get().FindAllStringIndex(s, n) }

// FindAllStringSubmatch is regexp's.
func (r *Regexp) FindAllStringSubmatch(s string, n int) [][]string {
	return r.get().FindAllStringSubmatch(s, n)
}

// FindAllStringSubmatchIndex is regexp's.
func (r *Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return r.get().FindAllStringSubmatchIndex(s, n)
}

// ReplaceAllString is regexp's.
func (r *Regexp) ReplaceAllString(s, with string) string { return r.get().ReplaceAllString(s, with) }

// ReplaceAllStringFunc is regexp's.
func (r *Regexp) ReplaceAllStringFunc(s string, with func(string) string) string {
	return r.get().ReplaceAllStringFunc(s, with)
}

// Split is regexp's.
func (r *Regexp) Split(s string, n int) []string { return r.get().Split(s, n) }

// ExpandString is regexp's.
func (r *Regexp) ExpandString(dst []byte, template, s string, match []int) []byte {
	return r.get().ExpandString(dst, template, s, match)
}
