// Package glob matches repository paths against patterns anchored at the root.
package glob

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Pattern is a path or a glob. One that ends in "/" covers that folder.
type Pattern string

// Parse checks a pattern as a user typed it.
func Parse(typed string) (Pattern, error) {
	p, err := ParsePath(typed)
	if err == nil && !doublestar.ValidatePattern(string(p)) {
		return "", fmt.Errorf("%q has an unclosed bracket, brace or escape; put a backslash before a literal one", p)
	}
	return p, err
}

// ParsePath checks a path as a user typed it. It need not be a valid glob.
func ParsePath(typed string) (Pattern, error) {
	s := strings.TrimSpace(typed)
	if err := checkCost(s); err != nil {
		return "", err
	}
	if strings.HasPrefix(s, "!") {
		return "", fmt.Errorf("%q: a pattern cannot be negated; list such paths under `protect` in the policy", s)
	}
	// Patterns are anchored anyway, so these two spellings add nothing.
	s = strings.TrimPrefix(strings.TrimPrefix(s, "./"), "/")
	if s == "" {
		return "", errors.New(`a pattern is empty; "**" matches every path`)
	}
	parts := strings.Split(strings.TrimSuffix(s, "/"), "/")
	if slices.ContainsFunc(parts, func(p string) bool { return p == "" || p == "." || p == ".." }) {
		return "", fmt.Errorf(`%q can match no path: write it from the repository's root, without ".", ".." or "//"`, s)
	}
	for i := 0; i < len(s)-1; i++ {
		if s[i] != '\\' {
			continue
		}
		if i++; !strings.ContainsRune(`*?[]{}\!#, `, rune(s[i])) {
			return "", fmt.Errorf(`"%s": separate folders with "/"; a backslash only escapes a wildcard`, s)
		}
	}
	return Pattern(s), nil
}

// Match reports whether the pattern covers the path. Brackets and braces also
// match themselves, so "app/[id]/*.tsx" needs no escaping.
func (p Pattern) Match(path string) bool {
	s := string(p)
	if !hasPlainEnds(s, path) {
		return false
	}
	if s == path || match(s, path) {
		return true
	}
	if !strings.ContainsAny(s, "[{") || !strings.ContainsAny(path, "[{") {
		return false
	}
	return match(asText(s, path), path) || match(asText(escapeSegments(s, path), path), path)
}

// hasPlainEnds reports whether the path has the plain text that the pattern
// starts and ends with. That rules most paths out, far sooner than the matcher.
func hasPlainEnds(s, path string) bool {
	i := 0
	for i < len(s) && i < len(path) && s[i] == path[i] {
		i++
	}
	// A slash may belong to a "**" that matches nothing.
	if i < len(s) && s[i] != '/' && !strings.ContainsAny(s[:i+1], special) {
		return false
	}
	return strings.Contains(path, strings.Trim(s[strings.LastIndexAny(s, special)+1:], "/"))
}

func match(s, path string) bool {
	// "src/**" is what lies inside src. The library would take a file named src too.
	if folder := strings.TrimSuffix(s, "**"); strings.HasSuffix(folder, "/") {
		return strings.HasPrefix(path, folder) || strings.ContainsAny(folder, `*?[{\`) && doublestar.MatchUnvalidated(folder+"**/*", path)
	}
	return doublestar.MatchUnvalidated(s, path)
}

// IsExact reports whether the pattern names one file. Brackets count as text,
// as they do in the routes of web frameworks.
func (p Pattern) IsExact() bool {
	return !strings.ContainsAny(string(p), "*?{") && !strings.HasSuffix(string(p), "/")
}

// Set is a list of patterns, any of which may match.
type Set []Pattern

// ParseSet checks every pattern of a list.
func ParseSet(typed []string) (Set, error) {
	set := make(Set, 0, len(typed))
	for _, s := range typed {
		p, err := Parse(s)
		if err != nil {
			return nil, err
		}
		set = append(set, p)
	}
	return set, nil
}

// Find returns the first pattern that covers the path.
func (s Set) Find(path string) (Pattern, bool) {
	for _, p := range s {
		if p.Match(path) {
			return p, true
		}
	}
	return "", false
}

// Match reports whether any pattern covers the path.
func (s Set) Match(path string) bool {
	_, ok := s.Find(path)
	return ok
}

// Strings returns the patterns as text.
func (s Set) Strings() []string {
	out := make([]string, len(s))
	for i, p := range s {
		out[i] = string(p)
	}
	return out
}
