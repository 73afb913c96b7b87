package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
)

// The part of SARIF 2.1.0 that code scanning reads.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Automation struct {
			ID string `json:"id"`
		} `json:"automationDetails"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID    card.Rule `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifInvocation struct {
		Successful bool          `json:"executionSuccessful"`
		Notices    []sarifNotice `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotice struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		sarifNotice
		Rule         card.Rule          `json:"ruleId"`
		Locations    [1]sarifLocation   `json:"locations"`
		Fingerprints map[string]string  `json:"partialFingerprints"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Justification string `json:"justification"`
	}
)

// SARIF writes the findings for code scanning.
func SARIF(w io.Writer, c card.Card) error {
	run := sarifRun{Invocations: []sarifInvocation{{Successful: c.Verdict != card.Error}}, Results: []sarifResult{}}
	run.Automation.ID = "diffledger/" + string(c.Command) + "/"
	driver := &run.Tool.Driver
	driver.Name, driver.Version, _ = strings.Cut(c.Tool, " ")
	for _, r := range gate.Rules() {
		first, _, _ := strings.Cut(r.Doc, ". ")
		driver.Rules = append(driver.Rules, sarifRule{r.ID, sarifText{first}, sarifText{r.Doc}, sarifText{r.Doc}})
	}
	for _, check := range c.Checks {
		if check.Status == card.CheckError {
			run.Invocations[0].Notices = append(run.Invocations[0].Notices, notice("error", check.Name+": "+check.Detail))
		}
	}
	seen := map[string]int{}
	for _, f := range c.Findings {
		seen[f.ID]++
		run.Results = append(run.Results, result(f, seen[f.ID]))
	}
	return encode(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// notice escapes what SARIF reads as a link or a placeholder.
func notice(level, message string) sarifNotice {
	return sarifNotice{level, sarifText{strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(message)}}
}

// result takes the finding's place among those that have its id. GitHub follows
// an alert by primaryLocationLineHash alone, and an id outlives a rebase.
func result(f card.Finding, occurrence int) sarifResult {
	level := map[card.Level]string{card.LevelFail: "error", card.LevelNeedsHuman: "warning", card.LevelWarn: "note"}[f.Level]
	r := sarifResult{
		sarifNotice: notice(level, f.Message+"\nFix: "+f.Fix), Rule: f.Rule,
		Fingerprints: map[string]string{"diffledger/v1": f.ID, "primaryLocationLineHash": fmt.Sprintf("%s:%d", f.ID, occurrence)},
	}
	// Code scanning needs a place, so a finding on the whole change stands at the policy.
	at := &r.Locations[0].Physical
	at.Artifact.URI = strings.ReplaceAll((&url.URL{Path: cmp.Or(f.Path, ".github/diffledger.yml")}).EscapedPath(), ":", "%3A")
	at.Region.Line = max(f.Line, 1)
	if f.Accepted != nil {
		r.Suppressions = []sarifSuppression{{"external", f.Accepted.By + ": " + f.Accepted.Reason}}
	}
	return r
}
