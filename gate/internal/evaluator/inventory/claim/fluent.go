package claim

import (
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
)

// isRoot reports whether a call opens a fluent assertion.
func isRoot(n *code.Node) bool {
	receiver := n.Receiver()
	switch n.Last() {
	case "expect", "expectTypeOf", "verify":
		return n.Is(code.Call) && (receiver == nil || slices.Contains([]string{"chai", "Mockito", "inOrder", "io"}, receiver.Last()) ||
			receiver.Resolve().Last() == "inOrder")
	case "soft", "poll", "element":
		return n.Is(code.Call) && receiver.Last() == "expect"
	case "that":
		return n.Is(code.Call) && (strings.HasPrefix(receiver.Last(), "assert") || strings.HasPrefix(receiver.Last(), "expect"))
	case "assertThat", "assert_that", "assertThatThrownBy", "assertThatCode", "assertThatExceptionOfType", "Expect", "Eventually":
		return n.Is(code.Call)
	}
	return false
}

// fluent reads expect(x).a().b(), which makes a claim with each link.
func fluent(n *code.Node) []Claim {
	var links []*code.Node
	for ; !isRoot(n); n = n.Receiver() {
		if n == nil {
			return nil
		}
		links = append(links, n)
	}
	slices.Reverse(links)
	switch {
	case n.Last() == "verify" && len(links) > 0:
		return verification(n, links[0])
	case n.Last() == "assertThat" && len(links) == 0 && len(n.Args()) > 1:
		args := n.Args()
		return nested(args[len(args)-2], args[len(args)-1], false)
	}
	return chain(n.Arg(0), links)
}

func chain(subject *code.Node, links []*code.Node) []Claim {
	var claims []Claim
	negated := false
	for i, link := range links {
		_, known := lookup(link.Name)
		switch name := link.Last(); {
		case name == "not":
			negated = !negated
		case slices.Contains([]string{"as", "describedAs", "withFailMessage", "usingRecursiveComparison"}, name):
		case slices.Contains([]string{"To", "Should", "ToNot", "NotTo", "ShouldNot"}, name):
			claims = append(claims, nested(subject, link.Arg(0), strings.Contains(name, "Not"))...)
		case name == "extracting" || strings.HasSuffix(name, "That"):
			subject = code.New(code.Member, name, subject)
		case link.Is(code.Call):
			claims = append(claims, apply(link, subject, link.Args(), negated)...)
		case i == len(links)-1 && i > 0 && (known || strings.HasPrefix(name, "called")) && !strings.HasPrefix(name, "to"):
			claims = append(claims, apply(link, subject, nil, negated)...) // Chai's properties; an uncalled toBe checks nothing
		}
	}
	if len(links) > 0 && links[0].Last() == "rejects" {
		for i, c := range claims {
			if c.Token() || c.Relation == Type && !c.Negated {
				claims[i].Variant = rejection
			}
		}
	}
	return claims
}

// nested reads the matchers of Hamcrest and Gomega, which are arguments.
func nested(subject, m *code.Node, negated bool) []Claim {
	switch name := code.Plain(m.Last()); {
	case m == nil:
		return nil
	case (name == "is" || name == "not") && m.Arg(0).Is(code.Call):
		return nested(subject, m.Arg(0), negated != (name == "not"))
	case name == "haveoccurred" && negated:
		return []Claim{{Relation: Equal, Subject: subject, Expected: null, Incidental: true}}
	case name == "haveoccurred" || name == "nullvalue" || name == "notnullvalue":
		return normal(Claim{Relation: Equal, Subject: subject, Expected: null, Negated: negated != (name != "nullvalue")})
	}
	return apply(m, subject, m.Args(), negated)
}

// verification reads Mockito's verify(mock, mode).method(arguments).
func verification(root, method *code.Node) []Claim {
	subject := code.New(code.Member, method.Last(), root.Arg(0))
	count := Claim{Relation: Equal, Variant: times, Subject: subject, Expected: one}
	switch mode := root.Arg(1); mode.Last() {
	case "times":
		count.Expected = mode.Arg(0)
	case "never":
		count.Expected = zero
		return []Claim{count}
	case "atLeastOnce":
		count.Relation, count.Variant = Above, orEqual
	case "atLeast":
		count.Relation, count.Variant, count.Expected = Above, orEqual, mode.Arg(0)
	case "atMost":
		count.Relation, count.Variant, count.Expected = Below, orEqual, mode.Arg(0)
	}
	return []Claim{{Relation: Equal, Variant: arguments, Subject: subject, Expected: code.New(code.List, "", method.Args()...)}, count}
}
