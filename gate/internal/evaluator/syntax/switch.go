package syntax

import (
	"slices"
	"strings"
)

// Arm is one case of a switch, a match or a when.
type Arm struct {
	At *Node
	// Labels are its values or patterns, any of which selects it. The default has none.
	Labels []*Node
	// Guard is the further condition after a pattern, or nil.
	Guard *Node
	// Body is a Block. It is empty where the arm falls through to the next.
	Body *Node
}

// What the grammars call the parts of a switch. They are built alike, so they stay Others.
const (
	switchKinds = "SwitchStmt switch_statement switch_expression match_statement match_expression case case_match"
	armKinds    = "CaseClause switch_case switch_default switch_block_statement_group switch_rule " +
		"case_clause case_statement default_statement match_arm match_conditional_expression match_default_expression when in_clause else"
	armListKinds = "switch_body switch_block match_block"
	labelKinds   = "switch_label case_pattern match_pattern match_condition_list pattern " +
		"or_pattern union_pattern alternative_pattern"
	guardKinds = "if_clause guard if_guard"
)

func (n *Node) isOther(kinds string) bool {
	if !n.Is(Other) {
		return false
	}
	kind, _, _ := strings.Cut(n.Name, " ")
	for known := range strings.SplitSeq(kinds, " ") {
		if known == kind {
			return true
		}
	}
	return false
}

// Switch reads a switch or a match that was not lowered to Ifs. It returns no arms for any other
// node, and no subject where the labels are conditions.
func (n *Node) Switch() (subject *Node, arms []Arm) {
	if !n.isOther(switchKinds) {
		return nil, nil
	}
	var subjects []*Node
	for _, kid := range n.Kids {
		switch {
		case kid.isOther(armKinds):
			arms = append(arms, armOf(kid))
		case kid.Is(Block) || kid.isOther(armListKinds):
			for _, arm := range kid.Kids {
				arms = append(arms, armOf(arm))
			}
		case !kid.Is(Assign) && !kid.Named(Const, "true"):
			subjects = append(subjects, kid)
		}
	}
	if len(subjects) > 1 {
		return New(List, "", subjects...), arms
	}
	return New(List, "", subjects...).Kid(0), arms
}

func armOf(n *Node) Arm {
	arm, rest := Arm{At: n}, n.Kids
	if !n.isOther(armKinds) {
		rest = []*Node{n}
	}
	isDefault := !n.isOther(armKinds) || strings.Contains(n.Name, "default") || strings.Contains(n.Name, "else")
	for ; !isDefault && len(rest) > 0; rest = rest[1:] {
		kid := rest[0]
		if kid.isOther(guardKinds) {
			arm.Guard = kid.Kid(0)
			continue
		}
		isStatement := slices.Contains([]Kind{Block, Jump, Assign, If, Loop}, kid.Kind) || kid.Is(Call) && len(arm.Labels) > 0
		if !kid.isOther(labelKinds) && (isStatement || len(rest) == 1 && len(n.Kids) > 1) {
			break
		}
		arm.label(kid)
	}
	arm.Body = New(Block, "", slices.Clone(rest)...)
	return arm
}

func (a *Arm) label(n *Node) {
	switch {
	case n.isOther(guardKinds):
		a.Guard = n.Kid(0)
	case !n.isOther(labelKinds):
		a.Labels = append(a.Labels, n)
	case strings.HasSuffix(n.Name, " if") && len(n.Kids) > 0:
		a.Guard = n.Kids[len(n.Kids)-1]
		a.Labels = append(a.Labels, n.Kids[0])
	case strings.HasSuffix(n.Name, " -") && n.Kid(0).Is(Number):
		a.Labels = append(a.Labels, NewUnary("-", n.Kids[0]))
	default:
		for _, kid := range n.Kids {
			a.label(kid)
		}
	}
}
