package action

import (
	"errors"
	"fmt"
	"io"
	"os"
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

// summarise adds to the step's summary, which the step can do without.
func (s *step) summarise(write func(io.Writer) error) {
	if err := s.appendTo("GITHUB_STEP_SUMMARY", write); err != nil {
		s.log("cannot write the step summary: " + err.Error())
	}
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
