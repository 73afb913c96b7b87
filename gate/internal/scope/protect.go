package scope

import (
	"slices"

	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/policy"
)

// checkFiles decide how changes are checked.
var checkFiles = glob.Set{
	policy.DefaultPath, ".github/workflows/", ".github/actions/",
	"CODEOWNERS", ".github/CODEOWNERS", "docs/CODEOWNERS", ".gitmodules",
}

// agentFiles instruct coding agents, or hook into them.
var agentFiles = glob.Set{
	"**/{AGENTS,AGENTS.override,CLAUDE,CLAUDE.local,GEMINI}.md", "**/.claude/", "**/.cursor/",
	".{agents,codex,gemini,opencode,roo,windsurf,clinerules}/", ".{cursor,windsurf,cline,roo}rules",
	".github/copilot-instructions.md", ".github/{agents,hooks,instructions,skills}/",
	".mcp.json", "opencode.{json,jsonc}",
}

// Protected says why a path needs a maintainer, or nothing if it does not.
func (s Scope) Protected(path string) string {
	var cause string
	switch {
	case checkFiles.Match(path):
		cause = "this file decides how changes are checked"
	case agentFiles.Match(path):
		cause = "this file instructs coding agents"
	case s.Protect.Match(path):
		cause = "this repository protects this file"
	default:
		return ""
	}
	unlocks := func(l Limit) bool { return slices.Contains(l.Unlocks, glob.Pattern(path)) }
	if unlocks(s.Ceiling) || slices.ContainsFunc(s.Tasks, unlocks) {
		return ""
	}
	return cause
}
