package git

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/internal/gittest"
)

// withoutBatchCommand puts a git on PATH that refuses the option as those before 2.36 do.
func withoutBatchCommand(t *testing.T) {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	script := "#!/bin/sh\ncase \"$*\" in *--batch-command*) echo \"error: unknown option \\`batch-command'\" >&2; exit 129;; esac\nexec '" + git + "' \"$@\"\n"
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

func TestSizesAndContents(t *testing.T) {
	r := gittest.New(t)
	files := gittest.Files{"large": strings.Repeat("x", 3<<20)}
	for i := range 2*maxAsked + 1 {
		files[fmt.Sprint("f", i)] = strings.Repeat("y", i)
	}
	commit := OID(r.Commit(files))
	check := func(t *testing.T) {
		repo := open(t, r)
		if trunk, err := repo.Trunk(); err != nil || trunk.Tip != commit {
			t.Errorf("the trunk is %+v: %v", trunk, err)
		}
		entries, err := repo.Changed(repo.EmptyTree(), commit, 1000)
		if err != nil || len(entries) != len(files) {
			t.Fatalf("%d entries: %v", len(entries), err)
		}
		ids := BlobsOf(entries)
		for _, e := range entries {
			// Sizes cuts into what has been asked for and not read.
			repo.Expect(append([]OID{e.New}, ids...))
			if data, err := repo.Read(e.New, 4<<20); err != nil || string(data) != files[e.Path] {
				t.Fatalf("%s has %d bytes: %v", e.Path, len(data), err)
			}
			if len(files[e.Path])%maxAsked != 0 {
				continue
			}
			sizes, err := repo.Sizes(ids)
			for _, e := range entries {
				if size, ok := sizes[e.New]; err != nil || !ok || size != int64(len(files[e.Path])) {
					t.Fatalf("%s has the size %d: %v", e.Path, size, err)
				}
			}
		}
		if _, err := repo.Sizes(append(ids, OID(strings.Repeat("1", len(commit))))); !errors.Is(err, errMissing) {
			t.Errorf("a missing object gives %v", err)
		}
	}
	t.Run("this git", check)
	t.Run("git 2.31", func(t *testing.T) {
		withoutBatchCommand(t)
		check(t)
	})
}
