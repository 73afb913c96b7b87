package checks

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/diffledger/diffledger/internal/lazy"
)

// failedStatus is the status with which nearly every check says that it found something.
const failedStatus = 1

var (
	// keepsStatus matches a statement that ends by keeping an exit status, and names the variable.
	keepsStatus = lazy.Compile(`(?:^|\|\| *)(\w+)=\$\?$`)
	// comparesStatus matches a comparison of a variable with a number.
	comparesStatus = lazy.Compile(`^(?:\[\[?|test|\(\() *"?\$?\{?(\w+|\?)(?::-0)?\}?"? +(-eq|-ne|-l[te]|-g[te]|[=!<>]=?) +"?(\d+)"? *(?:\]\]?|\)\))?$`)
)

// An ending is what statements make of a failed check.
type ending uint8

const (
	goesOn ending = iota
	succeeds
	failsOrUnknown
)

// forgiver returns the statement by which the rest of a script succeeds though the first statement's check fails, or nil.
func (in *interpreter) forgiver(statements []*syntax.Stmt) *syntax.Stmt {
	variable, rest := "?", statements[1:]
	for i, n := range statements[:min(len(statements), 2)] {
		if m := keepsStatus.FindStringSubmatch(in.text(n)); m != nil && strings.Contains(in.text(n), "||") == (i == 0) {
			variable, rest = m[1], statements[i+1:]
			break
		}
	}
	if variable == "?" && (in.errexit || len(rest) != 1) {
		return nil
	}
	for _, n := range rest {
		if strings.Contains(in.text(n), variable) && !in.isPassive(n) {
			if in.endingOf(rest, variable) == failsOrUnknown {
				return nil
			}
			return n
		}
	}
	return nil
}

// endingOf follows statements in which a variable holds the status of a failed check.
func (in *interpreter) endingOf(statements []*syntax.Stmt, variable string) ending {
	for _, n := range statements {
		end := goesOn
		holds, known := in.holdsOnFailure(n, variable)
		switch cmd := n.Cmd.(type) {
		case *syntax.IfClause:
			end = in.endingOfBranch(cmd, variable)
		case *syntax.Block:
			end = in.endingOf(cmd.Stmts, variable)
		case *syntax.BinaryCmd:
			if left, decided := in.holdsOnFailure(cmd.X, variable); decided && !known {
				if left == (cmd.Op == syntax.AndStmt) {
					end = in.endingOf([]*syntax.Stmt{cmd.Y}, variable)
				} else if !left && n == statements[len(statements)-1] {
					end = failsOrUnknown
				}
				break
			}
			end = in.endingOfCommand(n)
		default:
			end = in.endingOfCommand(n)
		}
		if end != goesOn && (!known || !holds) {
			return end
		}
	}
	return goesOn
}

func (in *interpreter) endingOfBranch(n *syntax.IfClause, variable string) ending {
	for ; n != nil; n = n.Else {
		if len(n.Cond) > 0 {
			if holds, known := in.holdsOnFailure(n.Cond[len(n.Cond)-1], variable); !known {
				return failsOrUnknown
			} else if !holds {
				continue
			}
		}
		return in.endingOf(n.Then, variable)
	}
	return goesOn
}

func (in *interpreter) endingOfCommand(n *syntax.Stmt) ending {
	switch text := in.text(n); {
	case text == "exit 0":
		return succeeds
	case in.isPassive(n), strings.HasPrefix(text, "set "):
		return goesOn
	}
	return failsOrUnknown
}

// holdsOnFailure returns the value of a test on the status of a failed check.
func (in *interpreter) holdsOnFailure(n *syntax.Stmt, variable string) (holds, known bool) {
	if cmd, ok := n.Cmd.(*syntax.BinaryCmd); ok && (cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt) {
		left, knownLeft := in.holdsOnFailure(cmd.X, variable)
		right, knownRight := in.holdsOnFailure(cmd.Y, variable)
		return left && right || cmd.Op == syntax.OrStmt && (left || right), knownLeft && knownRight
	}
	m := comparesStatus.FindStringSubmatch(in.text(n))
	if m == nil || m[1] != variable {
		return false, false
	}
	bound, err := strconv.Atoi(m[3])
	switch m[2] {
	case "-eq", "=", "==":
		holds = failedStatus == bound
	case "-ne", "!=":
		holds = failedStatus != bound
	case "-lt", "<":
		holds = failedStatus < bound
	case "-le", "<=":
		holds = failedStatus <= bound
	case "-gt", ">":
		holds = failedStatus > bound
	default:
		holds = failedStatus >= bound
	}
	return holds, err == nil
}
