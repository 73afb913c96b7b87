package command

import (
	"errors"
	"slices"
	"strings"
)

// options describes what a program takes before its first operand.
type options struct {
	// valued lists the options that use up the next word.
	valued string
	// operands counts the words between the options and the command.
	operands int
}

var gitOptions = options{valued: "-C -c --git-dir --work-tree --namespace --config-env"}

// wrappers run the rest of their arguments as a command.
var wrappers = map[string]options{
	"builtin": {},
	"busybox": {},
	"command": {},
	"doas":    {valued: "-u -C"},
	"env":     {valued: "-u -C --unset --chdir"},
	"exec":    {valued: "-a"},
	"ionice":  {valued: "-c -n"},
	"nice":    {valued: "-n --adjustment"},
	"nohup":   {},
	"setsid":  {},
	"stdbuf":  {valued: "-i -o -e"},
	"sudo":    {valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir"},
	"time":    {valued: "-f -o --format --output"},
	"timeout": {valued: "-k -s --kill-after --signal", operands: 1},
	"xargs":   {valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs"},
}

var shells = []string{"ash", "bash", "dash", "ksh", "sh", "zsh"}

// skip returns what follows the options, variables and operands.
func (o options) skip(args []word) []word {
	valued := strings.Fields(o.valued)
	for len(args) > 0 && (strings.HasPrefix(args[0].value, "-") || strings.Contains(args[0].value, "=")) {
		used := 1
		if slices.Contains(valued, args[0].value) {
			used = min(2, len(args))
		}
		args = args[used:]
	}
	return args[min(o.operands, len(args)):]
}

// started records the commands that a program is told to start.
func (s *script) started(name string, args []word, in stdin) {
	o, wraps := wrappers[name]
	switch {
	case len(args) > 0 && name == "command" && strings.EqualFold(args[0].value, "-v"):
		// It only looks the name up.
	case name == "xargs":
		s.run("", o.skip(args), stdin{}) // It keeps the input for itself.
	case len(args) > 1 && name == "env" && args[0].value == "-S":
		s.parse(values(args[1:]))
	case wraps:
		s.run("", o.skip(args), in)
	case slices.Contains(shells, name):
		s.shell(args, in)
	case name == "eval":
		s.parse(values(args))
	case name == "trap" && len(args) > 1:
		s.parse(args[0].value)
	case name == "find":
		s.find(args)
	}
}

// shell records the script that a shell gets by -c or on its input.
func (s *script) shell(args []word, in stdin) {
	var inline, fromInput bool
	for len(args) > 1 && strings.IndexAny(args[0].value, "-+") == 0 {
		option := args[0].value
		if args = args[1:]; strings.HasPrefix(option, "--") {
			continue
		}
		inline, fromInput = inline || strings.Contains(option, "c"), fromInput || strings.Contains(option, "s")
		if strings.ContainsAny(option, "oO") {
			args = args[1:]
		}
	}
	fromInput = fromInput || len(args) == 0 || strings.HasPrefix(args[0].value, "-")
	switch {
	case inline && len(args) > 0:
		s.parse(args[0].value)
	case fromInput && in.piped:
		s.giveUp(errors.New("it pipes a script into a shell"))
	case fromInput:
		s.parse(in.here)
	}
}

func (s *script) find(args []word) {
	for i := 0; i < len(args); i++ {
		if !slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, args[i].value) {
			continue
		}
		start := i + 1
		for i < len(args) && args[i].value != ";" && args[i].value != "+" {
			i++
		}
		s.run("", args[start:i], stdin{})
	}
}
