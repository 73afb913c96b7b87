package main

import (
	"testing"

	"github.com/diffledger/diffledger/internal/lazy"
)

func TestEveryExpressionCompiles(t *testing.T) {
	if lazy.CompileAll() == 0 {
		t.Error("no expression is declared")
	}
}
