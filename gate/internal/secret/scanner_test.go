package secret_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/change/patch"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/secret"
	fake "github.com/diffledger/diffledger/gate/internal/secret/secrettest"
	"github.com/diffledger/diffledger/internal/gittest"
)

type files = gittest.Files

var (
	pat, otherPat = fake.Token(1), fake.Token(2)
	key           = fake.PrivateKey(3)
	filler        = numbered(30)
)

func numbered(n int) string {
	var s strings.Builder
	for i := range n {
		fmt.Fprintf(&s, "line %d\n", i)
	}
	return s.String()
}

func b64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func utf16(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }

// withLine replaces one line, counted from 1.
func withLine(text string, n int, line string) string {
	lines := strings.Split(text, "\n")
	lines[n-1] = line
	return strings.Join(lines, "\n")
}

func manifest(kind, field, value string) string {
	return "apiVersion: v1\n" + field + ":\n  a: ''\n  b: ''\n  c: ''\n  d: ''\n  conn: " + value + "\n  e: ''\n  f: ''\n  g: ''\n  h: ''\nkind: " + kind + "\n"
}

// branch starts the branch work from a main that has these files.
func branch(t *testing.T, base files) *gittest.Repo {
	t.Helper()
	r := gittest.New(t)
	r.Write(files{"README": "x\n"})
	r.Commit(base)
	r.Git("checkout", "-qb", "work")
	return r
}

func finish(t *testing.T, opts secret.Options, read func(*secret.Scanner) (change.Change, error)) rule.Result {
	t.Helper()
	s := secret.NewScanner(opts)
	c, readErr := read(s)
	result, err := s.Finish(c)
	if readErr != nil || err != nil {
		t.Fatal(readErr, err)
	}
	if out, _ := json.Marshal(result); strings.Contains(string(out), pat[4:12]) {
		t.Errorf("the result holds the secret: %s", out)
	}
	return result
}

func scanRange(t *testing.T, r *gittest.Repo, opts secret.Options) rule.Result {
	t.Helper()
	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	span, err := repo.Span("main", "work", false)
	if err != nil {
		t.Fatal(err)
	}
	return finish(t, opts, func(s *secret.Scanner) (change.Change, error) { return change.Read(repo, span, s.Add, s.IsClean) })
}

func scanDiff(t *testing.T, diff string, opts secret.Options) rule.Result {
	t.Helper()
	return finish(t, opts, func(s *secret.Scanner) (change.Change, error) { return patch.Read(strings.NewReader(diff), s.Add) })
}

// want compares the findings, each as "path:line", with the rule in front unless it is secret-pattern.
func want(t *testing.T, result rule.Result, places ...string) {
	t.Helper()
	var got []string
	for _, f := range result.Findings {
		got = append(got, strings.TrimPrefix(fmt.Sprintf("%s %s:%d", f.Rule, f.Path, f.Line), "secret-pattern "))
	}
	if !slices.Equal(got, places) {
		t.Fatalf("found %q, want %q\n%+v", got, places, result.Findings)
	}
}

func TestOneCommit(t *testing.T) {
	keyLines := strings.Split(key, "\n")
	newLine := strings.Split(fake.PrivateKey(4), "\n")[9]
	cert := fake.PEM(5, "CERTIFICATE")
	echoed := func(s string) string { return `echo "` + strings.ReplaceAll(s, "\n", "\" >> k\necho \"") + `"` }
	inJSON := func(kind, value string) string {
		return "{\n \"kind\": \"" + kind + "\",\n \"data\": {\n" + strings.Repeat("  \"a\": \"\",\n", 4) + "  \"conn\": \"" + b64(value) + "\"\n }\n}\n"
	}
	cases := map[string]struct {
		base, edit files
		want       []string
		// needsGit is set where three lines of context cannot tell.
		needsGit bool
	}{
		"added":           {base: files{"a.py": filler}, edit: files{"a.py": withLine(filler, 20, pat)}, want: []string{"a.py:20"}},
		"two on a line":   {edit: files{"a.py": pat + " " + otherPat}, want: []string{"a.py:1", "a.py:1"}},
		"twice in a file": {edit: files{"a.py": pat + "\n" + pat}, want: []string{"a.py:1"}},
		"marked -diff":    {base: files{".gitattributes": "*.env -diff\n"}, edit: files{"a.env": "\n" + pat}, want: []string{"a.env:2"}},
		"after NUL":       {edit: files{"a.dat": "\x00\n\n" + pat}, want: []string{"a.dat:3"}},
		"UTF-16":          {edit: files{"a.txt": utf16("a\r\n" + pat + "\r\n")}, want: []string{"a.txt:2"}},
		"UTF-16 netrc":    {edit: files{"_netrc": utf16("machine a\r\npassword hunter2\r\n")}, want: []string{"_netrc:2"}},
		"base64":          {edit: files{"a.txt": "\n" + b64(pat)}, want: []string{"a.txt:2"}},
		"ignore files":    {edit: files{"a.py": pat, ".gitleaksignore": "a.py:github-pat:1\n", ".gitleaks.toml": "[allowlist]\npaths = ['.*']\n"}, want: []string{"a.py:1"}},
		"in a name":       {edit: files{"logs/" + pat + ".txt": "x"}, want: []string{"logs/[masked].txt:0"}},
		"replaced":        {base: files{"a.py": otherPat}, edit: files{"a.py": pat}, want: []string{"a.py:1"}},
		"copied":          {base: files{"a.py": pat}, edit: files{"b.py": filler + pat}, want: []string{"b.py:31"}},
		"new key":         {edit: files{"a.txt": "\n" + key}, want: []string{"a.txt:2"}},
		"key's body":      {base: files{"a.txt": key}, edit: files{"a.txt": fake.PrivateKey(4)}, want: []string{"a.txt:2"}},
		"key's line":      {base: files{"a.txt": key}, edit: files{"a.txt": withLine(key, 12, newLine)}, want: []string{"a.txt:12"}, needsGit: true},
		"key file's line": {base: files{"tls.key": key}, edit: files{"tls.key": withLine(key, 12, newLine)}, want: []string{"tls.key:12"}},
		"key store":       {edit: files{"a.p12": "0\x82\x00\x01"}, want: []string{"a.p12:0"}},
		"Secret's value": {
			base: files{"a.yaml": manifest("Secret", "data", b64("first value"))}, edit: files{"a.yaml": manifest("Secret", "data", b64("second value"))},
			want: []string{"a.yaml:7"}, needsGit: true,
		},
		"Secret's plain value": {
			base: files{"a.yaml": manifest("Secret", "stringData", "first-value")}, edit: files{"a.yaml": manifest("Secret", "stringData", "second-value")},
			want: []string{"a.yaml:7"}, needsGit: true,
		},
		"key's line in a script": {
			base: files{"a.sh": echoed(key)}, edit: files{"a.sh": echoed(withLine(key, 12, newLine))}, want: []string{"a.sh:12"}, needsGit: true,
		},
		"Secret's value in JSON": {
			base: files{"a.json": inJSON("Secret", "first value")}, edit: files{"a.json": inJSON("Secret", "second value")},
			want: []string{"a.json:8"}, needsGit: true,
		},
		"ConfigMap in JSON":       {base: files{"a.json": inJSON("ConfigMap", "first value")}, edit: files{"a.json": inJSON("ConfigMap", "second value")}},
		"certificate in a script": {base: files{"a.sh": echoed(cert)}, edit: files{"a.sh": echoed(withLine(cert, 12, newLine))}},
		"generic":                 {edit: files{"a.py": "api_key = '" + pat[4:] + "'"}, want: []string{"secret-suspected a.py:1"}},
		"compressed":              {edit: files{"a.gz": "\x1f\x8b\x08\x00"}, want: []string{"not-scanned a.gz:0"}},
		"LFS":                     {edit: files{"a.bin": "version https://git-lfs.github.com/spec/v1\nsize 5\n"}, want: []string{"not-scanned a.bin:0"}},

		"removed":            {base: files{"a.py": pat + "\n" + filler}, edit: files{"a.py": filler}},
		"beside an old one":  {base: files{"a.py": pat + "\n"}, edit: files{"a.py": pat + "\nmore\n"}},
		"file moved":         {base: files{"z.py": pat}, edit: files{"z.py": gittest.Gone, "a.py": pat}},
		"moved with edits":   {base: files{"z.py": pat}, edit: files{"z.py": gittest.Gone, "a.py": filler + "t = '" + pat + "'"}},
		"line moved up":      {base: files{"a.py": filler + pat + "\n"}, edit: files{"a.py": pat + "\n" + filler}},
		"key indented":       {base: files{"a.txt": key}, edit: files{"a.txt": "  " + strings.ReplaceAll(key, "\n", "\r\n  ")}},
		"key's name changed": {base: files{"a.go": "a = `" + key + "`"}, edit: files{"a.go": "b = `" + key + "`"}},
		"after a key":        {base: files{"a.txt": key}, edit: files{"a.txt": key + keyLines[3][:8] + "\n"}},
		"name moved":         {base: files{"a/" + pat: "x"}, edit: files{"a/" + pat: gittest.Gone, "b/" + pat: "x"}},
		"binary edited":      {base: files{"a.dat": "\x00" + pat}, edit: files{"a.dat": "\x00\x01" + pat}, needsGit: true},
		"binary moved":       {base: files{"a.dat": "\x00" + pat}, edit: files{"a.dat": gittest.Gone, "b.dat": "\x00" + filler + pat}, needsGit: true},
		"certificate's line": {base: files{"cert.pem": cert}, edit: files{"cert.pem": withLine(cert, 12, newLine)}},
		"ConfigMap's value":  {base: files{"a.yaml": manifest("ConfigMap", "data", b64("first value"))}, edit: files{"a.yaml": manifest("ConfigMap", "data", b64("second value"))}, needsGit: true},
		"placeholder":        {edit: files{"a.py": "api_key=EXAMPLE_DO_NOT_USE\n"}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := branch(t, c.base)
			r.Commit(c.edit)
			want(t, scanRange(t, r, secret.Options{}), c.want...)
			if !c.needsGit {
				want(t, scanDiff(t, r.Output("diff", "--binary", "main", "work"), secret.Options{}), c.want...)
			}
		})
	}
}

func wantFix(t *testing.T, result rule.Result, commit string) {
	t.Helper()
	if fix := result.Findings[0].Fix; !strings.Contains(fix, commit[:12]) || !strings.Contains(fix, "rotate") {
		t.Errorf("the fix does not name %s and say to rotate: %s", commit, fix)
	}
}

func TestAddedAndThenRemoved(t *testing.T) {
	r := branch(t, files{"a.py": filler})
	culprit := r.Commit(files{"a.py": withLine(filler, 5, pat)})
	r.Commit(files{"a.py": withLine(filler, 25, "  "+pat)})
	r.Commit(files{"a.py": filler + "end\n"})
	result := scanRange(t, r, secret.Options{})
	want(t, result, "a.py:5")
	wantFix(t, result, culprit)
	want(t, scanDiff(t, r.Output("format-patch", "--stdout", "main"), secret.Options{}), "a.py:5")
	want(t, scanDiff(t, r.Output("log", "--reverse", "-p", "--format=", "main.."), secret.Options{}), "a.py:5")
}

func TestAddedAndThenMovedIsOneFinding(t *testing.T) {
	r := branch(t, nil)
	culprit := r.Commit(files{"a.py": pat + "\n" + filler})
	r.Commit(files{"a.py": gittest.Gone, "b.py": filler + "  " + pat + "\n"})
	result := scanRange(t, r, secret.Options{})
	want(t, result, "b.py:31")
	wantFix(t, result, culprit)
	want(t, scanDiff(t, r.Output("log", "--reverse", "-p", "-M", "--format=", "main.."), secret.Options{}), "a.py:1")
}

func TestALogPutsTheRemovalFirst(t *testing.T) {
	r := branch(t, files{"a.py": filler, "old.py": otherPat + "\n"})
	r.Commit(files{"a.py": withLine(filler, 5, pat), "b.py": pat + "\n"})
	r.Commit(files{"a.py": filler, "b.py": gittest.Gone, "old.py": gittest.Gone, "z.py": filler + otherPat + "\n"})
	want(t, scanDiff(t, r.Output("log", "-p", "--no-renames", "main.."), secret.Options{}), "a.py:5", "b.py:1")
}

func TestSeriesWithWrongLineNumbers(t *testing.T) {
	diff := "--- a/x\n+++ b/x\n@@ -1 +1,2 @@\n a\n+" + pat + "\n--- a/x\n+++ b/x\n@@ -90 +90 @@\n-" + pat + "\n+ " + pat + "\n"
	want(t, scanDiff(t, diff, secret.Options{}), "x:2")
}

func TestOldSecretRemovedAndRestored(t *testing.T) {
	r := branch(t, files{"a.py": pat + "\n"})
	r.Commit(files{"a.py": gittest.Gone})
	r.Commit(files{"a.py": pat + "\n", "b.py": "x\n"})
	want(t, scanRange(t, r, secret.Options{}))
}

// The search of removed lines waits for the end, or until they fill the memory that is kept for them.
func TestARemovalExcusesHoweverFarAwayItIs(t *testing.T) {
	const row = "-an ordinary line of 32 bytes..\n"
	removes := "diff --git a/old b/old\n--- a/old\n+++ b/old\n@@ -1 +1 @@\n-" + pat + "\n+x\n"
	for _, size := range []int{1 << 10, 1 << 20, 9 << 20} {
		between := fmt.Sprintf("diff --git a/m b/m\n--- a/m\n+++ b/m\n@@ -1,%d +0,0 @@\n%s", size/32, strings.Repeat(row, size/32))
		adds := newFile("new", pat+"\n"+otherPat+"\n")
		want(t, scanDiff(t, removes+between+adds, secret.Options{}), "new:2")
		want(t, scanDiff(t, adds+between+removes, secret.Options{}), "new:2")
		want(t, scanDiff(t, removes+between+newFile(pat, "x\n"), secret.Options{}))
	}
}

func TestNameOnlyInTheHistory(t *testing.T) {
	r := branch(t, nil)
	culprit := r.Commit(files{pat + ".log": "x\n"})
	r.Commit(files{pat + ".log": gittest.Gone, "a.log": "x\n"})
	result := scanRange(t, r, secret.Options{})
	want(t, result, "[masked].log:0")
	wantFix(t, result, culprit)
}

func TestOneLongLine(t *testing.T) {
	r := branch(t, nil)
	r.Commit(files{"a.js": "\n" + strings.Repeat("x", 1<<20-20) + pat + strings.Repeat(";", 1<<20) + b64(otherPat)})
	want(t, scanRange(t, r, secret.Options{}), "a.js:2", "a.js:2")
	want(t, scanDiff(t, r.Output("diff", "main", "work"), secret.Options{}), "a.js:2", "a.js:2")
}

func TestCommitMessage(t *testing.T) {
	r := branch(t, files{"a.py": pat + "\n"})
	r.Write(files{"a.py": "x\n"})
	r.Git("commit", "-qam", "Remove the token\n\nIt was "+pat+".")
	result := scanRange(t, r, secret.Options{Ignore: glob.Set{"**"}})
	want(t, result, ":0")
	wantFix(t, result, r.Git("rev-parse", "HEAD"))
}

func TestMerges(t *testing.T) {
	start := func(t *testing.T, work, main files) *gittest.Repo {
		t.Helper()
		r := branch(t, files{"a.py": filler})
		r.Commit(work)
		r.Git("checkout", "-q", "main")
		r.Commit(main)
		r.Git("checkout", "-q", "work")
		r.Git("merge", "-q", "--no-commit", "main")
		return r
	}
	mine, theirs := withLine(filler, 1, "mine"), files{"a.py": filler + otherPat + "\n"}
	t.Run("only in the merge", func(t *testing.T) {
		r := start(t, files{"a.py": mine}, theirs)
		culprit := r.Commit(files{"a.py": withLine(mine, 9, pat) + otherPat + "\n"})
		r.Commit(files{"a.py": mine + otherPat + "\n"})
		result := scanRange(t, r, secret.Options{})
		want(t, result, "a.py:9")
		wantFix(t, result, culprit)
	})
	t.Run("the base's secret", func(t *testing.T) {
		r := start(t, files{"a.py": mine}, theirs)
		r.Commit(nil)
		want(t, scanRange(t, r, secret.Options{}))
	})
	t.Run("the base's secret in a renamed file", func(t *testing.T) {
		r := start(t, files{"a.py": gittest.Gone, "b.py": mine}, theirs)
		r.Commit(nil)
		want(t, scanRange(t, r, secret.Options{}))
	})
}

func newFile(path, content string) string {
	return fmt.Sprintf("--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%d @@\n+%s\n", path, strings.Count(content, "\n"), strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+"))
}

func TestAHunkFromTheMiddleOfAKey(t *testing.T) {
	body := strings.Split(key, "\n")[3:7]
	hunk := func(path, last string) rule.Result {
		return scanDiff(t, fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -8,3 +8,3 @@\n %s\n-%s\n+%s\n %s\n", path, body[0], body[1], body[2], last), secret.Options{})
	}
	want(t, hunk("deploy.yml", body[3]), "secret-suspected deploy.yml:9")
	want(t, hunk("server.crt", body[3]))
	want(t, hunk("deploy.yml", "-----END CERTIFICATE-----"))
}

func TestStrict(t *testing.T) {
	diff := newFile("a.py", "api_key=EXAMPLE_DO_NOT_USE\npassword = hashed_password\ntoken = os.environ[\"TOKEN\"]\nsecret = '"+pat[4:]+"'\n")
	want(t, scanDiff(t, diff, secret.Options{Strict: true}), "a.py:1", "a.py:4")
}

func TestExemptions(t *testing.T) {
	diff := newFile("keys/a", pat+"\n") + newFile("src/b", pat+"\n") + newFile("src/c", otherPat+"\n")
	all := scanDiff(t, diff, secret.Options{}).Findings
	result := scanDiff(t, diff, secret.Options{Ignore: glob.Set{"keys/", glob.Pattern(all[2].ID)}})
	want(t, result, "src/b:1")
	if e := result.Exemptions; len(e) != 2 || e[0].ID != all[0].ID || e[0].By != "keys/" || e[1].By != all[2].ID {
		t.Errorf("exemptions: %+v", e)
	}
	shifted := scanDiff(t, newFile("src/c", filler+otherPat+"\n")+newFile("src/b", otherPat+"\n"), secret.Options{}).Findings
	if shifted[0].ID != all[2].ID || shifted[1].ID == all[1].ID {
		t.Error("an id must follow the secret and not its line")
	}
}

// Wherever a reader cuts a hunk, a key across the cut is found once and whole.
func TestSecretsAcrossPieces(t *testing.T) {
	const row = "an ordinary line of 32 bytes..\n"
	alone := scanDiff(t, newFile("a", key), secret.Options{}).Findings[0]
	for rows := (change.PieceSize - 20<<10) / 32; rows < change.PieceSize/32+20; rows += 23 {
		result := scanDiff(t, newFile("a", strings.Repeat(row, rows)+key+strings.Repeat(row, 700)+pat+"\n"), secret.Options{})
		want(t, result, fmt.Sprint("a:", rows+1), fmt.Sprint("a:", rows+728))
		if f := result.Findings[0]; f.ID != alone.ID || f.Message != alone.Message {
			t.Fatalf("after %d rows: %+v, want %+v", rows, f, alone)
		}
	}
}

func TestManySecretsGiveTheSameBoundedResultOnAnyCores(t *testing.T) {
	var diff strings.Builder
	for i := range 1500 {
		diff.WriteString(newFile(fmt.Sprint("f", i), strings.Repeat(filler, 3)+fake.Token(uint64(i)+10)+"\n"))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := scanDiff(t, diff.String(), secret.Options{})
	runtime.GOMAXPROCS(8)
	if many := scanDiff(t, diff.String(), secret.Options{}); !reflect.DeepEqual(one, many) {
		t.Error("the result depends on the number of cores")
	}
	if n := len(one.Findings); n != 1001 || !strings.Contains(one.Findings[n-1].Message, "500") {
		t.Errorf("%d findings, the last %+v", n, one.Findings[n-1])
	}
}

func TestBinaryWithoutDataIsNotScanned(t *testing.T) {
	r := branch(t, nil)
	r.Commit(files{"a.dat": "\x00" + pat})
	want(t, scanDiff(t, r.Output("diff", "main", "work"), secret.Options{}), "not-scanned a.dat:0")
}

// releasedID is the id that release 1 gave a secret in a file's content.
func releasedID(r rule.Rule, path, value string) string {
	sum := sha256.Sum256([]byte(value))
	return r.Finding(rule.Hit{Path: path, Content: fmt.Sprint(0, hex.EncodeToString(sum[:16]))}).ID
}

func TestAnIDTellsNothingOfAGuessableValue(t *testing.T) {
	for path, form := range map[string]string{
		"a.py": "password = '%s'\n", ".netrc": "machine a login b password %s\n", "a.txt": "amqp://a:%[1]s@q amqp://b:%[1]s7@q\n",
		"a.yaml": "kind: Secret\nstringData:\n  a: %s\n",
	} {
		var ids [2][]string
		for i, guess := range []string{"Summer1987", "Falcon2001!"} {
			for _, f := range scanDiff(t, newFile(path, fmt.Sprintf(form, guess)), secret.Options{}).Findings {
				ids[i] = append(ids[i], f.ID)
			}
		}
		if len(ids[0]) == 0 || !slices.Equal(ids[0], ids[1]) {
			t.Errorf("%s: the ids depend on the value: %v", path, ids)
		}
	}
	two := scanDiff(t, newFile("a.py", "password = 'Summer1987'\npassword = 'Falcon2001'\n"), secret.Options{}).Findings
	if len(two) != 2 || two[0].ID == two[1].ID {
		t.Errorf("two passwords must have two ids: %+v", two)
	}
}

func TestReleasedIDsStillExempt(t *testing.T) {
	if f := scanDiff(t, newFile("a.py", pat+"\n"), secret.Options{}).Findings[0]; f.ID != releasedID(rule.SecretPattern, "a.py", pat) {
		t.Errorf("a token's id changed: %+v", f)
	}
	for line, released := range map[string]string{
		"PASSWORD=Summer1987\n":                  releasedID(rule.SecretSuspected, ".env", "Summer1987"),
		"PASSWORD=Summer1987&more\n":             releasedID(rule.SecretSuspected, ".env", "Summer1987"),
		`"mistral_key=\"` + pat[8:] + "\\\"\"\n": releasedID(rule.SecretSuspected, ".env", pat[8:]),
	} {
		result := scanDiff(t, newFile(".env", line), secret.Options{Ignore: glob.Set{glob.Pattern(released)}})
		if want(t, result); len(result.Exemptions) != 1 || strings.Contains(fmt.Sprint(result.Exemptions), released) {
			t.Errorf("%s: %+v", line, result.Exemptions)
		}
	}
}
