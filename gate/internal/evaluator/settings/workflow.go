package settings

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

func (s *sheet) readWorkflow(root *node) {
	s.readVariables(root.get("env").all())
	for _, job := range root.get("jobs").all() {
		s.readJob(job)
	}
	events := eventsOf(root.get("on"))
	gates := slices.ContainsFunc(events, func(e *node) bool { return gatingEvent.MatchString(e.key) && !onlyTags(e) })
	watches := slices.ContainsFunc(events, func(e *node) bool { return e.key == "schedule" || e.key == "pull_request_target" })
	for _, r := range s.runs {
		// On these events, a script that is only named like a check is most often a bot.
		if !gates && r.kind == anything {
			r.kind = other
		}
		r.optional = !gates && !watches
	}
	if slices.ContainsFunc(s.runs, func(r *run) bool { return r.kind != other }) {
		s.readTriggers(events)
	}
}

func (s *sheet) readJob(job *node) {
	at := restrain(site{place: "job " + job.key}, "job "+job.key, job)
	at.folder = tidy(job.get("defaults", "run", "working-directory").text())
	first := len(s.runs)
	s.readEnvironment(job.get("env"), job)
	s.readUses(job, at)
	for _, step := range job.get("steps").all() {
		s.readStep(step, job, at)
	}
	if slices.ContainsFunc(s.runs[first:], func(r *run) bool { return r.kind != other }) {
		systems := strings.ToLower(strings.Join(slices.Concat(job.get("runs-on").texts(), job.get("strategy", "matrix").texts()), " "))
		for _, system := range []string{"windows", "macos"} {
			if strings.Contains(systems, system) {
				s.add("", checksOn(system, s.runs[first:])...)
			}
		}
	} else if name := job.key + " " + job.get("name").text(); kindOfTask(name) != other {
		s.addRun(command{tool: at.place}, name, at)
	}
}

// checksOn has a fact if a check counts on a system, and another if a test does: a linter there cannot stand for the tests.
func checksOn(system string, runs []*run) []fact {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return strings.Contains(r.spared, system) })
	shown := "checks on " + system
	return []fact{guard("system", system, shown), guard("system tests", system, shown)}[:depthOf(runs)]
}

func (s *sheet) readStep(step, job *node, at site) {
	name := step.get("name").text()
	script, _, _ := strings.Cut(step.get("run").text(), "\n")
	origin := "step " + cmp.Or(name, script, step.get("uses").text())
	at = restrain(at, origin, step)
	if folder := step.get("working-directory"); folder != nil {
		at.folder = tidy(folder.text())
	}
	first := len(s.runs)
	s.readEnvironment(step.get("env"), job)
	commands := s.readCommands(step.get("run").text(), at)
	s.readUses(step, at)
	skipHooks(s.runs[first:], step.get("env", "SKIP").text())
	switch {
	case len(s.runs) > first || kindOfTask(name) == other:
	case commands.canExit:
		s.addRun(command{tool: origin}, name, at)
	case commands.idleTest:
		s.addRun(command{tool: origin}, name, at.with(mayFailQuietly, origin, idleIf))
	}
}

// skipHooks gives a step's SKIP variable to its first run of pre-commit, which speaks for the rest.
func skipHooks(runs []*run, list string) {
	i := slices.IndexFunc(runs, func(r *run) bool { return strings.HasPrefix(r.tool, "pre-commit") })
	for _, hook := range entriesOf(list) {
		if i >= 0 && hook != "no-commit-to-branch" {
			runs[i].facts = append(runs[i].facts, gap("pre-commit"+leaves, hook, "SKIP: "+hook))
		}
	}
}

var (
	never = lazy.Compile(`^(false|0)$|^false *&&[^|]*$|^[^|]*&& *false$`)
	// harmless matches conditions that spread a check over a matrix, or keep it off forks, drafts and repeats.
	harmless = lazy.Compile(`^(true|always\(\)|success\(\).*|! ?cancelled\(\))$|\b(matrix\.|runner\.os|github\.repository|\.fork\b|steps\.|\.draft\b)|` +
		`^github\.event_name != '(schedule|push|pull_request_review|workflow_dispatch)'($| \|\|)`)
)

// restrain adds what a job or step says about failing and running.
func restrain(at site, origin string, n *node) site {
	if value := bare(n.get("continue-on-error").text()); value != "" && value != "false" && !strings.Contains(value, "matrix.") {
		at = at.with(mayFailQuietly, origin, "continue-on-error: "+value)
	}
	switch condition := bare(n.get("if").text()); {
	case never.MatchString(condition):
		at = at.with(disabled, origin, "if: "+condition)
	case condition != "" && !harmless.MatchString(condition):
		at = at.with(conditional, origin, "if: "+condition)
	}
	at.spared += sparedSystems(strings.ToLower(n.get("if").text()), strings.ToLower(n.get("continue-on-error").text()))
	return at
}

var systemTest = lazy.Compile(`\b(?:runner|matrix)\.[\w.-]+ *([!=]=) *'(windows|macos|ubuntu|linux)`)

// sparedSystems names the systems that a condition rules out, or on which failure is forgiven.
func sparedSystems(condition, forgiven string) string {
	var spared []string
	for _, m := range systemTest.FindAllStringSubmatch(condition, maxScopes) {
		switch {
		case strings.Contains(condition, "||") || strings.Contains(condition, "!("):
		case m[1] == "!=":
			spared = append(spared, m[2])
		default:
			spared = append(spared, strings.Replace("windows macos", m[2], "", 1))
		}
	}
	if m := systemTest.FindStringSubmatch(forgiven); m != nil && m[1] == "==" && !strings.Contains(forgiven, "&&") && !strings.Contains(forgiven, "!(") {
		spared = append(spared, m[2])
	}
	return strings.Join(spared, " ")
}

// bare returns a value without the braces of an expression.
func bare(value string) string {
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(value), "${{"), "}}"))
}

// readEnvironment reads variables, with each value that the job's matrix gives them.
func (s *sheet) readEnvironment(env, job *node) {
	for _, v := range env.all() {
		values := []string{v.value}
		if name, ok := strings.CutPrefix(bare(v.value), "matrix."); ok && steersCheck(v.key) {
			values = job.get("strategy", "matrix").findAll(name).texts()
		}
		for _, value := range values {
			s.readVariables([]*node{{key: v.key, value: value}})
		}
	}
}

var (
	checkingAction = lazy.Compile(`(?i)lint|clippy|codeql-action/analyze|^pre-commit/action|dependency-review|-audit|audit-check|cargo-deny|sonar(qube|cloud)`)
	scanningAction = lazy.Compile(`(?i)scan-action|^snyk/|trufflehog|checkov`)
	helpingAction  = lazy.Compile(`(?i)setup|install|report|upload|cache|comment|annotat|matcher`)
	// choreWorkflow matches the file names of called workflows that check nothing, unless the name says so too.
	choreWorkflow = taskName(`release|deploy|publish|notify|notification|label|labeler|stale|announce`)
	// steeringInputs are read as the flags of the same name.
	steeringInputs = words("only-new-issues exit-code fail-on-error fail-build fail-level")
)

// readUses records an action or a called workflow that is a check, or may hold one.
func (s *sheet) readUses(n *node, at site) {
	name, _, _ := strings.Cut(n.get("uses").text(), "@")
	if name == "" || helpingAction.MatchString(name) {
		return
	}
	arguments := splitWords(n.get("with", "args").text())
	for _, input := range n.get("with").all() {
		if slices.Contains(steeringInputs, normal(input.key)) {
			arguments = append(arguments, "--"+normal(input.key)+"="+input.value)
		}
	}
	c := commandIn(name, other, arguments)
	switch {
	case strings.Contains(name, ".github/"):
		c = command{name, other, nil}
		if strings.Contains(name, "/workflows/") && !choreWorkflow.MatchString(path.Base(name)) || kindOfScript(name) != other {
			c.kind = anything
		}
	case c.kind == other && checkingAction.MatchString(name):
		c.kind = lint
	case c.kind == other && scanningAction.MatchString(name):
		c.kind = security
	case c.kind == other:
		// Actions that retry or wrap a command take it as an input.
		for _, input := range []string{"run", "command"} {
			s.readCommands(n.get("with", input).text(), at)
		}
		return
	}
	s.addRun(c, name, at)
}

var gatingEvent = lazy.Compile(`^(pull_request|push|merge_group|workflow_call)$`)

// eventsOf gives the three spellings of `on` one shape.
func eventsOf(on *node) []*node {
	var events []*node
	for _, e := range append([]*node{{value: on.text()}}, on.all()...) {
		events = append(events, &node{key: cmp.Or(e.key, e.value), parts: e.parts})
	}
	return events
}

func onlyTags(event *node) bool { return event.get("tags") != nil && event.get("branches") == nil }

// The origin and the keys of a workflow's triggers.
const (
	theWorkflow  = "the workflow"
	trigger      = "trigger"
	triggerPaths = "trigger paths"
)

// readTriggers records how surely a change meets the workflow. Only the surest
// event counts: a check on pull requests loses nothing when pushes stop repeating it.
func (s *sheet) readTriggers(events []*node) {
	for rank, names := range [][]string{{"pull_request", "pull_request_target"}, {"workflow_call"}, {"push", "merge_group"}, {"schedule"}} {
		i := slices.IndexFunc(events, func(e *node) bool { return slices.Contains(names, e.key) && !onlyTags(e) })
		if i < 0 {
			continue
		}
		event := events[i]
		facts := []fact{{key: trigger, strength: []float64{3, 3, 2, 1}[rank], unset: math.NaN(), shown: "on: " + event.key, needle: event.key}}
		for _, f := range append(facts, filters(names[0], event)...) {
			f.origin = theWorkflow
			s.add("", f)
		}
		return
	}
	s.add("", fact{key: trigger, unset: math.NaN(), shown: "no automatic trigger", needle: "on:", origin: theWorkflow})
}

// filters reads the lists that limit an event.
func filters(name string, event *node) []fact {
	var facts []fact
	if types := event.get("types").texts(); name == "pull_request" && types != nil && !slices.Contains(types, "synchronize") {
		facts = append(facts, gap("trigger types", "", "types: "+strings.Join(types, ", ")).at("types"))
	}
	for _, kept := range []struct{ list, key string }{{"branches", "trigger " + name + " branches"}, {"paths", triggerPaths}} {
		list, key, entries := kept.list, kept.key, event.get(kept.list).texts()
		if entries == nil {
			entries = []string{"**"}
		}
		for _, entry := range event.get(list + "-ignore").texts() {
			if !strings.HasPrefix(entry, "!") {
				entries = append(entries, "!"+entry)
			}
		}
		for _, entry := range entries {
			if left, negated := strings.CutPrefix(entry, "!"); negated && !prose.MatchString(left) {
				facts = append(facts, excludes.facts(key+" not", tidy(left), "", event.key+" ignores "+left)...)
			} else if !negated {
				facts = append(facts, filter(key, list, entry, event.key))
			}
		}
	}
	return facts
}

var (
	prose = lazy.Compile(`(?i)\.(txt|rst|png|svg|jpg)$|LICENSE|README|CHANGELOG|\.gitignore|_TEMPLATE|` +
		`NOTICE|CODEOWNERS|AUTHORS|FUNDING|dependabot|renovate|\.editorconfig|\.gitattributes`)
	mainBranch = lazy.Compile(`^(main|master|trunk)$`)
)

func filter(key, list, entry, event string) fact {
	f := guard(key, tidy(entry), event+" "+list+": "+entry)
	if list == "branches" && mainBranch.MatchString(entry) {
		f.scope = "" // what reaches the main branch is still checked
	}
	f.partial = true
	return f
}
