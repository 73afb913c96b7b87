package dependency

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// Script is code of the project's own that runs when it is installed.
type Script struct {
	// Command is empty for a script that is a whole file.
	Name, Command string
	Line          int
	// Called marks one that runs only because another names it.
	Called bool
	// Runs has the files that it starts, relative to the manifest's folder, and perhaps without their extensions.
	Runs []string
}

var nextCommand = lazy.Compile(`&&|\|\||[;\n]`)

// Commands splits a script into the words of each command.
func Commands(script string) (all [][]string) {
	for _, command := range nextCommand.Split(script, -1) {
		if words := strings.Fields(command); len(words) > 0 && words[0] != "true" {
			all = append(all, words)
		}
	}
	return all
}

var buildWord = lazy.Compile(`(?i)build|compile|bundle`)

// IsBuild reports whether the name of a script says that it builds the project. Editing one is everyday work.
func IsBuild(name string) bool { return buildWord.MatchString(path.Base(name)) }

var (
	shells = []string{"sh", "bash", "zsh", "pwsh"}
	// preloads are the flags that name a file to run before the script.
	preloads = []string{"-r", "--require", "--import", "--loader"}
)

// FilesRun returns what a script starts, by its path or by way of a shell or one of these interpreters. Builds are left out.
func FilesRun(script string, interpreters ...string) (files []string) {
	for _, words := range Commands(script) {
		interpreted := false
		for i, word := range words {
			switch word = strings.Trim(word, `"'()`); {
			case slices.Contains(shells, word) || slices.Contains(interpreters, word):
				interpreted = true
			case word == "" || word[0] == '-' || strings.Contains(word, "=") || interpreted && word == "run":
			case interpreted || i == 0 && strings.Contains(word, "/"):
				if !IsBuild(word) {
					files = append(files, word)
				}
				interpreted = interpreted && slices.Contains(preloads, words[i-1])
			}
		}
	}
	return files
}
