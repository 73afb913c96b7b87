package source

import (
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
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
func (o *outline) elisions() []*Mark {
	var marks []*Mark
	losses := map[int]loss{}
	for r := range o.remarks() {
		ok, dots := readsAsElision(r)
		if !ok || !o.standsAlone(r) {
			continue
		}
		m := o.mark(Elision, r.Span)
		if _, known := losses[m.Edit]; !known && o.isNew {
			losses[m.Edit] = o.lossAt(m.Edit)
		}
		switch l := losses[m.Edit]; {
		case l.lost > 0 && l.lost > l.gained || dots && l.lost >= 3:
			m.Lost = l.lost
		case dots && o.isProduct() && !o.inTest(r.Start) && o.isNew:
			m.Form = NothingLost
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
	line := o.lineOf(r.Start)
	before := strings.TrimSpace(o.Text[o.starts[line-1]:r.Start])
	if before != "" {
		return strings.HasSuffix(before, "{") || before == "..." || before == "pass"
	}
	inComment := func(line int) bool {
		if line < 1 || line >= len(o.starts) {
			return false
		}
		content := o.Lines()[line-1]
		return strings.TrimSpace(content) != "" && o.comments.Hold(o.line(line).End-len(strings.TrimLeft(content, " \t")))
	}
	return !inComment(line-1) || !inComment(line+1)
}

// A loss counts the lines of code that left and entered a file at one place.
type loss struct{ lost, gained int }

// lossAt measures an edit together with those next to it, since a diff may
// split one deletion at a brace or a blank line.
func (o *outline) lossAt(edit int) loss {
	f := o.Change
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
