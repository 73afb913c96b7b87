package settings

import "slices"

// A handover is what the workflows that a change adds take over on pull requests.
type handover struct {
	// paths holds the filters of the new workflows that have any.
	paths index
	// replaced holds each older file whose checks the unfiltered ones all replace.
	replaced map[string]bool
}

func handoverIn(after []*sheet) handover {
	var filters []fact
	var runs []*run
	for _, s := range after {
		if s.file.Old != nil || !slices.ContainsFunc(s.facts, meetsPullRequests) {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(s.facts), func(f fact) bool { return f.key != triggerPaths || f.scope == "**" })
		if filters = append(filters, own...); len(own) == 0 {
			runs = append(runs, s.runs...)
		}
	}
	h, added := handover{newIndex(filters), map[string]bool{}}, successorsIn(runs, nil)
	for _, s := range after {
		h.replaced[s.file.Path] = runs != nil && !slices.ContainsFunc(s.runs, func(r *run) bool { return r.kind != other && !added.replace(r) })
	}
	return h
}

func meetsPullRequests(f fact) bool { return f.key == trigger && f.needle == "pull_request" }

// explains reports whether a workflow gives up only what a new one takes over.
func (h handover) explains(d drop) bool {
	switch {
	case d.after == nil:
		return false
	case d.after.key == trigger:
		return h.replaced[d.after.file.Path]
	}
	return d.after.key == triggerPaths+" not" && h.paths.find(triggerPaths, d.after.scope) != nil
}

// runsByItself reports whether a called workflow also starts on every pull request.
func (j *judge) runsByItself(r *run) bool {
	name := tidy(r.tool)
	if r.kind != anything || !workflowFile.MatchString(name) || !j.exists(newSide, name) {
		return false
	}
	s := j.sheetOf(name, func(s *sheet, root *node) { s.readTriggers(eventsOf(root.get("on"))) })
	return s != nil && slices.ContainsFunc(s.facts, meetsPullRequests) && s.inForce.find(triggerPaths, "**") != nil
}
