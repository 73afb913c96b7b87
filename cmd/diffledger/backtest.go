package main

import (
	"errors"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/backtest"
)

type backtestCommand struct {
	Last   int    `default:"100" placeholder:"N" help:"How many of the branch's merged changes to replay. Default: ${default}."`
	Format format `enum:"text,json,html" default:"text" help:"One of ${enum}."`
	Policy string `placeholder:"FILE" help:"Read the policy from this file. Default: .github/diffledger.yml in the work tree."`
}

func (c *backtestCommand) Run(s *session) error {
	if c.Last < 1 {
		return errors.New("--last must be 1 or more")
	}
	progress := backtest.Progress{To: s.stderr, Terminal: isTerminal(s.stderr)}
	result, err := backtest.Run(s.ctx, backtest.Options{Last: c.Last, Policy: c.Policy, Progress: progress.Show})
	progress.Clear()
	switch {
	case err != nil:
		return err
	case c.Format == "json":
		return result.WriteJSON(s.stdout)
	case c.Format == "html":
		return result.WriteHTML(s.stdout)
	default:
		return result.WriteText(s.stdout)
	}
}
