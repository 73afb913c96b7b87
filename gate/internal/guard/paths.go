package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Folders lists where to look for a policy: each repository round the agent's
// folder, innermost first, and then each round one of the other paths.
func Folders(dir string, others []string) []string {
	dir, _ = filepath.Abs(dir)
	var folders []string
	for _, path := range append([]string{dir}, others...) {
		if !filepath.IsAbs(path) {
			continue
		}
		// The path need not exist: an agent can remove its own folder.
		path, _ = resolve(path, true)
		for inner := ""; path != "" && path != inner; inner, path = path, filepath.Dir(path) {
			if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil && !slices.Contains(folders, path) {
				folders = append(folders, path)
			}
		}
	}
	// Git's variables can still name a repository.
	if _, err := os.Stat(dir); err == nil && len(folders) == 0 {
		return []string{dir}
	}
	return folders
}

// spot is a path in the work tree at root or, with no root, a file outside them all.
type spot struct{ root, path string }

// locate finds the innermost work tree that holds a file.
func locate(roots []string, file string) spot {
	at := spot{path: file}
	for _, root := range roots {
		if path, ok := within(root, file); ok && len(root) > len(at.root) {
			at = spot{root, path}
		}
	}
	return at
}

func within(folder, file string) (path string, ok bool) {
	path, err := filepath.Rel(folder, file)
	return filepath.ToSlash(path), err == nil && filepath.IsLocal(path)
}

// isTemporary reports a file in one of the system's folders for throwaway
// files. A home folder is none, even where it lies inside one.
func isTemporary(file string) bool {
	depth := func(folder string) int {
		folder, err := filepath.EvalSymlinks(folder)
		if _, ok := within(folder, file); err != nil || !ok {
			return 0
		}
		return len(folder)
	}
	home, _ := os.UserHomeDir() // With none, no file is in it.
	return slices.ContainsFunc([]string{os.TempDir(), os.Getenv("RUNNER_TEMP"), "/tmp", "/var/tmp", "/dev/shm", os.DevNull},
		func(folder string) bool { return depth(folder) >= max(depth(home), 1) })
}

// destinations lists the files that a write to an absolute path can change.
// Tools differ: some tidy ".." away before the system follows links, and some
// replace a final link where others write through it.
func destinations(path string) ([]string, error) {
	var files []string
	for _, spelling := range []string{path, filepath.Clean(path)} {
		for _, through := range []bool{true, false} {
			file, err := resolve(spelling, through)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// resolve follows links as the system does, the last name's only if through.
// Unlike filepath.EvalSymlinks, it takes a path that does not exist yet.
func resolve(path string, through bool) (string, error) {
	const maxLinks, maxPath = 40, 4096
	const separator = string(filepath.Separator)
	if len(path) > maxPath {
		return "", fmt.Errorf("a path is longer than %d bytes", maxPath)
	}
	at, names := separator, strings.Split(path, separator)
	for links := 0; len(names) > 0; {
		next := filepath.Join(at, names[0])
		names = names[1:]
		target, err := os.Readlink(next)
		switch {
		case err != nil && !isNoLink(err):
			return "", err
		case err != nil, len(names) == 0 && !through:
			at = next
			continue
		case links == maxLinks:
			return "", fmt.Errorf("%s: its links go round in a loop", path)
		case filepath.IsAbs(target):
			at = separator
		}
		links, names = links+1, append(strings.Split(target, separator), names...)
	}
	return at, nil
}

func isNoLink(err error) bool {
	return errors.Is(err, syscall.EINVAL) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
