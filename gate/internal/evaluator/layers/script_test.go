package layers

import "testing"

func TestJavaScript(t *testing.T) {
	high := with(nil, "high/a.ts high/b.ts high/c.ts high/d.ts high/e.ts high/f.ts high/g.ts high/h.ts high/i.ts high/j.ts high/k.ts high/l.ts")
	run(t, map[string]scenario{
		"forms of import": {before: high, edits: fileSet{"low/x.ts": `
import a, { type A } from "../high/a" // WANT high/a.ts
import type * as b from '../high/b' // WANT high/b.ts
export * from "../high/c" // WANT high/c.ts
export {
	d as default,
} from "../high/d" // WANT high/d.ts
import e = require("../high/e") // WANT high/e.ts
const { f } = require(/* why */ "../high/f") // WANT high/f.ts
const g = async () => await import(` + "`../high/g`" + `) // WANT high/g.ts
type H = import("../high/h").H // WANT high/h.ts
import "..\x2fhigh/i" // WANT high/i.ts
export type * from "../high/j" // WANT high/j.ts
import k from "../high/k" with { type: "json" } // WANT high/k.ts
export { l } from "../high/l" with { type: "json" } // WANT high/l.ts
`}},
		"strings, comments and other calls": {before: high, edits: fileSet{"low/x.jsx": `
// import "../high/a"
/* require("../high/b") */
const s = 'import c from "../high/c"', t = ` + "`require('../high/d')`" + `
const view = <p>import e from "../high/e"</p>
loader.require("../high/f"); require.resolve("../high/g"); vi.mock("../high/h")
import(` + "`../high/${name}`" + `); require("../high/i" + name)
export default "../high/j"
import "high/k"; import "../../high/l"
`}},
		"endings, index files and folders": {
			before: with(fileSet{"high/pkg/package.json": `{"main": "entry.js"}`},
				"high/index.tsx high/a.ts high/b.mts high/c.cjs high/d.service.ts high/e.css high/pkg/entry.js high/both.ts high/both/index.js"),
			edits: fileSet{"low/x.js": `
import "../high" // WANT high/index.tsx
import "../high/a.js" // WANT high/a.ts
import "../high/b.mjs" // WANT high/b.mts
import "./../high/c" // WANT high/c.cjs
import "../high/d.service" // WANT high/d.service.ts
import "../high/e.css?inline" // WANT high/e.css
import "../high/pkg" // WANT high/pkg/entry.js
import "../high/both" // WANT high/both.ts
import "../high/both/" // WANT high/both/index.js
import "../high/generated" // WANT high/generated
`},
		},
		"paths and baseUrl through extends": {
			before: with(fileSet{
				"config/base.json": "\ufeff" + `{ // the "/*" in a path starts no comment
					"extends": "../web/tsconfig.json",
					"compilerOptions": { /* */ "baseUrl": "../web/src", "paths": {
						"@/*": ["gone/*", "*"], "@/high/safe/*": ["free/*"], "exact": ["high/c.ts"], }, }, }`,
				"web/tsconfig.json": `{"extends": ["@tsconfig/strictest", "../config/base"]}`,
			}, "web/src/high/a.ts web/src/high/b.ts web/src/high/c.ts web/src/high/safe/d.ts web/src/free/d.ts"),
			edits: fileSet{"web/src/low/x.ts": `
import "@/high/a" // WANT web/src/high/a.ts
import "high/b" // WANT web/src/high/b.ts
import "exact" // WANT web/src/high/c.ts
import "@/high/safe/d"
import "high/from-a-registry"
`},
		},
		"the nearest configuration, and those it refers to": {
			before: with(fileSet{
				"tsconfig.json":          `{"compilerOptions": {"paths": {"outer/*": ["./web/high/*"]}}}`,
				"web/tsconfig.json":      `{"files": [], "references": [{"path": "./tsconfig.node.json"}, {"path": "./tsconfig.app.json"}]}`,
				"web/tsconfig.node.json": `{"include": ["vite.config.ts"], "compilerOptions": {"paths": {"~/*": ["./free/*"]}}}`,
				"web/tsconfig.app.json":  `{"include": ["low/**/*"], "compilerOptions": {"paths": {"~/*": ["${configDir}/high/*"]}}}`,
			}, "web/high/a.ts web/high/b.ts web/free/a.ts"),
			edits: fileSet{"web/low/x.ts": "import '~/a' // WANT web/high/a.ts\nimport 'outer/b'"},
		},
		"packages of a workspace": {
			before: with(fileSet{
				"package.json":        `{"workspaces": {"packages": ["low", "high/*", "!high/left-out"]}}`,
				"low/package.json":    `{"imports": {"#own/*": {"node": "./../high/own/*.js"}}, "dependencies": {"e": "npm:other@1", "linked": "file:../high/deep/f"}}`,
				"high/a/package.json": `{"name": "@s/a", "main": "dist/index.js"}`,
				"high/b/package.json": `{"name": "@s/b", "exports": {".": {"import": "./main.mjs"}, "./x/*": "./dist/esm/y/*.js"}}`,
				"high/c/package.json": `{"name": "c", "main": false}`, "high/e/package.json": `{"name": "e"}`,
				"high/left-out/package.json": `{"name": "left-out"}`,
			}, "high/a/src/index.ts high/a/util.js high/b/main.mjs high/b/src/y/z.ts high/own/d.ts high/deep/f/index.js"),
			edits: fileSet{"low/x.ts": `
import "@s/a" // WANT high/a/src/index.ts
import "@s/a/util" // WANT high/a/util.js
import "@s/b" // WANT high/b/main.mjs
import "@s/b/x/z" // WANT high/b/src/y/z.ts
import "c" // WANT high/c/package.json
import "#own/d" // WANT high/own/d.ts
import "linked" // WANT high/deep/f/index.js
import "e"; import "left-out"; import "@s/ab"
`},
		},
		"pnpm, and a configuration from a package": {
			before: with(fileSet{
				"pnpm-workspace.yaml":       "packages:\n  - 'libs/**'\n",
				"libs/ts/conf/package.json": `{"name": "conf"}`,
				"libs/ts/conf/base.json":    `{"compilerOptions": {"paths": {"up": ["../../../high/a"]}}}`,
				"low/tsconfig.json":         `{"extends": "conf/base.json"}`,
			}, "high/a.ts"),
			edits: fileSet{"low/x.ts": "import 'up' // WANT high/a.ts"},
		},
	})
}
