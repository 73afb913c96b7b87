package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/cardtest"
	"github.com/diffledger/diffledger/internal/gittest"
)

func many(n int) files {
	all := files{}
	for i := range n {
		all[fmt.Sprintf("src/%d.py", i)] = fmt.Sprintln(i)
	}
	return all
}

func TestScopeAndBudget(t *testing.T) {
	const workflow, named = ".github/workflows/ci.yml", "scope: ['**']\nbudget: {files: 2}\nscopes: {big: {paths: [src/], budget: {files: 3}}}"
	moved := files{"src/old.py": gittest.Gone, "lib/new.py": paragraphs}
	for name, tc := range map[string]struct {
		policy, allow string
		scope         gate.Scope
		edits         files
		verdict       card.Verdict
		findings      []string
	}{
		"in scope":      {"", "", within("src/"), many(1), card.Pass, nil},
		"outside":       {"", "", within("src/"), files{"a": "", "src/a": ""}, card.Fail, []string{"path-outside-allowlist a"}},
		"no scope":      {"", "", within(), many(1), card.Fail, []string{"no-scope"}},
		"every path":    {"", "", within("**"), many(1), card.Pass, nil},
		"empty change":  {"", "", within("**"), nil, card.Fail, []string{"empty-diff"}},
		"a bad pattern": {"", "", within("!a"), many(1), card.Error, nil},

		"moved out":       {"", "", within("src/"), moved, card.Fail, []string{"path-outside-allowlist lib/new.py"}},
		"moved in":        {"", "", within("lib/"), moved, card.Fail, []string{"path-outside-allowlist src/old.py"}},
		"moved, one file": {"budget: {files: 1}", "", within("lib/", "src/"), moved, card.Pass, nil},

		"the ceiling holds":      {"scope: [docs/]", "", within("**"), many(1), card.Fail, []string{"path-outside-allowlist src/0.py"}},
		"a companion":            {"companions: [NEWS]", "", within("src/"), files{"NEWS": ""}, card.Pass, nil},
		"not above the ceiling":  {"scope: [src/]\ncompanions: [NEWS]", "", within("src/"), files{"NEWS": ""}, card.Fail, []string{"path-outside-allowlist NEWS"}},
		"a named scope":          {named, "", gate.Scope{Named: "big"}, many(3), card.Pass, nil},
		"outside a named scope":  {named, "", gate.Scope{Named: "big"}, files{"a": ""}, card.Fail, []string{"path-outside-allowlist a"}},
		"an unknown named scope": {named, "", gate.Scope{Named: "bog"}, many(1), card.Error, nil},

		"at the default budget":   {"", "", within("**"), many(20), card.Pass, nil},
		"over the default budget": {"", "", within("**"), many(21), card.Fail, []string{"file-count-over-budget"}},
		"a flag sets it":          {"scope: ['**']", "", gate.Scope{MaxFiles: 21}, many(21), card.Pass, nil},
		"a flag cannot raise it":  {named, "", gate.Scope{MaxFiles: 9}, many(3), card.Fail, []string{"file-count-over-budget"}},
		"a flag lowers it":        {named, "", gate.Scope{MaxFiles: 1}, many(2), card.Fail, []string{"file-count-over-budget"}},
		"excluded files":          {"budget: {files: 1, lines: 1, exclude: [src/0.py]}", "", within("**"), many(2), card.Pass, nil},
		"too many lines":          {"budget: {lines: 9}", "", within("**"), files{"src/old.py": ""}, card.Fail, []string{"line-count-over-budget"}},
		"just enough lines":       {"budget: {lines: 10}", "", within("**"), files{"src/old.py": ""}, card.Pass, nil},
		"a relaxed rule":          {"rules: {path-outside-allowlist: warn}", "", within("a"), many(1), card.Pass, []string{"path-outside-allowlist src/0.py"}},
		"a rule turned off":       {"rules: {path-outside-allowlist: off}", "", within("a"), many(1), card.Pass, nil},

		"a workflow":                {"", "", within("**"), files{workflow: ""}, card.NeedsHuman, []string{"protected-path " + workflow}},
		"named on the command line": {"", "", within(workflow), files{workflow: ""}, card.Pass, nil},
		"named by the policy":       {"scope: [" + workflow + "]", "", within(), files{workflow: ""}, card.Pass, nil},
		"named by an input":         {"", "", gate.Scope{Patterns: []string{workflow}, Editable: true}, files{workflow: ""}, card.NeedsHuman, []string{"protected-path " + workflow}},
		"an agent's instructions":   {"", "", within("**"), files{"a/AGENTS.md": "", "a/agents.py": ""}, card.NeedsHuman, []string{"protected-path a/AGENTS.md"}},
		"moved out of protection":   {"protect: [src/]", "", within("**"), moved, card.NeedsHuman, []string{"protected-path src/old.py"}},

		"a typed allowlist":     {"", "\ufeff# the task\r\n\r\n  ./src/0.py  # this\r\nsrc/0.py", within(), many(1), card.Pass, nil},
		"an empty allowlist":    {"scope: ['**']", "# none", within(), many(1), card.Fail, []string{"no-scope", "path-outside-allowlist src/0.py"}},
		"strict: a pattern":     {"", "src/*.py", within(), many(1), card.Fail, []string{"scope-too-wide"}},
		"strict: two folders":   {"", "src/0.py\nb", gate.Scope{MaxFiles: 2}, many(1), card.Fail, []string{"scope-too-wide"}},
		"strict: over budget":   {"budget: {files: 5}", "src/0.py\nsrc/1.py", within(), many(1), card.Fail, []string{"scope-too-wide"}},
		"strict: budget given":  {"", "src/0.py\nsrc/1.py", gate.Scope{MaxFiles: 2}, many(2), card.Pass, nil},
		"strict: no companions": {"companions: [NEWS]", "src/0.py", within(), files{"NEWS": ""}, card.Fail, []string{"path-outside-allowlist NEWS"}},
		"strict: brackets":      {"", "src/[01].py", within(), many(1), card.Fail, []string{"path-outside-allowlist src/0.py"}},
		"strict turned off":     {"", "src/*.py", gate.Scope{Strict: new(false)}, many(2), card.Pass, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, change := branch(t, files{policyFile: tc.policy, "src/old.py": paragraphs}, tc.edits)
			if tc.allow != "" {
				tc.scope.Allow = onDisk(t, tc.allow)
			}
			cardtest.Want(t, check(t, change, tc.scope), tc.verdict, tc.findings...)
		})
	}
}

func TestSpecialFiles(t *testing.T) {
	r, change := branch(t, files{"a": "text\n"}, nil)
	r.Git("rm", "-q", "a")
	if err := os.Symlink("elsewhere", filepath.Join(r.Dir, "a")); err != nil {
		t.Fatal(err)
	}
	r.Git("add", "a")
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",module")
	r.Git("commit", "-qm", "Link")
	cardtest.Want(t, check(t, change, within("**")), card.NeedsHuman, "special-file a", "special-file module")

	saved := gate.Change{Dir: t.TempDir(), Diff: strings.NewReader(r.Output("diff", "main", "task"))}
	cardtest.Want(t, check(t, saved, within("**")), card.NeedsHuman, "special-file a", "special-file module")

	r.Commit(files{"a": gittest.Gone})
	change.Base = "task^"
	cardtest.Want(t, check(t, change, within("**")), card.Pass)
}

func TestAnAllowlistCannotAllowItself(t *testing.T) {
	r, _ := branch(t, files{"allow.txt": "a\n"}, files{"allow.txt": "allow.txt\n"})
	c := check(t, gate.Change{Dir: r.Dir}, gate.Scope{Allow: gate.File{Path: filepath.Join(r.Dir, "allow.txt")}})
	cardtest.Want(t, c, card.NeedsHuman, "protected-path allow.txt")
	c = check(t, gate.Change{Dir: r.Dir}, gate.Scope{Allow: gate.File{Path: "allow.txt", AtBase: true}})
	cardtest.Want(t, c, card.Fail, "protected-path allow.txt", "path-outside-allowlist allow.txt")
}

func TestAFindingsIDSurvivesARebaseAndLapsesWithItsContent(t *testing.T) {
	r, change := branch(t, files{"stray": paragraphs}, files{"stray": paragraphs + "more\n"})
	id := func() string { return check(t, change, within("src/")).Findings[0].ID }
	first := id()
	r.Git("checkout", "-q", "main")
	r.Commit(files{"stray": "above\n" + paragraphs})
	r.Git("rebase", "-q", "main", "task")
	r.Commit(files{"src/a": ""})
	if id() != first {
		t.Error("the id changed in a rebase")
	}
	if r.Commit(files{"stray": "above\n" + paragraphs + "other\n"}); id() == first {
		t.Error("the id outlived its content")
	}
}

func TestAFolderWithoutItsSlashIsNamedAsTheCause(t *testing.T) {
	_, change := branch(t, files{"a": ""}, many(1))
	c := check(t, change, within("src"))
	cardtest.Want(t, c, card.Fail, "path-outside-allowlist src/0.py")
	wantText(t, c, "src names a file and not the folder")
}
