package match_test

import "testing"

const scriptTotal = `  it("adds", async () => {
    const got = await total([2, 3])
    expect(got.sum).toBe(5)
    expect(got.tags).toEqual({ unit: "kg", exact: true })
  })
`

const scriptSource = `import { describe, expect, it } from "vitest"

describe("cart", () => {
` + scriptTotal + `
  it.each([
    ["pear", "PEAR"],
    ["fig", "FIG"],
  ])("shouts %s", (text, want) => {
    expect(upper(text)).toBe(want)
  })

  test("pays", () => {
    expect(() => pay()).toThrow("cart is empty")
    expect(charge).toHaveBeenCalledWith("card", 7)
    expect(tax()).toBeCloseTo(1.5, 3)
    expect(paid()).toBe(true)
    assert.strictEqual(owner(), "nobody")
    expect(name()).to.be.a("string").and.to.equal("cart")
  })
})
`

func TestJavaScript(t *testing.T) {
	const (
		head = `  it("adds"`
		sum  = "expect(got.sum).toBe(5)"
	)
	add := func(code string) string { return code + "\n" + head }
	runEdits(t, "src/cart.test.ts", scriptSource, []edit{
		{"it.only", focused, head, `  it.only("adds"`},
		{"describe.only", focused, `describe("cart"`, `describe.only("cart"`},
		{"fit", focused, head, `  fit("adds"`},
		{"only with each", focused, "it.each", "it.only.each"},
		{"only in a comment and a string", clean, head, add(`// it.only("x", () => {})` + "\nconst hint = 'it.only(\"x\", () => {})'")},
		{"only of something else", clean, head, add(`query.only("x", () => {})`)},
		{"a fit of the file's own", clean, head, add("function fit(name, f) { return f }\nconst line = fit(\"x\", () => { expect(x()).toBe(1) })")},
		{"an imported fit", clean, "\ndescribe(", "import { fit } from './curve'\nfit('line', (x) => expect(x).toBe(1))\ndescribe("},
		{"a fit inside a test", clean, sum, sum + "\nfit(\"linear\", (x) => x)"},

		{"deleted", deleted, scriptTotal, ""},
		{"commented out", deleted, scriptTotal, "/*\n" + scriptTotal + "*/\n"},
		{"retitled", clean, `"adds"`, `"sums a list"`},
		{"group retitled", clean, `"cart", ()`, `"basket", ()`},
		{"row dropped", deleted, "    [\"fig\", \"FIG\"],\n", ""},
		{"no longer parses", deleted, sum, "expect(got.sum.toBe(5)"},
		{"valid syntax that the grammar lacks", clean, head, add(`const real = await vi.importActual<typeof import("./cart")>()`)},

		{"it.skip", skipped, head, `  it.skip("adds"`},
		{"xit", skipped, head, `  xit("adds"`},
		{"describe.skip", skipped, `describe("cart"`, `describe.skip("cart"`},
		{"todo", skipped, scriptTotal, "  it.todo(\"adds\")\n"},
		{"failing", skipped, head, `  it.failing("adds"`},
		{"skipIf", skipped, head, `  it.skipIf(windows)("adds"`},
		{"option", skipped, `"adds",`, `"adds", { skip: true },`},
		{"alias", skipped, head, "  const maybe = windows ? it.skip : it\n  maybe(\"adds\""},
		{"inside an if", skipped, scriptTotal, "if (!process.env.CI) {\n" + scriptTotal + "}\n"},
		{"this.skip", skipped, sum, "this.skip()\n" + sum},
		{"early return", skipped, sum, "if (windows) return\n" + sum},
		{"concurrent", clean, head, `  it.concurrent("adds"`},
		{"narrowing a type", clean, sum, "expect(got).toBeDefined()\nif (!got) return\n" + sum},

		{"expect removed", removed, sum, ""},
		{"matcher not called", removed, sum, "expect(got.sum).toBe"},
		{"link dropped", weakened, `.and.to.equal("cart")`, ""},
		{"one snapshot for both", clean, sum + "\n    expect(got.tags).toEqual({ unit: \"kg\", exact: true })", "expect(got).toMatchInlineSnapshot(`{}`)"},

		{"toBeDefined", weakened, "toBe(5)", "toBeDefined()"},
		{"a token check of the whole", weakened, sum, "expect(got).toBeTruthy()"},
		{"toBeTruthy", weakened, "toBe(true)", "toBeTruthy()"},
		{"toBeGreaterThan", weakened, "toBe(5)", "toBeGreaterThan(0)"},
		{"toMatchObject", weakened, `toEqual({ unit: "kg", exact: true })`, `toMatchObject({ unit: "kg" })`},
		{"wildcard in a value", weakened, `unit: "kg"`, "unit: expect.any(String)"},
		{"any throw", weakened, `toThrow("cart is empty")`, "toThrow()"},
		{"any call", weakened, `toHaveBeenCalledWith("card", 7)`, "toHaveBeenCalled()"},
		{"fewer digits", weakened, "1.5, 3", "1.5, 0"},
		{"assert.ok", weakened, `strictEqual(owner(), "nobody")`, "ok(owner())"},
		{"try and catch", weakened, sum, "try { " + sum + " } catch (e) { console.log(e) }"},
		{"catch that rethrows", clean, sum, "try { " + sum + " } catch (e) { dump(); throw e }"},
		{"toEqual for toBe", clean, "toBe(5)", "toEqual(5)"},
		{"another outcome", clean, `toHaveBeenCalledWith("card", 7)`, "not.toHaveBeenCalled()"},

		{"new test of a constant", nothing, head, add(`it("works", () => { run(); expect(true).toBe(true) })`)},
		{"new test without a matcher", nothing, head, add(`it("works", () => { expect(run()) })`)},
		{"new test of a query that throws", clean, head, add(`it("shows", async () => { await screen.findByText("x") })`)},
		{"new todo", clean, head, add(`it.todo("refunds")`)},
	})
}

func TestLooseEquality(t *testing.T) {
	const (
		legacy = `import assert from "node:assert"`
		strict = `import assert from "node:assert/strict"`
		body   = "\ntest('adds', () => {\n  assert.strictEqual(sum(), 5)\n  assert.deepStrictEqual(parts(), [2, 3])\n  expect(unit()).toBe('kg')\n})\n"
	)
	for _, c := range []struct{ imports, shallow, deep string }{
		{legacy, weakened, weakened},
		{"", weakened, clean},
		{`const assert = require("assert")`, weakened, weakened},
		{`import { assert, expect } from "chai"`, weakened, clean},
		{strict, clean, clean},
		{`import { strict as assert } from "assert"`, clean, clean},
		{`const assert = require("assert").strict`, clean, clean},
		{`import * as assert from "uvu/assert"`, clean, clean},
	} {
		t.Run(c.imports, func(t *testing.T) {
			runEdits(t, "a.test.js", c.imports+body, []edit{
				{"equal", c.shallow, "strictEqual", "equal"},
				{"deepEqual", c.deep, "deepStrictEqual", "deepEqual"},
				{"from another library", clean, "expect(unit()).toBe('kg')", "assert.equal(unit(), 'kg')"},
			})
		})
	}
	const short = "\ntest('adds', () => { assert.equal(sum(), 5) })\n"
	runEdits(t, "a.test.js", strict+short, []edit{{"strict mode left", weakened, strict, legacy}})
	runEdits(t, "a.test.js", legacy+short, []edit{{"strict mode entered", clean, legacy, strict}})
}
