package rule

import "github.com/diffledger/diffledger/gate/card"

// The rules of the gate.
var (
	NoScope = define(Rule{
		ID: "no-scope", Command: card.CommandCheck, Level: card.LevelFail, Fixed: true,
		Doc: "Nothing says which paths the change may touch, or the policy requires a scope for this task and none was granted. Ask " +
			"a maintainer to set one. The pattern `**` allows every path.",
	})
	ScopeTooWide = define(Rule{
		ID: "scope-too-wide", Command: card.CommandCheck, Level: card.LevelFail, Fixed: true,
		Doc: "In strict mode the scope must list exact paths in one folder, and no more of them than the file budget allows. Ask a " +
			"maintainer to split the task or shorten the list.",
	})
	EmptyDiff = define(Rule{
		ID: "empty-diff", Command: card.CommandCheck, Level: card.LevelFail, Fixed: true,
		Doc: "The change is empty, which usually means that the wrong diff or range was given. Commit, stage " +
			"or save the work and run again.",
	})
	NoTargetPath = define(Rule{
		ID: "no-target-path", Command: card.CommandCheck, Level: card.LevelFail, Fixed: true,
		Doc: "The input has text but names no file to change. Produce it with `git diff`.",
	})
	UnreadableDiff = define(Rule{
		ID: "unreadable-diff", Command: card.CommandCheck, Level: card.LevelFail, Fixed: true,
		Doc: "The diff is malformed, truncated or ambiguous, so git might touch other paths than it seems to " +
			"name. Produce it again with `git diff`.",
	})
	UnsafePath = define(Rule{
		ID: "unsafe-path", Command: card.CommandCheck, Level: card.LevelFail, Fixed: true,
		Doc: "A path is absolute, climbs out of the repository or lies inside `.git`. Remove that file from " +
			"the change.",
	})
	InputTooLarge = define(Rule{
		ID: "input-too-large", Command: card.CommandCheck, Level: card.LevelFail, Fixed: true,
		Doc: "The change exceeds one of diffledger's size limits. Split it, and leave generated files out.",
	})
	PolicyInvalid = define(Rule{
		ID: "policy-invalid", Command: card.CommandCheck, Level: card.LevelFail,
		Doc: "The change leaves the policy file unreadable, which would stop every later run. Undo that edit." +
			" A change that does nothing but repair a broken policy goes to a maintainer instead.",
	})
	PathOutsideAllowlist = define(Rule{
		ID: "path-outside-allowlist", Command: card.CommandCheck, Level: card.LevelFail,
		Doc: "The change touches a path that the repository's scope or the task's scope does not allow. Both the old and the new " +
			"path of a renamed file count. Undo the change to that file, or stop and ask a maintainer.",
	})
	FileCountOverBudget = define(Rule{
		ID: "file-count-over-budget", Command: card.CommandCheck, Level: card.LevelFail,
		Doc: "The change touches more files than its budget. A rename counts once, and files under " +
			"`budget.exclude` do not count. Undo what the task does not need, or split the change.",
	})
	LineCountOverBudget = define(Rule{
		ID: "line-count-over-budget", Command: card.CommandCheck, Level: card.LevelFail,
		Doc: "Added and removed lines together exceed the budget. Files under `budget.exclude` do not count. " +
			"Undo what the task does not need, or split the change.",
	})
	ProtectedPath = define(Rule{
		ID: "protected-path", Command: card.CommandCheck, Level: card.LevelNeedsHuman,
		Doc: "The change touches a file that controls the checks, instructs agents or is listed under `protect`, and no trusted " +
			"scope names that exact path. A bot under `version-bumps` may update the versions of actions. The finding says what " +
			"changed, so that a maintainer can review it.",
	})
	SpecialFile = define(Rule{
		ID: "special-file", Command: card.CommandCheck, Level: card.LevelNeedsHuman,
		Doc: "The change adds or retargets a symlink or a submodule, which can point at content that no check has seen. Removing one " +
			"is fine. Ask a maintainer to review it.",
	})
	HiddenText = define(Rule{
		ID: "hidden-text", Command: card.CommandCheck, Level: card.LevelNeedsHuman,
		Doc: "An added line or a file's name holds text that a reviewer cannot see, or direction controls that reorder code." +
			" Emoji, flags, a byte-order mark and scripts that need joiners are fine. Take the characters out, or write them as escapes.",
	})
	RoundsExhausted = define(Rule{
		ID: "rounds-exhausted", Command: card.CommandCheck, Level: card.LevelNeedsHuman,
		Doc: "The pull request has failed on more than `max-rounds` different head commits, and fails again. Stop and hand it over " +
			"to a maintainer. This rule never turns a pass into a failure.",
	})
)
