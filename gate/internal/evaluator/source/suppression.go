package source

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/lazy"
)

// directive matches a comment's order to a tool, with the names of the checks
// that it silences but not the reason given.
var directive = lazy.Compile(`(?:^|#\s*|//\s*)(` + strings.Join([]string{
	`nolint(?:: ?[\w,-]+|\s*$|\s+//)`, `lint:(?:file-)?ignore \S+`, `revive:disable\S*`, `nosec\b(?: [A-Z]\d+)*`, `nosemgrep\b`,
	`(?:(?:ruff|flake8): ?)?(?i:noqa)(?:: ?[A-Z]+\d+(?:, ?[A-Z]+\d+)*|\s*$|\s+[-#])`, `(?:type|pyright|ty|pyrefly): ?ignore\b(?:\[.*?\])?`,
	`pyright: ?(?:basic|report\w+ ?= ?false)`, `mypy: ?(?:ignore-errors|disable-error-code\S*|allow-\S+)`,
	`pylint: ?(?:disable\S*|skip-file)`, `pragma: ?(?:lax )?no ?(?:cover|branch)`, `pyre-(?:ignore|fixme)\S*`,
	`(?:eslint|oxlint|stylelint)-disable(?:-next-line|-line)?(?: [@\w][\w@/-]*(?:, ?[\w@/-]+)*)?(?:\s*$|\s+-)`,
	`eslint [\w@/-]+: ?["']?(?:off|0)`, `tslint:disable\S*`, `biome-ignore\S* \S+`, `deno-lint-ignore\S*`,
	`@ts-(?:ignore|nocheck|expect-error)\b`, `\$Flow(?:FixMe|Ignore)`, `(?:istanbul|c8|v8|node:coverage) ignore (?:next|if|else|file|start)`,
	`NOSONAR\b`, `NOPMD\b`, `CHECKSTYLE[:.] ?OFF\b`, `NOLINT(?:NEXTLINE|BEGIN)?\b`, `LCOV_EXCL_(?:LINE|START)`,
	`gosec:disable\b`, `exhaustive:ignore\b`, `(?:codeql|lgtm) ?\[[\w/-]+\]`, `noinspection [A-Za-z]+\s*$`, `zizmor: ?ignore\S*`, `hadolint ignore=\S+`,
	`shellcheck disable=\S+`, `rubocop:(?:disable|todo) \S+`, `swiftlint:disable\S*`, `phpcs:(?:ignore|disable)`, `@phpstan-ignore\S*`,
}, "|") + `)`)

// wholeFile matches the suppressions that reach beyond one item.
var wholeFile = lazy.Compile(`^(#!\[|@ts-nocheck|eslint-disable($|[^-])|(ruff|flake8|mypy):|lint:file|pylint: ?skip|\w+ ignore file)`)

var suppressingCode = []pattern{
	code(tree.Rust, "#", `#!?\[(cfg_attr\(.*, *)?((allow|expect)\([^)]*|coverage\(off\))|#\[cfg\(not\(tarpaulin_include\)`),
	code("", "suppress", `@(Suppress(FB)?Warnings|Suppress)\([^)]*`),
	code("", "pragma", `#pragma (warning[ (]+disable|(GCC|clang) diagnostic ignored).*`),
}

func (o *outline) suppressions() []*mark {
	if isData(o.version.Path) {
		return nil
	}
	var marks []*mark
	add := func(at span, order string) {
		m := o.mark(rule.SuppressionAdded, at, "a check is silenced here", "delete the suppression and fix what the check reports.")
		m.kind, m.family = strings.TrimRight(squeeze(order), "/#-"), "item"
		if wholeFile.MatchString(order) {
			m.problem, m.family = "a check is silenced for the whole file", "file"
		}
		marks = append(marks, m)
	}
	for at := range o.find(suppressingCode) {
		add(at, o.text(at))
	}
	for r := range o.remarks() {
		// TypeScript reads its orders in any comment; the other tools skip documentation.
		if m := directive.FindStringSubmatch(r.words); m != nil && (!r.doc || strings.HasPrefix(r.words, "@ts-")) {
			add(r.span, m[1])
		}
	}
	return marks
}
