package settings

import "slices"

// A handover is what the workflows that a change adds take over on pull requests.
type handover struct {
	// checked holds the path filters of the new workflows that check, and tested of those that test.
	checked, tested index
	// testing holds the files that run tests, and replaced those whose checks the unfiltered ones all replace.
	testing, replaced map[string]bool
}

func handoverIn(after []*sheet) handover {
	var filters [testDepth + 1][]fact
	var whole []*run
	lines := map[string]bool{}
	for _, s := range after {
		if s.file.Old != nil {
			continue
		}
		runs := slices.DeleteFunc(slices.Clone(s.runs), func(r *run) bool { return !r.isSure() })
		depth, paths := depthOf(runs), s.pullRequestPaths()
		filters[depth] = append(filters[depth], slices.DeleteFunc(slices.Clone(paths), isUnfiltered)...)
		if !slices.ContainsFunc(paths, isUnfiltered) {
			continue
		}
		for _, r := range runs {
			lines[r.line] = true
			if !slices.ContainsFunc(r.facts, func(f fact) bool { return f.partial || f.strength < f.unset }) {
				whole = append(whole, r)
			}
		}
	}
	h := handover{newIndex(slices.Concat(filters[1:]...)), newIndex(filters[testDepth]), map[string]bool{}, map[string]bool{}}
	added := successorsIn(whole, nil)
	isLeft := func(r *run) bool { return r.kind != other && !lines[r.line] && !added.replace(r) }
	for _, s := range after {
		h.testing[s.file.Path] = depthOf(s.runs) == testDepth
		h.replaced[s.file.Path] = len(lines) > 0 && !slices.ContainsFunc(s.runs, isLeft)
	}
	return h
}

// pullRequestPaths returns the paths for which every pull request starts a workflow.
// It returns none if anything else filters them.
func (s *sheet) pullRequestPaths() []fact {
	var paths []fact
	meets, onMain := false, false
	for _, f := range s.facts {
		switch {
		case f.origin != theWorkflow:
		case f.strength < 0:
			return nil
		case f.key == trigger:
			meets = f.needle == "pull_request"
		case f.key == triggerPaths:
			paths = append(paths, f)
		case f.scope == "" || isUnfiltered(f):
			onMain = true
		}
	}
	if !meets || !onMain {
		return nil
	}
	return paths
}

func isUnfiltered(f fact) bool { return f.scope == "**" }

// explains reports whether a workflow gives up only what a new one takes over.
func (h handover) explains(d drop) bool {
	switch {
	case d.after == nil:
		return false
	case d.after.key == trigger:
		return h.replaced[d.after.file.Path]
	case d.after.key != triggerPaths+" not":
		return false
	case h.testing[d.after.file.Path]:
		return h.tested.find(triggerPaths, d.after.scope) != nil
	}
	return h.checked.find(triggerPaths, d.after.scope) != nil
}

// runsByItself reports whether a called workflow also starts on every pull request.
func (j *judge) runsByItself(r *run) bool {
	name := tidy(r.tool)
	if r.kind != anything || !workflowFile.MatchString(name) || !j.exists(newSide, name) {
		return false
	}
	s := j.sheetOf(name, func(s *sheet, root *node) { s.readTriggers(eventsOf(root.get("on"))) })
	return s != nil && slices.ContainsFunc(s.pullRequestPaths(), isUnfiltered)
}
