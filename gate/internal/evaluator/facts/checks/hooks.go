package checks

import (
	"cmp"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tools"
	"github.com/diffledger/diffledger/internal/shell"
)

func hooksOf(f *facts.File) (root *document.Node, hooks []*document.Node) {
	root, _ = parse(f, "") // Unreadable tells of an error
	for _, repository := range root.Get("repos").All() {
		hooks = append(hooks, repository.Get("hooks").All()...)
	}
	return root, hooks
}

func hookSite(f *facts.File, hook *document.Node) Site {
	return Site{f.Path, "hook " + hook.Get("id").Text()}
}

func (s *Survey) enterHooks(f *facts.File, reached map[Site]bool) {
	root, hooks := hooksOf(f)
	for _, hook := range hooks {
		if site := hookSite(f, hook); !reached[site] {
			s.runHook(f, root, hook, false, frame{entry: Entry{Site: site, Stage: OnCommit}, folder: folderOf(f.Path)})
		}
	}
}

// runHooks follows a command that runs the hooks, or the one that it names.
func (s *Survey) runHooks(r *Run, in invocation, at frame) {
	f := open(s.side, r.File)
	for _, name := range filesIn(s.side, "") {
		if f == nil && slices.ContainsFunc(Uses(s.side.Change, name), func(u tools.Use) bool { return u.Tool == r.Tool }) {
			f = s.side.Open(name)
		}
	}
	call := at.calls[len(at.calls)-1]
	at.restraints = append(slices.Clip(at.restraints), r.Settings...)
	if f == nil {
		for _, name := range in.skipped {
			if tool := tools.ForAction(name); tool == nil || tool.Role != tools.Chore {
				at = at.restrained(Setting{Place: call.place(), Key: Deselects, Item: name, Strength: off, Shown: "SKIP: " + name})
			}
		}
		r.Settings = nil
		s.add(r, at)
		return
	}
	root, hooks := hooksOf(f)
	named := slices.DeleteFunc(textsOf(in.positional), func(name string) bool {
		return !slices.ContainsFunc(hooks, func(hook *document.Node) bool { return hook.Get("id").Text() == name })
	})
	for _, hook := range hooks {
		inner, id := at, hook.Get("id").Text()
		if slices.Contains(in.skipped, id) {
			inner = at.restrained(restraint(Disabled, cmp.Or(at.env["SKIP"].Place, call.place()), "`"+call.Text+"`", "SKIP: "+id))
		}
		if len(named) == 0 || slices.Contains(named, id) {
			s.runHook(f, root, hook, slices.Contains(splitWords(call.Text), "manual"), inner)
		}
	}
}

func (s *Survey) runHook(f *facts.File, root, hook *document.Node, byHand bool, at frame) {
	id := hook.Get("id").Text()
	at.site, at.hooked, at.env = hookSite(f, hook), true, nil
	if at.isInside(at.site) || !s.spend(at) {
		return
	}
	s.Sites[at.site] = true
	if stages := hook.Get("stages"); !byHand && slices.Equal(stages.Texts(), []string{"manual"}) {
		at = at.restrained(restraint(Disabled, Place{f.Path, stages.Line}, at.site.Name, "stages: [manual]"))
	}
	side := s.side
	for _, n := range []*document.Node{root, hook} {
		for key, s := range map[string]Setting{"exclude": {Key: Excludes, Strength: off}, "files": {Key: "files", Strength: on, Limits: true}} {
			if pattern := n.Get(key); pattern.Text() != "" && (key == "exclude" || !onlyTriggers(side, hook, pattern.Value, at)) {
				s.Place, s.Files, s.Shown = Place{f.Path, pattern.Line}, Pattern{at.folder, pattern.Value, tools.Regexp}, key+": "+pattern.Value
				s.Owner = choose(n == root, "every hook", at.site.Name)
				at.extra = append(slices.Clip(at.extra), s)
			}
		}
	}
	slices.SortStableFunc(at.extra, func(a, b Setting) int { return cmp.Compare(a.Line, b.Line) })
	before, unknown := len(s.Runs), len(s.unknown)
	arguments := hook.Get("args").Texts()
	if entry := hook.Get("entry"); entry != nil {
		s.script(scriptAt(Place{f.Path, entry.Line}, entry.Value+" "+shell.Join(arguments...), ""), at)
		if len(s.Runs) > before || len(s.unknown) == unknown && hook.Get("language").Text() != "pygrep" {
			return
		}
	}
	at = at.calling(hook.Line, id)
	kind, aid := tools.KindOfName(id)
	if tool := tools.ForAction(id); tool != nil && tool.Role == "" {
		s.runTool(tool, wordsAt(Place{f.Path, cmp.Or(hook.Get("args"), hook).Line}, arguments), at)
	} else if tool == nil && !aid {
		s.add(&Run{Name: id, Opaque: true, Kind: cmp.Or(kind, tools.Lint)}, at)
	}
}

// onlyTriggers reports whether a hook's pattern of files limits nothing in CI: the hook is given no names, and some file starts it.
func onlyTriggers(side *facts.Side, hook *document.Node, pattern string, at frame) bool {
	if at.entry.Stage != InCI || hook.Get("pass_filenames").Text() != "false" {
		return false
	}
	matches, _ := Pattern{at.folder, pattern, tools.Regexp}.Matcher() // nil stands for one that cannot be read
	return matches != nil && matches.MatchesAny(side)
}
