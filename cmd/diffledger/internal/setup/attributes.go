package setup

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/checkout"
)

var markingAttributes = []string{"linguist-generated", "linguist-generated=true", "linguist-vendored", "linguist-vendored=true"}

// markedFiles asks git which files its attributes mark as generated or vendored.
func markedFiles(ctx context.Context, dir string) (map[string]bool, error) {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
	for _, attribute := range markingAttributes {
		args = append(args, ":(attr:"+attribute+")")
	}
	out, err := checkout.Git(ctx, dir, args...)
	marked := map[string]bool{}
	for file := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		marked[file] = true
	}
	return marked, err
}

// maxListed is how many files are worth listing in place of one pattern.
const maxListed = 20

// markedPatterns returns the patterns that mark those files. A policy cannot
// negate, so one that a later line takes back in part gives way to its files.
func (r repository) markedPatterns() (patterns []string) {
	for _, pattern := range r.attributePatterns() {
		matched := slices.DeleteFunc(slices.Clone(r.files), func(file string) bool { return !doublestar.MatchUnvalidated(pattern, file) })
		all := len(matched)
		matched = slices.DeleteFunc(matched, func(file string) bool { return !r.marked[file] })
		switch {
		case all == 0, all == len(r.files): // The second would leave no budget.
		case len(matched) == all:
			patterns = append(patterns, pattern)
		case len(matched) <= maxListed:
			patterns = append(patterns, slices.DeleteFunc(matched, func(file string) bool { return !isPlain(file) })...)
		}
	}
	return patterns
}

// isPlain reports whether a path means itself as a pattern.
func isPlain(file string) bool { return !strings.ContainsAny(file, `*?[]{}\!`) }

// attributePatterns rewrites the marking lines of each .gitattributes to start at the root.
func (r repository) attributePatterns() (patterns []string) {
	for _, file := range r.files {
		if path.Base(file) != ".gitattributes" || !isPlain(file) {
			continue
		}
		for line := range strings.Lines(r.read(file)) {
			words := strings.Fields(line)
			if len(words) < 2 || strings.ContainsAny(words[0], `#!\{}`) ||
				!slices.ContainsFunc(words[1:], func(word string) bool { return slices.Contains(markingAttributes, word) }) {
				continue
			}
			pattern := words[0]
			if !strings.Contains(pattern, "/") {
				pattern = "**/" + pattern
			}
			if pattern = path.Join(path.Dir(file), pattern); doublestar.ValidatePattern(pattern) {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}
