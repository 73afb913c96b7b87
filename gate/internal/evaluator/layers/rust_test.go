package layers

import (
	"testing"

	"github.com/diffledger/diffledger/gate/internal/policy"
)

func TestRust(t *testing.T) {
	crate := with(fileSet{
		"Cargo.toml": "[package]\nname = 'my-app'\nedition = '2021'\n[dependencies]\nserde = '1'\n",
		"src/lib.rs": "mod low;\npub mod high;\npub use high::e::Exported;\n",
	}, "src/low/mod.rs src/high.rs src/high/a.rs src/high/b/mod.rs src/high/c.rs src/high/d.rs src/high/e.rs src/high/f.rs")
	run(t, map[string]scenario{
		"use trees": {before: crate, edits: fileSet{"src/low/x.rs": `
use crate::high::a::Thing as Other; // WANT src/high/a.rs
pub(crate) use crate::{
    low::{self, x},
    high::{self, b::{One, Two}, r#c::*}, // WANT src/high.rs src/high/b/mod.rs src/high/c.rs
};
use super::super::high::d; // WANT src/high/d.rs
use crate::Exported; // WANT src/high/e.rs
fn f() { use self::super::super::high::f::g; } // WANT src/high/f.rs
`}},
		"paths in code and in macros": {before: crate, edits: fileSet{"src/low/x.rs": `
fn f(x: &crate::high::a::T) { // WANT src/high/a.rs
    crate::high::b::make::<u8>().run(); // WANT src/high/b/mod.rs
    println!("{}", crate::high::c::NAME); // WANT src/high/c.rs
    crate::high::f(); // WANT src/high.rs
}
cfg_net! { use crate::high::{d::D}; } // WANT src/high/d.rs
macro_rules! m { () => { $crate::high::e::go() } } // WANT src/high/e.rs
`}},
		"inline modules, aliases and globs": {before: crate, edits: fileSet{
			"src/low/mod.rs": `
use crate as top;
fn f() { top::high::a::g() } // WANT src/high/a.rs
mod inner {
    fn f() { if true { } }
    use super::high::b;
    use super::super::high::c; // WANT src/high/c.rs
}
use super::high::d; // WANT src/high/d.rs
fn g() { d::run() }
`,
			"src/low/x.rs": "use crate::*;\nfn f() { high::f::g() } // WANT src/high/f.rs",
			"src/low/y.rs": "use crate::high; // WANT src/high.rs\nfn f() { high::a::g() }",
			"src/low/z.rs": "#[path = \"../high/a.rs\"] // WANT src/high/a.rs\nmod borrowed;",
		}},
		"what is no import": {before: crate, edits: fileSet{"src/low/x.rs": `
// use crate::high::a;
/// [crate::high::b::T]
const S: &str = r#"use crate::high::c;"#;
pub(in crate::high::d) fn f() { quote!(crate::high::e::g()); crate::high(); }
use high::f;
use serde::high::a;
mod nested { pub mod high { pub fn a() {} } fn f() { high::a(); self::high::a() } }
`}},
		"a program and the library of its package": {before: crate, edits: fileSet{
			"src/bin/low.rs": "use crate::high::a;\nuse my_app::high::c; // WANT src/high/c.rs",
		}},
		"a module that is mounted elsewhere": {
			before: with(fileSet{"src/lib.rs": "#[path = \"high/unix.rs\"]\nmod sys;\nmod low;"}, "src/high/unix.rs"),
			edits:  fileSet{"src/low.rs": "use crate::sys::Handle; // WANT src/high/unix.rs"},
		},
		"the 2015 edition": {
			before: with(fileSet{"Cargo.toml": "[package]\nname = 'old'\n", "src/main.rs": "mod low; mod high;"}, "src/high/mod.rs src/high/a.rs"),
			edits:  fileSet{"src/low.rs": "use high::T; // WANT src/high/mod.rs\nfn f() { return ::high::a::g() } // WANT src/high/a.rs"},
		},
		"crates of a workspace": {
			[]policy.Layer{layer("core", "crates/core/"), layer("rest", "crates/")},
			with(fileSet{
				"Cargo.toml": "[workspace]\n[workspace.dependencies]\nmy-web = { path = 'crates/web' }\n[patch.crates-io]\npatched = { path = 'crates/patched' }\n",
				"crates/core/Cargo.toml": "[package]\nname = 'core1'\nedition.workspace = true\n[dependencies]\nmy-web.workspace = true\npatched = '1'\nlog = '1'\n" +
					"[target.'cfg(unix)'.dev-dependencies]\nalias = { path = '../db', package = 'db' }\n",
				"crates/web/Cargo.toml": "[package]\nname = 'my-web'\n", "crates/patched/Cargo.toml": "[package]\nname = 'patched'\n",
				"crates/db/Cargo.toml": "[package]\nname = 'db'\n[lib]\npath = 'db.rs'\n", "crates/log/Cargo.toml": "[package]\nname = 'log'\n",
			}, "crates/web/src/lib.rs crates/web/src/http.rs crates/db/db.rs crates/patched/src/lib.rs crates/log/src/lib.rs"),
			fileSet{"crates/core/src/lib.rs": `
use my_web::http::Server; // WANT crates/web/src/http.rs
extern crate patched as p; // WANT crates/patched/src/lib.rs
#[derive(::alias::Row)] // WANT crates/db/db.rs
struct S;
use log::info;
`},
		},
	})
}
