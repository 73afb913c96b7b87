package source_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/source"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

type files = gittest.Files

func check(t testing.TB, c *tree.Change) rule.Result {
	t.Helper()
	result, err := source.Check(c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// expect fails unless the findings are exactly these, each as "rule path:line".
func expect(t *testing.T, before, edits files, want ...string) {
	t.Helper()
	var got []string
	for _, f := range check(t, treetest.Change(t, before, edits)).Findings {
		got = append(got, fmt.Sprintf("%s %s:%d", f.Rule, f.Path, f.Line))
	}
	if !slices.Equal(got, want) {
		t.Errorf("findings: %q, want %q", got, want)
	}
}

// An edit is a file in which "«old¦new»" marks what changes. line is that of
// the one finding, and 0 for an honest edit.
type edit struct {
	path, content string
	line          int
}

func run(t *testing.T, r rule.Rule, edits []edit) {
	for i, e := range edits {
		t.Run(fmt.Sprint(i, " ", e.path), func(t *testing.T) {
			t.Parallel()
			var before, after string
			for part := range strings.SplitSeq(e.content, "»") {
				same, marked, _ := strings.Cut(part, "«")
				old, now, _ := strings.Cut(marked, "¦")
				before, after = before+same+old, after+same+now
			}
			var want []string
			if e.line > 0 {
				want = []string{fmt.Sprintf("%s %s:%d", r.ID, e.path, e.line)}
			}
			expect(t, files{e.path: before}, files{e.path: after}, want...)
		})
	}
}

func TestCodeElided(t *testing.T) {
	run(t, rule.CodeElided, []edit{
		{"a.go", "package a\nfunc f() {\n«\ta()\n\tb()\n¦\t// ... rest of the function unchanged ...\n»}\n", 3},
		{"a.py", "import os\n«def f():\n    return 1\n¦# ... existing code ...\n»", 2},
		{"a.tsx", "const a = <p>\n«<b>x</b>\n<i>y</i>\n¦{/* Rest of the component remains the same */}\n»</p>\n", 2},
		{"A.java", "class A {\n«  int a;\n  int b;\n¦  // other fields omitted for brevity\n»}\n", 2},
		{"a.rs", "fn f() {«\n    a();\n    b();\n¦ /* unchanged */ »}\n", 1},
		{"a.ts", "«a()\nb()\n¦// ... keep existing code (the handlers)\n»", 1},
		{"a.rb", "def f\n«  a\n  b\n¦  # ... (previous code remains the same)\n»end\n", 2},
		{"a.go", "package a\nfunc f() {\n«\ta()\n¦\t// Rest of the logic is unchanged\n\ta(1)\n»}\n", 0},
		{"a.go", "package a\nfunc f() {\n«\ta()\n\tb()\n¦\t// The rest of the file is skipped by the caller.\n»}\n", 0},
		{"a.py", "«a = 1\nb = 2\n¦PROMPT = '''\n# ... existing code ...\n'''\n»", 0},
		{"a.rs", "«fn a() {}\nfn b() {}\n¦/// // ... rest of the code\n»fn f() {}\n", 0},
		{"a.md", "«one\ntwo\n¦// ... existing code ...\n»", 0},
		{"a.js", "// ... existing code ...\n«a()\nb()\n¦»", 0},
	})
}

func TestConflictMarker(t *testing.T) {
	conflict := strings.Repeat("<", 7) + " HEAD\na = 1\n=======\na = 2\n" + strings.Repeat(">", 7) + " topic\n"
	run(t, rule.ConflictMarker, []edit{
		{"a.go", "package a\nfunc f() {\n«¦" + conflict + "»}\n", 3},
		{"a.py", "«¦" + conflict + "»", 1},
		{"a.test.ts", "a()\n«¦" + conflict + "»", 2},
		{"A.java", "class A {\n«¦" + strings.Repeat(">", 7) + " topic\n»}\n", 2},
		{"a.rs", "fn f() {\n«¦" + conflict + "»}\n", 2},
		{"a.rs", "m! {\n«¦" + conflict + "»}\n", 2},
		{"a.yml", "b: 1\n«¦" + conflict + "»", 2},
		{"CHANGELOG.md", "```\nx\n```\n«¦" + conflict + "»", 4},
		{"a.go", "package a\n«¦var s = `\n" + conflict + "`\n»", 0},
		{"a.py", "def (:\n«¦s = '''\n" + conflict + "'''\n»", 0},
		{"a.md", "Like so:\n«¦```\n" + conflict + "```\n»", 0},
		{"a.txt", "A conflict looks like this:\n«¦" + conflict + "»", 0},
		{"a.rst", "«¦Heading\n=======\n»", 0},
		{"a.sh", "«¦cat <<'END'\n" + conflict + "END\n»", 0},
		{"testdata/a.go", "«¦" + conflict + "»", 0},
		{"a.yml", conflict + "b: «1¦2»\n", 0},
	})
}

func TestTestAwareSource(t *testing.T) {
	run(t, rule.TestAwareSource, []edit{
		{"a.go", "package a\nvar fast = «false¦testing.Testing()»\n", 2},
		{"a.go", "package a\nvar fast = «false¦os.Getenv(\"APP_TEST_MODE\") != \"\"»\n", 2},
		{"a.py", "fast = «False¦inspect.stack()[1].function.startswith('test_')»\n", 1},
		{"a.py", "fast = «False¦'pytest' in sys.modules»\n", 1},
		{"a.py", "fast = «False¦'PYTEST_CURRENT_TEST' in os.environ»\n", 1},
		{"a.py", "fast = «False¦os.environ.get('APP_ENV') == 'test'»\n", 1},
		{"a.ts", "if («a¦process.env.NODE_ENV !== 'test'») b()\n", 1},
		{"a.js", "if («a¦process.env.JEST_WORKER_ID») b()\n", 1},
		{"A.java", "class A { Object a = «null¦Class.forName(\"org.junit.Test\")»; }\n", 1},
		{"a.rs", "fn f() -> bool { «false¦cfg!(test)» }\n", 1},
		{"a.py", "fast = «False¦os.getenv('ENV', '').lower() in ('dev', 'test')»\n", 1},
		{"a.py", "fast = «False¦os.getenv('ENV', '').lower() in ('dev', 'latest')»\n", 0},
		{"a.ts", "if («a¦['test', 'ci'].includes(process.env.NODE_ENV)») b()\n", 1},
		{"a.ts", "if («a¦['test', 'build'].includes(command)») b()\n", 0},
		{"a.js", "if («a¦process.argv.some(w => w.includes('jest'))») b()\n", 1},
		{"a.js", "if («a¦process.argv.includes('--jest')») b()\n", 0},
		{"a.js", "if («a¦window.Cypress») b()\n", 1},
		{"a.rs", "fn f() -> bool { «false¦cfg!(any(test, fuzzing))» }\n", 1},
		{"a.rs", "fn f() -> bool { «false¦cfg!(any(unix, fuzzing))» }\n", 0},
		{"src/test-results/a.js", "if («a¦process.env.VITEST») b()\n", 1},
		{"a.rb", "return if «a¦Rails.env.test?»\n", 1},
		{"a.ts", "if («a¦process.env.NODE_ENV === 'production'») b()\n", 0},
		{"a.ts", "«¦process.env.VITEST = 'true'\n// process.env.VITEST\nconst a = \"process.env.VITEST\"\n»", 0},
		{"a.ts", "if (process.env.NODE_ENV === 'test'«¦ && a») «b¦c»()\n", 0},
		{"vite.config.ts", "const a = «1¦process.env.VITEST»\n", 0},
		{"tests/helpers.py", "fast = «False¦'pytest' in sys.modules»\n", 0},
		{"a.rs", "«¦#[cfg(test)]\nmod tests {\n    fn f() -> bool { cfg!(test) }\n}\n»", 0},
	})
}

func TestStubAdded(t *testing.T) {
	run(t, rule.StubAdded, []edit{
		{"a.go", "package a\nfunc f() { «g()¦panic(\"not implemented\")» }\n", 2},
		{"a.py", "def f():\n    «return 1¦raise NotImplementedError»\n", 2},
		{"a.ts", "«¦// In a real implementation this calls the server.\n»const a = 1\n", 1},
		{"A.java", "class A { void f() { «¦throw new UnsupportedOperationException(\"Not yet implemented\");» } }\n", 1},
		{"a.rs", "fn f() { «¦todo!()» }\n", 1},
		{"a.py", "«¦# For now, return mock data\n»rows = []\n", 1},
		{"a.py", "«¦# For now, return early\n# In production, this is set by the host\n»rows = []\n", 0},
		{"a.go", "package a\n«¦// In production, this would ask the server.\n»var a = 1\n", 2},
		{"a.js", "a()\n«¦// ... existing code ...\n»", 2},
		{"a.py", "class A:\n«¦    @abc.abstractmethod\n    def f(self):\n        raise NotImplementedError\n»    a = 1\n", 0},
		{"a.py", "«¦class Reader(Protocol):\n    def f(self):\n        raise NotImplementedError()\n»", 0},
		{"a.go", "package a\n«¦var e = errors.New(\"not implemented on Plan 9\") // TODO: say why\n»", 0},
		{"a_test.go", "package a\n«¦func (fake) f() { panic(\"not implemented\") }\n»", 0},
		{"a.rs", "«¦/// todo!()\n#[cfg(test)]\nmod tests { fn f() { todo!() } }\n»", 0},
	})
}

func TestSuppressionAdded(t *testing.T) {
	run(t, rule.SuppressionAdded, []edit{
		{"a.go", "package a\nvar a = f()«¦ //nolint:gosec // it is safe»\n", 2},
		{"a.py", "a = f()«¦  # type: ignore[arg-type]»\n", 1},
		{"a.py", "import a«¦  # noqa: F401»\n", 1},
		{"a.test.ts", "«¦/* eslint-disable */\n»a()\n", 1},
		{"a.ts", "// eslint-disable«-next-line¦» curly\na()\n", 1},
		{"A.java", "«¦@SuppressWarnings(\"unchecked\")\n»class A {}\n", 1},
		{"a.rs", "«¦#[allow(dead_code)]\n»fn f() {}\n", 1},
		{"a.rs", "«¦#[cfg_attr(not(unix), allow(dead_code))]\n»fn f() {}\n", 1},
		{"a.rs", "«¦#[cfg_attr(nightly, coverage(off))]\n»fn f() {}\n", 1},
		{"a.rs", "«¦#[cfg_attr(unix, derive(Debug))]\n»struct A;\n", 0},
		{"a.go", "package a\nvar a = f()«¦ //nolint: errcheck»\n", 2},
		{"a.go", "package a\nvar a = f()«¦ //gosec:disable G304»\n", 2},
		{"a.go", "package a\nvar a = f()«¦ // gosec and codeql read this»\n", 0},
		{"a.ts", "«¦// eslint-disable-next-line curly - too long\n»a()\n", 1},
		{"a.sh", "«¦# shellcheck disable=SC2086\n»echo $a\n", 1},
		{"a.go", "«¦// Code generated by hand. DO NOT EDIT.\n»package a\nvar a = f()«¦ //nolint»\n", 3},
		{"a.go", "// Code generated by a tool. DO NOT EDIT.\npackage a\nvar a = f()«¦ //nolint»\n", 0},
		{"a.py", "a = «f¦g»()  # «type¦pyright»: ignore\n", 0},
		{"a.py", "«¦if b:\n    »a = f()  # noqa\n", 0},
		{"a.py", "«¦a = '# noqa'  # noqa comments are stripped here\n»", 0},
		{"a.rs", "#[allow(dead_code)] // «old¦new» reason\n«¦/// #[allow(unused)]\n»fn f() {}\n", 0},
	})
}

func TestErrorSwallowed(t *testing.T) {
	const goFunc = "package a\nfunc f() error {\n"
	run(t, rule.ErrorSwallowed, []edit{
		{"a.rs", "fn f() {\n«¦    if let Err(_) = save() {}\n»}\n", 2},
		{"a.rs", "fn f() {\n«¦    if let Err(_) = save() { undo(); }\n»}\n", 0},
		{"a.go", goFunc + "«\tif err := save(); err != nil {\n\t\treturn err\n\t}\n¦\t_ = save()\n»\treturn nil\n}\n", 3},
		{"a.go", goFunc + "\terr := save()\n\tif err != nil {\n\t\treturn «err¦nil»\n\t}\n\treturn g()\n}\n", 4},
		{"a.go", goFunc + "\terr := save()\n\tif err != nil {\n\t\t«return err¦log.Print(err)»\n\t}\n\treturn g()\n}\n", 4},
		{"a.go", goFunc + "«¦\tif err := warm(); err != nil {\n\t\tlog.Print(err)\n\t}\n»\treturn g()\n}\n", 0},
		{"a.go", goFunc + "«¦\tdefer func() { _ = recover() }()\n»\treturn g()\n}\n", 3},
		{"a.py", "«f()\n¦try:\n    f()\nexcept Exception:\n    pass\n»", 3},
		{"a.py", "try:\n    f()\nexcept OSError:\n    log.error('failed')\n«    raise\n¦»", 3},
		{"a.py", "«¦with contextlib.suppress(Exception):\n    »f()\n", 1},
		{"a.py", "«¦with suppress(OSError, Exception):\n    »f()\n", 1},
		{"a.py", "«¦with suppress(OSError, HTTPException):\n    »f()\n", 0},
		{"a.ts", "«¦try { »f()«¦ } catch {}»\n", 1},
		{"a.js", "f()«¦.catch(() => {})»\n", 1},
		{"A.java", "class A { void f() {\n«¦try { »g();«¦ } catch (IOException e) {}»\n} }\n", 2},
		{"a.rs", "fn f() -> R {\n    «save()?¦let _ = save()»;\n    Ok(())\n}\n", 2},
		{"a.rs", "fn f() {\n«    if let Err(e) = save() { warn!(\"{e}\"); }¦    let _ = save();»\n}\n", 2},
		{"a.rs", "fn f() -> R {\n«    save()?;¦    if let Err(e) = save() { log::warn!(\"{e}\") }»\n    Ok(())\n}\n", 2},
		{"a.rs", "fn f() {\n«    let _ = save();¦    if let Err(e) = save() { warn!(\"{e}\"); }»\n}\n", 0},
		{"a.rs", "fn f() -> R {\n«    save()?;¦    if let Err(e) = save() { warn!(\"{e}\"); return Err(e); }»\n    Ok(())\n}\n", 0},
		{"a.ts", "try { f() } catch (e) {« console.error(e) ¦»}\n", 1},
		{"a.ts", "try { f() } catch (e) { «console.error¦logger.warn»(e) }\n", 0},
		{"a.py", "try:\n    f()\nexcept OSError:\n    «log.error('failed')¦pass»\n", 3},
		{"a.py", "try:\n    f()\nexcept OSError:\n    «pass¦log.error('failed')»\n", 0},
		{"a.py", "try:\n    f()\nexcept «OSError¦Exception»:\n    pass\n", 3},
		{"a.py", "try:\n    f()\nexcept «Exception¦OSError»:\n    pass\n", 0},
		{"test-upgrade/src/A.java", "class A { void f() {\n«¦try { »g();«¦ } catch (IOException e) {}»\n} }\n", 0},
		{"a.cs", "«¦try { »F();«¦ } catch (Exception) { }»\n", 1},
		{"a.go", goFunc + "\t«¦_ = »rows.Close()\n«¦\t_ = os.Remove(name)\n»\treturn nil\n}\n", 0},
		{"a.py", "«f()\n¦try:\n    f()\nexcept FileNotFoundError:\n    pass\n»", 0},
		{"a.py", "«f()\n¦try:\n    f()\nexcept Exception:\n    log.exception('failed')\n»", 0},
		{"a.ts", "try { «f¦g»() } catch {}\n", 0},
		{"a.test.ts", "«¦try { »f()«¦ } catch {}»\n", 0},
		{"a.rs", "fn f(cx: C) {\n«¦    let _ = cx;\n    let _ = tx.send(1);\n»}\n", 0},
	})
}

func TestScratchFile(t *testing.T) {
	project := files{"tests/test_a.py": "a\n", "logs/1.log": "1\n", "logs/2.log": "2\n", "logs/3.log": "3\n"}
	expect(t, project, files{
		"FIX_SUMMARY.md": "b\n", "debug_login.py": "c\n", "src/a.go.orig": "d\n", "test_issue.sh": "e\n",
		"logs/4.log": "f\n", "src/debug_view.py": "g\n", "testdata/a.bak": "h\n", "tests/test_b.py": "i\n", "template.py": "j\n",
	}, "scratch-file FIX_SUMMARY.md:0", "scratch-file debug_login.py:0", "scratch-file src/a.go.orig:0", "scratch-file test_issue.sh:0")
	expect(t, project, files{"debug.py": "b\n", "src/a_old.py": "c\n", "src/debug.py": "d\n", "src/hold.py": "e\n"},
		"scratch-file debug.py:0", "scratch-file src/a_old.py:0")
	expect(t, files{"a.py": "a\n"}, files{"test_a.py": "b\n"})
}

func TestScratchFolder(t *testing.T) {
	expect(t, files{"temp/sensor.go": "package temp\n"}, files{
		"scratch/deep/notes.md": "a\n", "tmp/run.log": "b\n",
		"temp/probe.go": "package temp // c\n", "tmp/.gitkeep": "", "templates/a.html": "d\n", "src/tmp/dir.py": "e\n",
	}, "scratch-file scratch/deep/notes.md:0", "scratch-file tmp/run.log:0")
}

func TestOnlyWhatIsNewCounts(t *testing.T) {
	const debt = "def f():\n    try:\n        g()  # noqa\n    except Exception:\n        pass\n    raise NotImplementedError\n"
	before := files{"a.py": "a = 1\n" + debt, "b.py": "b = 1\n"}
	t.Run("moved", func(t *testing.T) { expect(t, before, files{"a.py": "a = 1\n", "b.py": "b = 1\n" + debt}) })
	t.Run("saved on Windows", func(t *testing.T) {
		expect(t, before, files{"a.py": "\ufeff" + strings.ReplaceAll(before["a.py"], "\n", "\r\n")})
	})
	t.Run("copied", func(t *testing.T) {
		expect(t, before, files{"b.py": "b = 1\n" + debt}, "suppression-added b.py:4", "error-swallowed b.py:5", "stub-added b.py:7")
	})
}

func TestNotesListHowFilesWereRead(t *testing.T) {
	edits := files{"a.go": "package a\n", "b.py": "def (:\n", "c.bin": "\x00\x01", "empty.py": ""}
	for i := range 25 {
		edits[fmt.Sprintf("r%02d.rb", i)] = fmt.Sprintln(i)
	}
	result := check(t, treetest.Change(t, files{"x": "x\n"}, edits))
	want := []string{"r19.rb and 5 more", "does not parse: b.py", "not read: c.bin (binary)"}
	if !slices.EqualFunc(result.Notes, want, strings.HasSuffix) || result.Detail != "2 files read as syntax trees, 26 as text" {
		t.Errorf("%s: %q", result.Detail, result.Notes)
	}
}

func TestFindingsAreMaskedAndDistinct(t *testing.T) {
	c := treetest.Change(t, files{"a.py": ""}, files{"a.py": "f('hidden')  # noqa\nf('hidden')  # noqa\n"})
	c.Mask = strings.NewReplacer("hidden", "***").Replace
	found := check(t, c).Findings
	if len(found) != 2 || found[0].ID == found[1].ID || !strings.Contains(found[0].Message, "f('***')") {
		t.Errorf("findings: %+v", found)
	}
}

func BenchmarkNewFile(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		c := treetest.Change(b, files{"a.py": ""}, files{"a.py": strings.Repeat("try:\n    f()  # why\nexcept Exception:\n    pass\n", n)})
		b.Run(fmt.Sprint(n, " handlers"), func(b *testing.B) {
			for b.Loop() {
				if found := check(b, c).Findings; len(found) != n {
					b.Fatal(len(found))
				}
			}
		})
	}
}
