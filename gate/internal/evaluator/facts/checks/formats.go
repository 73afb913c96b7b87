package checks

import (
	"errors"
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tools"
	"github.com/diffledger/diffledger/gate/internal/git"
)

// The formats that are no documents.
const (
	shellFormat = "shell"
	makeFormat  = "make"
	justFormat  = "just"
)

var knownUses = facts.Derive(func(*facts.Change) map[string][]tools.Use { return map[string][]tools.Use{} })

// Uses returns the tools that read a file. The settings of a sample, of test
// data and of other people's code check nothing in this repository.
func Uses(c *facts.Change, name string) []tools.Use {
	uses, known := knownUses(c)[name]
	if !known {
		if uses = tools.ForFile(name); uses != nil && isForeign(c, name) {
			uses = nil
		}
		knownUses(c)[name] = uses
	}
	return uses
}

func isForeign(c *facts.Change, name string) bool {
	// The classifier is asked about the folder, since a manifest is one wherever it lies.
	switch c.Languages.Paths.Kind(folderOf(name) + "/file") {
	case paths.Vendored, paths.TestData, paths.Snapshot, paths.Sample, paths.Generated:
		return true
	}
	return false
}

type parsed struct {
	root *document.Node
	err  error
}

type content struct {
	id     git.OID
	format string
}

// documents is kept for the change, since most files are the same on both sides.
var documents = facts.Derive(func(*facts.Change) map[content]parsed { return map[content]parsed{} })

// parse reads a file as a document. It returns nil for one whose format is none.
func parse(f *facts.File, format string) (*document.Node, error) {
	if f.Unread != "" {
		return nil, errors.New("it is " + f.Unread)
	}
	if format == "" {
		format = strings.ToLower(string(document.FormatOf(f.Path)))
	}
	known, key := documents(f.Side.Change), content{f.OID, format}
	if _, ok := known[key]; !ok {
		root, err := decode(f, format)
		known[key] = parsed{root, err}
	}
	return known[key].root, known[key].err
}

func decode(f *facts.File, format string) (*document.Node, error) {
	switch format {
	case shellFormat, makeFormat, justFormat:
		return nil, nil
	case "lines":
		lines := &document.Node{Kind: document.List, Key: format, Line: 1}
		for i, line := range f.Lines() {
			if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") {
				lines.Children = append(lines.Children, &document.Node{Kind: document.Scalar, Value: line, Line: i + 1})
			}
		}
		return &document.Node{Kind: document.Table, Line: 1, Children: []*document.Node{lines}}, nil
	case "json-or-yaml":
		if root, err := document.Parse(document.JSON, f.Text); err == nil {
			return root, nil
		}
		return document.Parse(document.YAML, f.Text)
	}
	for _, known := range []document.Format{document.YAML, document.JSON, document.TOML, document.XML, document.INI, document.Properties} {
		if strings.EqualFold(format, string(known)) {
			return document.Parse(known, f.Text)
		}
	}
	for _, language := range f.Side.Change.Languages.All {
		if read := language.Settings[format]; read != nil {
			return read(f)
		}
	}
	return nil, fmt.Errorf("its format, %s, is not read", format)
}

// Unreadable returns why a file of settings or tasks cannot be read, or nil. It accepts nil.
func Unreadable(f *facts.File) error {
	if f == nil {
		return nil
	}
	for _, use := range Uses(f.Side.Change, f.Path) {
		if _, err := parse(f, use.Format); err != nil {
			return err
		}
	}
	return nil
}

// open returns a file of a side, or nil if there is none.
func open(side *facts.Side, name string) *facts.File {
	if !IsFile(side, name) {
		return nil
	}
	return side.Open(name)
}

// filesIn returns the names of the files in a folder.
func filesIn(side *facts.Side, folder string) []string {
	names, err := side.List(folder)
	side.Change.Fail(err)
	var files []string
	for _, name := range names {
		if !strings.HasSuffix(name, "/") {
			files = append(files, strings.TrimPrefix(folder+"/"+name, "/"))
		}
	}
	return files
}
