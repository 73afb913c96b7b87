package patch

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
)

var errMixedPrefixes = errors.New("some names have a prefix such as a/ and some have none, so git would keep the prefix on the later ones")

// gitSection reads a section that starts with `diff --git`.
func (p *parser) gitSection() error {
	start := p.number
	names, err := p.headerLine(gitLine)
	if err != nil {
		return err
	}
	h, err := p.extendedHeader()
	if err != nil {
		return err
	}
	f, err := h.file(names)
	if err != nil {
		return unreadable(start, err.Error())
	}
	if err := p.begin(f, start, false); err != nil {
		return err
	}
	if p.at(oldLine) || p.at(newLine) {
		if err := p.gitLabels(f); err != nil {
			return err
		}
	}
	switch {
	case p.at(hunkLine):
		err = p.hunks(&f)
	case p.at(binaryLine):
		f.Digest, err = h.contentDigest(), p.binary(f)
	case (p.at("Binary files ") || p.at("Files ")) && bytes.HasSuffix(p.line, []byte(" differ\n")):
		f.Digest = h.contentDigest()
		p.binaryWithoutData(f)
	case h.promisesContent():
		err = unreadable(start, "the header announces new content, and no hunk follows")
	case f.Status == card.Modified && (f.OldMode == f.NewMode || f.NewMode == 0):
		err = unreadable(start, "the section changes nothing")
	}
	if err != nil {
		return err
	}
	return p.ledger.record(f)
}

// gitLabels reads the --- and +++ lines under a header. Git would follow them
// where they contradict it.
func (p *parser) gitLabels(f change.File) error {
	start := p.number
	before, after, err := p.labels(parseLabel)
	if err != nil {
		return err
	}
	err = cmp.Or(
		before.agrees(cmp.Or(f.OldPath, f.Path), f.Status == card.Added, "new file mode"),
		after.agrees(f.Path, f.Status == card.Deleted, "deleted file mode"))
	if err != nil {
		return unreadable(start, err.Error())
	}
	return nil
}

// agrees checks that a label names path or, for a side that the header's line
// says is absent, /dev/null.
func (l label) agrees(path string, absent bool, line string) error {
	if absent != (l.name == devNull) {
		return errors.New("/dev/null and a `" + line + "` line must come together")
	}
	switch _, named, prefixed := stripPrefix(l.name); {
	case absent:
		return nil
	case !prefixed:
		return errNoPrefix
	case named != path:
		return errors.New("the ---/+++ lines name another file than the header above them")
	}
	return nil
}

// labels reads a --- and a +++ line, which a hunk must follow.
func (p *parser) labels(parse func(string) (label, error)) (before, after label, err error) {
	var both [2]label
	for i, key := range []string{oldLine, newLine} {
		line := p.number
		if !p.at(key) {
			return before, after, unreadable(line, "a --- line and a +++ line must come together")
		}
		value, err := p.headerLine(key)
		if err != nil {
			return before, after, err
		}
		if both[i], err = parse(value); err != nil {
			return before, after, unreadable(line, err.Error())
		}
	}
	if !p.at(hunkLine) {
		return before, after, unreadable(p.number, "no hunk header such as `@@ -1,2 +1,3 @@` follows the ---/+++ lines")
	}
	return both[0], both[1], nil
}

// plainSection reads a section that has only --- and +++ for a header.
func (p *parser) plainSection() error {
	start := p.number
	before, after, err := p.labels(parsePlainLabel)
	if err != nil {
		return err
	}
	f := change.File{Status: card.Modified}
	switch {
	case before.absent():
		f.Status = card.Added
	case after.absent():
		f.Status = card.Deleted
	}
	var bare bool
	if f.Path, bare, err = plainPath(before, after); err != nil {
		return unreadable(start, err.Error())
	}
	if err := p.begin(f, start, bare); err != nil {
		return err
	}
	if err := p.hunks(&f); err != nil {
		return err
	}
	return p.ledger.record(f)
}

// plainPath gives the path that git takes from two labels, and whether it is
// bare: written with no prefix, as `diff -u x.orig x` does.
func plainPath(before, after label) (path string, bare bool, err error) {
	oldName, newName := before.name, after.name
	if oldName == devNull || newName == devNull {
		name := oldName
		if name == devNull {
			name = newName
		}
		if _, path, prefixed := stripPrefix(name); prefixed {
			return path, false, nil
		}
		return name, true, nil
	}
	switch oldBare, newBare := !strings.Contains(oldName, "/"), !strings.Contains(newName, "/"); {
	case oldBare != newBare:
		return "", false, errMixedPrefixes
	case !newBare:
		path, err = samePath(oldName, newName)
		return path, false, err
	case strings.HasPrefix(newName, oldName) && !after.quoted:
		return oldName, true, nil // x and x.new
	}
	return newName, true, nil
}

// begin checks a section's paths before any of its content is passed on.
func (p *parser) begin(f change.File, line int, bare bool) error {
	if f.OldPath != "" {
		if err := change.CheckPath(f.OldPath); err != nil {
			return err
		}
	}
	if err := change.CheckPath(f.Path); err != nil {
		return err
	}
	if len(p.ledger.files) > 0 && bare != p.bare {
		return unreadable(line, errMixedPrefixes.Error())
	}
	p.bare = bare
	p.flushProse()
	p.prose.mail, p.prose.afterHunk = noMail, false
	return nil
}
