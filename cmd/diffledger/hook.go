package main

import (
	"github.com/diffledger/diffledger/cmd/diffledger/internal/hook"
	"github.com/diffledger/diffledger/gate"
)

type hookCommand struct {
	Host hook.Host `arg:"" enum:"claude,codex,copilot" help:"The agent that calls: one of ${enum}."`
	scopeFlags
	policyFlag
}

func (c *hookCommand) Run(s *session) error {
	event, err := s.open("-")
	if err != nil {
		return err
	}
	defer event.Close()
	return hook.Run(s.ctx, c.Host, gate.Options{Policy: c.file(), Scope: c.scope()}, event, s.stdout, s.stderr)
}
