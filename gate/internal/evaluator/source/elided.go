package source

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/text"
)

const (
	elidedThing = `(?:code|file|functions?|methods?|class(?:es)?|implementations?|logic|contents?|imports|tests?|` +
		`(?:test )?cases|component|module|body|handlers?|routes|fields|properties|config(?:uration)?|script|lines|` +
		`definitions|steps|jobs|styles|helpers)`
	elidedRest = `(?:the |all |keep )*(?:rest|remainder|remaining|existing|previous|original|other|unchanged)`
	elidedSame = `(?:(?:is|are|remains?|stays?|kept|left) )?(?:unchanged|(?:the )?same(?: as before)?|as is|as-is|as before|` +
		`(?:omitted|truncated|elided)(?: for brevity)?|(?:goes |go )?here)`
	elidedSome = elidedRest + `(?: of)?(?: [\w.()]+){0,3}`
)

var (
	// With an ellipsis, naming the missing part is enough: "... existing code ...".
	elisionWithDots = lazy.Compile(`^(?:` + elidedSome + ` ` + elidedThing + `|` + elidedSome + ` ` + elidedSame + `|` +
		elidedSame + `|(?:the )?rest(?: of(?: \w+){1,3})?)$`)
	// Without one, the comment must say that the part is unchanged or left out.
	elisionInWords = lazy.Compile(`^(?:(?:` + elidedSome + ` ` + elidedThing + `|(?:the )?rest(?: of(?: \w+){1,3})?|everything else) ` +
		elidedSame + `|(?:\w+ ){0,4}(?:omitted|truncated|elided) for brevity|(?:the )?rest of (?:the |your )?` + elidedThing +
		`|(?:unchanged|same as before)|keep (?:the )?existing ` + elidedThing + `)$`)
	undecorate = strings.NewReplacer("...", " ", "…", " ", "[", " ", "]", " ", ",", " ")
)

// elisions finds comments that stand for code. Only one that takes the place of
// deleted code is certain; with nothing deleted, it is a stub at most.
func (o *outline) elisions() []*mark {
	if isData(o.version.Path) {
		return nil
	}
	var marks []*mark
	losses := map[int]loss{}
	for r := range o.remarks() {
		ok, dots := readsAsElision(r)
		if !ok || !o.standsAlone(r) {
			continue
		}
		m := o.mark(rule.CodeElided, r.span, "", "put back the code that the comment stands for, and delete the comment.")
		if _, known := losses[m.edit]; !known && o.isNew {
			losses[m.edit] = o.lossAt(m.edit)
		}
		// Both sides hold the mark under one rule, whichever it is reported as.
		switch l := losses[m.edit]; {
		case l.lost > 0 && l.lost > l.gained || dots && l.lost >= 3:
			m.problem = "a comment replaces " + text.Count(l.lost, "line") + " of code"
		case dots && !o.inTest(r.start) && !isTooling(o.version.Path) && o.isNew:
			m.problem, m.downgraded = "a comment stands for code that is not there", true
			m.fix = "write the code that the comment stands for, or delete the comment."
		case o.isNew:
			continue
		}
		marks = append(marks, m)
	}
	return marks
}

func readsAsElision(r remark) (ok, dots bool) {
	if r.doc || len(r.words) > 120 {
		return false, false
	}
	dots = strings.Contains(r.words, "...") || strings.Contains(r.words, "…")
	words := strings.Trim(strings.Join(strings.Fields(undecorate.Replace(strings.ToLower(r.words))), " "), "(). ")
	subject, _, _ := strings.Cut(words, " (") // "... existing code (the handlers)"
	return dots && (elisionWithDots.MatchString(words) || elisionWithDots.MatchString(subject)) || elisionInWords.MatchString(words), dots
}

// standsAlone reports whether a remark is neither a note on the code before it
// on its line, nor a line in the midst of a longer comment.
func (o *outline) standsAlone(r remark) bool {
	line := o.lineOf(r.start)
	before := strings.TrimSpace(o.version.Text[o.starts[line-1]:r.start])
	if before != "" {
		return strings.HasSuffix(before, "{") || before == "..." || before == "pass"
	}
	inComment := func(line int) bool {
		if line < 1 || line >= len(o.starts) {
			return false
		}
		content := o.version.Lines()[line-1]
		return o.comments.hold(o.starts[line] - 1 - len(strings.TrimLeft(content, " \t")))
	}
	return !inComment(line-1) || !inComment(line+1)
}

// A loss counts the lines of code that left and entered a file at one place.
type loss struct{ lost, gained int }

// lossAt measures an edit together with those next to it, since a diff may
// split one deletion at a brace or a blank line.
func (o *outline) lossAt(edit int) loss {
	f := o.file
	if f.Old == nil || edit >= len(f.Edits) {
		return loss{}
	}
	balance := map[string]int{}
	for i := max(edit-2, 0); i <= min(edit+2, len(f.Edits)-1); i++ {
		e, centre := f.Edits[i], f.Edits[edit]
		if e.NewStart > centre.NewEnd+3 || e.NewEnd < centre.NewStart-3 {
			continue
		}
		tally(balance, f.OldLines(e), 1)
		tally(balance, f.NewLines(e), -1)
	}
	var l loss
	for _, n := range balance {
		l.lost += max(n, 0)
		l.gained += max(-n, 0)
	}
	return l
}

var notCode = lazy.Compile(`^(//|/\*|\*|#($|[^\[])|--|<!--|\W*$|pass$)`)

func tally(balance map[string]int, lines []string, sign int) {
	for _, line := range lines {
		if line = strings.TrimSpace(line); !notCode.MatchString(line) {
			balance[squeeze(line)] += sign
		}
	}
}
