package inventory

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/suite"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

var (
	// mayAssert matches the functions, defined anywhere, that are likely to fail a test.
	mayAssert = regexp.MustCompile(`(?i:assert|expect|check|verif|ensure|should|^must|^wait|until|unwrap|snapshot|compare|raise)|` +
		`^_?(?:run_?)?[tT]est|^(?:get|find)(?:All)?By|^(?:done|resolve|reject)$`)
	// survival matches the names of tests whose stated point is that a call returns.
	survival = regexp.MustCompile(`(?i)(?:no|not|n.?t|never|without)[\W_]*(?:raise|throw|panic|crash|error|exception|fail|hang|block|deadlock|leak)|` +
		`smoke|compile|no.?op|idempotent|safe|graceful|race|reflexive|importable`)
)

// assertNothing reports the new tests that cannot fail by an assertion. An
// old test that comes to that has lost or weakened one, which is reported as such.
func (cmp *comparison) assertNothing() {
	for _, u := range cmp.new.units {
		if u.Role != suite.Test || cmp.predecessor[u] != nil || len(u.Children) > 0 || cmp.new.neverRuns(u) || cmp.new.weight(u) > 0 {
			continue
		}
		message := cmp.name(u) + " has no assertion"
		if len(u.Checks) > 0 {
			message += fmt.Sprintf(" that can fail: %s never does", cmp.quote(u, u.Checks[0].At))
		} else if cmp.checksOtherwise(u) {
			continue
		}
		cmp.report(finding{
			rule: rule.TestAssertsNothing, unit: u, at: u.At, message: message,
			fix: "assert what the code under test returns or does.",
		})
	}
}

func (cmp *comparison) checksOtherwise(u *suite.Unit) bool {
	return u.Delegates || len(u.Calls) > 0 && survival.MatchString(u.Name) || slices.ContainsFunc(u.Calls, func(call *code.Node) bool {
		unfinished := call.Last() == "expect" && call.Receiver() == nil || call.Last() == "assertThat"
		return !unfinished && mayAssert.MatchString(call.Last())
	})
}
