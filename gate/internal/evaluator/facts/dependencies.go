package facts

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// DependencyFormat is a kind of manifest, of lock file or of a package manager's settings.
type DependencyFormat struct {
	Ecosystem *dependency.Ecosystem
	// Files has patterns in lower case, as path.Match takes them, for a file's name or for its folder's and its own.
	Files Words
	// IsLock marks a format that programs write, whose files may be large.
	IsLock bool
	// Scripted has the extensions of the files that a manifest's scripts may run. Files is then one plain name.
	Scripted Words
	// Read runs nothing. Its error reads well after "could not be read:", and may quote the file.
	// That of a lock file runs beside other work, and so uses nothing of the file but its path.
	Read func(f *File, text string) (*dependency.File, error)
	// Complete, if set, adds to a lock file what other files say.
	Complete func(f *File, out *dependency.File)
}

// DocumentReader makes a format's Read of a function that fills in what a document says.
func DocumentReader(format document.Format, read func(f *File, root *document.Node, out *dependency.File) error) func(*File, string) (*dependency.File, error) {
	return func(f *File, text string) (*dependency.File, error) {
		root, err := document.ParseGenerated(format, text)
		if err != nil {
			return nil, err
		}
		out := &dependency.File{}
		return out, read(f, root, out)
	}
}

// DependencyFormat returns the format of the file at a path, or nil.
func (l *Languages) DependencyFormat(name string) *DependencyFormat {
	folder, base := path.Split(strings.ToLower(name))
	for _, language := range l.All {
		for i, format := range language.Dependencies {
			for pattern := range strings.SplitSeq(string(format.Files), " ") {
				subject := base
				if last := pattern[len(pattern)-1]; last != '*' && last != base[len(base)-1] {
					continue
				} else if strings.Contains(pattern, "/") {
					subject = path.Base(folder) + "/" + base
				}
				if matched, _ := path.Match(pattern, subject); matched { // the patterns are ours, and well formed
					return &language.Dependencies[i]
				}
			}
		}
	}
	return nil
}

// Dependencies is what a file says of dependencies. It says nothing if it has an Err.
type Dependencies struct {
	*dependency.File
	Source *File
	Format *DependencyFormat
	Err    error
}

// DependenciesOf reads a file once. It returns nil for one that has no DependencyFormat.
var DependenciesOf = Derive(func(f *File) *Dependencies {
	d := &Dependencies{Source: f, Format: f.Side.Change.Languages.DependencyFormat(f.Path)}
	if d.Format == nil {
		return nil
	}
	if d.File, d.Err = readerOf(f)(); d.Err != nil {
		d.File = &dependency.File{}
	} else if d.Format.Complete != nil {
		d.Format.Complete(f, d.File)
	}
	return d
})

// ReadLockAhead starts on a lock file in the background, where DependenciesOf waits for it.
func ReadLockAhead(f *File) {
	read := readerOf(f)
	go func() { _, _ = read() }() // the error comes again with the next call
}

// readerOf takes a file's text from git, and returns what parses it, once.
var readerOf = Derive(func(f *File) func() (*dependency.File, error) {
	format := f.Side.Change.Languages.DependencyFormat(f.Path)
	text, err := dependencyText(f, format)
	return sync.OnceValues(func() (*dependency.File, error) {
		if err != nil {
			return nil, err
		}
		return format.Read(f, text)
	})
})

func dependencyText(f *File, format *DependencyFormat) (string, error) {
	v, limit := f.Version, tree.MaxFileSize
	if v.Unread == tree.TooLarge && format.IsLock {
		var err error
		limit = document.MaxSize
		v, err = f.Side.ReadLarge(v, limit)
		f.Side.Change.Fail(err)
	}
	switch v.Unread {
	case "":
		return v.Text, nil
	case tree.TooLarge:
		return "", fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	return "", errors.New("it is " + v.Unread)
}
