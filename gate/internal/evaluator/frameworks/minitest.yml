# Minitest in both its styles, with Rails' test cases, test-unit and shoulda-context. A message comes last in all of them.
languages: [Ruby]

declarations:
  - {role: group, class: "*"}
  - {role: hook, function: setup teardown before_setup}
  - {role: hook, call: setup teardown}
  - {role: test, function: test_*}
  - {role: test, call: test should}

markers:
  - {effect: skip, call: $test.omit $test.pend}
  - {effect: skip-if, call: omit_if}
  - {effect: run-if, call: omit_unless}
  - {effect: skip, throw: Skip}

assertions:
  - {style: fail, call: flunk}
  - {style: function, call: refute refute_*}
  - {style: method, call: "?.must_*"}

prefixes: [must]

matchers:
  - {relation: equal, names: assertequal assertsame, reversed: true}
  - {relation: equal, names: refuteequal refutesame assertnotequal assertnotsame, reversed: true, negated: true}
  - {relation: equal, names: refutenil, expects: nil, negated: true}
  - {relation: equal, names: refuteempty, of-length: true, expects: "0", negated: true}
  - {relation: holds, names: refute assertnot, negated: true}
  - {relation: near, names: indelta inepsilon withindelta withinepsilon mustbecloseto, reversed: true, tolerance: 0.001}
  - {relation: contains, names: refuteincludes, negated: true}
  - {relation: matches, names: assertmatch mustmatch, variant: substring, reversed: true}
  - {relation: matches, names: refutematch assertnomatch, variant: substring, reversed: true, negated: true}
  - {relation: type, names: kindof instanceof, reversed: true}
  - {relation: type, names: refutekindof refuteinstanceof, reversed: true, negated: true}
  - {relation: throws, names: raise raisewithmessage}
  - {relation: throws, names: nothingraised, negated: true}

words:
  truthiness: assert refute assert_not
  test-base: Test TestCase Spec IntegrationTest
  catch-all: Assertion
  failure: Assertion
