# Catch2 and doctest, which share most names. WARN and CHECK_NOFAIL are no assertions.
languages: [C++]

declarations:
  - {role: group, call: TEST_SUITE DOCTEST_TEST_SUITE}
  - {role: test, call: "TEST_CASE* *_TEST_CASE* SCENARIO* CATCH_SCENARIO* DOCTEST_SCENARIO*"}
  - {role: test, call: "SECTION SUBCASE CATCH_SECTION DOCTEST_SUBCASE GIVEN WHEN THEN AND_GIVEN AND_WHEN AND_THEN", subtest: true}

markers:
  - {effect: skip, annotation: hiding_tag skip may_fail should_fail expected_failures}
  - {effect: table, annotation: type_list}
  - {effect: skip, throw: SKIP CATCH_SKIP}

assertions:
  - {style: fail, call: FAIL_CHECK ADD_FAIL_AT ADD_FAIL_CHECK_AT CATCH_FAIL* DOCTEST_FAIL*}
  - {style: function, call: "CHECK CHECK_* REQUIRE REQUIRE_* STATIC_CHECK* STATIC_REQUIRE* FAST_CHECK_* FAST_REQUIRE_*"}
  - {style: function, call: "CATCH_CHECK* CATCH_REQUIRE* CATCH_STATIC_* DOCTEST_CHECK* DOCTEST_REQUIRE*"}

prefixes: [catch, doctest, static, fast, check, require]

matchers:
  - {relation: holds, names: check require checkmessage requiremessage unary}
  - {relation: holds, names: falsemessage unaryfalse, negated: true}
  - {relation: equal, names: rangeequals}
  - {relation: equal, names: unorderedequals unorderedrangeequals, variant: lenient}
  - {relation: near, names: withinabs withinrel withinulp approx}
  - {relation: contains, names: containssubstring vectorcontains}
  - {relation: throws, names: throwsas throwswith throwswithas throwsmatches throwsmessage throwsasmessage throwswithmessage throwswithasmessage}
  - {relation: throws, names: nothrowmessage, negated: true}

words:
  approximation: Approx
