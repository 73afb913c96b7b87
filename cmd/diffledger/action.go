package main

import (
	"os"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/action"
)

// actionCommand takes no flags: the runner passes everything in the environment.
type actionCommand struct{}

func (actionCommand) Run(s *session) error { //nolint:unparam // the parser asks for this signature
	s.exit = action.Run(s.ctx, os.Getenv, s.stdout)
	return nil
}
