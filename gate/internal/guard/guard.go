// Package guard rules on what an agent does while it is still at work.
package guard

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/command"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/internal/text"
)

// Ruling is a decision with its reason. Its zero value is no objection.
type Ruling struct {
	Decision policy.Decision
	Reason   string
}

const lead = "diffledger: "

// refuse tells an agent what is wrong, and what to do next.
func refuse(problem, fix string) Ruling {
	return Ruling{policy.Deny, lead + text.Line(problem) + "\n  fix: " + fix}
}

// CannotJudge denies a call.
func CannotJudge(cause error) Ruling {
	return refuse("this call is refused because it could not be judged: "+cause.Error(), "stop and tell the user.")
}

// Worst returns the stricter ruling. Of two that are as strict, it keeps both reasons.
func Worst(a, b Ruling) Ruling {
	order := []policy.Decision{"", policy.Allow, policy.Ask, policy.Deny}
	switch {
	case slices.Index(order, a.Decision) < slices.Index(order, b.Decision):
		return b
	case a.Decision == b.Decision && a.Reason != b.Reason && len(a.Reason) < maxListed:
		a.Reason += "\n" + b.Reason
	}
	return a
}

// maxListed is the size at which a reason takes no further item.
const maxListed = 6000

// Line is a line of shell.
type Line struct {
	Text       string
	PowerShell bool
	// DenyInDoubt is for a host that cannot be made to ask.
	DenyInDoubt bool
}

// Command rules on a line of shell. The reason names the rule and not the
// command, which may hold a secret.
func Command(line Line, rules []policy.Command) Ruling {
	judge := command.Judge
	if line.PowerShell {
		judge = command.JudgePowerShell
	}
	matched, err := judge(line.Text, rules)
	if err != nil {
		return refuse("this line is refused because it cannot be held to the policy's rules for commands: "+err.Error(),
			"split it into smaller commands, and write large files with the editing tool.")
	}
	name := fmt.Sprintf("the policy's rule %q", matched.Pattern)
	if matched.InDoubt && line.DenyInDoubt && slices.Contains(rules, policy.Command{Pattern: matched.Pattern, Decision: policy.Deny}) {
		return refuse("this line may run a command that "+name+" denies, and what it runs cannot be read from it",
			"write the command out plainly. If the task needs the denied one, stop and ask the user.")
	}
	if matched.InDoubt {
		return Ruling{policy.Ask, lead + "this line may run a command that " + name + " names. What it runs cannot be read from it, so a person decides."}
	}
	switch matched.Decision {
	case policy.Deny:
		return refuse(name+" denies a command in this line",
			"do without it, and do not use another command to the same effect. If the task needs it, stop and ask the user.")
	case policy.Ask:
		return Ruling{policy.Ask, lead + name + " asks for a person's consent to a command in this line."}
	case policy.Allow:
		return Ruling{policy.Allow, lead + "the policy allows every command in this line."}
	default:
		return Ruling{}
	}
}
