// Package policyedit checks that a change leaves the policy file readable.
package policyedit

import (
	"bytes"
	"errors"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

// Check judges the policy file as the change leaves it. broken is what is
// wrong with the base's policy, if anything is.
func Check(path string, after []byte, broken error) rule.Result {
	r := rule.Result{Detail: "the edited policy is valid; it applies once it is merged"}
	var mistake *policy.Error
	if _, err := policy.Parse(bytes.NewReader(after)); errors.As(err, &mistake) {
		return Refuse(path, mistake.Line, mistake.Cause, string(after))
	}
	if broken != nil {
		r.Report(rule.PolicyInvalid, rule.Hit{
			Path: path, Content: string(after),
			Message: "the change repairs the base's policy, which cannot be read (" + broken.Error() + ")",
			Fix:     "ask a maintainer to review the repair, since no policy can judge it.",
		})
		r.Findings[0].Level, r.Findings[0].Fixer = card.LevelNeedsHuman, card.Maintainer
	}
	return r
}

// Refuse reports a change that leaves the policy unreadable.
func Refuse(path string, line int, cause, content string) rule.Result {
	r := rule.Result{Detail: "the edited policy is not valid"}
	r.Report(rule.PolicyInvalid, rule.Hit{
		Path: path, Line: line, Content: content,
		Message: "the change leaves the policy unreadable: " + cause,
		Fix:     "undo the edit to this file. If the task is to edit it, stop and ask a maintainer.",
	})
	return r
}

// Hunks keeps what a saved diff does to the policy file, which exists nowhere
// else until the diff is applied.
type Hunks struct {
	Path   string
	pieces []change.Piece
	size   int
	opaque bool
}

// Add is a change.Sink. It copies what it keeps.
func (h *Hunks) Add(p change.Piece) {
	if p.Path != h.Path {
		return
	}
	if h.size += len(p.Data); p.Kind != change.Hunk || h.size > 4*policy.MaxSize {
		h.opaque = true
		return
	}
	p.Data = bytes.Clone(p.Data)
	h.pieces = append(h.pieces, p)
}

// IsIn reports whether the hunks add lines and the file has them already.
func (h *Hunks) IsIn(file []byte) bool {
	lines, adds := bytes.Split(file, []byte("\n")), false
	for _, p := range h.pieces {
		at := max(p.Line, 1) - 1
		for line := range bytes.Lines(p.Data) {
			if line[0] == '-' {
				continue
			}
			if at >= len(lines) || !bytes.Equal(bytes.TrimRight(lines[at], "\r"), bytes.TrimRight(line[1:], "\r\n")) {
				return false
			}
			at, adds = at+1, adds || line[0] == '+' && len(bytes.TrimSpace(line)) > 1
		}
	}
	return adds
}

// Apply returns the file after the hunks, or false if they do not fit it.
func (h *Hunks) Apply(before []byte) ([]byte, bool) {
	var old, result [][]byte
	for line := range bytes.Lines(before) {
		old = append(old, bytes.TrimRight(line, "\r\n"))
	}
	for _, p := range h.pieces {
		kept := max(p.Line, 1) - 1 - len(result)
		if kept < 0 || kept > len(old) {
			return nil, false
		}
		result, old = append(result, old[:kept]...), old[kept:]
		for line := range bytes.Lines(p.Data) {
			content := bytes.TrimRight(line[1:], "\r\n")
			if line[0] != '+' {
				if len(old) == 0 || !bytes.Equal(old[0], content) {
					return nil, false
				}
				old = old[1:]
			}
			if line[0] != '-' {
				result = append(result, content)
			}
		}
	}
	return bytes.Join(append(result, old...), []byte("\n")), !h.opaque
}
