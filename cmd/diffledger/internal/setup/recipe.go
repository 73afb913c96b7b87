package setup

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/internal/shell"
)

// recipe returns a language's `tests` as YAML.
func recipe(l gate.LanguageProposal) string {
	script := func(commands []string) string {
		if l.Folder != "." {
			commands = slices.Concat([]string{shell.Join("cd", "./"+l.Folder)}, commands)
		}
		if len(commands) == 1 {
			return commands[0]
		}
		return "|\n    " + strings.Join(commands, "\n    ")
	}
	return "tests:\n  image: " + l.Image + "\n  setup: " + script(l.Setup) + "\n  run: " + script(l.Run) + "\n  format: " + l.Format + "\n"
}
