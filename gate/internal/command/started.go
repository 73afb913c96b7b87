package command

import (
	"slices"
	"strings"
)

// started records the commands that a program is told to start. It reports
// whether the program is known well enough for those to be all.
func (s *script) started(name string, args []word, from origin) bool {
	switch name {
	case "command":
		if len(args) > 0 && strings.EqualFold(args[0].value, "-v") {
			return true // It only looks the name up.
		}
	case "ash", "bash", "csh", "dash", "fish", "ksh", "sh", "tcsh", "zsh", "source", ".":
		return s.shell(args, from)
	case "pwsh", "powershell", "cmd":
		return s.windowsShell(args, from)
	case "eval", "iex", "invoke-expression":
		s.opaque = s.opaque || len(args) == 0
		s.evaluate(args, from)
		return true
	case "trap":
		if len(args) > 1 {
			s.evaluate(args[:1], from)
		}
		return true
	case "find":
		s.searcher(args, "-exec -execdir -ok -okdir", from)
		return true
	case "fd", "fdfind":
		from.implied = true
		s.searcher(args, "-x -X --exec --exec-batch", from)
		return true
	case "git":
		s.git(args, from)
		return true
	}
	if isListed("python py pypy", strings.TrimRight(name, "0123456789.")) {
		return s.pythonModule(args, from)
	}
	if name == "yarn" || name == "pnpm" || name == "bun" { // They run a package's program by its bare name too.
		s.wrapped(wrapper{}, slices.DeleteFunc(slices.Clone(args), func(w word) bool { return isListed("run rm", w.value) }), from)
	}
	w, ok := wrapperNamed(name)
	return ok && s.wrapped(w, args, from)
}

// evaluate records words that are joined and read as a script. An expansion among them can add any command.
func (s *script) evaluate(words []word, from origin) {
	if !s.spend(len(words)) {
		return
	}
	s.opaque = s.opaque || slices.ContainsFunc(words, func(w word) bool { return w.open })
	s.parse(values(words), from)
}

// shell records the script that a shell gets by -c or on its input, and reports whether it gets one so.
func (s *script) shell(args []word, from origin) bool {
	var inline, fromInput bool
	for len(args) > 1 && strings.IndexAny(args[0].value, "-+") == 0 {
		option := args[0].value
		if args = args[1:]; option == "--rcfile" || option == "--init-file" {
			args = args[1:]
		}
		if strings.HasPrefix(option, "--") {
			continue
		}
		inline, fromInput = inline || strings.Contains(option, "c"), fromInput || strings.Contains(option, "s")
		if strings.ContainsAny(option, "oO") {
			args = args[1:]
		}
	}
	fromInput = fromInput || len(args) == 0 || strings.HasPrefix(args[0].value, "-") || strings.HasPrefix(args[0].value, "/dev/")
	switch {
	case inline && len(args) > 0:
		s.evaluate(args[:1], from)
	case fromInput && from.piped, !fromInput && args[0].openName:
		s.opaque = true
	case fromInput:
		s.parse(from.here, origin{implied: from.implied, depth: from.depth})
	default:
		return false
	}
	return true
}

// windowsShell records the script that PowerShell or cmd gets. Neither is bash, so there may be more.
func (s *script) windowsShell(args []word, from origin) bool {
	i := slices.IndexFunc(args, func(w word) bool { return isListed("-c -command /c //c /k", strings.ToLower(w.value)) })
	if s.opaque = true; i >= 0 {
		from.implied = true
		s.parse(asBash(values(args[i+1:])), from)
	}
	return i >= 0
}

// asBash respells what PowerShell writes otherwise: its escapes, its paths and its call operator.
func asBash(script string) string {
	script = strings.NewReplacer("`\r\n", " ", "`\n", " ", "`", "", `\`, "/", "; & ", "; ", "\n& ", "\n").Replace(script)
	return strings.TrimPrefix(strings.TrimSpace(script), "& ")
}

// pythonModule takes "python -m alembic" for "alembic".
func (s *script) pythonModule(args []word, from origin) bool {
	for i, arg := range args {
		if module, used := optionValue(args[i:], "-m"); used > 0 {
			from.implied = true
			module.value = strings.TrimSuffix(module.value, ".__main__")
			module.typed = module.value
			s.run("", append([]word{module}, args[i+used:]...), from)
			return true
		}
		if arg.value == "-c" || strings.HasSuffix(arg.value, ".py") {
			break
		}
	}
	return false
}

// searcher records the commands that find or fd runs on each file.
func (s *script) searcher(args []word, options string, from origin) {
	for i := 0; i < len(args); i++ {
		if !isListed(options, args[i].value) {
			continue
		}
		start := i + 1
		for i < len(args) && args[i].value != ";" && args[i].value != "+" {
			i++
		}
		s.run("", args[start:i], origin{implied: from.implied, depth: from.depth})
	}
}
