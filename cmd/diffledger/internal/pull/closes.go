package pull

import (
	"slices"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// reference names an issue. An empty repository is the pull request's own.
type reference struct {
	repository string
	number     int
}

// closing matches one of GitHub's keywords, and then #1, GH-1, owner/name#1 or an issue's address.
var closing = lazy.Compile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)\b[*_]*:?[*_]*[ \t]+` +
	`(?:GH-|([\w.-]+/[\w.-]+)?#|<?https?://[^/\s]+/([\w.-]+/[\w.-]+)/issues/)([1-9]\d{0,8})\b`)

// closes lists, once each, the issues that a description says it closes.
func (d document) closes(repository string) (all []reference) {
	for _, line := range d.prose {
		shown, _ := visible(line)
		for _, match := range closing.FindAllStringSubmatch(shown, -1) {
			ref := reference{repository: match[1] + match[2]}
			ref.number, _ = strconv.Atoi(match[3]) // it has nine digits at most
			if strings.EqualFold(ref.repository, repository) {
				ref.repository = ""
			}
			if len(all) <= maxNamedIssues && !slices.Contains(all, ref) {
				all = append(all, ref)
			}
		}
	}
	return all
}

// maxNamedIssues bounds the requests that one description can cause.
const maxNamedIssues = 100
