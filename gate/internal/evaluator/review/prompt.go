package review

import (
	"crypto/sha256"
	_ "embed" // for promptText
	"errors"
	"fmt"
	"strings"
	"text/template"

	"github.com/diffledger/diffledger/gate/internal/evaluator/review/answer"
)

//go:embed prompt.txt
var promptText string

// Prompt returns the prompt for a whole change, and a note on each group of
// files that it cannot show.
func (p *Plan) Prompt() (prompt string, notes []string, err error) {
	notes = p.notes()
	if len(p.parts) == 0 {
		return "", nil, errors.New(strings.Join(append([]string{"the change has nothing to show a reviewer"}, notes...), "; "))
	}
	whole := p.whole()
	prompt, err = whole.prompt(1, 1)
	return prompt, notes, err
}

// prompt writes the prompt for this part, which is one of so many.
func (p *part) prompt(number, parts int) (string, error) {
	var diff, prompt strings.Builder
	for _, e := range p.excerpts {
		diff.WriteString(e.heading)
		for _, r := range e.rows {
			diff.WriteString(r.String())
		}
	}
	form, err := template.New("prompt").Parse(promptText)
	if err != nil {
		return "", err
	}
	// A diff cannot hold its own hash, so it cannot close the boundary.
	sum := sha256.Sum256([]byte(diff.String()))
	err = form.Execute(&prompt, struct {
		Boundary, Diff, NoIssues, ItemShape string
		Part, Parts, MaxItems, MaxFindings  int
	}{
		Boundary: fmt.Sprintf("DIFF-%x", sum[:16]), Diff: diff.String(), Part: number, Parts: parts,
		NoIssues: answer.NoIssues, ItemShape: answer.ItemShape, MaxItems: answer.MaxItems, MaxFindings: answer.MaxFindings,
	})
	return prompt.String(), err
}
