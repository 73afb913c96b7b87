// Package repopath computes with the slash-separated paths of a repository. It reads nothing.
package repopath

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Root is the repository's top folder, as the path package spells it.
const Root = "."

// UpFrom yields a folder and those above it, the root last.
func UpFrom(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != Root && folder != "/" {
			folder = path.Dir(folder)
		}
	}
}

// Join resolves a relative path. It returns "" for one that leaves the repository.
func Join(folder, relative string) string {
	joined := path.Join(folder, strings.ReplaceAll(relative, `\`, "/"))
	if path.IsAbs(relative) || joined == ".." || strings.HasPrefix(joined, "../") {
		return ""
	}
	return joined
}

// Below returns what is left of a path after a prefix of whole parts.
func Below(prefix, name string) (rest string, ok bool) {
	switch prefix {
	case name:
		return "", true
	case Root:
		return name, true
	}
	return strings.CutPrefix(name, prefix+"/")
}

// Distinct drops repeats and empty names, and keeps the order.
func Distinct(names []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(names, func(name string) bool {
		repeat := seen[name]
		seen[name] = true
		return repeat
	})
}

// Stem returns a file's name up to its first dot.
func Stem(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem
}

// Nearness grows with the folders that two paths share at their start and, since
// a tree of tests often mirrors the product's, at their end.
func Nearness(a, b string) int {
	x, y := strings.Split(path.Dir(a), "/"), strings.Split(path.Dir(b), "/")
	shortest, start, end := min(len(x), len(y)), 0, 0
	for start < shortest && x[start] == y[start] {
		start++
	}
	for end < shortest && x[len(x)-1-end] == y[len(y)-1-end] {
		end++
	}
	return start + end
}

// Best returns at most limit of the paths, by falling score and then in their order.
func Best(names []string, limit int, score func(name string) int) []string {
	scores := make(map[string]int, len(names))
	for _, name := range names {
		scores[name] = score(name)
	}
	sorted := slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return scores[b] - scores[a] })
	return sorted[:min(len(sorted), limit)]
}
