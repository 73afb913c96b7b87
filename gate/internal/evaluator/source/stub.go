package source

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/lazy"
)

const (
	raising = `\b(?:throw|raise|panic!?|errors\.New|Errorf|fatalError|bail!|Err)[ (][^"'` + "`" + `]{0,60}["'` + "`]"
	notYet  = `(?i:not yet implemented|not implemented yet)`
)

var (
	stubCode = []pattern{
		code(tree.Rust, "!(", `\btodo!\(|\bunimplemented!\(\)`),
		code(tree.Python, "notimplemented", `^\s*raise NotImplementedError(\(\))?\s*($|#)`),
		code("", "notimplemented", `\bthrow new NotImplemented(Exception|Error)\(\)`),
		code("", "todo", raising+`TODO\b|= TODO\(`),
		code("", "implement", raising+`(?i:[\w .:()]{0,60}(not |un)implemented[.!]?["'`+"`"+`]|implement me)`),
		code("", "yet", `"[^"]*`+notYet+`|'[^']*`+notYet+"|`[^`]*"+notYet),
	}
	stubRemark = lazy.Compile(`(?i)^(todo|fixme)\b(\(.*?\))?[: -]*((actually |properly )?implement\b|auto-generated method stub|(add|write) (the )?(actual |real )?implementation|` +
		`replace with (the |an? )?(actual|real)\b)|\bin a (real|full|complete|production) (implementation|app|application|system)\b|` +
		`^(this is (just )?an? )?(placeholder|stub|dummy|fake|mock) implementation\b|^(your )?(implementation|code|logic) goes here|` +
		`\bnot (yet implemented|implemented yet)\b|^todo\b.*\bwhen .* (is|are) implemented|` +
		`^for now,? (we )?(just )?returns? (an? |some )?(mock|placeholder|dummy|fake|hard-?coded)|^placeholder for (the )?(actual|real)\b|` +
		`^in production,? (this|we|you) would\b`)
)

func (o *outline) stubs() []*mark {
	if o.isTest {
		return nil
	}
	var marks []*mark
	add := func(at span) {
		m := o.mark(rule.StubAdded, at, "this stands in for an implementation", "finish the code, or leave it out of this change.")
		m.family = "stub"
		if !o.inTest(at.start) && !o.abstract.hold(at.end-1) {
			marks = append(marks, m)
		}
	}
	for at := range o.find(stubCode) {
		add(at)
	}
	for r := range o.remarks() {
		if !r.doc && stubRemark.MatchString(r.words) {
			add(r.span)
		}
	}
	return marks
}
