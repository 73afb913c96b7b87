package main

import (
	"os"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/action"
)

// actionCommand takes no flags: the runner passes everything in the environment.
type actionCommand struct{}

func (actionCommand) Run(s *session) error {
	s.exit = action.Run(s.ctx, os.Getenv, s.stdout)
	return nil
}
