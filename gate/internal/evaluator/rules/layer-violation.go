package rules

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/layers"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

var _ = define(definition{
	id: "layer-violation", level: card.LevelFail, check: Layers,
	doc: "The change adds an import that the policy's `layers` forbid, moves a file into a layer where one of its imports is " +
		"forbidden, or makes an existing import resolve to a forbidden layer. A layer may import the layers listed before it " +
		"and those that its `also` names. Violations that the base already has, files in no layer, and text in strings or " +
		"comments are not reported. Invert the dependency: declare an interface in the earlier layer, and let the later one " +
		"implement it or pass it in.",
	find: layerViolation,
})

func layerViolation(p *pass) {
	if len(p.policy.Layers) == 0 {
		*p.result = rule.Skip("the policy has no `layers`")
		return
	}
	found := layers.Check(p.Change, p.policy.Layers)
	for _, v := range found.Violations {
		p.report(forbiddenImport(p, v))
	}
	for _, f := range found.Unread {
		old := f.Change.Old
		p.NoteUnread(facts.Unread{
			File: f.Change, Cause: fmt.Sprintf("it is larger than %d MiB", tree.MaxFileSize>>20),
			Already: old != nil && old.Unread == f.Unread && old.Path == f.Path,
		})
	}
	if f := found.Unfollowed; f != nil {
		p.NoteUnread(facts.Unread{File: f, Cause: fmt.Sprintf("it may lead the imports of other files into another layer, and they are more than %d files or %d MiB",
			layers.MaxImporters, layers.MaxImporterSize>>20)})
	}
	for _, f := range found.Broken {
		p.result.Notes = append(p.result.Notes, f.Path+" does not parse in full; the imports that do were checked")
	}
	for _, manifest := range found.Unparsed {
		p.result.Notes = append(p.result.Notes, manifest+" could not be parsed; imports were resolved without it")
	}
	p.result.Detail = text.Count(found.Checked, "changed source file") + " held to " + text.Count(len(p.policy.Layers), "layer")
}

func forbiddenImport(p *pass, v layers.Violation) rule.Hit {
	subject, otherwise := fmt.Sprintf("layer %q", v.From), "move the code that needs it into a layer that may use it"
	if v.Moved {
		subject = fmt.Sprintf("this file moves from %s into layer %q, which", v.File.Change.Old.Path, v.From)
		otherwise = "move the file back"
	}
	if v.After != "" {
		subject = fmt.Sprintf("after the change to %s, this file's import leads elsewhere: %s", p.Quote(v.After), subject)
		otherwise = "undo that change"
	}
	may := "no other layer"
	if len(v.Usable) > 0 {
		quoted := make([]string, len(v.Usable))
		for i, name := range v.Usable {
			quoted[i] = strconv.Quote(name)
		}
		may = "only " + strings.Join(quoted, ", ")
	}
	return rule.Hit{
		Path: v.File.Path, Line: v.Line, Content: v.Import,
		Message: fmt.Sprintf("%s may not import layer %q, but `%s` leads to %s; %q may use %s",
			subject, v.To, p.Quote(v.Import), p.Quote(v.Target), v.From, may),
		Fix: fmt.Sprintf("invert the dependency: declare the type or interface that this code needs in %q, and let %q"+
			" implement it or pass it in. Or %s. If neither fits the task, stop and ask a maintainer.", v.From, v.To, otherwise),
	}
}
