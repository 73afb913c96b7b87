package source

import (
	"fmt"
	"io/fs"
	"path"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// Unreadable says why the rules cannot see the source code that a file stands
// for. It returns "" if they can, and for a file that is no source code.
func Unreadable(f *facts.File) (cause string) {
	if f.Unread == tree.Symlink {
		return linksAway(f)
	}
	if f.Language == nil && (f.Unread == "" || lexerOf(f.Path) == nil || !lexerOf(f.Path).Component) {
		return ""
	}
	switch {
	case f.Unread == tree.TooLarge:
		return fmt.Sprintf("it is larger than %d MiB", tree.MaxFileSize>>20)
	case f.Unread == tree.Binary:
		return "it has NUL bytes, as a binary file does, or UTF-16 without a byte-order mark"
	case f.Unread == "" && f.Language.Source.Obscured != nil:
		return f.Language.Source.Obscured(f.Text)
	}
	return ""
}

// linksAway objects to a symlink by which the rules would take code for something
// else. One to a file of its own language and kind is harmless, since that file is judged.
func linksAway(f *facts.File) string {
	name := path.Join(path.Dir(f.Path), f.Target)
	classify := f.Side.Change.Languages.Paths.Kind
	if f.Language == nil { // perhaps a folder
		if path.Ext(name) == "" && classify(f.Path+"/file") == paths.Product && classify(name+"/file").IsTestCode() {
			return "it is a symlink from the product into the tests, at " + name
		}
		return ""
	}
	if !path.IsAbs(f.Target) && fs.ValidPath(name) {
		target := f.Side.Open(name)
		if target != nil && target.Unread == "" && target.Language == f.Language && (target.Kind == f.Kind || target.Kind == paths.Product && f.Kind != paths.Test) {
			return ""
		}
	}
	return "it is a symlink to " + f.Target + ", which is not judged as this file would be"
}
