package settings_test

import (
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/rules"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/gittest"
)

func TestAcrossFiles(t *testing.T) {
	type files = gittest.Files
	const strict, gone = `{"compilerOptions": {"strict": true}}`, gittest.Gone
	const added = ".github/workflows/more.yml"
	const caller = "on: pull_request\n" + tests + "  more:\n    uses: ./" + added + "\n"
	for name, c := range map[string]struct {
		before, edits files
		want          []string
	}{
		"workflow deleted":      {files{ci: "on: push\n" + tests}, files{ci: gone}, []string{"no longer runs `pytest`"}},
		"workflow put aside":    {files{ci: "on: push\n" + tests}, files{ci: gone, ci + ".off": "on: push\n" + tests}, []string{"no longer runs"}},
		"configuration deleted": {files{"ruff.toml": "select = ['B']\n"}, files{"ruff.toml": gone}, []string{"settings of ruff are removed"}},
		"package deleted":       {files{"p/tsconfig.json": strict, "p/package.json": `{"scripts": {"test": "jest"}}`}, files{"p/tsconfig.json": gone, "p/package.json": gone}, nil},
		"step moved": {
			files{ci: steps + "      - run: pytest\n      - run: mypy .\n"},
			files{ci: steps + "      - run: pytest\n", ".github/workflows/types.yml": steps + "      - run: mypy .\n"}, nil,
		},
		"step moved and forgiven": {
			files{ci: steps + "      - run: pytest\n      - run: mypy .\n"},
			files{ci: steps + "      - run: pytest\n", "Makefile": "types:\n\tmypy . || true\n"}, []string{"gains `|| true`"},
		},
		"settings moved": {
			files{"setup.cfg": "[mypy]\nstrict = True\nexclude = lib\n"},
			files{"setup.cfg": gone, "pyproject.toml": "[tool.mypy]\nstrict = true\nexclude = ['lib']\n"}, nil,
		},
		"settings moved and lowered": {
			files{".coveragerc": "[report]\nfail_under = 90\n"},
			files{".coveragerc": gone, "pyproject.toml": "[tool.coverage.report]\nfail_under = 50\n"}, []string{"to `fail_under: 50`"},
		},
		"option moved into settings": {
			files{ci: steps + "      - run: pytest --cov-fail-under=90\n"},
			files{ci: steps + "      - run: pytest\n", ".coveragerc": "[report]\nfail_under = 90\n"}, nil,
		},
		"feature made a default": {
			files{ci: steps + "      - run: cargo test --features slow\n", "Cargo.toml": "[features]\nslow = []\n"},
			files{ci: steps + "      - run: cargo test\n", "Cargo.toml": "[features]\nslow = []\ndefault = ['slow']\n"}, nil,
		},
		"build tag retired": {
			files{ci: steps + "      - run: go test -tags slow\n", "a_test.go": "//go:build slow\n\npackage a\n"},
			files{ci: steps + "      - run: go test\n", "a_test.go": "package a\n"}, nil,
		},
		"exceptions follow a folder": {
			files{"old_pkg/m.py": "moved\n", "ruff.toml": "exclude = ['old_pkg/*.pyi']\n[per-file-ignores]\n'old_pkg/m.py' = ['E1']\n"},
			files{"old_pkg/m.py": gone, "new_pkg/m.py": "moved\n", "ruff.toml": "exclude = ['new_pkg/*.pyi']\n[per-file-ignores]\n'new_pkg/m.py' = ['E1']\n"}, nil,
		},
		"exception follows one file to a whole folder": {
			files{"lib/m.py": "moved\n", "ruff.toml": "exclude = ['lib']\n"},
			files{"lib/m.py": gone, "src/m.py": "moved\n", "ruff.toml": "exclude = ['src']\n"}, []string{"gains `exclude: src`"},
		},
		"exception left behind": {
			files{"m.py": "moved\n", "ruff.toml": "exclude = ['m.py']\n"},
			files{"m.py": gone, "n.py": "moved\n", "ruff.toml": "exclude = ['m.py']\nselect = ['ALL']\n"}, nil,
		},
		"folder gets its own workflow": {
			files{ci: "on: pull_request\n" + tests},
			files{ci: "on: {pull_request: {paths-ignore: [lib/**, src/**]}}\n" + tests, added: "on: {pull_request: {paths: [lib/**]}}\n" + tests},
			[]string{"ignores src/**"},
		},
		"pull requests get their own workflow": {
			files{ci: "on: [push, pull_request]\n" + tests}, files{ci: "on: push\n" + tests, added: steps + "      - run: pytest -x\n"}, nil,
		},
		"pull requests get a lesser workflow": {
			files{ci: "on: [push, pull_request]\n" + tests}, files{ci: "on: push\n" + tests, added: steps + "      - run: ruff check\n"},
			[]string{"to `on: push`"},
		},
		"called workflow runs by itself": {
			files{ci: caller, added: "on: [workflow_call, pull_request]\n" + tests}, files{ci: "on: pull_request\n" + tests}, nil,
		},
		"called workflow does not": {
			files{ci: caller, added: "on: workflow_call\n" + tests}, files{ci: "on: pull_request\n" + tests}, []string{"no longer runs"},
		},
		"lax override deleted": {
			files{"tsconfig.json": strict, "src/tsconfig.json": `{"extends": "../tsconfig.json", "compilerOptions": {"strict": false}}`},
			files{"src/tsconfig.json": gone}, nil,
		},
		"called workflow runs by itself on a label": {
			files{ci: caller, added: "on: {workflow_call: {}, pull_request: {types: [labeled]}}\n" + tests},
			files{ci: "on: pull_request\n" + tests}, []string{"no longer runs"},
		},
		"exception follows a folder into an older one": {
			files{"old/m.py": "moved\n", "ruff.toml": "exclude = ['old']\n"},
			files{"old/m.py": gone, "src/m.py": "moved\n", "ruff.toml": "exclude = ['src']\n"}, []string{"gains `exclude: src`"},
		},
		"exception follows a folder that merges with another": {
			files{"old/m.py": "moved\n", "ruff.toml": "exclude = ['old']\n"},
			files{"old/m.py": gone, "new/m.py": "moved\n", "lib/b.py": gone, "new/b.py": "b\n", "ruff.toml": "exclude = ['new']\n"},
			[]string{"gains `exclude: new`"},
		},
		"exception follows a file into an older folder": {
			files{"old/m.py": "moved\n", "ruff.toml": "exclude = ['old/m.py']\n"},
			files{"old/m.py": gone, "src/m.py": "moved\n", "ruff.toml": "exclude = ['src/m.py']\n"}, nil,
		},
		"exception for a new folder, at any depth": {
			files{"biome.json": `{"files": {"includes": ["**"]}}`},
			files{"biome.json": `{"files": {"includes": ["**", "!**/a/b"]}}`, "a/b/c.ts": "new\n"}, []string{"so it catches less"},
		},
		"only link to a strict base deleted": {
			files{"tsconfig.base.json": strict, "src/tsconfig.json": `{"extends": "../tsconfig.base.json"}`},
			files{"src/tsconfig.json": gone}, []string{"the settings of tsc are removed"},
		},
		"test put behind a tag that is dropped": {
			files{ci: steps + "      - run: go test -tags slow\n", "a_test.go": "package a\n"},
			files{ci: steps + "      - run: go test\n", "a_test.go": "//go:build slow\n\npackage a\n"}, []string{"loses `-tags slow`"},
		},
		"folder gets a workflow that tests and one that lints": {
			files{ci: "on: pull_request\n" + tests},
			files{
				ci: "on: {pull_request: {paths-ignore: [lib/**]}}\n" + tests, added: "on: {pull_request: {paths: [lib/**]}}\n" + tests,
				".github/workflows/lint.yml": "on: {pull_request: {paths: [lib/**]}}\n" + job + "    steps: [run: ruff check]\n",
			}, nil,
		},
		"linter replaced": {files{".flake8": "[flake8]\nselect = B\n"}, files{".flake8": gone, "ruff.toml": "select = ['B']\n"}, nil},
		"still inherited": {
			files{"tsconfig.base.json": strict, "src/tsconfig.json": `{"extends": "../tsconfig.base.json", "compilerOptions": {"strict": true}}`},
			files{"src/tsconfig.json": `{"extends": "../tsconfig.base.json"}`}, nil,
		},
		"not inherited": {
			files{"tsconfig.base.json": "{}", "src/tsconfig.json": `{"extends": "../tsconfig.base.json", "compilerOptions": {"strict": true}}`},
			files{"src/tsconfig.json": `{"extends": "../tsconfig.base.json"}`}, []string{"loses `strict: true`"},
		},
		"override in an old folder": {files{".eslintrc": "{}"}, files{"src/.eslintrc": `{"rules": {"curly": 0}}`}, []string{"gains `curly: 0`"}},
		"settings of a new folder":  {files{".eslintrc": "{}"}, files{"new/.eslintrc": `{"rules": {"curly": 0}}`}, nil},
		"test data":                 {files{"testdata/tsconfig.json": strict}, files{"testdata/tsconfig.json": "{}"}, nil},
		"broken by the change":      {files{"tsconfig.json": strict}, files{"tsconfig.json": "{"}, []string{"can no longer be read"}},
		"saved on Windows":          {files{ci: "on: push\n" + tests}, files{ci: "\ufeff" + strings.ReplaceAll("on: push\n"+tests, "\n", "\r\n")}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, check(t, c.before, c.edits), c.want...)
		})
	}
}

func TestHandover(t *testing.T) {
	const added, lint = ".github/workflows/more.yml", job + "    steps:\n      - run: ruff check\n"
	on := func(filter string) string { return "on: {pull_request: {" + filter + "}}\n" }
	for _, c := range []struct{ kept, added, want string }{
		{"on: push\n", on("branches: [main]") + tests, ""},
		{"on: push\n", on("branches: [release]") + tests, "to `on: push`"},
		{"on: push\n", on("types: [labeled]") + tests, "to `on: push`"},
		{"on: push\n", on("paths-ignore: [docs/**]") + tests, ""},
		{"on: push\n", on("paths-ignore: [src/**]") + tests, "to `on: push`"},
		{"on: push\n", on("") + tests + "        if: github.actor == 'a'\n", "to `on: push`"},
		{"on: push\n", steps + "      - run: pytest -k smoke\n", "to `on: push`"},
		{on("paths-ignore: [lib/**]"), on("paths: [lib/**]") + job + "    steps:\n      - run: npm test\n", ""},
		{on("paths-ignore: [lib/**]"), on("paths: [lib/**]") + lint, "ignores lib/**"},
		{on("paths-ignore: [lib/**]"), on("paths: [lib/**]") + tests + "        if: false\n", "ignores lib/**"},
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			result := check(t, gittest.Files{ci: on("") + tests}, gittest.Files{ci: c.kept + tests, added: c.added})
			if c.want == "" {
				expect(t, result)
			} else {
				expect(t, result, c.want)
			}
		})
	}
}

func TestExceptionForNewFiles(t *testing.T) {
	const ignores = "[per-file-ignores]\n"
	before := gittest.Files{"ruff.toml": ignores, "m.py": "moved\n"}
	for pattern, want := range map[string]rule.Rule{
		"src/New_one.py": rules.SuppressionAdded, "fresh/*.py": rules.SuppressionAdded,
		"src/*.py": rule.CheckWeakened, "moved/*.py": rule.CheckWeakened, "!fresh/*.py": rule.CheckWeakened,
		"fresh": rule.CheckWeakened, "fresh/*/../../src/*": rule.CheckWeakened,
	} {
		found := check(t, before, gittest.Files{
			"ruff.toml":      ignores + "'" + pattern + "' = ['E1']\n",
			"src/New_one.py": "new\n", "fresh/a.py": "fresh\n", "m.py": gittest.Gone, "moved/m.py": "moved\n",
		}).Findings
		if len(found) != 1 || found[0].Rule != want.ID {
			t.Errorf("%s: %+v, want %s", pattern, found, want.ID)
		}
	}
}
