package apply

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/git"
)

// backup holds the part of the work tree that a diff touches. Git replaces a
// file and never writes into it, so a hard link keeps the old one, and putting
// it back needs no space on the disk.
type backup struct {
	root, dir string
	paths     []string
	// folders has the mode of each folder that was on the way to a path.
	folders map[string]fs.FileMode
}

const backupPrefix = "diffledger-backup-"

func save(repo *git.Repo, entries []git.Entry) (*backup, error) {
	dir, err := os.MkdirTemp(repo.GitDir, backupPrefix)
	if err != nil {
		return nil, err
	}
	b := &backup{root: repo.Root, dir: dir, folders: map[string]fs.FileMode{}}
	for i, e := range entries {
		b.paths = append(b.paths, e.Path)
		folders, file := b.walk(e.Path)
		for _, f := range folders {
			b.folders[f.path] = f.Mode()
		}
		if file == nil {
			continue
		}
		if err := linkOrCopy(file.path, b.slot(i)); err != nil {
			b.discard()
			return nil, err
		}
	}
	return b, nil
}

func (b *backup) slot(i int) string { return filepath.Join(b.dir, strconv.Itoa(i)) }

func (b *backup) discard() { _ = os.RemoveAll(b.dir) }

type node struct {
	path string
	fs.FileInfo
}

// walk returns the folders that exist on the way to a path, outermost first,
// and the file or link at its end. It follows no link.
func (b *backup) walk(path string) (folders []node, file *node) {
	at, names := b.root, strings.Split(path, "/")
	for i, name := range names {
		at = filepath.Join(at, name)
		info, err := os.Lstat(at)
		switch {
		case err == nil && info.IsDir():
			folders = append(folders, node{at, info})
		case err == nil && i == len(names)-1:
			return folders, &node{at, info}
		default:
			return folders, nil
		}
	}
	return folders, nil
}

// restore undoes as much of the diff as git has written.
func (b *backup) restore() error {
	var errs []error
	for i, path := range b.paths {
		folders, file := b.walk(path)
		if old, _ := os.Lstat(b.slot(i)); file != nil && !os.SameFile(old, file.FileInfo) {
			errs = append(errs, os.Remove(file.path))
		}
		for _, f := range slices.Backward(folders) {
			if _, existed := b.folders[f.path]; !existed {
				_ = os.Remove(f.path) // It stays for as long as it holds anything.
			}
		}
	}
	// Git removes a folder with its last file. Sorted, parents come first.
	for _, folder := range slices.Sorted(maps.Keys(b.folders)) {
		if os.Mkdir(folder, 0o700) == nil {
			errs = append(errs, os.Chmod(folder, b.folders[folder]))
		}
	}
	for i, path := range b.paths {
		if _, err := os.Lstat(b.slot(i)); err != nil {
			continue
		}
		if _, file := b.walk(path); file == nil {
			errs = append(errs, linkOrCopy(b.slot(i), filepath.Join(b.root, path)))
		}
	}
	return errors.Join(errs...)
}

// linkOrCopy copies where the git folder is on another file system, or on one without links.
func linkOrCopy(from, to string) error {
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	if os.Link(from, to) == nil {
		return nil
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Chmod(info.Mode()), out.Close())
}
