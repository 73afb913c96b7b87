package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
)

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "!", `\!`)

// uncounted returns patterns for the snapshots, recordings, and generated and vendored files among files.
func uncounted(classifier *paths.Classifier, files []string) []string {
	written := func(file string) bool {
		switch classifier.Kind(file) {
		case paths.Snapshot, paths.Generated, paths.Vendored:
			return true
		case paths.TestData:
			return paths.Split(file).In("cassettes", "recordings")
		default:
			return false
		}
	}
	var patterns []string
	for _, file := range files {
		if written(file) {
			patterns = append(patterns, widest(file, written))
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// widest returns the pattern for whichever part of a path makes it fit: a folder, the end of its name, or its name.
func widest(file string, fits func(string) bool) string {
	folders := paths.Split(file).Folders
	for i, name := range folders {
		folder := path.Join(folders[:i+1]...)
		switch {
		case !fits(folder + "/x"):
		case fits("src/"+name+"/x") && i > 0:
			return "**/" + globEscaper.Replace(name) + "/**"
		default:
			return globEscaper.Replace(folder) + "/**"
		}
	}
	name := path.Base(file)
	for i := len(name) - 1; i >= 0; i-- {
		if strings.ContainsRune("._-", rune(name[i])) && fits("x"+name[i:]) {
			return "**/*" + globEscaper.Replace(name[i:])
		}
	}
	if fits(name) {
		return "**/" + globEscaper.Replace(name)
	}
	if ending := path.Ext(name); fits(path.Join(path.Dir(file), "x"+ending)) {
		return globEscaper.Replace(path.Dir(file)) + "/*" + globEscaper.Replace(ending)
	}
	return globEscaper.Replace(file)
}
