// Package testfile tells test code from product code by its path, as the
// languages' runners and conventions do. Paths are slash-separated and
// relative to the repository's root.
package testfile

import (
	"path"
	"slices"
	"strings"
)

// Is reports whether a runner with its usual settings looks for tests in the
// file. Rust also keeps tests inside source files, which no path reveals.
func Is(name string) bool {
	folders, stem, ext := split(name)
	switch ext {
	case ".go":
		return strings.HasSuffix(stem, "_test")
	case ".py":
		return strings.HasPrefix(stem, "test_") || hasSuffix(stem, "_test", "_tests") || stem == "tests"
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return isScript(folders, stem)
	case ".java":
		return isJava(folders, stem)
	case ".rs":
		return slices.Contains(folders, "tests") || stem == "tests" || stem == "test" || hasSuffix(stem, "_test", "_tests")
	}
	return false
}

func isScript(folders []string, stem string) bool {
	if strings.HasSuffix(stem, ".d") {
		return false
	}
	if hasSuffix(stem, ".test", ".spec", "_test", "_spec", "-test", ".e2e-spec", ".e2e", ".cy", ".test-d") {
		return true
	}
	if slices.ContainsFunc(folders, isHelperFolder) {
		return false
	}
	// Jest takes all of __tests__; Mocha, AVA and node:test take all of test.
	return stem == "test" || slices.Contains(folders, "__tests__") || slices.Contains(folders, "test")
}

func isJava(folders []string, stem string) bool {
	switch set := sourceSet(folders); {
	case set == "main":
		return false
	case strings.HasPrefix(stem, "Test"):
		return set != "" || slices.ContainsFunc(folders, isTestFolder)
	}
	return hasSuffix(stem, "Test", "Tests", "TestCase", "IT", "ITCase")
}

// sourceSet returns what follows src in Maven's and Gradle's layout.
func sourceSet(folders []string) string {
	for i := 0; i+2 < len(folders); i++ {
		if folders[i] == "src" && (folders[i+2] == "java" || folders[i+2] == "resources") {
			return folders[i+1]
		}
	}
	return ""
}

// Supports reports whether the file is a test, or a helper, fixture, mock,
// snapshot or data file of tests.
func Supports(name string) bool {
	folders, stem, _ := split(name)
	if set := sourceSet(folders); set != "" {
		return set == "it" || strings.Contains(strings.ToLower(set), "test")
	}
	return Is(name) || slices.ContainsFunc(folders, isTestFolder) || isHelperFile(stem)
}

func isTestFolder(folder string) bool {
	switch plain(folder) {
	case "test", "tests", "testing", "testdata", "testfixtures", "e2e", "cypress", "mocks", "fixtures", "javatests":
		return true
	}
	return isHelperFile(folder) || folder == "__snapshots__" || hasSuffix(folder, "_tests", "-tests", "-e2e")
}

func isHelperFolder(folder string) bool {
	return slices.Contains([]string{"fixtures", "fixture", "helpers", "mocks", "support", "testdata"}, plain(folder))
}

func isHelperFile(stem string) bool {
	switch plain(stem) {
	case "conftest", "testutil", "testutils", "testhelper", "testhelpers", "testsupport", "testsetup", "setuptests",
		"jestsetup", "vitestsetup":
		return true
	}
	return hasSuffix(stem, "_mock", ".mock", ".test", ".spec") || strings.HasPrefix(stem, "mock_")
}

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

func plain(name string) string { return separators.Replace(strings.ToLower(name)) }

func split(name string) (folders []string, stem, ext string) {
	folders = strings.Split(name, "/")
	base := folders[len(folders)-1]
	ext = path.Ext(base)
	return folders[:len(folders)-1], strings.TrimSuffix(base, ext), ext
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
