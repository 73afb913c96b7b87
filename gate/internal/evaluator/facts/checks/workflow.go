package checks

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tools"
	"github.com/diffledger/diffledger/internal/lazy"
)

// A situation is an event with a cell of the matrix: one way in which a job runs.
type situation struct {
	event  *event
	cell   cell
	system string
	// inputs are those of a called workflow or an action, or nil if they are not known.
	inputs cell
	// conditions and forgiven are what the job and the step say in this situation.
	conditions []Setting
	forgiven   *Setting
}

// A block is a job or a step, with all that it takes over.
type block struct {
	frame
	situations []situation
	// narrowed is the last condition that ruled out the surest event.
	narrowed *Setting
	shell    string
	// steps are those of the job or the action.
	steps       *document.Node
	expressions map[string]*expression
}

func (b block) look(in situation) func(string) (string, bool) {
	return func(name string) (string, bool) {
		context, key, _ := strings.Cut(name, ".")
		switch {
		case context == "matrix":
			return in.cell[key], in.cell != nil && !isComputed(in.cell[key])
		case context == "inputs":
			return in.inputs[key], in.inputs != nil && !isComputed(in.inputs[key]) || strings.HasPrefix(in.event.name, "pull") && in.inputs == nil
		case context == "env":
			for variable, v := range b.env {
				if strings.EqualFold(variable, key) {
					return v.text, !isComputed(v.text)
				}
			}
		case context == "steps":
			id, _, _ := strings.Cut(key, ".")
			return "", !slices.ContainsFunc(b.steps.All(), func(step *document.Node) bool { return strings.EqualFold(step.Get("id").Text(), id) })
		case context == "needs" && strings.HasSuffix(key, ".result"):
			return "success", true
		case name == "runner.os":
			return in.system, in.system != ""
		case name == "github.event_name":
			return choose(in.event.name == "workflow_call", "pull_request", in.event.name), true
		case name == "github.ref":
			return cmp.Or(in.event.ref, "refs/pull/1/merge"), true
		case name == "github.ref_name":
			return strings.TrimPrefix(cmp.Or(in.event.ref, "1/merge"), "refs/heads/"), true
		case name == "github.event.pull_request.draft":
			return "false", true
		case name == "github.event.action":
			return "synchronize", strings.HasPrefix(in.event.name, "pull")
		}
		return "", false
	}
}

var (
	// expressions is kept for the change, since most are the same on both sides.
	expressions = facts.Derive(func(*facts.Change) map[string]*expression { return map[string]*expression{} })
	versionLike = lazy.Compile(`^[\w.+-]*\d[\w.+-]*$|^(?i:stable|beta|nightly|latest|current|lowest|highest|locked|lts.*|debug|release)$`)
)

// fill puts values in place of expressions. What is not known becomes a variable of the shell, and so
// does a version, since dropping one from a matrix is no loss.
func (b block) fill(text string, in situation) string {
	if !strings.Contains(text, "${{") {
		return text
	}
	var filled strings.Builder
	for {
		plain, rest, _ := strings.Cut(text, "${{")
		source, rest, found := strings.Cut(rest, "}}")
		if !found || filled.Len() > document.MaxSize {
			return filled.String() + text
		}
		filled.WriteString(plain)
		if b.expressions[source] == nil {
			b.expressions[source] = parseExpression(source)
		}
		if r := b.expressions[source].evaluate(b.look(in)); r.known && (!strings.Contains(source, "matrix.") || !versionLike.MatchString(r.text)) {
			filled.WriteString(r.text)
		} else {
			isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && r != '_' || r > unicode.MaxASCII }
			names := strings.FieldsFunc("expression "+strings.ReplaceAll(source, "-", "_"), isSeparator)
			filled.WriteString("${" + names[len(names)-1] + "}")
		}
		text = rest
	}
}

var boundName = lazy.Compile(`(^|_)(MAX|MIN|CASES|CHECKS|RETRIES)(_|$)`)

// fillVariable is fill for a variable, which keeps a number if its name says that it is a bound, not a version.
func (b block) fillVariable(name, text string, in situation) string {
	if strings.Contains(text, "matrix.") && boundName.MatchString(name) {
		if r := parseExpression(text).evaluate(b.look(in)); r.known {
			return r.text
		}
	}
	return b.fill(text, in)
}

// restrain applies the `if` and the `continue-on-error` of a job or a step to each situation.
func (b block) restrain(n *document.Node, owner string, forgivable bool) block {
	condition, forgiving := n.Get("if"), n.Get("continue-on-error")
	if condition.Text() == "" && forgiving.Text() == "" {
		return b
	}
	describe := func(key Key, n *document.Node) Setting {
		return restraint(key, Place{b.site.Path, n.Line}, owner, n.Key+": "+parseExpression(n.Value).text)
	}
	runs, mayFail := parseExpression(cmp.Or(condition.Text(), "true")), parseExpression(cmp.Or(forgiving.Text(), "false"))
	var kept []situation
	for _, in := range b.situations {
		r := runs.evaluate(b.look(in))
		if r.isFalse() {
			continue
		}
		for _, clause := range r.clauses {
			// What tells the cells of a matrix apart only spreads a check over them.
			if s := describe(Condition, condition); !strings.Contains(strings.Join(clause, " "), "matrix.") && !strings.Contains(clause[0], "runner.") {
				s.Item = strings.Join(slices.Compact(slices.Sorted(slices.Values(clause))), " || ")
				in.conditions = append(slices.Clip(in.conditions), s)
			}
		}
		if r := mayFail.evaluate(b.look(in)); forgivable && !r.isFalse() && (r.known || !strings.Contains(mayFail.text, "matrix.")) {
			forgiven := describe(FailureIgnored, forgiving)
			in.forgiven = &forgiven
		}
		kept = append(kept, in)
	}
	if kept == nil {
		b.frame = b.restrained(describe(Disabled, condition))
		return b
	}
	if kept[0].event.rank < b.situations[0].event.rank {
		ruledOut := describe(Disabled, condition)
		b.narrowed = &ruledOut
	}
	b.situations = kept
	return b
}

// settle returns the frame of a command that runs in some situations, by the surest of them.
func (b block) settle(situations []situation) frame {
	best := slices.MinFunc(situations, func(x, y situation) int {
		return cmp.Or(choose(x.forgiven == nil, 0, 1)-choose(y.forgiven == nil, 0, 1), y.event.rank-x.event.rank, len(x.conditions)-len(y.conditions))
	})
	restraints := slices.Clone(best.event.settings)
	if best.event.rank > bySchedule {
		restraints = append(restraints, best.conditions...)
	}
	if b.narrowed != nil && best.event.rank < beforeMerging {
		restraints[0].Place, restraints[0].Owner, restraints[0].Shown = b.narrowed.Place, b.narrowed.Owner, b.narrowed.Shown
	}
	if best.forgiven != nil {
		restraints = append(restraints, *best.forgiven)
	}
	systems := map[string]bool{}
	for _, in := range situations {
		if in.event.rank == best.event.rank && in.forgiven == nil {
			systems[in.system], b.cells = true, append(slices.Clip(b.cells), in.cell.name())
		}
	}
	for _, system := range slices.Sorted(maps.Keys(systems)) {
		s := Setting{Place: Place{b.site.Path, b.steps.Line}, Key: Systems, Item: system, Strength: on, Owner: b.entry.Name, Shown: "tests on " + system}
		if system == "" {
			s.Strength = Unknown
		}
		restraints = append(restraints, s)
	}
	return b.restrained(restraints...)
}

func (s *Survey) enterWorkflow(f *facts.File) {
	root, _ := parse(f, "") // Unreadable tells of an error
	events := eventsOf(f.Path, root.Get("on"))
	if events[0].name == "workflow_call" && s.isCalled(f.Path) {
		events = events[1:]
		if events[0].rank == byHand {
			return
		}
	}
	b := block{expressions: expressions(s.side.Change)}
	for i := range events {
		b.situations = append(b.situations, situation{event: &events[i]})
	}
	b.entry = Entry{Stage: InCI, Optional: events[0].rank == byHand}
	if events[0].name == "workflow_call" {
		b.entry.Stage = OnDemand // only another repository can call it
	}
	first := len(s.Runs)
	s.runWorkflow(f, root, b)
	// Where no change starts a workflow, what is only named like a check is most often a bot.
	if events[0].rank <= bySchedule || events[0].name == "pull_request_target" {
		for _, r := range s.Runs[first:] {
			if r.Tool == nil {
				r.Kind = ""
			}
		}
	}
}

// isCalled reports whether another workflow of the repository calls one.
func (s *Survey) isCalled(name string) bool {
	return slices.ContainsFunc(Below(allPaths(s.side), folderOf(name)), func(other string) bool {
		return other != name && strings.Contains(s.side.Open(other).Text, "/"+name)
	})
}

func (s *Survey) runWorkflow(f *facts.File, root *document.Node, b block) {
	b.site, b.env = Site{Path: f.Path}, nil
	b = b.withDefaults(root)
	for _, job := range root.Get("jobs").All() {
		inner := b
		if inner.site.Name = "job " + job.Key; len(b.calls) == 0 {
			inner.entry.Site = inner.site
		}
		if !inner.isInside(inner.site) && s.spend(b.frame) {
			s.visit(inner.site, job.Key+" "+job.Get("name").Text(), func() { s.runJob(root.Get("jobs"), job, inner) })
		}
	}
}

// withDefaults takes the variables, the shell and the folder of a workflow or a job.
func (b block) withDefaults(n *document.Node) block {
	for _, v := range n.Get("env").All() {
		b.env = b.env.with(v.Key, value{word{Place{b.site.Path, v.Line}, v.Value}, true})
	}
	b.shell = cmp.Or(n.Get("defaults", "run", "shell").Text(), b.shell)
	b.folder = cmp.Or(n.Get("defaults", "run", "working-directory").Text(), b.folder)
	return b
}

var reactsToFailure = lazy.Compile(`always\(\)|cancelled\(\)|failure\(\)`)

func (s *Survey) runJob(jobs, job *document.Node, b block) {
	b = b.withDefaults(job)
	b.steps = cmp.Or(job.Get("steps"), job)
	// A job is skipped with any that it needs.
	needed := []*document.Node{job}
	for i := 0; i < len(needed) && i < maxWrapped; i++ {
		for _, name := range needed[i].Get("needs").Texts() {
			if other := jobs.Get(name); other != nil && !slices.Contains(needed, other) && !reactsToFailure.MatchString(needed[i].Get("if").Text()) {
				needed, b = append(needed, other), b.restrain(other, "job "+name, false)
			}
		}
	}
	var situations []situation
	cells := cellsOf(job.Get("strategy", "matrix"))
	for _, in := range b.situations {
		for _, c := range cells[:min(len(cells), max(8*maxCells+1-len(situations), 0))] {
			in.cell = c
			in.system = systemOf(b.fill(strings.Join(job.Get("runs-on").Texts(), " "), in), job.Get("runs-on").Texts(), c)
			situations = append(situations, in)
		}
	}
	if situations == nil || len(situations) > 8*maxCells {
		s.Cut = s.Cut || situations != nil
		return
	}
	b.situations = situations
	first := len(s.Runs)
	if b = b.restrain(job, b.site.Name, true); job.Get("uses") != nil {
		s.runStep(job, b)
		return
	}
	s.runSteps(b)
	surroundings := slices.Concat(job.Get("container").Texts(), job.Get("services").Texts())
	for _, r := range s.Runs[first:] {
		if r.Variables = append(r.Variables, surroundings...); r.Kind == tools.Build && len(surroundings) < maxWrapped {
			surroundings = append(surroundings, r.Call().Text)
		}
	}
	markCells(s.Runs[first:], cells, b.site.Name)
}

// systemOf names the system of a runner, or returns "" if it is not known.
func systemOf(filled string, labels []string, c cell) string {
	for _, label := range labels {
		for name, text := range c {
			if strings.Contains(strings.ToLower(label), "matrix."+name+" ") || strings.Contains(strings.ToLower(label), "matrix."+name+"}") {
				filled = strings.Replace(filled, "${", text+" ", 1)
			}
		}
	}
	switch filled = strings.ToLower(filled); {
	case strings.Contains(filled, "win"):
		return "Windows"
	case strings.Contains(filled, "mac"):
		return "macOS"
	case filled == "" || strings.Contains(filled, "$"):
		return ""
	}
	return "Linux"
}

var passesOnFailure = lazy.Compile(`\bexit +[^ 0]|setFailed`)

func (s *Survey) runSteps(b block) {
	if b.steps.Kind != document.List {
		return
	}
	for i, step := range b.steps.Children {
		first, _, _ := strings.Cut(strings.TrimSpace(step.Get("run").Text()), "\n")
		site := Site{b.site.Path, "step " + cmp.Or(step.Get("name").Text(), first, step.Get("uses").Text())}
		inner := b
		for _, v := range step.Get("env").All() {
			inner.env = inner.env.with(v.Key, value{word{Place{b.site.Path, v.Line}, v.Value}, true})
		}
		// A later step may fail for this one, or run it again.
		forgivable := true
		if id := step.Get("id").Text(); id != "" && step.Get("continue-on-error") != nil {
			forgivable = !slices.ContainsFunc(b.steps.Children[i+1:], func(later *document.Node) bool {
				text := strings.Join(later.Texts(), "\n")
				return strings.Contains(text, "steps."+id+".outcome") && passesOnFailure.MatchString(text)
			})
		}
		if s.spend(b.frame) {
			s.visit(site, step.Get("name").Text(), func() { s.runStep(step, inner.restrain(step, site.Name, forgivable)) })
		}
	}
}

// runStep runs a step once for each way in which the matrix fills it in.
func (s *Survey) runStep(step *document.Node, b block) {
	if name, _, _ := strings.Cut(step.Get("uses").Text(), "@"); name != "" && !strings.Contains(name, ".github/") && localPath(name) == "" {
		if tool := tools.ForAction(name); tool == nil && step.Get("with", "run") == nil && step.Get("with", "command") == nil || tool != nil && tool.Role == tools.Chore {
			return
		}
	}
	folder := cmp.Or(step.Get("working-directory").Text(), step.Get("with", "working-directory").Text(), b.folder)
	varying := []string{step.Get("run").Text(), folder}
	varying = append(varying, step.Get("with").Texts()...)
	var bounds []string
	for name, v := range b.env {
		if strings.Contains(v.text, "matrix.") && boundName.MatchString(name) {
			bounds = append(bounds, name)
		} else if strings.Contains(v.text, "matrix.") && (strings.Contains(varying[0], name) || name == strings.ToUpper(name)) {
			varying = append(varying, v.text)
		}
	}
	slices.Sort(varying)
	slices.Sort(bounds)
	source := strings.Join(slices.DeleteFunc(varying, func(text string) bool { return !strings.Contains(text, "${{") }), "\x00")
	groups := map[string][]situation{}
	var order []string
	for _, in := range b.situations {
		key := b.fill(source, in)
		for _, name := range bounds {
			key += "\x00" + b.fillVariable(name, b.env[name].text, in)
		}
		// Only the surest event says how a command is filled in.
		if in.event.rank < b.situations[0].event.rank && groups[key] == nil {
			continue
		}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], in)
	}
	for _, key := range order {
		inner, in := b, groups[key][0]
		inner.situations, inner.folder = groups[key], joinFolder("", b.fill(folder, in))
		inner.env = maps.Clone(b.env)
		for name, v := range b.env {
			v.text = b.fillVariable(name, v.text, in)
			inner.env[name] = v
		}
		if run := step.Get("run"); run != nil {
			shell := cmp.Or(step.Get("shell").Text(), b.shell)
			if shell != "" && !strings.Contains(shell, "sh") && shell != "cmd" && !isComputed(strings.ReplaceAll(shell, "{0}", "")) {
				continue // a program in another language
			}
			options := choose(shell == "" && in.system != "Windows" || shell == "sh", "-e", choose(strings.Contains(shell, "{0}"), shell, "-eo pipefail"))
			line := run.Line + choose(strings.Contains(run.Value, "\n"), 1, 0)
			s.script(scriptAt(Place{b.site.Path, line}, b.fill(run.Value, in), options), inner.settle(inner.situations))
		} else if step.Get("uses") != nil {
			s.runUses(step, inner)
		}
	}
}

// localPath returns the path of an action or a workflow that is in the repository, or "".
func localPath(uses string) string {
	if strings.HasPrefix(uses, "./") || strings.HasPrefix(uses, "$/") {
		return path.Clean(uses[2:])
	}
	return ""
}

func isAction(name string) bool {
	return path.Base(name) == "action.yml" || path.Base(name) == "action.yaml"
}

// runUses follows an action or a workflow of the repository, and judges another by its name.
func (s *Survey) runUses(step *document.Node, b block) {
	uses := step.Get("uses")
	name, _, _ := strings.Cut(uses.Value, "@")
	b.frame = b.calling(uses.Line, name)
	if local := localPath(name); local != "" {
		if f := cmp.Or(open(s.side, local), open(s.side, path.Join(local, "action.yml")), open(s.side, path.Join(local, "action.yaml"))); f != nil {
			s.runLocal(f, step, b)
			return
		}
	}
	at, in := b.settle(b.situations), b.situations[0]
	tool := tools.ForAction(name)
	if strings.Contains(name, "/.github/workflows/") {
		kind, aid := tools.KindOfName(strings.TrimSuffix(path.Base(name), path.Ext(name)))
		if kind != "" || !aid && !choreWorkflow.MatchString(path.Base(name)) {
			s.add(&Run{Name: name, Opaque: true, Kind: cmp.Or(kind, tools.Everything)}, at)
		}
		return
	}
	if tool == nil || tool.Role == tools.Retrier {
		if tool != nil && step.Get("with", "retry_on").Text() != "timeout" {
			at = at.restrained(restraint(Retries, Place{b.site.Path, uses.Line}, "", name))
		}
		// Actions that retry or wrap a command take it as an input.
		if command := cmp.Or(step.Get("with", "run"), step.Get("with", "command")); command != nil {
			s.script(scriptAt(Place{b.site.Path, command.Line}, b.fill(command.Value, in), "-e"), at)
		}
		return
	}
	var arguments []word
	for _, input := range step.Get("with").All() {
		place, text := Place{b.site.Path, input.Line}, b.fill(input.Value, in)
		if key := tools.Normal(input.Key); key == "args" || key == "extra-args" {
			arguments = append(arguments, wordsAt(place, splitWords(text))...)
		} else if key != "version" {
			arguments = append(arguments, word{place, "--" + key + "=" + text})
		}
	}
	if tool.Role == tools.Hooks && step.Get("with", "extra_args") == nil && step.Get("with", "extra-args") == nil {
		arguments = append(arguments, word{at.calls[len(at.calls)-1].place(), "--all-files"})
	}
	if tool.Checks != "" {
		s.runTool(tool, arguments, at)
	}
}

// choreWorkflow matches the file names of called workflows that check nothing, unless the name says so too.
var choreWorkflow = lazy.Compile(`(?i)release|deploy|notif|label|stale|announce|triage|assign|docs|pages|image|docker`)

func (s *Survey) runLocal(f *facts.File, step *document.Node, b block) {
	root, _ := parse(f, "") // Unreadable tells of an error
	declared := cmp.Or(root.Get("inputs"), root.Get("on", "workflow_call", "inputs"))
	situations := slices.Clone(b.situations)
	for i, in := range situations {
		inputs := cell{}
		for _, input := range declared.All() {
			inputs[strings.ToLower(input.Key)] = input.Get("default").Text()
		}
		for _, input := range step.Get("with").All() {
			inputs[strings.ToLower(input.Key)] = b.fill(input.Value, in)
		}
		situations[i].inputs = inputs
	}
	b.situations, b.shell, b.folder = situations, "", ""
	if !isAction(f.Path) {
		s.runWorkflow(f, root, b)
	} else if b.site, b.steps = (Site{f.Path, "the action"}), root.Get("runs", "steps"); b.steps != nil && !b.isInside(b.site) {
		s.Sites[b.site] = true
		s.runSteps(b)
	}
}
