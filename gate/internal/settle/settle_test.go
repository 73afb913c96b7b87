package settle_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/ledger"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/settle"
	"github.com/diffledger/diffledger/internal/request"
)

func TestAFormerIDCountsAndIsNeverPrinted(t *testing.T) {
	released := rule.SecretPattern.Finding(rule.Hit{Path: "a", Content: "then"}).ID
	for reason, want := range map[string]card.Verdict{"made up": card.Pass, "": card.Fail} {
		var found rule.Result
		found.Report(rule.SecretPattern, rule.Hit{Path: "a", Content: "now", Former: []string{"then"}})
		var l ledger.Ledger
		l.Record("secrets", found, nil)
		l.Record("acceptances", settle.Accept(l.Blocking(), request.Request{Acceptances: func() ([]request.Acceptance, error) {
			return []request.Acceptance{{By: "maintainer", IDs: []string{released}, Reason: reason}}, nil
		}}, false), nil)
		c := l.Seal(ledger.Masks{Text: strings.Clone, Name: strings.Clone})
		printed, err := json.Marshal(c)
		if err != nil || c.Verdict != want || strings.Contains(string(printed), released) {
			t.Errorf("with the reason %q: %s, %v", reason, printed, err)
		}
	}
}
