package command

import (
	"slices"
	"strings"
)

// wrapper describes a program that runs the rest of its arguments as a command.
type wrapper struct {
	// valued lists options that use up the next word. Any other option may or may not.
	valued string
	// operands counts the words between the options and the command.
	operands int
	// verbs lists the subcommands that run a command, where not all do.
	verbs string
	// scripts lists the options whose value is a script.
	scripts string
	// joins says that the command's words are joined and given to a shell.
	joins bool
	// appends says that the command gets more arguments than the line shows.
	appends bool
	// transparent marks a program that changes nothing of what a command is, so
	// that the command needs a rule of its own to be approved.
	transparent bool
}

func wrapperNamed(name string) (w wrapper, ok bool) {
	switch name {
	case "builtin", "busybox", "command", "nohup", "setsid":
		w = wrapper{transparent: true}
	case "doas", "sudo":
		w = wrapper{transparent: true, valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir"}
	case "env":
		w = wrapper{transparent: true, valued: "-u -C --unset --chdir", scripts: "-S --split-string"}
	case "exec":
		w = wrapper{transparent: true, valued: "-a"}
	case "ionice", "nice":
		w = wrapper{transparent: true, valued: "-c -n --adjustment"}
	case "stdbuf", "time":
		w = wrapper{transparent: true, valued: "-i -o -e -f --format --output"}
	case "timeout":
		w = wrapper{transparent: true, valued: "-k -s --kill-after --signal", operands: 1}
	case "xargs":
		w = wrapper{transparent: true, appends: true, valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs"}
	case "bunx", "pnpx", "uvx", "caffeinate", "catchsegv", "chronic", "corepack", "cross-env", "dotenv", "entr", "fakeroot", "firejail", "gdb",
		"ltrace", "nsenter", "pkexec", "proxychains", "proxychains4", "strace", "systemd-run", "torsocks", "unbuffer", "unshare",
		"valgrind", "winpty", "wsl", "xcrun", "xvfb-run":
	case "npx", "nix-shell", "script", "su", "runuser", "sg", "nodemon":
		w = wrapper{scripts: "-c --call --command --run --exec"}
	case "chroot", "chrt", "gosu", "su-exec", "taskset":
		w = wrapper{operands: 1}
	case "flock":
		w = wrapper{operands: 1, scripts: "-c --command"}
	case "watch", "watchexec", "hyperfine", "concurrently":
		w = wrapper{joins: true}
	case "parallel":
		w = wrapper{joins: true, appends: true}
	case "ssh":
		w = wrapper{joins: true, operands: 1}
	case "poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "pipx", "uv", "conda", "mamba", "micromamba", "devbox", "doppler", "op", "dotenvx", "infisical", "coverage":
		w = wrapper{verbs: "run"}
	case "npm", "pnpm", "yarn", "bun":
		w = wrapper{verbs: "exec dlx x", scripts: "-c --call"}
	case "bundle", "composer", "asdf", "pyenv", "rbenv", "nodenv", "fnm", "nvm", "mise", "rtx", "stack", "cabal", "opam", "tox":
		w = wrapper{verbs: "exec x"}
	case "docker", "podman", "nerdctl", "docker-compose", "kubectl", "oc", "direnv", "aws-vault", "chamber", "rustup":
		w = wrapper{verbs: "exec run", operands: 1}
	default:
		return w, false
	}
	return w, true
}

func isListed(list, s string) bool { return slices.Contains(strings.Fields(list), s) }

// starts lists the places where the command may start, the likeliest first.
func (w wrapper) starts(args []word) (places []int) {
	// reached[i] lists how many operands can lie before args[i].
	reached := map[int][]int{0: {0}}
	reach := func(i, operands int) {
		if !slices.Contains(reached[i], operands) {
			reached[i] = append(reached[i], operands)
		}
	}
	for i, arg := range args {
		for _, operands := range reached[i] {
			switch joined := strings.Contains(arg.value, "="); {
			case isListed(w.valued, arg.value):
				reach(i+2, operands)
			case strings.HasPrefix(arg.value, "-"):
				reach(i+1, operands)
				if !joined && arg.value != "--" && i+1 < len(args) && !isWellKnown(args[i+1]) {
					reach(i+2, operands)
				}
			case joined && !strings.Contains(arg.value, "==") && (!w.joins || !strings.Contains(arg.value, " ")):
				reach(i+1, operands)
			case operands < w.operands:
				reach(i+1, operands+1)
			default:
				places = append(places, i)
			}
		}
		if arg.value == "--" && len(places) > 0 && w.verbs != "" {
			reach(i+1, w.operands)
		}
	}
	return places
}

// isWellKnown reports a word that is far likelier a program than an option's value.
func isWellKnown(w word) bool { return w.value == "git" || handlesText(w.value, nil) }

// wrapped records what a wrapper runs, and reports whether it runs anything.
func (s *script) wrapped(w wrapper, args []word, from origin) bool {
	if w.verbs != "" {
		// The verb can follow options, and a group such as "docker compose" or "uv tool".
		i := slices.IndexFunc(args, func(a word) bool { return isListed(w.verbs, a.value) })
		if i < 0 {
			return false
		}
		args = args[i+1:]
	}
	if w.appends { // It keeps the input for itself.
		args, from = append(slices.Clip(args), word{open: true}), origin{implied: from.implied, depth: from.depth}
	}
	from.implied = from.implied || !w.transparent
	places := w.starts(args)
	own := args
	if len(places) > 0 {
		own = args[:places[0]]
	}
	for i, arg := range own {
		if script, used := optionValue(args[i:], w.scripts); used > 0 {
			s.evaluate(append([]word{script}, args[i+used:]...), from)
			return true
		} else if name, value, sets := strings.Cut(arg.value, "="); sets && !isOption(name) {
			s.setting(name, word{value: value, open: arg.open}, from)
		}
	}
	// su takes its script after the user's name.
	for i := len(own); w.scripts != "" && !w.transparent && i < min(len(own)+2, len(args)); i++ {
		if script, used := optionValue(args[i:], w.scripts); used > 0 {
			s.evaluate([]word{script}, from)
		}
	}
	for _, i := range places {
		if w.joins {
			s.evaluate(args[i:], from)
		} else if args[i].typed != "" {
			s.run("", args[i:], from)
		}
		from.implied = true
	}
	if w.joins && len(places) == 0 { // as ssh does with no command
		s.shell(nil, from)
	}
	return true
}

// optionValue returns the value of the first word, if it is one of the options,
// and how many words the two take. A long option may be cut short, and a short
// one may end a cluster or have its value attached.
func optionValue(args []word, options string) (value word, used int) {
	arg := args[0]
	for option := range strings.FieldsSeq(options) {
		var attached string
		var is, has bool
		if strings.HasPrefix(option, "--") {
			var name string
			name, attached, has = strings.Cut(arg.value, "=")
			is = len(name) > 3 && strings.HasPrefix(option, name)
		} else if cluster, short := strings.CutPrefix(arg.value, "-"); short && !strings.HasPrefix(cluster, "-") {
			_, attached, is = strings.Cut(cluster, option[1:])
			has = attached != ""
		}
		if is && has {
			return word{value: attached, open: arg.open}, 1
		} else if is && len(args) > 1 {
			return args[1], 2
		}
	}
	return word{}, 0
}
