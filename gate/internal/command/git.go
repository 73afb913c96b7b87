package command

import (
	"slices"
	"strings"
)

// gitSubcommand returns what follows git's own options.
func gitSubcommand(args []word) []word {
	for len(args) > 0 && strings.HasPrefix(args[0].value, "-") {
		used := 1
		if isListed("-C -c --git-dir --work-tree --namespace --config-env --attr-source", args[0].value) {
			used = min(2, len(args))
		}
		args = args[used:]
	}
	return args
}

// gitScripts lists the options of a subcommand whose value git gives to a shell.
func gitScripts(subcommand string) string {
	switch subcommand {
	case "rebase":
		return "-x --exec"
	case "difftool":
		return "-x --extcmd"
	case "grep":
		return "--open-files-in-pager"
	case "filter-branch":
		return "--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter --tag-name-filter"
	case "clone", "fetch", "fetch-pack", "pull", "ls-remote", "push", "send-pack", "archive":
		return "--upload-pack --receive-pack --exec"
	case "send-email":
		return "--to-cmd --cc-cmd --header-cmd --sendmail-cmd"
	default:
		return ""
	}
}

// git records the commands that git is told to run, by an option or by a setting.
func (s *script) git(args []word, from origin) {
	rest := gitSubcommand(args)
	for i, own := range args[:len(args)-len(rest)] {
		if own.value == "-c" && i+1 < len(args) && s.pastLimit == nil {
			key, value, _ := strings.Cut(args[i+1].value, "=")
			if len(rest) > 0 && strings.EqualFold(key, "alias."+rest[0].value) {
				value += " " + values(rest[1:])
			}
			s.setting(key, word{value: value, open: args[i+1].open}, from)
		}
		s.opaque = s.opaque || strings.HasPrefix(own.value, "--config-env") || strings.HasPrefix(own.value, "--exec-path=")
	}
	if len(rest) == 0 {
		return
	}
	subcommand, rest := rest[0].value, rest[1:]
	after := func(verb string) []word {
		i := slices.IndexFunc(rest, func(w word) bool { return w.value == verb })
		if i < 0 {
			return nil
		}
		return rest[i+1:]
	}
	switch subcommand {
	case "bisect":
		s.run("", after("run"), from)
	case "submodule":
		s.evaluate(gitSubcommand(after("foreach")), from)
	case "for-each-repo":
		s.run("", append([]word{{typed: "git", value: "git"}}, gitSubcommand(rest)...), from)
	case "config":
		for i := 1; i < len(rest); i++ {
			s.setting(rest[i-1].value, rest[i], from)
		}
	}
	options := gitScripts(subcommand)
	if subcommand == "clone" {
		options += " -u"
	}
	for i := range rest {
		if script, used := optionValue(rest[i:], options); used > 0 {
			s.evaluate([]word{script}, from)
		}
	}
}

// setting records the command in a variable or a git setting that holds one, such as GIT_EDITOR or core.pager.
func (s *script) setting(name string, value word, from origin) {
	name = strings.ToLower(name)
	last := name[strings.LastIndexAny(name, "._")+1:]
	script, shell := strings.CutPrefix(value.value, "!")
	switch {
	case strings.HasPrefix(name, "alias."):
		if !shell {
			script = "git " + script
		}
	case name == "core.hookspath", name == "include.path":
		s.opaque = true
		return
	case script == "", isListed("true false : cat", script):
		return
	case strings.HasPrefix(name, "pager."), isListed("editor visual pager askpass command sshcommand", last), name == "git_external_diff":
	case !strings.Contains(name, ".") || !isListed("cmd external fsmonitor helper textconv clean smudge process driver program uploadpack receivepack", last):
		return
	}
	s.evaluate([]word{{value: script, open: value.open}}, from)
}
