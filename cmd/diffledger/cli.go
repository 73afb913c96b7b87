package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/report"
	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
)

// cli lists the commands. Each has a method Run(*session) error.
type cli struct {
	Check    checkCommand    `cmd:"" help:"Hold a change to its scope, its budget and the secret scan."`
	Evaluate evaluateCommand `cmd:"" help:"Judge a change again: drift, test integrity, layers, tests and review."`
	Review   reviewCommand   `cmd:"" help:"Print the prompt for a model's review, or check its answer."`
	Apply    applyCommand    `cmd:"" help:"Check a saved diff, apply it, and check the index again."`
	Hook     hookCommand     `cmd:"" help:"Answer a coding agent's hook: before a write or a command, and on stop."`
	Init     initCommand     `cmd:"" help:"Write a first policy and a report-only workflow."`
	Backtest backtestCommand `cmd:"" help:"Show what the policy would have done to the changes already merged."`
	Explain  explainCommand  `cmd:"" help:"Say what a rule means, or list the rules."`
	Version  versionCommand  `cmd:"" help:"Print the release."`
	Action   actionCommand   `cmd:"" help:"Run as a GitHub Action; the entry point of the container."`
}

// session is what a command has of its process.
type session struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
	// exit is the exit status, unless the command returns an error.
	exit int
}

const exitError = 1

// run is the whole program. It returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (exit int) {
	s := &session{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr}
	// Go's own status for a panic is 2, which would read as "fail".
	defer func() {
		if cause := recover(); cause != nil {
			exit = s.complain(fmt.Errorf("crashed, which is a bug: %v", cause))
		}
	}()
	helped := false
	if len(args) == 0 {
		args, exit = []string{"--help"}, exitError
	}
	parser := kong.Must(&cli{}, kong.Name("diffledger"), kong.Writers(stdout, stderr),
		kong.Description("Holds a change to a frozen scope, a budget and a secret scan."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.Exit(func(int) { helped = true }))
	command, err := parser.Parse(args)
	switch {
	case helped:
		return exit
	case err != nil:
		exit = s.complain(errors.Join(fmt.Errorf("%w; see `diffledger --help`", err), withdrawCard(args)))
		if s.refuseHook(args) {
			return 0
		}
		return exit
	}
	if err := command.Run(s); err != nil {
		return s.complain(err)
	}
	return s.exit
}

// complain prints an error, which may quote anything, with a card's care.
func (s *session) complain(err error) int {
	report.Line(s.stderr, "diffledger: ", gate.Errored(card.CommandCheck, "", err).Checks[0].Detail)
	return exitError
}

// open opens a file that a flag names; "-" is standard input.
func (s *session) open(name string) (io.ReadCloser, error) {
	if name != "-" {
		return os.Open(name)
	}
	// An interrupt cannot end a read of a terminal, but it can end one of a pipe.
	r, w := io.Pipe()
	context.AfterFunc(s.ctx, func() { w.CloseWithError(s.ctx.Err()) })
	go func() {
		_, err := io.Copy(w, s.stdin)
		w.CloseWithError(err)
	}()
	return r, nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (s *session) style() report.Style {
	return report.Style{Colour: isTerminal(s.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}
