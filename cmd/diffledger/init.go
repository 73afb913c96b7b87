package main

import (
	"github.com/diffledger/diffledger/cmd/diffledger/internal/hook"
	"github.com/diffledger/diffledger/cmd/diffledger/internal/setup"
)

type initCommand struct {
	Agent []hook.Host `enum:"claude,codex,copilot,opencode" placeholder:"NAME" help:"Add this agent's hooks to its settings: one of ${enum}. Repeatable."`
}

func (c *initCommand) Run(s *session) error {
	return setup.Run(s.ctx, "", c.Agent, s.stdout)
}
