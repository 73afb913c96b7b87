package php

import (
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

func TestRecentSyntaxParses(t *testing.T) {
	for _, code := range []string{
		"class A { function __construct(private(set) int $a, public protected(set) int $b, final public int $c) {} }",
		"class A { public string $a { get => 1; } }",
		"use B\\{C, function d,};",
		"$a = clone($b, [\"a\" => 1]) |> f(...);",
		"(void) f(); exit(status: 1);",
		"__halt_compiler(); data (((",
	} {
		tree, err := syntax.NewParser(t.Context()).Parse(lower, "<?php\n"+code+"\n")
		if err != nil || tree.Broken() {
			t.Errorf("%q does not parse: %v", code, err)
		}
	}
}
