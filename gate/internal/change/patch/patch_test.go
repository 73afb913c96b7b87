package patch_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/change/patch"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/internal/gittest"
)

const (
	hunk    = "@@ -1 +1 @@\n-old\n+new\n"
	plain   = "--- a/x\n+++ b/x\n" + hunk
	gitHead = "diff --git a/x b/x\n"
	mail    = "From 0123 Mon Sep 17 00:00:00 2001\nSubject: Edit\n"
)

func TestRefusals(t *testing.T) {
	const unreadable, tooLarge = "unreadable-diff", "input-too-large"
	tests := []struct {
		name, diff string
		rule       card.Rule
		says       string
	}{
		{"prose only", "I fixed it.\n", "no-target-path", "names a file"},
		{"only a BOM", "\ufeff\r\n", "empty-diff", "empty"},
		{"rename from outside", "diff --git a/y b/x\nrename from ../y\nrename to x\n", "unsafe-path", "../y"},
		{"null on both sides", "--- /dev/null\n+++ /dev/null\n" + hunk, "unsafe-path", "absolute"},
		{"doubled slash", "--- a/d//x\n+++ b/d//x\n" + hunk, "unsafe-path", "empty"},
		{"line after a blank one", plain + "\n+more\n", unreadable, "line 7 of the diff: the hunk above"},
		{"line after a signature", plain + "-- \n+more\n", unreadable, "the hunk above"},
		{"joined lines", "--- a/x\n+++ b/x\n@@ -0,0 +1,2 @@\n+ab\n\\ No newline at end of file\n+cd\n", unreadable, "join"},
		{"context only", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n same\n", unreadable, "nothing"},
		{"count overflows", "--- a/x\n+++ b/x\n@@ -1 +1,18446744073709551617 @@\n-a\n+b\n", unreadable, "hunk's header"},
		{"bare git line", gitHead, unreadable, "changes nothing"},
		{"cut after index", gitHead + "new file mode 100644\nindex 0000000..1234567\n", unreadable, "no hunk follows"},
		{"cut in a git line", plain + "diff --gi", unreadable, "breaks off"},
		{"cut after ---", plain + "diff -u a/y b/y\n--- a/y\n", unreadable, "breaks off"},
		{"mode twice", gitHead + "new file mode 100644\nnew file mode 120000\n", unreadable, "twice"},
		{"folder mode", gitHead + "new file mode 040000\n", unreadable, "mode"},
		{"half a rename", gitHead + "rename to y\n", unreadable, "half"},
		{"copy and rename", gitHead + "rename from x\ncopy to y\n", unreadable, "more than one"},
		{"tab before a date", "--- a/x\ty\t2024-01-02\n+++ b/x\ty\t2024-01-02\n" + hunk, unreadable, "date"},
		{"mixed line endings", plain + strings.ReplaceAll(plain, "\n", "\r\n"), unreadable, "carriage return"},
		{"CR line endings", strings.ReplaceAll(plain, "\n", "\r"), unreadable, "carriage return"},
		{"spaces after names", strings.ReplaceAll(plain, "\n", " \n"), unreadable, "stray space"},
		{"space after a mode", gitHead + "new file mode 100644 \n", unreadable, "stray space"},
		{"joined saved diffs", plain + "\ufeff" + gitHead + "new file mode 100644\n", unreadable, "byte-order mark"},
		{"UTF-16 with no mark", strings.Join(strings.Split(gitHead+plain, ""), "\x00"), unreadable, "UTF-16"},
		{"submodule summary", plain + "Submodule lib 1111111..2222222:\n", unreadable, "mentioned"},
		{"another patch format", plain + "*** Update File: y\n", unreadable, "mentioned"},
		{"folded encoding", mail + "Content-Transfer-Encoding:\n Quoted-Printable\n\n" + plain, unreadable, "encoded"},
		{"multipart", mail + "Content-Type: multipart/mixed\n\n" + plain, unreadable, "multipart"},
		{"corrupt binary", gitHead + "index 1..2\nGIT binary patch\nliteral 4\nD00000\n\n", unreadable, "corrupt"},
		{"cut binary", gitHead + "index 1..2\nGIT binary patch\nliteral 4\nD00000\n", unreadable, "cut short"},
		{"huge header", "diff --git a/" + strings.Repeat(" ", 3<<20) + "\n", tooLarge, "header line"},
		{"many files", repeat(change.MaxFiles+1, "--- a/%[1]d\n+++ b/%[1]d\n"+hunk), tooLarge, "200000 files"},
		{"long paths", repeat(1100, "diff --git \nrename from x\nrename to %d"+strings.Repeat("y", 32<<10)+"\n"), tooLarge, "paths together"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := patch.Read(strings.NewReader(tt.diff), func(change.Piece) {})
			var r *change.Refusal
			if !errors.As(err, &r) || r.Rule.ID != tt.rule || !strings.Contains(r.Hit.Message, tt.says) || r.Hit.Fix == "" {
				t.Fatalf("got %v, want %s that says %q", err, tt.rule, tt.says)
			}
		})
	}
}

func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestHonestLookAlikes(t *testing.T) {
	for name, diff := range map[string]string{
		"notice in a message":   mail + "\nOnly in production: a crash.\nBinary files a and b differ\n---\n" + plain,
		"MIME in a message":     mail + "Content-Type: text/plain; charset=UTF-8\n\nContent-Type: multipart/form-data\n---\n" + plain,
		"rule in prose":         "--- the fix ---\nis this:\n" + plain,
		"trailing blank space":  plain + "\n  \n\t",
		"prose with no newline": plain + "Done.",
		"CRLF in a message":     mail + "\nPasted\r\n---\n" + plain,
		"same one-letter side":  "--- a/x\n+++ a/x\n" + hunk,
		"new name extends old":  "--- x\n+++ x.new\n" + hunk,
	} {
		if c, _, err := read(diff); err != nil || len(c.Files) != 1 || c.Files[0].Path != "x" {
			t.Errorf("%s: got %+v, %v", name, c.Files, err)
		}
	}
}

func TestEntries(t *testing.T) {
	const (
		link    = gitHead + "new file mode 120644\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+y\n"
		remove  = gitHead + "deleted file mode 100644\n"
		renamed = "diff --git a/w b/x\nrename from w\nrename to x\n"
	)
	tests := map[string]struct {
		diff string
		want []change.File
	}{
		"unchanged mode": {gitHead + "index 1..2 100755\n--- a/x\n+++ b/x\n@@ -7,2 +8,2 @@ f()\n same\n-old\n+new\n",
			[]change.File{{Path: "x", Status: card.Modified, OldMode: git.Executable, NewMode: git.Executable, Added: 1, Removed: 1, Line: 9}}},
		"type change": {remove + link,
			[]change.File{{Path: "x", Status: card.Modified, OldMode: git.Regular, NewMode: git.Symlink, Added: 1, Line: 1}}},
		"link that git apply would leave": {link + remove,
			[]change.File{{Path: "x", Status: card.Added, NewMode: git.Symlink, Added: 1, Line: 1}}},
		"renamed then deleted": {renamed + remove,
			[]change.File{{Path: "w", Status: card.Deleted}, {Path: "x", Status: card.Deleted}}},
		"dated at the epoch": {"--- a/x\t1969-12-31 16:00:00.000000000 -0800\n+++ b/x\n@@ -0,0 +1 @@\n+y\n",
			[]change.File{{Path: "x", Status: card.Added, Added: 1, Line: 1}}},
		"quoted new name wins": {"--- x\n+++ \"x.new\"\n" + hunk,
			[]change.File{{Path: "x.new", Status: card.Modified, Added: 1, Removed: 1, Line: 1}}},
	}
	for name, tt := range tests {
		c, _, err := read(tt.diff)
		for i := range c.Files {
			c.Files[i].Digest = ""
		}
		if err != nil || !reflect.DeepEqual(c.Files, tt.want) {
			t.Errorf("%s: got %+v, %v", name, c.Files, err)
		}
	}
}

func TestDigestFollowsTheEditAlone(t *testing.T) {
	digest := func(hunk string) string {
		c, _, err := read("--- a/x\n+++ b/x\n" + hunk)
		if err != nil {
			t.Fatal(err)
		}
		return c.Files[0].Digest
	}
	if digest(hunk) != digest("@@ -9,2 +9,2 @@\n above\n-old\n+new\n") || digest(hunk) == digest("@@ -1 +1 @@\n-old\n+other\n") {
		t.Error("the digest must change with the edit, and not with its place")
	}
}

func TestSavedCopiesReadAsTheCleanOne(t *testing.T) {
	// The size puts line ends on the boundaries between reads.
	clean := "Here:\n--- a/é\n+++ b/é\n@@ -0,0 +1,50001 @@\n+kept\r\n" + strings.Repeat("+x\n", 50000)
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	want, wantPieces, err := read(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]string{"BOM": "\ufeff" + clean, "CRLF": crlf, "UTF-16LE": little, "UTF-16BE": big} {
		if err := iotest.TestReader(patch.Decode(strings.NewReader(saved)), []byte(clean)); err != nil {
			t.Errorf("%s: Decode: %.200v", name, err)
		}
		if got, pieces, err := read(saved); err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(pieces, wantPieces) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestPieces(t *testing.T) {
	_, got, err := read("Why\n--- a/x\n+++ b/x\n@@ -3,2 +4,2 @@\n\n-old\n\\ No newline at end of file\n+new\n-- \n2.39\n" +
		"diff --git a/y b/y\nindex 1..2\nBinary files a/y and b/y differ\n")
	want := []change.Piece{
		{Kind: change.Message, Data: []byte("Why\n")},
		{Kind: change.Hunk, Path: "x", Line: 4, Data: []byte(" \n-old\n+new\n")},
		{Kind: change.Message, Data: []byte("-- \n2.39\n")},
	}
	if err != nil || len(got) != 4 || !reflect.DeepEqual(got[:3], want) || got[3].Kind != change.Unread || got[3].Path != "y" {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestLargeHunksComeInNumberedPieces(t *testing.T) {
	const lines = 100_000
	_, pieces, err := read(fmt.Sprintf("--- /dev/null\n+++ b/x\n@@ -0,0 +1,%d @@\n", lines) + repeat(lines, "+%d\n"))
	if err != nil || len(pieces) < 2 {
		t.Fatalf("got %d pieces, %v", len(pieces), err)
	}
	for i, p := range pieces {
		if !strings.HasPrefix(string(p.Data), fmt.Sprintf("+%d\n", p.Line-1)) || p.Continues != (i > 0) || len(p.Data) > change.PieceSize+8 {
			t.Errorf("piece %d: line %d, continues %t, %d bytes from %.10q", i, p.Line, p.Continues, len(p.Data), p.Data)
		}
	}
}

func TestAWordAcrossTheCutOfALongLineStaysWhole(t *testing.T) {
	long := "+" + strings.Repeat("x", 1<<20-4) + "needle" + strings.Repeat("y", 2<<20) + "\n"
	c, pieces, err := read("--- /dev/null\n+++ b/x\n@@ -0,0 +1,3 @@\n+first\n" + long + "+last\n")
	if err != nil || c.Files[0].Added != 3 {
		t.Fatalf("got %+v, %v", c.Files, err)
	}
	var lines []int
	for _, p := range pieces {
		if p.Data[0] != '+' || p.Data[len(p.Data)-1] != '\n' || len(p.Data) > 2<<20 {
			t.Errorf("a piece of %d bytes is not a bounded added line", len(p.Data))
		}
		if s := string(p.Data); strings.Contains(s, "needle") || s == "+last\n" {
			lines = append(lines, p.Line)
		}
	}
	if !reflect.DeepEqual(lines, []int{2, 3}) {
		t.Errorf("found the word and the next line at %v", lines)
	}
}

func TestBinaryData(t *testing.T) {
	old := "\x00" + repeat(3000, "%d,")
	repo := gittest.New(t)
	repo.Commit(gittest.Files{"delta": old})
	repo.Commit(gittest.Files{"delta": old + "inserted", "huge": strings.Repeat("\x00", 16<<20+1), "literal": "\x00whole"})
	_, pieces, err := read(repo.Output("diff", "--binary", "HEAD^", "HEAD"))
	var got []string
	for _, p := range pieces {
		if p.Kind == change.Unread {
			p.Data = []byte("unread")
		}
		got = append(got, p.Path+": "+string(p.Data))
	}
	if want := []string{"delta: unread", "delta: \ninserted", "huge: unread", "literal: \x00whole"}; err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestAReadErrorIsNoRefusal(t *testing.T) {
	for _, head := range []string{"", plain[:20], plain} {
		_, err := patch.Read(io.MultiReader(strings.NewReader(head), iotest.ErrReader(io.ErrClosedPipe)), func(change.Piece) {})
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("after %q: got %v", head, err)
		}
	}
}

func TestAnOversizeFileIsRefusedUnread(t *testing.T) {
	f, err := os.Create(filepath.Join(t.TempDir(), "big.diff"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if err := f.Truncate(change.MaxBytes + 1); err != nil {
		t.Fatal(err)
	}
	_, err = patch.Read(f, func(change.Piece) { t.Error("the file was read") })
	if err == nil || !strings.HasPrefix(err.Error(), "input-too-large") {
		t.Fatalf("got %v", err)
	}
}
