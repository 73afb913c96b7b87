# unittest, with its mocks and the parameterized package.
languages: [Python]

declarations:
  - {role: hook, function: setUp setUpClass setUpModule asyncSetUp}

markers:
  - {effect: skip, annotation: expectedFailure}
  - {effect: skip-if, annotation: skipIf}
  - {effect: run-if, annotation: skipUnless}
  - {effect: table, annotation: expand parameterized}
  - {effect: skip, call: $test.skipTest}
  - {effect: skip, throw: SkipTest}
  # Calling one of these makes a decorator, and skips nothing yet.
  - {effect: none, call: mark.* unittest.*}

assertions:
  - {style: method, call: "?.assert_called* ?.assert_not_called ?.assert_awaited* ?.assert_not_awaited ?.assert_any_call", known: true}

matchers:
  - {relation: near, names: allclose}
  - {relation: equal, names: arrayequal frameequal seriesequal jsonequal querysetequal}
  - {relation: equal, names: countequal, variant: lenient}
  - {relation: equal, names: listequal dictequal setequal tupleequal multilineequal sequenceequal}
  - {relation: near, names: almostequal, variant: digits, tolerance: 0.0000001}
  - {relation: throws, names: raisesregex}
  - {relation: exists, names: awaited, variant: times}
  - {relation: equal, names: awaitedonce, variant: times, expects: "1"}
  - {relation: equal, names: anycall awaitedwith, variant: arguments}
  - {relation: equal, names: awaitedoncewith, variant: arguments, once: true}

words:
  tolerance: delta rtol atol
  relative: rtol
  places: places
