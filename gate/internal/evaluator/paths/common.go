package paths

import (
	"slices"
	"strings"
)

// isVendored takes a folder named vendor for other people's code, except among
// the project's own sources, where the word may well mean a supplier.
func isVendored(p Path) bool {
	own := false
	for _, folder := range p.Folders {
		switch plain(folder) {
		case "nodemodules", "thirdparty", "3rdparty", "vendored", "sitepackages":
			return true
		case "vendor":
			if !own {
				return true
			}
		}
		own = own || isSourceRoot(folder) || isTestFolder(folder)
	}
	return false
}

func isSourceRoot(folder string) bool { return folder == "src" || folder == "app" || folder == "lib" }

func isSnapshot(p Path, isSource bool) bool {
	if slices.Contains([]string{".snap", ".golden", ".ambr", ".snapshot"}, p.Extension) || p.StemEnds(".approved", ".verified", ".golden") {
		return true
	}
	return slices.Contains(p.Folders, "__snapshots__") ||
		!isSource && (p.In("snapshots", "golden", "goldens") || p.InTestFolder() && (p.Extension == ".expected" || p.StemEnds(".expected")))
}

func isTestData(p Path) bool {
	if p.In("testdata") || slices.Contains(p.Folders, "__fixtures__") {
		return true
	}
	for i, folder := range p.Folders {
		if folder == "resources" && i > 0 && (p.Folders[i-1] == "it" || strings.Contains(strings.ToLower(p.Folders[i-1]), "test")) {
			return true
		}
	}
	return slices.Contains([]string{".patch", ".diff", ".txtar"}, p.Extension)
}

// byFolder knows the folders and names that mean the same in every language.
func byFolder(p Path, isSource bool) Kind {
	fixtures := slices.IndexFunc(p.Folders, isFixtures)
	switch {
	case !isSource && (fixtures >= 0 || p.In("corpus", "cassettes", "recordings")):
		return TestData
	case p.InTestFolder(), isSupport(p.Stem),
		len(p.Folders) > 0 && (strings.HasPrefix(p.Folders[0], "test-") || strings.HasPrefix(p.Folders[0], "tests-")),
		fixtures >= 0 && !slices.ContainsFunc(p.Folders[:fixtures], isSourceRoot): // a football club has fixtures too
		return TestSupport
	}
	return ""
}

func isFixtures(folder string) bool { return hasSuffix(plain(folder), "fixture", "fixtures") }

func isTestFolder(folder string) bool {
	switch plain(folder) {
	case "test", "tests", "testing", "e2e", "mocks", "fakes", "testkit", "testfixtures", "unittests", "integrationtests":
		return true
	}
	return isSupport(folder) || hasSuffix(folder, "_tests", "-tests", "_test", "-test", "-e2e", ".Tests", ".Test", ".Specs")
}

func isSupport(stem string) bool {
	switch plain(stem) {
	case "testutil", "testutils", "testhelper", "testhelpers", "testsupport", "testsetup", "setuptests":
		return true
	}
	return hasSuffix(stem, "_mock", ".mock", ".test", ".spec") || strings.HasPrefix(stem, "mock_") || strings.HasPrefix(stem, "fake_")
}

func byExtension(p Path) Kind {
	extension := strings.ToLower(p.Extension)
	switch {
	case isSample(p):
		return Sample
	case p.IsProse():
		return Prose
	case extension == ".lock":
		return Lock
	case p.StemEnds(".min", ".pb", ".generated", ".gen", "_generated", "_gen") || p.In("generated"):
		return Generated
	case isTooling(p):
		return Settings
	}
	return Product
}

func isSample(p Path) bool {
	for _, folder := range p.Folders {
		switch name := plain(folder); {
		case isSourceRoot(folder):
			return false
		case slices.Contains([]string{"example", "examples", "samples", "playground", "benches", "benchmarks"}, name),
			strings.HasPrefix(folder, "template-"):
			return true
		}
	}
	return false
}

func isTooling(p Path) bool {
	if slices.Contains([]string{".yml", ".yaml", ".toml", ".ini", ".cfg", ".sh", ".bash", ".ps1", ".mk"}, p.Extension) ||
		p.Stem == "" || p.Stem[0] == '.' || slices.Contains([]string{"Makefile", "GNUmakefile", "Dockerfile", "justfile", "Justfile"}, p.Stem) {
		return true
	}
	for _, folder := range p.Folders {
		switch {
		case isSourceRoot(folder):
			return false
		case strings.HasPrefix(folder, "."), folder == "script", folder == "scripts":
			return true
		}
	}
	return false
}

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

func plain(name string) string { return separators.Replace(strings.ToLower(name)) }

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
