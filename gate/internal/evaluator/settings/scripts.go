package settings

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/shell"
)

// mainTask matches the names that tools run unasked, and skip in silence if they are gone.
var mainTask = lazy.Compile(`^(test|lint|typecheck|type-check|check-types|check)$`)

// taskSite is the site of a named script or target. It returns false for one that is no check.
func taskSite(what, name string) (site, bool) {
	isAid := taskKinds[0].name.MatchString(strings.ToLower(name)) || name == "format" || name == "fmt"
	return site{place: what + " " + name, optional: !mainTask.MatchString(name), lastDecides: true}, !isAid
}

// readTasks reads a table of named commands.
func (s *sheet) readTasks(tasks *node) {
	for _, task := range tasks.all() {
		if at, ok := taskSite("script", task.key); ok {
			s.readCommands(strings.Join(task.texts(), " &&\n"), at)
		}
	}
}

func (s *sheet) readPackage(root *node) {
	s.readTasks(root.get("scripts"))
	for _, hook := range root.get("lint-staged").texts() {
		s.readCommands(hook, site{place: "lint-staged"})
	}
	s.readTool("eslint", root.get("eslintConfig"))
	s.readTool("jest", root.get("jest"))
	s.readTool("nyc", root.get("nyc"))
	s.readTool("nyc", root.get("c8"))
}

func (s *sheet) readScript() {
	// A script that is deleted fails loudly wherever it is still called.
	at := site{place: "the script", optional: true}
	script := s.readCommands(s.version.Text, at)
	shebang, _, _ := strings.Cut(s.version.Text, "\n")
	stops := script.stopsOnError || strings.HasPrefix(shebang, "#!") && strings.Contains(shebang, " -e") || readsStatus.MatchString(s.version.Text)
	if slices.ContainsFunc(s.runs, func(r *run) bool { return r.kind != other }) {
		f := fact{key: "stops on error", unset: math.NaN(), shown: "no set -e", needle: "set -", origin: at.place}
		if stops {
			f.strength, f.shown = 1, "set -e"
		}
		s.add("", f)
	}
}

var (
	makeVariable  = lazy.Compile(`^(?:export\s+)?(\w+)\s*[:?+]*=\s*(.*?)\s*(?:#.*)?$`)
	makeRule      = lazy.Compile(`^([\w][\w./%-]*)[^:=]*::?([^=#][^#]*)?(?:#.*)?$`)
	makeReference = lazy.Compile(`\$\$|\$[({]\w+[)}]`)
)

// readMakefile reads the rules of a Makefile or a justfile.
func (s *sheet) readMakefile() {
	values := map[string]string{"MAKE": "make"}
	var at site
	inCheck := false
	for line := range strings.SplitSeq(strings.ReplaceAll(s.version.Text, "\\\n", " "), "\n") {
		if recipe := strings.TrimLeft(line, " \t"); recipe != line && inCheck {
			s.readRecipe(expandMake(recipe, values), at)
		} else if m := makeVariable.FindStringSubmatch(line); m != nil {
			values[m[1]] = expandMake(m[2], values)
			s.readVariables([]*node{{key: m[1], value: unquoteWord.Replace(m[2])}})
		} else if m := makeRule.FindStringSubmatch(line); m != nil {
			if at, inCheck = taskSite("target", m[1]); inCheck {
				for prerequisite := range strings.FieldsSeq(expandMake(m[2], values)) {
					s.readCommands("make "+prerequisite, at)
				}
			}
		}
	}
}

func (s *sheet) readRecipe(recipe string, at site) {
	command := strings.TrimLeft(recipe, "@+- ")
	if prefix := recipe[:len(recipe)-len(command)]; strings.Contains(prefix, "-") {
		at = at.with(mayFailQuietly, at.place, strings.TrimSpace(recipe))
	}
	s.readCommands(command, at)
}

// expandMake fills in the variables that have a plain value.
func expandMake(text string, values map[string]string) string {
	room := 4000
	return makeReference.ReplaceAllStringFunc(text, func(reference string) string {
		if reference == "$$" {
			return "$"
		}
		name := reference[2 : len(reference)-1]
		value, known := values[name]
		if room -= len(value); known && room > 0 && !strings.Contains(value, "$(") {
			return value
		}
		return "${" + name + "}"
	})
}

func (s *sheet) readTestEnvironment(section *node) {
	at := site{place: section.key}
	if strings.EqualFold(strings.Join(section.get("ignore_outcome").texts(), ""), "true") {
		at = at.with(mayFailQuietly, at.place, "ignore_outcome")
	}
	for line := range strings.Lines(strings.ReplaceAll(strings.Join(section.get("commands").texts(), "\n"), "\\\n", " ")) {
		s.readRecipe(line, at)
	}
}

// readProject reads pyproject.toml, with the commands of the task runners that live in it.
func (s *sheet) readProject(root *node) {
	s.readTools(root.get("tool"))
	for _, commands := range root.get("tool", "tox").findAll("commands").all() {
		for _, line := range commands.parts {
			s.readCommands(shell.Join(line.texts()...), site{place: "tox"})
		}
	}
	for _, runner := range []string{"hatch", "pdm", "poe", "taskipy"} {
		for _, group := range slices.Concat(root.get("tool", runner).findAll("scripts").all(), root.get("tool", runner).findAll("tasks").all()) {
			s.readTasks(group)
		}
	}
}

var jenkinsStep = lazy.Compile(`(?m)^[^/\n]*\bsh\b[ (]*(?:script:\s*)?(?:'''((?s:.*?))'''|"""((?s:.*?))"""|'(.*?)'|"(.*?)")`)

func (s *sheet) readJenkinsfile() {
	for _, m := range jenkinsStep.FindAllStringSubmatch(s.version.Text, -1) {
		s.readCommands(strings.Join(m[1:], ""), site{place: "the pipeline"})
	}
}

func (s *sheet) readPreCommit(root *node) {
	s.tools = append(s.tools, "pre-commit")
	s.add("pre-commit", hookExclusions("pre-commit", root)...)
	for _, repository := range root.get("repos").all() {
		for _, hook := range repository.get("hooks").all() {
			s.readHook(hook)
		}
	}
}

func (s *sheet) readHook(hook *node) {
	id := hook.get("id").text()
	at := site{place: "hook " + id}
	if slices.Equal(hook.get("stages").texts(), []string{"manual"}) {
		at = at.with(disabled, at.place, "stages: [manual]")
	}
	first := len(s.runs)
	arguments := hook.get("args").texts()
	if entry := hook.get("entry").text(); entry != "" {
		s.readCommands(entry+" "+strings.Join(arguments, " "), at)
	}
	if len(s.runs) == first {
		s.addRun(commandIn(id, lint, arguments), id, at)
	}
	for _, r := range s.runs[first:] {
		r.facts = append(r.facts, hookExclusions(r.tool, hook)...)
	}
}

func hookExclusions(tool string, n *node) []fact {
	var facts []fact
	for _, pattern := range alternatives(n.get("exclude").text()) {
		if pattern != "" {
			facts = append(facts, excludes.facts(tool+leaves, tidy(pattern), "", "exclude: "+pattern)...)
		}
	}
	return facts
}

var checkerNames = slices.Sorted(maps.Keys(checkers))

// commandIn makes a command of a hook or an action, by the checker that its name mentions.
func commandIn(name string, otherwise kind, arguments []string) command {
	padded := "-" + strings.NewReplacer("/", "-", "_", "-").Replace(strings.ToLower(name)) + "-"
	for _, tool := range checkerNames {
		if strings.Contains(padded, "-"+strings.ReplaceAll(tool, " ", "-")+"-") {
			return command{tool, checkers[tool], arguments}
		}
	}
	return command{name, otherwise, arguments}
}
