package detect

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/secret/catalog"
)

// window is the text that one rule has yet to be run on. Windows that touch
// are merged, so a rule reads no byte twice however dense its keywords are.
type window struct {
	// rule is nil until a keyword is seen.
	rule *catalog.Rule
	// skip marks a rule that does not apply to this text.
	skip       bool
	start, end int
	// pending is the last keyword inside the window that end does not yet allow for, or zero.
	pending int
}

// widen takes the keyword that `at` lies in into its rule's window.
func (p *pass) widen(index, at int) {
	w := &p.windows[index]
	if w.rule == nil {
		p.open = append(p.open, index)
		w.rule = catalog.Entries()[index].Rule()
		w.skip = w.rule.PartOnly || w.rule.Path != nil && !w.rule.Path.MatchString(p.path)
	}
	if w.skip {
		return
	}
	if at > w.end {
		p.settle(w)
	}
	if at <= w.end {
		w.pending = at
		return
	}
	if start := w.rule.Shape.Start(p.text, at, w.end); start > w.end {
		p.runRule(w.rule, w.start, w.end)
		w.start = start
	}
	w.end = w.rule.Shape.End(p.text, at)
}

func (p *pass) settle(w *window) {
	if w.pending != 0 {
		w.end, w.pending = w.rule.Shape.End(p.text, w.pending), 0
	}
}

func (p *pass) closeWindows() {
	slices.Sort(p.open)
	for _, index := range p.open {
		if w := &p.windows[index]; !w.skip {
			p.settle(w)
			p.runRule(w.rule, w.start, w.end)
		}
		p.windows[index] = window{}
	}
}

func (p *pass) runRule(r *catalog.Rule, start, end int) {
	for h := range hits(r, p.text, start, end) {
		grade := p.grade(r, h)
		if grade == 0 || h.start == h.end {
			continue
		}
		p.found = append(p.found, Match{
			Start: h.start, End: h.end, Grade: grade, Kind: "a credential (" + r.ID + ")", Value: string(p.text[h.start:h.end]),
			rule: r.ID, issued: !choosable(r) && !strings.HasPrefix(r.ID, "sidekiq-"),
		})
		if grade == Certain && len(r.Parts) > 0 && !p.tokensOnly {
			p.otherHalf(h.end)
		}
	}
}

// hit is one match of a rule's expression: where it begins, and its secret.
type hit struct{ from, start, end int }

// hits runs a rule on text[start:end].
func hits(r *catalog.Rule, text []byte, start, end int) iter.Seq[hit] {
	return func(yield func(hit) bool) {
		if !r.Shape.Fits(text[start:end]) {
			return
		}
		for at := start; at < end; {
			groups := r.Regexp().FindSubmatchIndex(text[at:end])
			if groups == nil {
				return
			}
			from, to := secretOf(r, text[at:end], groups)
			h := hit{from: at + groups[0], start: at + from, end: at + to}
			// To the expression a window's edge looks like the end of a word.
			cut := h.from == start && start > 0 || at+groups[1] == end && end < len(text)
			if !cut && !yield(h) {
				return
			}
			// The delimiter after one secret may be the one before the next.
			at = max(h.end, at+1)
		}
	}
}

// secretOf picks the secret among a match's groups.
func secretOf(r *catalog.Rule, text []byte, groups []int) (start, end int) {
	re := r.Regexp()
	if g := max(r.SecretGroup, re.SubexpIndex("password")); g > 0 && groups[2*g] >= 0 {
		return groups[2*g], groups[2*g+1]
	}
	whole := text[groups[0]:groups[1]]
	for g, name := range re.SubexpNames() {
		start, end = groups[2*g], groups[2*g+1]
		// A short group inside one word is a detail of the secret's form.
		if g > 0 && name == "" && start < end && (end-start >= shortest || bytes.ContainsAny(whole, " \t")) {
			return start, end
		}
	}
	return groups[0], groups[0] + len(bytes.TrimRight(whole, " \t\r\n\"'`;,<>)]}&\\\x00"))
}
