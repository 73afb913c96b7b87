package privileges

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/checks"
)

// workflow follows a workflow. The scope is that of its caller's call, or has no file.
func (s *Survey) workflow(f *facts.File, sc scope) handed {
	if sc.files == nil {
		sc = sc.calling(f, nil)
	}
	root := rootOf(f)
	s.entered[f.Path] = true
	sc = s.binding(sc, "env", root.Get("env"), sc)
	shared, calledOnly := permissionsOf(f.Path, root, true), isCalledOnly(root)
	jobs := map[string]*document.Node{}
	for _, n := range root.Get("jobs").All() {
		jobs[n.Key] = n
	}
	results := map[string]handed{}
	for _, n := range inOrder(root.Get("jobs").All(), jobs) {
		if !s.spend(1) {
			return nil
		}
		j, first := s.job(f, n.Key, n.Line)
		if first {
			j.Permissions, j.CalledOnly = cmp.Or(permissionsOf(f.Path, n, false), shared), calledOnly
			j.describe(append([]*document.Node{n}, n.Get("steps").All()...))
		}
		inner := sc
		for _, name := range n.Get("needs").Texts() {
			inner = s.receiving(inner, "needs."+name+".", results[name])
		}
		inner = s.binding(inner, "env", n.Get("env"), inner)
		inner.events = passing(sc.events, n.Get("if").Text())
		// A job is skipped with any that it needs, unless its condition asks how they ended.
		if condition := n.Get("if").Text(); !status.MatchString(condition) && !strings.Contains(condition, "always()") {
			for _, name := range n.Get("needs").Texts() {
				inner.events = passing(inner.events, jobs[name].Get("if").Text())
			}
		}
		s.runners(j, n, inner)
		if results[n.Key] = s.uses(j, n, inner); n.Get("steps") != nil {
			after, _ := s.steps(j, n.Get("steps"), inner)
			results[n.Key] = s.outputs(n.Get("outputs"), after)
		}
	}
	for name, h := range results {
		sc = s.receiving(sc, "jobs."+name+".", h)
	}
	return s.outputs(root.Get("on", "workflow_call", "outputs"), sc)
}

// inOrder lists jobs so that each comes after those that it needs.
func inOrder(jobs []*document.Node, byKey map[string]*document.Node) (ordered []*document.Node) {
	seen := map[*document.Node]bool{nil: true}
	var visit func(n *document.Node)
	visit = func(n *document.Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, name := range n.Get("needs").Texts() {
			visit(byKey[name])
		}
		ordered = append(ordered, n)
	}
	for _, n := range jobs {
		visit(n)
	}
	return ordered
}

func (s *Survey) action(f *facts.File, sc scope) handed {
	root := rootOf(f)
	s.entered[f.Path] = true
	steps := root.Get("runs", "steps")
	if steps == nil {
		return nil
	}
	j, first := s.job(f, "", steps.Line)
	if first {
		j.describe(steps.Children)
	}
	if len(sc.files) == 1 {
		sc = s.binding(sc, "inputs", defaults(root.Get("inputs")), sc)
	}
	after, h := s.steps(j, steps, sc)
	maps.Copy(h, s.outputs(root.Get("outputs"), after))
	return h
}

// describe records what does not depend on who calls the job.
func (j *Job) describe(steps []*document.Node) {
	for _, step := range steps {
		if a, ok := actionOf(j.Path, step); ok {
			j.Actions = append(j.Actions, a)
		}
		name, _, _ := strings.Cut(step.Get("uses").Text(), "@")
		if text := name + strings.Join(strings.Fields(step.Get("run").Text()), " "); text != "" && !isPreparation.MatchString(name) {
			j.Steps = append(j.Steps, text)
		}
	}
}

func actionOf(file string, step *document.Node) (Action, bool) {
	uses := step.Get("uses")
	name, ref, _ := strings.Cut(strings.TrimSpace(uses.Text()), "@")
	if name == "" || name[0] == '.' || name[0] == '$' {
		return Action{}, false
	}
	if image, found := strings.CutPrefix(name, "docker://"); found && strings.LastIndex(image, ":") > strings.LastIndex(image, "/") {
		cut := strings.LastIndex(name, ":")
		name, ref = name[:cut], cmp.Or(ref, name[cut+1:])
	}
	return Action{checks.Place{Path: file, Line: uses.Line}, strings.ToLower(name), ref}, true
}

// steps returns the scope after the last step, and the variables that they have set.
func (s *Survey) steps(j *Job, steps *document.Node, sc scope) (scope, handed) {
	variables := handed{}
	for _, step := range steps.All() {
		if !s.spend(1) {
			break
		}
		inner := s.binding(sc, "env", step.Get("env"), sc)
		inner.events = passing(sc.events, step.Get("if").Text())
		var h handed
		if run := step.Get("run"); run != nil {
			s.script(j, run, inner)
			h = s.handedBy(run, inner)
		} else {
			h = s.uses(j, step, inner)
		}
		sc = s.receiving(sc, "steps."+step.Get("id").Text()+".", h)
		for name, origins := range h {
			if strings.HasPrefix(name, "env.") {
				variables[name] = origins
			}
		}
	}
	return sc, variables
}

// uses follows what a step or a job calls.
func (s *Survey) uses(j *Job, n *document.Node, sc scope) handed {
	if a, ok := actionOf(sc.place(0).Path, n); ok {
		s.remote(j, a, n, sc)
		return s.handedBy(n.Get("with", "script"), sc)
	}
	f := checks.Local(s.side, n.Get("uses").Text())
	if f == nil || slices.Contains(sc.files, f.Path) {
		return nil
	}
	if s.Cut = s.Cut || len(sc.files) > maxDepth; s.Cut {
		return nil
	}
	root := rootOf(f)
	if root.Get("jobs") == nil {
		inner := sc.calling(f, []string{"env"})
		inner = s.binding(inner, "inputs", defaults(root.Get("inputs")), inner)
		return s.action(f, s.binding(inner, "inputs", n.Get("with"), sc))
	}
	inner := sc.calling(f, []string{"secrets"})
	inner = s.binding(inner, "inputs", defaults(root.Get("on", "workflow_call", "inputs")), inner)
	return s.workflow(f, s.binding(s.binding(inner, "inputs", n.Get("with"), sc), "secrets", n.Get("secrets"), sc))
}
