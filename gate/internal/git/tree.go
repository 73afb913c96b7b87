package git

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Folder is the mode of a tree inside a tree.
const Folder Mode = 0o40000

// TreeEntry is a name in a tree.
type TreeEntry struct {
	Name string
	Mode Mode
	ID   OID
}

// Find returns the entry at a path of a commit or a tree; "" is its root.
// The entry's Mode is zero where there is none.
func (r *Repo) Find(root OID, path string) (TreeEntry, error) {
	if err := r.needTrees(root); err != nil {
		return TreeEntry{}, err
	}
	at := TreeEntry{Mode: Folder, ID: root + "^{tree}"}
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." {
			continue
		}
		entries, err := r.List(at)
		i, found := slices.BinarySearchFunc(entries, name, func(e TreeEntry, name string) int { return strings.Compare(e.Name, name) })
		if !found {
			return TreeEntry{}, err
		}
		at = entries[i]
	}
	return at, nil
}

// List returns a folder's entries by name, and nothing for any other entry.
func (r *Repo) List(folder TreeEntry) ([]TreeEntry, error) {
	if entries, ok := r.folders[folder.ID]; ok || folder.Mode != Folder {
		return entries, nil
	}
	data, err := r.Read(folder.ID, 256<<20)
	if err != nil {
		return nil, err
	}
	var entries []TreeEntry
	for size := len(r.EmptyTree()) / 2; len(data) > 0; data = data[size:] {
		var head []byte
		head, data, _ = bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		if len(data) < size {
			return nil, fmt.Errorf("tree %s is damaged", folder.ID)
		}
		entries = append(entries, TreeEntry{name, parseMode(mode), OID(hex.EncodeToString(data[:size]))})
	}
	slices.SortFunc(entries, func(a, b TreeEntry) int { return strings.Compare(a.Name, b.Name) })
	r.folders[folder.ID] = entries
	return entries, nil
}

// Files lists everything but folders in a commit or a tree, each Name a whole path.
func (r *Repo) Files(root OID) ([]TreeEntry, error) {
	if err := r.needTrees(root); err != nil {
		return nil, err
	}
	out, err := Output(r.view("ls-tree", "-r", "-z", string(root)))
	var files []TreeEntry
	for row := range strings.SplitSeq(out, "\x00") {
		if head, name, ok := strings.Cut(row, "\t"); ok {
			f := strings.Fields(head)
			files = append(files, TreeEntry{name, parseMode(f[0]), OID(f[2])})
		}
	}
	return files, err
}

func parseMode(octal string) Mode {
	mode, _ := strconv.ParseUint(octal, 8, 32) // git wrote it
	return Mode(mode)
}
