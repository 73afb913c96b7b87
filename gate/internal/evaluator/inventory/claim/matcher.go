package claim

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/inventory/code"
)

// matcher is what the name of an assertion or of a fluent link means.
type matcher struct {
	relation Relation
	variant  string
	negated  bool
	// expected is the value that the name itself implies.
	expected *code.Node
	// ofLength marks a claim on the subject's length.
	ofLength bool
	// reversed marks a function that takes the expected value first.
	reversed   bool
	incidental bool
}

// matchers is keyed by plain names without assert, to, be, is, have, has or not.
var matchers = func() map[string]matcher {
	out := map[string]matcher{}
	for names, m := range map[string]matcher{
		"be equal equals eq eql equalto equalvalues same sameas is deepequal deepequals strictequal deepstrictequal " +
			"exactly arrayequals iterableequals listequal dictequal setequal tupleequal multilineequal sequenceequal " +
			"containsexactly equalerror errorequal message jsoneq matchinlinesnapshot text value": {relation: Equal},
		"matchsnapshot matchfilesnapshot":       {relation: Equal, expected: code.New(code.Other, "snapshot")},
		"ne":                                    {relation: Equal, negated: true},
		"null nil none undefined":               {relation: Equal, expected: null},
		"defined exist error":                   {relation: Equal, expected: null, negated: true},
		"noerror nilerror succeed":              {relation: Equal, expected: null, incidental: true},
		"length len size lengthof":              {relation: Equal, ofLength: true},
		"empty":                                 {relation: Equal, ofLength: true, expected: zero},
		"zero":                                  {relation: Equal, expected: zero},
		"true ok assert that":                   {relation: True},
		"false":                                 {relation: True, negated: true},
		"truthy":                                {relation: Exists},
		"falsy blank":                           {relation: Exists, negated: true},
		"closeto almostequal":                   {relation: Near, variant: digits},
		"indelta inepsilon":                     {relation: Near},
		"startswith startwith hasprefix":        {relation: Contains, variant: "prefix"},
		"endswith endwith hassuffix":            {relation: Contains, variant: "suffix"},
		"in":                                    {relation: Contains, reversed: true},
		"match matches regex":                   {relation: Matches},
		"regexp":                                {relation: Matches, reversed: true},
		"oneof anyof containsanyof":             {relation: OneOf},
		"less lessthan below lt":                {relation: Below},
		"greater greaterthan above gt":          {relation: Above},
		"positive":                              {relation: Above, expected: zero},
		"instance instanceof typeof":            {relation: Type},
		"type":                                  {relation: Type, reversed: true},
		"fail failnow unreachable":              {relation: Fails},
		"called beencalled awaited":             {relation: Exists, variant: times},
		"calledtimes beencalledtimes":           {relation: Equal, variant: times},
		"calledonce beencalledonce awaitedonce": {relation: Equal, variant: times, expected: one},

		"contain contains containequal include includes containsstring containsubstring errorcontains erroris " +
			"messagecontaining matchobject subset containtext": {relation: Contains},
		"lessequal lessorequal lessthanorequal lessthanorequalto atmost most lte le":                {relation: Below, variant: orEqual},
		"greaterequal greaterorequal greaterthanorequal greaterthanorequalto atleast least gte ge":  {relation: Above, variant: orEqual},
		"throw throws throwerror throwsexactly throwsasync raises raisesregex rejects warns panics": {relation: Throws},
		"calledwith beencalledwith beenlastcalledwith beennthcalledwith anycall awaitedwith " +
			"calledoncewith awaitedoncewith beencalledexactlyoncewith": {relation: Equal, variant: arguments},
	} {
		for name := range strings.FieldsSeq(names) {
			out[name] = m
		}
	}
	return out
}()

// lookup takes prefixes off a name until it knows the rest.
func lookup(name string) (m matcher, known bool) {
	name, _, ignores := strings.Cut(code.Plain(name), "ignoring") // AssertJ's containsIgnoringCase and its kin
	for _, prefix := range []string{"", "debug", "prop", "assert", "to", "be", "is", "have", "has", "does", "not"} {
		rest, found := strings.CutPrefix(name, prefix)
		if !found {
			continue
		}
		name = rest
		if m, known = matchers[name]; !known {
			m, known = matchers[strings.TrimSuffix(name, "f")] // testify's forms with a format
		}
		if known {
			if m.negated = m.negated != (prefix == "not"); ignores {
				m.variant = lenient
			}
			return m, true
		}
	}
	return matcher{}, false
}

// apply makes the claims of the matcher that call names, given its subject and its other arguments.
func apply(call, subject *code.Node, args []*code.Node, negated bool) []Claim {
	m, known := lookup(call.Last())
	rest := code.New(code.List, "", args...)
	if !known {
		return []Claim{{Variant: call.Last(), Subject: subject, Expected: rest, Negated: negated}}
	}
	c := Claim{
		Relation: m.relation, Variant: m.variant, Negated: negated != m.negated, Incidental: m.incidental,
		Subject: subject, Expected: m.expected,
	}
	if m.ofLength {
		c.Subject = lengthOf(subject)
	}
	switch {
	case m.variant == times && c.Relation == Exists && c.Negated:
		c.Relation, c.Expected, c.Negated = Equal, zero, false
	case m.variant == arguments:
		c.Expected = rest
		if strings.Contains(code.Plain(call.Last()), "once") {
			return []Claim{c, {Relation: Equal, Variant: times, Subject: subject, Expected: one}}
		}
	case c.Relation == Throws:
		c.Expected, c.Detail = thrown(call, args)
		c.Incidental = c.Negated
	case c.Relation == Near:
		c.Expected, c.Detail = rest.Kid(0), rest.Kid(1)
		if delta := call.Field("delta"); delta != nil {
			c.Variant, c.Detail = "", delta
		} else if c.Detail.Is(code.Pair) {
			c.Detail = call.Field("places")
		}
	case c.Relation == Fails:
		c.Subject = nil
	case c.Relation == True || c.Relation == Exists || c.Expected != nil:
	case len(args) == 0:
		c.Relation, c.Variant = Custom, call.Last()
	case len(args) > 1 && strings.HasPrefix(call.Last(), "contains"):
		c.Expected = rest
	default:
		c.Expected = args[0]
	}
	if c.Relation == Matches && call.Last() == "toMatch" && c.Expected.Resolve().Is(code.String) {
		c.Relation = Contains
	}
	if call.Last() == "toStrictEqual" {
		c.Variant = strict
	}
	return normal(c)
}

// thrown sorts the arguments of a Throws into the type and the message.
func thrown(call *code.Node, args []*code.Node) (kind, message *code.Node) {
	message = call.Field("match", "expected")
	for _, arg := range args {
		switch value := arg.Resolve(); {
		case value.Is(code.Func) || value.Is(code.Pair):
		case value.Is(code.String) || value.Is(code.Regexp):
			if message == nil {
				message = arg
			}
		case kind == nil:
			kind = arg
		}
	}
	return kind, message
}
