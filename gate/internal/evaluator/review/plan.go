package review

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/git"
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
	// name and oldName are paths as the reviewer sees them: masked, and valid UTF-8.
	name, oldName    string
	status           card.FileStatus
	oldMode, newMode git.Mode
	// digest changes with the content that the change gives the file.
	digest string
	// unread is why that content has no lines to show.
	unread string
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

// Plan is a change divided into parts. A file that is in none of them is missed.
type Plan struct {
	files  []*file
	byName map[string]*file
	parts  []part
	masker
}

func newPlan(masks tree.Masks) *Plan {
	return &Plan{byName: map[string]*file{}, masker: masker{masks: masks, words: map[string]bool{}}}
}

func (p *Plan) add(f *file, rows []row) {
	p.files = append(p.files, f)
	if p.byName[f.name] != nil {
		f.miss("the name cannot be told from another file's")
		return
	}
	p.byName[f.name] = f
	f.miss(p.place(f, rows))
}

// place adds a whole file to the parts, or says why it cannot be shown.
func (p *Plan) place(f *file, rows []row) (cause string) {
	if f.unread != "" {
		return f.unread
	}
	if slices.ContainsFunc(rows, func(r row) bool { return len(r.code) > maxLine }) {
		return fmt.Sprintf("a changed line is longer than %d KiB", maxLine>>10)
	}
	parts := slices.Clone(p.parts)
	for _, e := range cut(f, heading(f, rows), rows) {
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
func (p *Plan) whole() part {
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
