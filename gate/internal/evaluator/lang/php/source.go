package php

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

var sourceFacts = facts.Source{
	Environment: `\$_(?:ENV|SERVER)\[|\benv\(`,
	Process:     `\bclass_exists\(|\bget_included_files\(|\bSCRIPT_(?:FILE)?NAME\b`,
	Detectors: []facts.Pattern{
		facts.NewPattern("test", `\brunningUnitTests\(|\benvironment\([^)]*["']testing["']|\b(environment|getEnvironment)\(\)\s*[=!]==?\s*["']test(ing)?["']`),
		facts.NewPattern("phpunit", `\bdefined\(\s*["']_*PHPUNIT|\b(class|interface)_exists\(\s*["'\\]*PHPUnit`),
		facts.NewPattern("_exists", `\b(class|interface|trait)_exists\(\s*(["'\\]*(Tester|Pest|Codeception|PhpSpec|Behat)\\|TestCase::class)|`+
			`\bfunction_exists\(\s*["'](it|test|describe)["']`),
		facts.NewPattern("argv", `(\bargv\b|\$_SERVER\[["']argv).*["'][\w./]*\b(phpunit|(pest|paratest|codecept|phpspec)["'])`),
		facts.NewPattern("mock", `\binstanceof\s+[\w\\]*\b(MockObject|MockInterface)\b`),
	},
	Stack:        []facts.Pattern{facts.NewPattern("trace", `\bdebug_backtrace\(|->getTrace(AsString)?\(`)},
	Suppressions: []facts.Pattern{facts.NewPattern("codecoverageignore", `#\[[\w\\]*\bCodeCoverageIgnore\b`)},
	IsAbstract: func(_ *facts.File, n *syntax.Node) bool {
		return n.Is(syntax.Class) && hasMark(n, "abstract")
	},
}
