package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Nearness goes by names alone, so that a hook can rule on a file that does not exist yet.

// findNear returns the companion that lets a file in for being near one of a task's patterns.
func findNear(companions []policy.NearCompanion, task glob.Set, file string) (glob.Pattern, bool) {
	for _, c := range companions {
		if !c.Pattern.Match(file) {
			continue
		}
		for _, p := range task {
			for _, plain := range withoutBraces(string(p)) {
				if a := anchorOf(plain); a.covers(c.Sources) || a.isNear(file) {
					return c.Pattern, true
				}
			}
		}
	}
	return "", false
}

var (
	braces    = lazy.Compile(`\{([^{}]*)\}`)
	wordStart = lazy.Compile(`([a-z0-9])([A-Z])`)
	// A folder that holds the tests of its parent, or of the tree beside it.
	testFolder = lazy.Compile(`^(?i:tests?|specs?|e2e|testing|__tests__|.+[._-](tests?|specs))$|[a-z.]Tests?$`)
	testSuffix = lazy.Compile(`[._-]?(Unit|Integration)?(Tests?|Specs)$|[._-]tests?$`)
)

var (
	// dataFolders hold what the tests beside them read.
	dataFolders = []string{"testdata", "__snapshots__", "__fixtures__", "__mocks__", "snapshots", "fixtures"}
	// layoutFolders say what kind of code lies below, and not what it is about.
	layoutFolders = []string{
		"src", "lib", "app", "main", "include", "java", "kotlin", "resources", "commonMain", "jvmMain",
		"test", "tests", "spec", "specs", "e2e", "testing", "__tests__", "commonTest", "jvmTest", "unit", "integration", "functional",
	}
)

// withoutBraces writes out a pattern's alternatives, whose number glob.Parse has bounded.
func withoutBraces(pattern string) (all []string) {
	at := braces.FindStringSubmatchIndex(pattern)
	if at == nil || strings.Contains(pattern, `\`) {
		return []string{pattern}
	}
	for choice := range strings.SplitSeq(pattern[at[2]:at[3]], ",") {
		if all = append(all, withoutBraces(pattern[:at[0]]+choice+pattern[at[1]:])...); len(all) > 1024 {
			break
		}
	}
	return all
}

// anchor is the part of a scope's pattern that has no wildcard.
type anchor struct {
	folders []string
	// stem is the name of the one file that the pattern names, up to its first dot.
	stem string
	// deep marks a pattern that reaches into the folders below.
	deep bool
}

func anchorOf(pattern string) anchor {
	if glob.Pattern(pattern).IsExact() {
		return anchor{folders: foldersOf(pattern), stem: stemOf(pattern)}
	}
	folder, rest := doublestar.SplitPattern(pattern)
	return anchor{folders: foldersOf(folder + "/"), deep: rest == "" || strings.Contains(rest, "**")}
}

func foldersOf(file string) []string {
	if folder := path.Dir(file); folder != "." {
		return strings.Split(folder, "/")
	}
	return nil
}

func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}

// covers reports whether the pattern takes in the whole of a folder.
func (a anchor) covers(folder string) bool {
	return a.deep && len(a.folders) > 0 && strings.HasPrefix(folder+"/", strings.Join(a.folders, "/")+"/")
}

func (a anchor) isNear(file string) bool {
	folders := foldersOf(file)
	if i := slices.IndexFunc(folders, func(f string) bool { return slices.Contains(dataFolders, f) }); i >= 0 {
		folders = folders[:i]
	}
	if slices.Equal(folders, a.folders) {
		return true
	}
	tests := slices.IndexFunc(folders, testFolder.MatchString)
	if tests < 0 {
		return false
	}
	own, theirs := subjects(a.folders), subjects(folders)
	// The tests of the scope's own folder, as billing/tests is of billing, and test of all of src.
	if owner := folders[:tests]; len(a.folders) > 0 && (slices.Equal(owner, a.folders) || a.deep && slices.Equal(subjects(folders[:tests+1]), own)) {
		return true
	}
	// A tree of tests that mirrors the sources, perhaps with fewer levels, down to a folder or a file that is named for the scope.
	names := []string{words(a.stem)}
	if len(own) > 0 {
		names = append(names, own[len(own)-1])
	}
	for _, part := range theirs {
		if slices.Contains(names, part) {
			return true
		}
		i := slices.Index(own, part)
		if i < 0 {
			return false
		}
		own = own[i+1:]
	}
	stem := "_" + words(stemOf(file)) + "_"
	return slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.Contains(stem, "_"+name+"_") })
}

// subjects keeps the folders that say what the code is about: src/test/java/shop and Shop.Tests both give shop.
func subjects(folders []string) (about []string) {
	for _, folder := range folders {
		if name := words(testSuffix.ReplaceAllString(folder, "")); name != "" && !slices.Contains(layoutFolders, folder) {
			about = append(about, name)
		}
	}
	return about
}

// words spells LineItem, line-item and _line_item alike.
func words(name string) string {
	return strings.Trim(strings.ToLower(strings.ReplaceAll(wordStart.ReplaceAllString(name, "${1}_$2"), "-", "_")), "_")
}
