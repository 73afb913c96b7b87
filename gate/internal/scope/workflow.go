package scope

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// A workflow is read here as an outline, by its indentation. That costs the
// same for any input, and what it cannot place counts as a change of its own.

// outlineLine is a line of YAML with the keys that lead to it, its own last. "-" stands for a list's item.
type outlineLine struct {
	keys        []string
	text, value string
	startsItem  bool
}

var (
	keyLine  = lazy.Compile(`^["']?([\w.-]+)["']?:(?:\s+(.*))?$`)
	usesLine = lazy.Compile(`^( *(?:- +)?uses: +["']?)([\w.-]+/[\w./-]+)@([\w.+/-]+)(["']?)(?:[ \t]+(?:#[ -~]*)?)?$`)
	// quotable is what a message may repeat of a workflow: names and versions, never a script.
	quotable = lazy.Compile(`^[\w.@/+-]{1,100}$`)
)

// maxOutline is deeper than any key that is described.
const maxOutline = 8

func outline(source string) (lines []outlineLine) {
	var keys []string
	var columns []int
	open := func(key string, column int) {
		for n := len(keys); n > 0 && columns[n-1] >= column; n-- {
			keys, columns = keys[:n-1], columns[:n-1]
		}
		if len(keys) < maxOutline {
			keys, columns = append(keys, key), append(columns, column)
		}
	}
	for text := range strings.Lines(strings.TrimPrefix(source, "\ufeff")) {
		l := outlineLine{text: strings.TrimRight(text, "\r\n")}
		rest := strings.TrimLeft(l.text, " ")
		if strings.TrimSpace(rest) != "" && rest[0] != '#' {
			// Columns are doubled, so that an item lies inside a key that starts in its own column.
			if item, ok := strings.CutPrefix(rest, "- "); ok {
				open("-", 2*(len(l.text)-len(rest))+1)
				rest, l.startsItem = strings.TrimLeft(item, " "), true
			}
			key, value := "", rest
			if m := keyLine.FindStringSubmatch(rest); m != nil {
				key, value = m[1], m[2]
			}
			open(key, 2*(len(l.text)-len(rest)))
			value, _, _ = strings.Cut(" "+value, " #")
			l.keys, l.value = slices.Clone(keys), strings.Trim(value, "\"' \t")
		}
		lines = append(lines, l)
	}
	return lines
}

// under reports whether the line's keys start with these. "*" is any key.
func (l outlineLine) under(keys ...string) bool {
	return len(l.keys) >= len(keys) && slices.EqualFunc(l.keys[:len(keys)], keys, func(got, want string) bool { return want == "*" || got == want })
}

func (l outlineLine) at(keys ...string) bool { return len(l.keys) == len(keys) && l.under(keys...) }

func (l outlineLine) isUses() bool {
	return l.at("jobs", "*", "steps", "-", "uses") || l.at("jobs", "*", "uses") || l.at("runs", "steps", "-", "uses")
}

// onlyMovesVersions reports whether two versions of a workflow differ, and in nothing but the versions of its actions.
func onlyMovesVersions(before, after []outlineLine) bool {
	moved := false
	return slices.EqualFunc(before, after, func(a, b outlineLine) bool {
		if a.text == b.text {
			return true
		}
		moved = true
		was, is := usesLine.FindStringSubmatch(a.text), usesLine.FindStringSubmatch(b.text)
		return a.isUses() && was != nil && is != nil && was[1] == is[1] && was[2] == is[2] && was[4] == is[4]
	}) && moved
}

// lacking returns the lines of a that b does not have in the same place, less blank lines and comments.
func lacking(a, b []outlineLine) (lines []outlineLine) {
	id := func(l outlineLine) string { return strings.Join(l.keys, "\x00") + "\x00" + l.value }
	has := map[string]int{}
	for _, l := range b {
		has[id(l)]++
	}
	for _, l := range a {
		if has[id(l)]--; has[id(l)] < 0 && l.keys != nil {
			lines = append(lines, l)
		}
	}
	return lines
}

// stepCounts counts the steps of each job. A composite action's are under "".
func stepCounts(lines []outlineLine) map[string]int {
	counts := map[string]int{}
	for _, l := range lines {
		switch {
		case l.at("jobs", "*"):
			counts[l.keys[1]] += 0
		case l.startsItem && l.at("jobs", "*", "steps", "-", "*"):
			counts[l.keys[1]]++
		case l.startsItem && l.at("runs", "steps", "-", "*"):
			counts[""]++
		}
	}
	return counts
}

// The kinds of edit to a workflow, the gravest first.
const (
	permissionEdit = iota
	triggerEdit
	secretEdit
	jobEdit
	stepEdit
	otherEdit
	versionEdit
	editKinds
)

// workflowEdit gathers the words for what changed in a workflow.
type workflowEdit struct {
	stepsBefore, stepsAfter map[string]int
	said                    [editKinds][]string
}

const maxPhrases = 6

func (e *workflowEdit) say(kind int, words string) {
	if len(e.said[kind]) <= maxPhrases && !slices.Contains(e.said[kind], words) {
		e.said[kind] = append(e.said[kind], words)
	}
}

// describeWorkflow says what changed in a workflow or an action.
func describeWorkflow(before, after []outlineLine) string {
	e := workflowEdit{stepsBefore: stepCounts(before), stepsAfter: stepCounts(after)}
	removed, added := lacking(before, after), lacking(after, before)
	was, is := valuesBySetting(removed), valuesBySetting(added)
	for _, l := range added {
		e.line(l, was[l.setting()], is[l.setting()], true)
	}
	for _, l := range removed {
		e.line(l, was[l.setting()], is[l.setting()], false)
	}
	phrases := slices.Concat(e.said[:]...)
	switch {
	case len(phrases) == 0:
		return "its comments, its layout or the order of its lines changed"
	case len(phrases) > maxPhrases:
		phrases = append(phrases[:maxPhrases], "and more")
	}
	return strings.Join(phrases, "; ")
}

// setting identifies a line apart from its value, or from its action's version.
func (l outlineLine) setting() string {
	if action, _, _ := strings.Cut(l.value, "@"); l.isUses() {
		return strings.Join(l.keys, "\x00") + "\x00" + action
	}
	return strings.Join(l.keys, "\x00")
}

func valuesBySetting(lines []outlineLine) map[string]string {
	values := map[string]string{}
	for _, l := range lines {
		values[l.setting()] = l.value
	}
	return values
}

// line words one added or removed line. was and is are its setting's values, where they changed.
func (e *workflowEdit) line(l outlineLine, was, is string, added bool) {
	job, place := "", "the workflow"
	if l.under("jobs", "*") {
		job, place = l.keys[1], "the job "+quote(l.keys[1])
	} else if l.under("runs") {
		place = "the action"
	}
	before, existed := e.stepsBefore[job]
	after, exists := e.stepsAfter[job]
	if added && strings.Contains(l.value, "secrets.") || added && l.under("jobs", "*", "secrets") {
		e.say(secretEdit, "a new line of "+place+" reads a secret")
	}
	inSteps := l.under("jobs", "*", "steps") || l.under("runs", "steps")
	switch {
	case job != "" && !exists:
		e.say(jobEdit, place+" was removed")
	case l.under("permissions"), l.under("jobs", "*", "permissions"):
		if name := l.keys[len(l.keys)-1]; was == "" && is == "" {
			e.say(permissionEdit, "the permissions of "+place+" changed")
		} else {
			e.say(permissionEdit, fmt.Sprintf("a permission of %s changed: %s from %s to %s", place, quote(name), quote(was), quote(is)))
		}
	case job != "" && !existed:
		e.say(jobEdit, place+" was added")
	case l.under("on", "*") && l.keys[1] != "-" && l.keys[1] != "":
		e.say(triggerEdit, "the trigger "+quote(l.keys[1])+" changed")
	case l.under("on"):
		e.say(triggerEdit, "the triggers changed")
	case l.isUses() && strings.Contains(was, "@") && strings.Contains(is, "@"):
		action, from, _ := strings.Cut(was, "@")
		_, to, _ := strings.Cut(is, "@")
		e.say(versionEdit, fmt.Sprintf("the version of %s moved from %s to %s", quote(action), quote(from), quote(to)))
	case l.isUses() && added:
		e.say(otherEdit, place+" now uses "+quote(l.value))
		fallthrough
	case inSteps:
		switch {
		case after > before:
			e.say(stepEdit, steps(after-before)+" added to "+place)
		case after < before:
			e.say(stepEdit, steps(before-after)+" removed from "+place)
		default:
			e.say(stepEdit, "a step of "+place+" changed")
		}
	case job != "" && len(l.keys) > 2:
		e.say(otherEdit, fmt.Sprintf("the key %s of %s changed", quote(l.keys[2]), place))
	default:
		e.say(otherEdit, "the key "+quote(l.keys[0])+" changed")
	}
}

func steps(n int) string {
	if n == 1 {
		return "a step was"
	}
	return fmt.Sprintf("%d steps were", n)
}

func quote(word string) string {
	switch {
	case word == "":
		return "(not set)"
	case quotable.MatchString(word):
		return "`" + word + "`"
	default:
		return "(see the diff)"
	}
}
