package change

import (
	"fmt"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/rule"
)

// CheckPath refuses a path that is not an ordinary one inside the repository.
func CheckPath(path string) error {
	cause := unsafeBecause(path)
	if cause == "" {
		return nil
	}
	return &Refusal{rule.UnsafePath, rule.Hit{
		Content: path,
		Message: fmt.Sprintf("the path %q %s", path, cause),
		Fix:     "take that file out of the change. Paths start at the repository's root and stay out of .git.",
	}}
}

func unsafeBecause(path string) string {
	switch {
	case strings.HasPrefix(path, "/"):
		return "is absolute"
	case strings.Contains(path, "\x00"):
		return "holds a NUL, where git would cut it"
	}
	for part := range strings.SplitSeq(path, "/") {
		if part == "" || part == "." {
			return `has an empty or "." part`
		}
		// Windows also splits at a backslash.
		for name := range strings.SplitSeq(part, `\`) {
			if name == ".." {
				return "climbs out of its folder"
			}
			if isDotGit(name) {
				return "is inside .git"
			}
		}
	}
	return ""
}

// isDotGit knows the spellings that NTFS and HFS+ take for ".git".
func isDotGit(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.TrimRight(strings.Map(func(r rune) rune {
		if 0x200c <= r && r <= 0x200f || 0x202a <= r && r <= 0x202e || 0x206a <= r && r <= 0x206f || r == 0xfeff {
			return -1
		}
		return r
	}, name), ". ")
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, "git~1")
}
