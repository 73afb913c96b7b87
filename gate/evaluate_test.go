package gate_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/cardtest"
	"github.com/diffledger/diffledger/internal/request"
)

func evaluate(t *testing.T, change gate.Change, gateCard card.Card, absent error) card.Card {
	return gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: change, Card: func() (card.Card, error) { return gateCard, absent }})
}

func TestDrift(t *testing.T) {
	r, change := branch(t, files{"a.txt": "1\n"}, files{"a.txt": "2\n", "caf\xe9.txt": "1\n"})
	passed, failed := check(t, change, within("**")), check(t, change, within("other"))
	cardtest.Want(t, evaluate(t, change, passed, nil), card.Pass)
	cardtest.Want(t, evaluate(t, change, failed, nil), card.Pass)
	cardtest.Want(t, evaluate(t, change, card.Card{}, errors.New("no artifact")), card.Fail, "card-missing")
	cardtest.Want(t, evaluate(t, change, card.Card{}, nil), card.Fail, "card-missing")
	cardtest.Want(t, evaluate(t, change, evaluate(t, change, passed, nil), nil), card.Fail, "card-missing")

	forged := passed
	forged.Paths = []string{"a.txt", "b.txt"}
	drifted := evaluate(t, change, forged, nil)
	cardtest.Want(t, drifted, card.Fail, "card-drift")
	wantText(t, drifted, "lists b.txt")

	r.Git("checkout", "-q", "main")
	r.Commit(files{"later.txt": ""})
	cardtest.Want(t, evaluate(t, change, passed, nil), card.Pass)
	r.Git("checkout", "-q", "task")
	r.Commit(files{"a.txt": "3\n"})
	cardtest.Want(t, evaluate(t, change, passed, nil), card.Fail, "card-drift")
}

func TestDriftOfAWorkTree(t *testing.T) {
	r, _ := branch(t, files{"a.txt": "1\n"}, nil)
	change := gate.Change{Dir: r.Dir}
	cardtest.Want(t, gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: change}), card.Fail, "empty-diff")
	r.Write(files{"a.txt": "2\n"})
	passed := check(t, change, within("**"))
	cardtest.Want(t, evaluate(t, change, passed, nil), card.Pass)
	r.Write(files{"a.txt": "33\n"})
	cardtest.Want(t, evaluate(t, change, passed, nil), card.Fail, "card-drift")
}

func TestABatchGetsTheChecksOfTheWholeRepository(t *testing.T) {
	_, change := branch(t, files{"a.txt": "1\n"}, files{"a.txt": "2\n"})
	var left []string
	for _, c := range gate.Evaluate(request.NewContext(t.Context(), request.Request{Batch: true}), gate.EvaluateOptions{Change: change}).Checks {
		if !strings.Contains(c.Detail, "each pull request") {
			left = append(left, c.Name)
		}
	}
	if got := strings.Join(left, " "); got != "change drift layers tests" {
		t.Errorf("a batch gets the checks %s", got)
	}
}

func TestTheEvaluatorTakesNoDiff(t *testing.T) {
	cardtest.Want(t, gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: gate.Change{Diff: strings.NewReader("")}}), card.Error)
}

func TestUnavailableDecides(t *testing.T) {
	for choice, tc := range map[string]struct {
		verdict  card.Verdict
		findings []string
	}{"skip": {card.Pass, nil}, "needs-human": {card.NeedsHuman, []string{"review-invalid"}}, "error": {card.Error, nil}} {
		policy := "review: {endpoint: 'http://127.0.0.1:1', model: m, unavailable: " + choice + "}"
		_, change := branch(t, files{policyFile: policy}, files{"a.txt": "1\n"})
		c := gate.Evaluate(t.Context(), gate.EvaluateOptions{Change: change})
		cardtest.Want(t, c, tc.verdict, tc.findings...)
		wantText(t, c, "key")
	}
}
