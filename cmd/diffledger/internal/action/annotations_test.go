package action

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
)

func findings(n int, rule card.Rule, l card.Level) []card.Finding {
	all := make([]card.Finding, n)
	for i := range all {
		all[i] = card.Finding{Rule: rule, Level: l, Path: fmt.Sprintf("f%d", i), Line: 3, Message: "cause", Fix: "remedy"}
	}
	return all
}

func TestAnnotationsShareTheRoom(t *testing.T) {
	var c card.Card
	c.Checks = []card.Check{{Name: "upload", Status: card.CheckError, Detail: "full"}}
	c.Findings = append(c.Findings, findings(1, "protected-path", card.LevelNeedsHuman)...)
	c.Findings = append(c.Findings, findings(100, "path-outside-allowlist", card.LevelFail)...)
	c.Findings = append(c.Findings, findings(2, "secret-pattern", card.LevelFail)...)
	c.Findings = append(c.Findings, findings(11, "not-scanned", card.LevelWarn)...)
	c.Findings = append(c.Findings, card.Finding{Rule: "special-file", Level: card.LevelNeedsHuman, Accepted: &card.Acceptance{}})

	all := annotations(c, false)
	got := map[string]int{}
	for _, a := range all {
		got[string(a.level)+" "+a.title]++
	}
	want := map[string]int{
		"error diffledger: upload": 1, "error path-outside-allowlist (fail)": 6, "error secret-pattern (fail)": 2,
		"error protected-path (needs-human)": 1, "warning not-scanned (warn)": 10, "notice diffledger": 1,
	}
	if !maps.Equal(got, want) {
		t.Fatalf("got %v", got)
	}
	if !strings.HasPrefix(all[6].message, "f5:3: cause\nfix: remedy\nand 94 more of this rule: f6:3, f7:3") {
		t.Errorf("the last of its rule: %q", all[6].message)
	}
	if all[9].title != "protected-path (needs-human)" || !strings.HasPrefix(all[20].message, "95 findings left out") {
		t.Errorf("the last error is %+v, the notice %+v", all[9], all[20])
	}
}

func TestTenFindingsNeedNoNotice(t *testing.T) {
	if all := annotations(card.Card{Findings: findings(10, "secret-pattern", card.LevelFail)}, false); len(all) != 10 {
		t.Errorf("got %+v", all)
	}
}

func TestALongCauseLeavesRoomForTheFix(t *testing.T) {
	long := strings.Repeat("é\n", 5000)
	f := card.Finding{Path: long, Message: long, Fix: "remedy " + long}
	if a := (group{shown: f, others: []card.Finding{f}}).annotation(levelError); len(a.message) > 4096 || !strings.Contains(a.message, "\nfix: remedy") {
		t.Errorf("%d bytes: %q", len(a.message), a.message)
	}
}
