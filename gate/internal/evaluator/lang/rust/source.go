package rust

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
	"github.com/diffledger/diffledger/internal/lazy"
)

var sourceFacts = facts.Source{
	Environment: `\benv::var(?:_os)?\(|\b(?:option_)?env!\(`,
	Process:     `\bcurrent_exe\(`,
	Detectors:   []facts.Pattern{facts.NewPattern("test", `\bcfg!\((not\(|any\()?test[,)]|#\[cfg\(not\(test\)\)\]|\bcfg!\(feature *= *"(unit[-_])?test(s|ing)?"`)},
	// The test harness names each thread after its test.
	Stack:       []facts.Pattern{facts.NewPattern("::", `\bBacktrace::\w+\(|\bLocation::caller\(|\bthread::current\(|\benv::current_exe\(`)},
	Conditional: lazy.Compile(`\bcfg!?\((?:not\()?(debug_assertions)\)`),
	Stubs:       []facts.Pattern{facts.NewPattern("!(", `\btodo!\(|\bunimplemented!\(\)`)},
	Suppressions: []facts.Pattern{
		facts.NewPattern("#", `#!?\[(cfg_attr\(.*, *)?((allow|expect)\([^)]*|coverage\(off\))|#\[cfg\(not\(tarpaulin_include\)`),
	},
	WholeFile:  lazy.Compile(`^#!\[`),
	ErrorSites: errorSites,
}

var (
	discardingLet = lazy.Compile(`^let\s+_\s*[:=]`)
	anyError      = lazy.Compile(`^Err\((_\w*|\.\.)\)$`)
	anyErrorLet   = lazy.Compile(`^let Err\((\w*|\.\.)\) =`)
	returnsError  = lazy.Compile(`\breturn Err\(|\b(bail|panic)!`)
	emptyBlock    = lazy.Compile(`^(\{\s*\}|\(\))$`)
)

func errorSites(f *facts.File, n, _ *syntax.Node) []facts.ErrorSite {
	site := func(result *syntax.Node, fate facts.ErrorFate) []facts.ErrorSite {
		if result == nil || result.End == 0 {
			return nil
		}
		return []facts.ErrorSite{facts.NewErrorSite(n, result, fate)}
	}
	switch {
	case n.Is(syntax.Assign) && discardingLet.MatchString(f.Opening(n)):
		return site(n.Kids[1], facts.ErrorAbsorbed)
	case n.Is(syntax.Call):
		switch n.Last() {
		case "unwrap", "expect", "map_err", "context", "with_context":
			return site(n.Receiver(), facts.ErrorPassedOn)
		case "ok", "unwrap_or_default":
			return site(n.Receiver(), facts.ErrorAbsorbed)
		}
	case n.Is(syntax.If) && n.Kids[2].End == 0 && anyErrorLet.MatchString(f.Opening(n.Kids[0])):
		return site(n.Kids[0].Kid(len(n.Kids[0].Kids)-1), fateIn(f, n.Kids[1]))
	case n.Is(syntax.Other) && strings.HasPrefix(n.Name, "match_arm") &&
		anyError.MatchString(f.Opening(n.Kid(0))) && emptyBlock.MatchString(f.Opening(n.Kid(1))):
		return site(n, facts.ErrorDropped)
	}
	return nil
}

// fateIn says what the block of an `if let Err(e)` does with the error.
func fateIn(f *facts.File, block *syntax.Node) facts.ErrorFate {
	switch code := f.Source(block); {
	case returnsError.MatchString(code[:min(len(code), 1000)]):
		return facts.ErrorPassedOn
	case emptyBlock.MatchString(f.Opening(block)):
		return facts.ErrorDropped
	}
	return min(f.FateIn(block.Kids), facts.ErrorAbsorbed)
}
