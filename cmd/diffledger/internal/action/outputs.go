package action

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/report"
	"github.com/diffledger/diffledger/gate/card"
)

// summaryLimit leaves the runner room for its masks: it discards a summary of over 1 MiB whole.
const summaryLimit = 1_000_000

// output is one of the step's outputs.
type output struct{ name, value string }

// setOutputs writes the file itself: go-githubactions panics where it cannot.
func (s *step) setOutputs(outputs []output) error {
	return s.appendTo("GITHUB_OUTPUT", func(w io.Writer) error {
		for _, o := range outputs {
			if _, err := fmt.Fprintf(w, "%s=%s\n", o.name, inert(o.value)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *step) writeSummary(c card.Card) error {
	return s.appendTo("GITHUB_STEP_SUMMARY", func(w io.Writer) error { return report.Markdown(w, c, summaryLimit) })
}

// appendTo adds to the file that one of the runner's variables names, if it is set.
func (s *step) appendTo(variable string, write func(io.Writer) error) error {
	path := s.getenv(variable)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	return errors.Join(write(file), file.Close())
}
