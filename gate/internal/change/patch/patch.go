// Package patch reads a saved diff as `git apply` would, in one pass and in
// bounded memory. It reports exactly the paths that git would touch. Where git
// would skip part of the input, or take it otherwise than it reads, the diff is
// refused.
//
// go-gitdiff reads a section's modes and its binary data. Names and hunks are
// read here, because the library names other files than git does for some
// headers, and keeps every line in memory.
package patch

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// Read reads a diff and streams its content to sink. Input that cannot be
// judged gives a *change.Refusal; any other error is r's own.
func Read(r io.Reader, sink change.Sink) (change.Change, error) {
	if knownSize(r) > change.MaxBytes {
		return change.Change{}, tooManyBytes()
	}
	sum := sha256.New()
	p := parser{lines: newLines(io.TeeReader(Decode(r), sum)), sink: sink, piece: change.NewBuffer()}
	err := p.parse()
	if p.err != nil {
		// Input that broke off also looks truncated to the parser.
		err = p.err
	}
	if err != nil {
		return change.Change{}, err
	}
	return change.Change{
		Files:   p.ledger.sorted(),
		Subject: card.Subject{DiffSHA256: hex.EncodeToString(sum.Sum(nil))},
	}, nil
}

// knownSize is the size of r if it is a file or part of one, and otherwise zero.
func knownSize(r io.Reader) int64 {
	switch r := r.(type) {
	case *io.SectionReader:
		return r.Size()
	case fs.File:
		if info, err := r.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

// parser's methods start on the first line of what they read, and stop on the
// first line after it.
type parser struct {
	lines
	sink   change.Sink
	ledger ledger
	prose  prose
	// piece collects the next hunk piece.
	piece []byte
	// facts collects what go-gitdiff reads of a header.
	facts bytes.Buffer
	// bare says that the sections so far have names without a/ and b/.
	bare bool
	// inflated counts the bytes that binary patches have expanded to.
	inflated int64
}

func (p *parser) parse() error {
	for p.next(); p.line != nil; {
		var err error
		switch {
		case p.at(gitLine):
			err = p.gitSection()
		case p.at(oldLine) && p.followedBy(newLine):
			err = p.plainSection()
		default:
			err = p.proseLine()
		}
		if err != nil {
			return err
		}
	}
	p.flushProse()
	switch {
	case len(p.ledger.files) > 0:
		return nil
	case p.prose.seen:
		return refusal(rule.NoTargetPath, "the input has text but no `diff --git` or `---`/`+++` header that names a file", remake)
	default:
		return refusal(rule.EmptyDiff, "the diff is empty",
			"save the change again: `git diff HEAD` shows staged and unstaged edits, and new files once `git add` has them.")
	}
}

const remake = "make the diff again with `git diff --binary --no-color --no-ext-diff --src-prefix=a/ --dst-prefix=b/ HEAD`, and do not edit it by hand."

func refusal(r rule.Rule, message, fix string) error {
	return &change.Refusal{Rule: r, Hit: rule.Hit{Content: message, Message: message, Fix: fix}}
}

// unreadable refuses the diff at a line. The cause never quotes the input,
// which may hold a secret that no scan has seen yet.
func unreadable(line int, cause string) error {
	return &change.Refusal{Rule: rule.UnreadableDiff, Hit: rule.Hit{
		Content: cause, Message: fmt.Sprintf("line %d of the diff: %s", line, cause), Fix: remake,
	}}
}

func tooLarge(format string, limit int) error {
	return refusal(rule.InputTooLarge, fmt.Sprintf(format, limit), "split the change, and leave generated files out of it.")
}

func tooManyBytes() error {
	return tooLarge("the diff is larger than the limit of %d MiB", change.MaxBytes>>20)
}
