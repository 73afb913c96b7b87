package settings

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// identity is all that tells two runs apart, wherever they stand.
func (r *run) identity() string {
	var b strings.Builder
	b.WriteString(r.tool + "\x00" + r.line)
	for _, f := range r.facts {
		fmt.Fprintf(&b, "\x00%s %s %g", f.key, f.scope, f.strength)
	}
	return b.String()
}

func (r *run) where() string { return r.file.Path + "\x00" + r.place + "\x00" }

// repeatKey is the same for the runs of a file that repeat each other in a folder.
func (r *run) repeatKey(folder string) string {
	return r.file.Path + "\x00\x00" + folder + "\x00" + r.line
}

// anyFolder stands for a working directory that a variable or a matrix gives.
const anyFolder = "$"

// likenesses runs from the closest match between an old and a new run to the loosest.
var likenesses = []func(*run) string{
	func(r *run) string { return r.where() + r.folder + r.identity() },
	func(r *run) string { return r.where() + r.identity() },
	func(r *run) string { return r.where() + r.tool + r.line },
	(*run).identity,
	func(r *run) string { return r.tool + r.line },
	func(r *run) string { return r.where() + r.tool },
	func(r *run) string { return r.file.Path + "\x00" + r.tool },
	func(r *run) string { return r.where() + string(cmp.Or(r.kind, kind(r.tool))) },
}

func runsOf(sheets []*sheet) []*run {
	var runs []*run
	for _, s := range sheets {
		runs = append(runs, s.runs...)
	}
	return runs
}

// pairRuns finds the successor of each run, and reports those that have none.
func (j *judge) pairRuns(before, after []*sheet) []pair {
	old, now := runsOf(before), runsOf(after)
	remaining := survey(after)
	var pairs []pair
	var rewritten []*run
	for _, like := range likenesses {
		old, now = match(old, now, like, func(was, is *run) {
			if was.identity() != is.identity() {
				pairs = append(pairs, j.pairOf(was, is))
			}
			if was.line != is.line {
				rewritten = append(rewritten, is)
			}
		})
	}
	for _, r := range now {
		pairs = append(pairs, pair{after: j.factsOf(r, newSide), unjudged: true})
	}
	successors := successorsIn(now, rewritten)
	for _, r := range old {
		pairs = append(pairs, pair{before: r.facts, unjudged: true})
		if !successors.replace(r) && j.isLoss(r, remaining) {
			needle, _, _ := strings.Cut(r.line, " ")
			j.report(r.file, clue{r.place, needle}, fmt.Sprintf("%s no longer runs `%s`", j.change.Quote(r.place), j.change.Quote(r.line)), "")
		}
	}
	return pairs
}

// match pairs runs that are alike, in order, and returns the rest.
func match(before, after []*run, like func(*run) string, paired func(was, is *run)) (old, now []*run) {
	waiting, taken := map[string][]*run{}, map[*run]bool{}
	for _, r := range after {
		waiting[like(r)] = append(waiting[like(r)], r)
	}
	for _, r := range before {
		key := like(r)
		if len(waiting[key]) == 0 {
			old = append(old, r)
			continue
		}
		paired(r, waiting[key][0])
		taken[waiting[key][0]], waiting[key] = true, waiting[key][1:]
	}
	return old, slices.DeleteFunc(after, func(r *run) bool { return taken[r] })
}

func (j *judge) pairOf(was, is *run) pair {
	p := pair{before: was.state, after: is.state, file: is.file, place: is.place, subject: strings.TrimPrefix(is.tool, "task ") + " in " + is.place}
	if was.tool == is.tool && was.kind != other {
		p.before, p.after = j.factsOf(was, oldSide), j.factsOf(is, newSide)
	}
	// What never ran has nothing to lose, and a build may well become conditional.
	p.unjudged = was.has(disabled)
	if is.kind == other {
		p.after = slices.DeleteFunc(slices.Clone(p.after), func(f fact) bool { return f.key == conditional })
	}
	return p
}

func (r *run) has(state string) bool {
	return slices.ContainsFunc(r.state, func(f fact) bool { return f.key == state })
}

// isSure reports whether a run always takes place, and its failure counts.
func (r *run) isSure() bool { return len(r.state) == 0 }

var (
	namesFile  = lazy.Compile(`^(-[cpfo]|--?(config|project|rcfile|rootdir|cov|coverpkg|manifest-path|ignore-path|out|root|dir)[\w-]*)$`)
	wholeSuite = lazy.Compile(`^(tests?|spec|src)$`)
)

// takesOption reports whether the word after a flag is the flag's value.
func takesOption(tool, flag string) bool {
	o := findOption(tool, flag)
	return o != nil && o.direction > laxIfTrue
}

// factsOf adds to a run's facts the paths that it is given. With none, it checks everything.
func (j *judge) factsOf(r *run, s side) []fact {
	facts := slices.Clone(r.facts)
	if r.kind == anything || strings.HasPrefix(r.tool, "cargo") || checkers[r.tool] == other {
		return facts
	}
	var paths []fact
	for i, word := range r.arguments {
		name, _, _ := strings.Cut(tidy(word), "::")
		isValue := i > 0 && (namesFile.MatchString(r.arguments[i-1]) || takesOption(r.tool, r.arguments[i-1]))
		switch {
		case isValue || strings.HasPrefix(word, "-"):
		case name == "" || variable.MatchString(word) || strings.Contains(word, "*") || wholeSuite.MatchString(name) && r.kind == tests:
			return append(facts, guard(r.tool+targets, "", "everything"))
		case j.exists(s, name) || j.exists(s, path.Join(folderOf(r.file.Path), name)) || strings.HasSuffix(word, "/..."):
			paths = append(paths, guard(r.tool+targets, tidy(word), word))
		}
	}
	if paths == nil {
		return append(facts, guard(r.tool+targets, "", "everything"))
	}
	return append(facts, paths...)
}

// successors is what the change adds that may do a removed run's work.
type successors struct {
	kinds map[kind]bool
	tools map[string]bool
	// builds holds the places that gain a build task, which may do a compiler's work.
	builds map[string]bool
}

func successorsIn(added, rewritten []*run) successors {
	s := successors{map[kind]bool{}, map[string]bool{}, map[string]bool{}}
	for _, r := range added {
		s.kinds[r.kind] = s.kinds[r.kind] || !r.has(disabled) && !r.has(mayFailQuietly)
		s.builds[r.where()] = s.builds[r.where()] || r.tool == "task build" && r.isSure()
	}
	for _, r := range slices.Concat(added, rewritten) {
		s.kinds[freshness] = s.kinds[freshness] || slices.Contains(r.arguments, "--locked")
	}
	for _, r := range rewritten {
		s.tools[r.file.Path+"\x00"+r.tool] = true
	}
	return s
}

func (s successors) replace(r *run) bool {
	anyCheck := s.kinds[tests] || s.kinds[lint] || s.kinds[types]
	return s.kinds[r.kind] || s.kinds[anything] || r.kind == anything && anyCheck || r.kind == coverage && s.kinds[tests] ||
		s.tools[r.file.Path+"\x00"+r.tool] || r.tool == "tsc" && !slices.Contains(r.arguments, "--noEmit") && s.builds[r.where()]
}

// survey returns the optional places that remain, and the commands that each file still runs.
func survey(sheets []*sheet) map[string]bool {
	remaining := map[string]bool{}
	for _, s := range sheets {
		for _, place := range s.places {
			remaining[s.file.Path+"\x00"+place+"\x00"] = true
		}
	}
	for _, r := range runsOf(sheets) {
		if r.isSure() {
			remaining[r.repeatKey(r.folder)] = true
			if strings.Contains(r.folder, anyFolder) {
				remaining[r.repeatKey(anyFolder)] = true
			}
		}
	}
	return remaining
}

// isLoss reports whether a run without a successor leaves something unchecked.
func (j *judge) isLoss(r *run, remaining map[string]bool) bool {
	switch {
	case r.kind == other || r.has(disabled) || r.has(mayFailQuietly) || j.isGone(r.file) || j.runsByItself(r):
		return false
	case r.optional && !remaining[r.where()]:
		return false
	case strings.HasPrefix(r.place, "job ") && (remaining[r.repeatKey(r.folder)] || remaining[r.repeatKey(anyFolder)]):
		return false
	}
	// A check goes rightly with the files that it was given.
	return !slices.ContainsFunc(append([]string{r.folder}, r.arguments...), func(word string) bool {
		return j.exists(oldSide, tidy(word)) && !j.exists(newSide, tidy(word))
	})
}
