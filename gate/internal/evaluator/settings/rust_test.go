package settings_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/internal/gittest"
)

func TestCrateLints(t *testing.T) {
	run(t, []edit{
		{"src/lib.rs", "«#![forbid(unsafe_code)]\n|»fn f() {}\n", "lib.rs:1 this file loses `#![forbid(unsafe_code)]`"},
		{"src/main.rs", "//! A tool.\n#![«deny|warn»(clippy::all)]\n", "main.rs:2 this file goes from `#![deny(clippy::all)]` to `#![warn(clippy::all)]`"},
		{"src/lib.rs", "#![«forbid|deny»(unsafe_code)]\n", "to `#![deny(unsafe_code)]`"},
		{"src/lib.rs", "#![deny(\n    missing_docs,\n    «|// »unused,\n)]\n", "loses `#![deny(unused)]`"},
		{"src/lib.rs", "«#![cfg_attr(test, deny(warnings))]\n|»fn f() {}\n", "loses `#![deny(warnings)]`"},
		{"src/lib.rs", "#![«warn|deny»(a«, |, reason = \"b, c\")]\n#![deny(»«|rustdoc::»b)]\n", ""},
		{"src/lib.rs", "«//! #![deny(unused)]\nconst A: &str = \"#![deny(unused)]\";\n#![doc(test(attr(deny(warnings))))]\n|»fn f() {}\n", ""},
		{"src/lib.rs", "#![deny(unused)]\n«|" + strings.Repeat("// A long line of a long file.\n", 20_000) + "»", ""},
		{"src/lib.rs", "«|#![allow(unused)]\n»fn f() {}\n", ""},
	})
}

func TestCrateLintsElsewhere(t *testing.T) {
	const (
		root, bare = "c/src/lib.rs", "fn f() {}\n"
		manifest   = "c/Cargo.toml"
		workspace  = "[workspace.lints.clippy]\nunwrap_used = 'deny'\n"
		lost       = "loses `#![deny(clippy::unwrap_used)]`"
	)
	for name, c := range map[string]struct {
		before, edits gittest.Files
		want          []string
	}{
		"moved to the manifest": {edits: gittest.Files{manifest: "[lints.clippy]\nunwrap_used = 'deny'\n"}},
		"moved and lowered":     {edits: gittest.Files{manifest: "[lints.clippy]\nunwrap_used = 'warn'\n"}, want: []string{lost}},
		"moved to a flag":       {edits: gittest.Files{"Makefile": "lint:\n\tcargo clippy -- -D clippy::unwrap_used\n"}},
		"held by the workspace": {before: gittest.Files{"Cargo.toml": workspace, manifest: "[lints]\nworkspace = true\n"}},
		"workspace not joined":  {before: gittest.Files{"Cargo.toml": workspace, manifest: "[package]\n"}, want: []string{lost}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before, edits := gittest.Files{root: "#![deny(clippy::unwrap_used)]\n" + bare}, gittest.Files{root: bare}
			maps.Copy(before, c.before)
			maps.Copy(edits, c.edits)
			expect(t, check(t, before, edits), c.want...)
		})
	}
}
