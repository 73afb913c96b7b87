package text

import (
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// A CI runner obeys these anywhere in a line of its log: "##[" on GitHub,
// "##vso[" on Azure Pipelines and "##teamcity[" on TeamCity.
var runnerCommand = lazy.Compile(`(?i)##(vso|teamcity)?\[`)

// Defuse spells the bracket of each runner's command in s as the given escape.
func Defuse(s, bracket string) string {
	if !strings.Contains(s, "##") {
		return s
	}
	return runnerCommand.ReplaceAllString(s, "##${1}"+bracket)
}
