// Package shell writes commands that a reader can paste into a shell.
package shell

import (
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/internal/text"
)

const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@%:,./"

// Quote makes s one shell word on one printable line. What a log, a terminal
// or Markdown would act on is spelled in the $'\xNN' form of bash and zsh, so
// that no view has to alter the command.
func Quote(s string) string {
	if s != "" && strings.Trim(s, plain) == "" {
		return s
	}
	if text.Line(s) == s && !strings.Contains(s, "`") && !strings.Contains(s, "##[") {
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	var b strings.Builder
	for _, c := range []byte(s) {
		if strings.IndexByte(plain, c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, `\x%02x`, c)
		}
	}
	return "$'" + b.String() + "'"
}

// Join quotes each word of a command.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, w := range words {
		quoted[i] = Quote(w)
	}
	return strings.Join(quoted, " ")
}

// Git writes a git command on exactly these paths, with git's own wildcards
// turned off where a name holds one.
func Git(args []string, paths ...string) string {
	words := []string{"git"}
	if strings.ContainsAny(strings.Join(paths, ""), `*?[\:`) {
		words = append(words, "--literal-pathspecs")
	}
	words = append(append(words, args...), "--")
	return Join(append(words, paths...)...)
}
