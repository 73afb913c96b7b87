package syntax

import "slices"

// NewPattern makes a pattern that compares whatever is matched, as `< 3` or `is T` does.
// Patterns combine by Not, && and ||. The name _ matches anything, and any other code what equals it.
func NewPattern(operator string, operand *Node) *Node { return New(Binary, operator, nil, operand) }

// maxRepeated is the size of the largest subject that is repeated in each comparison.
// Without a bound, matches of matches would grow exponentially.
const maxRepeated = 40

// Fits returns the condition under which a subject matches a pattern. With no subject, the pattern is the condition.
func Fits(subject, pattern *Node) *Node {
	var out *Node
	switch {
	case subject == nil || pattern == nil:
		return pattern
	case pattern.Named(Ident, "_"):
		out = Word("true")
	case pattern.Is(Not):
		out = New(Not, "", Fits(subject, pattern.Kids[0]))
	case pattern.Named(Binary, "&&"), pattern.Named(Binary, "||"):
		out = New(Binary, pattern.Name, Fits(subject, pattern.Kids[0]), Fits(repeatable(subject), pattern.Kids[1]))
	case pattern.Is(Binary) && pattern.Kids[0].Is(Block):
		out = New(Binary, pattern.Name, subject, pattern.Kids[1])
	default:
		out = New(Binary, "==", subject, pattern)
	}
	return out.At(pattern.Start, pattern.End)
}

func repeatable(subject *Node) *Node {
	if subject != nil && subject.Size() > maxRepeated {
		return New(Ident, "_").At(subject.Start, subject.End)
	}
	return subject
}

// AnyOf returns the pattern that matches what one of some does, or nil. It nests them no deeper than it must.
func AnyOf(patterns []*Node) *Node {
	switch len(patterns) {
	case 0:
		return nil
	case 1:
		return patterns[0]
	}
	half := (len(patterns) + 1) / 2
	return New(Binary, "||", AnyOf(patterns[:half]), AnyOf(patterns[half:])).At(patterns[0].Start, patterns[len(patterns)-1].End)
}

// maxNestedArms keeps a long list of arms from making a tree as deep. Past it they stand side by side.
const maxNestedArms = 200

// NewArm makes an arm for NewArms. Its guard may be nil.
func NewArm(pattern, guard, body *Node) *Node { return New(If, "", pattern, body, guard) }

// NewArms makes nested Ifs of the arms that a subject is matched against. The arm that matches anything comes last.
func NewArms(subject *Node, arms []*Node) *Node {
	isDefault := func(arm *Node) bool { return arm.Kid(0).Named(Ident, "_") && arm.Kid(2).Is(Block) }
	var rest *Node
	if i := slices.IndexFunc(arms, isDefault); i >= 0 {
		rest = arms[i].Kids[1]
	}
	repeated := repeatable(subject)
	var apart []*Node
	for _, arm := range slices.Backward(arms) {
		if !arm.Is(If) || isDefault(arm) {
			continue
		}
		when := Fits(repeated, arm.Kids[0])
		if guard := arm.Kids[2]; !guard.Is(Block) {
			when = New(Binary, "&&", when, guard).At(when.Start, guard.End)
		}
		if len(arms) > maxNestedArms {
			apart = append(apart, New(If, "", when, arm.Kids[1], nil).Over(arm))
			continue
		}
		end := arm.End
		if rest != nil {
			end = max(end, rest.End)
		}
		rest = New(If, "", when, arm.Kids[1], rest).At(arm.Start, end)
	}
	if repeated != subject || apart != nil || !rest.Is(If) {
		slices.Reverse(apart)
		return New(Block, "", slices.Concat([]*Node{subject}, apart, []*Node{rest})...)
	}
	return rest
}
