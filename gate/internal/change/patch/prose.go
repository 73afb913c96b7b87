package patch

import (
	"bytes"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/change"
)

// prose is the state of the text outside sections: a mail's header and
// message, a diffstat, a model's explanation. Git skips it.
type prose struct {
	pending []byte
	// seen says that some of it was not blank.
	seen bool
	// afterHunk says that `git apply --recount` would still be in the last hunk.
	afterHunk bool
	mail      mailPart
	// encodingField says that the mail header's current field tells how the body is encoded.
	encodingField bool
}

type mailPart int

const (
	// maybeMail is the start of the input, which `git am` reads as a header.
	maybeMail mailPart = iota
	mailHeader
	mailMessage
	noMail
)

// proseLine passes over one line that starts no section.
func (p *parser) proseLine() error {
	if len(bytes.TrimSpace(p.line)) > 0 {
		if cause := p.skippedChange(); cause != "" {
			return unreadable(p.number, cause)
		}
		if p.prose.encodedMail(p.line) {
			return unreadable(p.number, "the mail is encoded or multipart, so `git am` would apply text that cannot be seen here")
		}
		p.prose.seen = true
		p.prose.afterHunk = p.prose.afterHunk && isSignature(p.line)
	} else if p.prose.mail == mailHeader {
		p.prose.mail = mailMessage
	}
	if p.long {
		p.flushProse()
		p.parts("", 0, func(part, _ []byte) { p.sink(change.Piece{Kind: change.Message, Data: part}) })
	} else if p.prose.pending = append(p.prose.pending, p.line...); len(p.prose.pending) >= change.PieceSize {
		p.flushProse()
	}
	p.next()
	return nil
}

func (p *parser) flushProse() {
	if len(bytes.TrimSpace(p.prose.pending)) > 0 {
		p.sink(change.Piece{Kind: change.Message, Data: bytes.Clone(p.prose.pending)})
	}
	p.prose.pending = p.prose.pending[:0]
}

// skippedChange says why the line, which git would skip, is part of a change.
// It is empty for honest prose.
func (p *parser) skippedChange() string {
	switch {
	case p.prose.afterHunk && strings.IndexByte(`+- \`, p.line[0]) >= 0 && !isSignature(p.line):
		return "the hunk above has more lines than its @@ line counts"
	case p.at("@@ ") || p.at("@@@ "):
		return "a hunk has no file header, or no line numbers"
	case p.at(newLine) || p.at(binaryLine):
		return "part of a file's header stands alone"
	case p.at("diff --cc ") || p.at("diff --combined "):
		return "a merge's combined diff is not a patch"
	case p.at("\x1b[") && (bytes.Contains(p.line, []byte(gitLine)) || bytes.Contains(p.line, []byte(newLine))):
		return "the diff has colour codes"
	case bytes.Contains(p.line, []byte("\r"+newLine)):
		return "the lines end in a bare carriage return, where git needs LF"
	case p.at("\ufeff"):
		return "a byte-order mark stands in the middle, as when two saved diffs are joined"
	case bytes.Contains(p.line, []byte("d\x00i\x00f\x00f\x00")) || p.at("\x00+\x00+\x00+"):
		return "the text is UTF-16 with no byte-order mark"
	case p.at(oldLine) && (p.long || len(p.peek(len(newLine))) < len(newLine)), !p.whole() && hasPrefix([]byte(gitLine), string(p.line)):
		return "the diff breaks off in a file's header"
	case p.prose.mail != mailMessage && isNotice(p.line):
		return "a change is mentioned but not given as a unified diff, so git would leave it out"
	}
	return ""
}

// isSignature reports the line that ends a mail's patch, with or without its space.
func isSignature(line []byte) bool { return string(line) == "-- \n" || string(line) == "--\n" }

// notices are how diff programs mention a change that they do not spell out,
// and how other formats start: a line's beginning, and a later piece of it.
var notices = [][2]string{
	{"Binary files ", " differ\n"},
	{"Files ", " differ\n"},
	{"Symbolic links ", " differ\n"},
	{"Only in ", ": "},
	{"File ", " while file "},
	{"Submodule ", ".."},
	{"*** ", " File: "},
	{"*** ", " ****\n"},
}

func isNotice(line []byte) bool {
	return slices.ContainsFunc(notices, func(n [2]string) bool {
		return hasPrefix(line, n[0]) && bytes.Contains(line[len(n[0]):], []byte(n[1]))
	})
}

// encodedMail follows a mailbox through one line that is not blank, and
// reports a header that makes `git am` decode the body.
func (s *prose) encodedMail(line []byte) bool {
	switch {
	case s.mail == maybeMail || hasPrefix(line, "From "):
		s.mail = mailHeader
	case string(line) == "---\n":
		s.mail = noMail
	}
	if s.mail != mailHeader {
		return false
	}
	field := bytes.ToLower(line)
	if folded := field[0] == ' ' || field[0] == '\t'; !folded {
		s.encodingField = hasPrefix(field, "content-transfer-encoding:") || hasPrefix(field, "content-type:")
	}
	return s.encodingField && slices.ContainsFunc(encodings, func(word string) bool { return bytes.Contains(field, []byte(word)) })
}

// encodings holds "=?" because a field's own value can be encoded.
var encodings = []string{"base64", "quoted-printable", "multipart", "boundary", "flowed", "=?"}
