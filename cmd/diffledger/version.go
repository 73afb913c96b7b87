package main

import (
	"fmt"

	"github.com/diffledger/diffledger/internal/version"
)

type versionCommand struct{}

func (*versionCommand) Run(s *session) error {
	_, err := fmt.Fprintln(s.stdout, version.Tool())
	return err
}
