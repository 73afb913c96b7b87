package scope

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/internal/text"
)

// MaxAllowlistSize is the limit on an allowlist, in bytes.
const MaxAllowlistSize = 128 << 10

// ParseAllowlist reads one path a line. A # at the start or after a space begins a comment.
func ParseAllowlist(saved io.Reader) (glob.Set, error) {
	source, err := text.Read(saved, MaxAllowlistSize)
	if err != nil {
		return nil, err
	}
	comment := regexp.MustCompile(`(^|\s)#.*`)
	var set glob.Set
	seen := map[glob.Pattern]bool{}
	for i, line := range regexp.MustCompile(`\r\n?|\n`).Split(source, -1) {
		if line = strings.TrimSpace(comment.ReplaceAllString(line, "")); line == "" {
			continue
		}
		if strings.ContainsRune(line, 0) || strings.ToValidUTF8(line, "") != line {
			return nil, fmt.Errorf("line %d is not text; save the file as UTF-8", i+1)
		}
		p, err := glob.ParsePath(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if !seen[p] {
			set, seen[p] = append(set, p), true
		}
	}
	return set, nil
}
