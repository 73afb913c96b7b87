package npm

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/dependency"
)

const (
	installScripts facts.Words = "preinstall install postinstall prepublish preprepare prepare postprepare dependencies pnpm:devPreinstall"
	// scriptRunners take the names of a manifest's scripts.
	scriptRunners facts.Words = "npm pnpm yarn bun run-s run-p npm-run-all"
	scriptEndings facts.Words = ".js .cjs .mjs .ts .cts .mts .sh .bash .ps1 .py"
)

var interpreters = strings.Fields("node tsx ts-node bun deno zx jiti esno babel-node python python3")

// readScripts returns the scripts that run at install, and after them those that they call, builds aside.
func readScripts(table *document.Node) (scripts []dependency.Script) {
	uncalled := map[string]*document.Node{}
	add := func(n *document.Node, called bool) {
		delete(uncalled, n.Key)
		scripts = append(scripts, dependency.Script{Name: n.Key, Command: n.Value, Line: n.Line, Called: called, Runs: dependency.FilesRun(n.Value, interpreters...)})
	}
	for _, n := range table.All() {
		if installScripts.Has(n.Key) && n.Value != "" {
			add(n, false)
		} else if n.Value != "" {
			uncalled[n.Key] = n
		}
	}
	for i := 0; i < len(scripts); i++ {
		for _, name := range calledBy(scripts[i].Command) {
			for _, each := range []string{"pre" + name, name, "post" + name} {
				if n := uncalled[each]; n != nil {
					add(n, true)
				}
			}
		}
	}
	return scripts
}

// calledBy returns the words of a script that may name others.
func calledBy(script string) (names []string) {
	for _, words := range dependency.Commands(script) {
		if at := slices.IndexFunc(words, scriptRunners.Has); at >= 0 {
			names = append(names, words[at+1:]...)
		}
	}
	return slices.DeleteFunc(names, dependency.IsBuild)
}
