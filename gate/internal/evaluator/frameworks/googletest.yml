# GoogleTest and GoogleMock. lang/cpp gives a test's macro a title and a callback, and marks it with its name's prefix.
languages: [C++]

declarations:
  - {role: group, class: "*"}
  - {role: hook, function: SetUp TearDown SetUpTestSuite TearDownTestSuite SetUpTestCase TearDownTestCase}
  - {role: test, call: TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P GTEST_TEST GTEST_TEST_F}
  - {role: test, call: "*_TEST *_TEST_[FP]", wrapper: true}

markers:
  - {effect: skip, annotation: DISABLED_}
  - {effect: skip-if, annotation: MAYBE_}
  - {effect: skip, throw: GTEST_SKIP}

assertions:
  - {style: fail, call: FAIL GTEST_FAIL GTEST_FAIL_AT ADD_FAILURE ADD_FAILURE_AT abort std.abort}
  - {style: function, call: "EXPECT_* ASSERT_* EXPECT ASSERT GTEST_EXPECT_* GTEST_ASSERT_* *_EXPECT_* *_ASSERT_* *_ASSERT"}
  - {style: function, call: "*.StaticAssertTypeEq"}

prefixes: [gtest, expect]

matchers:
  - {relation: holds, names: expect}
  - {relation: equal, names: streq floateq doubleeq typedeq containereq elementsarearray}
  - {relation: equal, names: sizeis, of-length: true}
  - {relation: equal, names: strne, negated: true}
  - {relation: equal, names: strcaseeq unorderedelementsarearray, variant: lenient}
  - {relation: equal, names: strcasene, variant: lenient, negated: true}
  - {relation: equal, names: times, variant: times}
  - {relation: near, names: near doublenear floatnear}
  - {relation: contains, names: hassubstr supersetof}
  - {relation: one-of, names: anyofarray}
  - {relation: matches, names: matchesregex containsregex}
  - {relation: throws, names: anythrow death deathifsupported debugdeath exit}
  - {relation: throws, names: nothrow, negated: true}

predicates:
  - {relation: equal, names: empty, of-length: true, expects: "0"}

words:
  wildcard: A An
  partial: HasSubstr StartsWith EndsWith Contains Ge Gt Le Lt Ne NotNull
  difference: strcmp
  test-base: Test TestWithParam
  any-type: exception

seconds: {microseconds: 0.000001, milliseconds: 0.001, seconds: 1, minutes: 60, 'operator""us': 0.000001, 'operator""ms': 0.001, 'operator""s': 1}
