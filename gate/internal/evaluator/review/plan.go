package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/secret"
)

// Limits on what is put to a reviewer.
const (
	maxParts     = 16
	maxPartSize  = 96 << 10
	maxPartFiles = 100
	// maxLine leaves room in a part for any heading beside the longest line.
	maxLine = 32 << 10
)

// file is a changed file, with what became of it.
type file struct {
	*tree.File
	// name is the path as the reviewer sees it: masked, and valid UTF-8.
	name string
	// missed is why some of the file was not reviewed.
	missed string
}

func (f *file) miss(cause string) {
	if f.missed == "" {
		f.missed = cause
	}
}

// excerpt is a file's diff, or as much of it as fits one part.
type excerpt struct {
	file    *file
	heading string
	rows    []row
	size    int
}

// part is what one prompt shows.
type part struct {
	excerpts []excerpt
	size     int
}

// plan divides a change into parts. A file that is in none of them is missed.
type plan struct {
	files  []*file
	byName map[string]*file
	parts  []part
	*masker
}

func newPlan(c *tree.Change, key string) *plan {
	p := &plan{byName: map[string]*file{}, masker: &masker{key: key, words: map[string]bool{}}}
	for _, changed := range c.Files {
		f := &file{File: changed, name: strings.ToValidUTF8(secret.MaskCertain(changed.Path), "\uFFFD")}
		p.files = append(p.files, f)
		if p.byName[f.name] != nil {
			f.miss("the name cannot be told from another file's")
			continue
		}
		p.byName[f.name] = f
		f.miss(p.place(f))
	}
	return p
}

// place adds a whole file to the parts, or says why it cannot be shown.
func (p *plan) place(f *file) (cause string) {
	if cause := unreadable(f.File); cause != "" {
		return cause
	}
	rows := diffRows(f.File, p.masker)
	if slices.ContainsFunc(rows, func(r row) bool { return len(r.code) > maxLine }) {
		return fmt.Sprintf("a changed line is longer than %d KiB", maxLine>>10)
	}
	parts := slices.Clone(p.parts)
	for _, e := range cut(f, heading(f), rows) {
		if n := len(parts); n == 0 || !parts[n-1].fits(e) {
			parts = append(parts, part{})
		}
		parts[len(parts)-1].add(e)
	}
	if len(parts) > maxParts {
		return fmt.Sprintf("the change needs more than the %d parts that one review may take", maxParts)
	}
	p.parts = parts
	return ""
}

// unreadable says why the content that a file brings has no lines to show. A
// deletion or a plain move brings none, so its heading says all.
func unreadable(f *tree.File) string {
	switch {
	case f.New == nil, f.Old != nil && f.Old.OID == f.New.OID:
		return ""
	case f.New.Unread != "":
		return "the content is " + f.New.Unread
	case f.Old != nil && f.Old.Unread != "":
		return "the former content is " + f.Old.Unread
	}
	return ""
}

// cut divides a file's rows into excerpts that each fit a part.
func cut(f *file, heading string, rows []row) []excerpt {
	var excerpts []excerpt
	start, size := 0, len(heading)
	for i, r := range rows {
		width := len(r.String())
		if size+width > maxPartSize {
			excerpts = append(excerpts, excerpt{f, heading, rows[start:i], size})
			start, size = i, len(heading)
		}
		size += width
	}
	return append(excerpts, excerpt{f, heading, rows[start:], size})
}

func (p *part) fits(e excerpt) bool {
	return p.size+e.size <= maxPartSize && len(p.excerpts) < maxPartFiles
}

func (p *part) add(e excerpt) {
	p.size += e.size
	if n := len(p.excerpts); n > 0 && p.excerpts[n-1].file == e.file {
		p.excerpts[n-1].rows = slices.Concat(p.excerpts[n-1].rows, e.rows)
	} else {
		p.excerpts = append(p.excerpts, e)
	}
}

// whole joins the parts, for a reviewer that gives a single answer.
func (p *plan) whole() part {
	var all part
	for _, each := range p.parts {
		for _, e := range each.excerpts {
			all.add(e)
		}
	}
	return all
}

func (p *part) files() []*file {
	files := make([]*file, len(p.excerpts))
	for i, e := range p.excerpts {
		files[i] = e.file
	}
	return files
}
