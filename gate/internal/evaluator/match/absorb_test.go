package match_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestPollingHelpers(t *testing.T) {
	const (
		exists = "assert!(report.exists());"
		loop   = "while !done() { assert!(Instant::now() < limit); }"
	)
	runEdits(t, "tests/a.rs", "#[test]\nfn writes() {\n"+exists+"\n"+loop+"\nassert_eq!(count(), 1);\n}\n", []edit{
		{"given the value", clean, exists, "wait_for_path(&report);"},
		{"given the condition", clean, exists, `wait_until("report", || report.exists());`},
		{"in place of a loop", clean, loop, "wait_until(|| done());"},
		{"given another value", removed, exists, "wait_for_path(&log);"},
		{"a wait that says nothing of the value", removed, exists, "wait_for(&report);"},
		{"a plain pause", removed, exists, "pause(&report);"},
		{"the loop alone dropped", removed, loop, ""},
	})
}

func TestAWaitStandsForOneCheck(t *testing.T) {
	const wait, exists = "wait_for_path(&report);", "assert!(report.exists());"
	const whole, fresh = "assert!(report.is_whole());", "assert!(report.expires > Instant::now());"
	const loop = "loop { assert!(Instant::now() < limit); if done() { break; } }"
	runEdits(t, "tests/a.rs", "#[test]\nfn writes() {\n"+whole+exists+fresh+loop+"\n}\n", []edit{
		{"two of one value", removed, whole + exists, wait},
		{"a time outside any loop", removed, exists + fresh, wait},
		{"a time in a loop", clean, loop, wait},
	})
}

func TestWhatARemainingAssertionImplies(t *testing.T) {
	var parts strings.Builder
	for i := range 12 {
		fmt.Fprintf(&parts, "expect(page).toContain('item%d')\n", i)
	}
	runEdits(t, "a.test.js", "it('lists', () => {\nconst page = render()\n"+parts.String()+"})\n", []edit{
		{"a snapshot of the value", clean, parts.String(), "expect(page).toMatchSnapshot()"},
		{"the value made from itself", strings.Repeat(removed, 11), parts.String(), "expect(page).toBe(String(page))"},
		{"a snapshot of another", strings.Repeat(removed, 11), parts.String(), "expect(footer()).toBe('end')"},
	})
	const search = "    tool = find(tools, 'saw')\n    assert tool is not None\n"
	runEdits(t, "test_a.py", "def test_tool():\n"+search+"    assert tool.weight == 3\n    assert tools.owner is not None\n", []edit{
		{"not None, of a value still looked into", clean, search, "    tool = tools['saw']\n"},
		{"not None, of a value not looked into", removed, "    assert tools.owner is not None\n", ""},
	})
}

func TestAMockThatGoesWithItsAssertion(t *testing.T) {
	const rest = "expect(cart.size).toBe(0) })\n"
	before := files{"a.test.js": "it('clears', () => { const done = vi.fn(); clear(cart, done); expect(done).toHaveBeenCalled(); " + rest, "a.js": "f(1)\n"}
	edits := files{"a.test.js": "it('clears', () => { clear(cart); " + rest}
	expect(t, check(t, before, edits).Findings, removed)
	edits["a.js"] = "f(2)\n"
	expect(t, check(t, before, edits).Findings, clean)
}

func TestANewHelperStandsOnlyForWhatItChecks(t *testing.T) {
	const head, sum, unit = "def test_total():\n", "    assert total().sum == 5\n", "    assert total().unit == 'kg'\n"
	runEdits(t, "test_a.py", head+sum+unit, []edit{
		{"all moved", clean, head, head + "    shared()\n\ndef shared():\n"},
		{"one left behind", removed, sum + unit, "    shared()\n\ndef shared():\n" + sum},
	})
}

func TestPartsOfAValueThatChangesShape(t *testing.T) {
	const (
		typed = "expect(got).toBeInstanceOf(Retry); expect(got.delay).toBe(9)"
		sized = "expect(log).toHaveLength(1); expect(log[0]).toBe('sent')"
		test  = "it('sends', () => { " + typed + "; " + sized + " })\n"
	)
	for _, c := range []struct{ name, want, old, new, product string }{
		{"another type", clean, typed, "expect(got).toBeInstanceOf(Refusal)", "f(2)"},
		{"emptied", clean, sized, "expect(log).toHaveLength(0)", "f(2)"},
		{"the same type", removed, typed, "expect(got).toBeInstanceOf(Retry)", "f(2)"},
		{"longer", removed, sized, "expect(log).toHaveLength(2)", "f(2)"},
		{"with the same product", removed, sized, "expect(log).toHaveLength(0)", "f(1)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			edits := files{"a.test.js": strings.Replace(test, c.old, c.new, 1), "a.js": c.product}
			expect(t, check(t, files{"a.test.js": test, "a.js": "f(1)"}, edits).Findings, c.want)
		})
	}
}

func TestAssertionsThatFollowTheProduct(t *testing.T) {
	const (
		field   = "    skip_names = None\n"
		call    = "    store.make_folder()\n"
		product = "class Tool:\n" + field + "    def build(self, skip_names):\n        return skip_names\n\ndef save(store):\n" + call + "    return 1\n\ndef make_folder():\n    pass\n"
		read    = "    assert tool.skip_names == ['a']\n"
		called  = "    store.make_folder.assert_called()\n"
		arm     = "    if legacy:\n        assert kind() == 'old'\n    else:\n    "
		kind    = "    assert kind() == 'new'\n"
		size    = "        assert size() == 2\n"
		test    = "def test_tool():\n    tool = build(skip_names=['a'])\n" + read + called + arm + kind + size
	)
	for _, c := range []struct{ name, want, old, new, cut string }{
		{"a field goes", clean, read, "", field},
		{"the field stays", removed, read, "", call},
		{"a call goes", clean, called, "", call},
		{"the call stays", removed, called, "", field},
		{"one arm for all", clean, arm, "    with run():\n    ", call},
		{"the smaller arm for all", removed + removed, arm + kind + size, "    assert kind() == 'old'\n", call},
		{"the arm that stays loses a check", removed, arm + kind + size, kind, call},
	} {
		t.Run(c.name, func(t *testing.T) {
			edits := files{"test_a.py": strings.Replace(test, c.old, c.new, 1), "a.py": strings.Replace(product, c.cut, "", 1)}
			expect(t, check(t, files{"test_a.py": test, "a.py": product}, edits).Findings, c.want)
		})
	}
}
