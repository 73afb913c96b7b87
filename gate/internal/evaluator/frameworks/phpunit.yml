# PHPUnit, with Laravel's assertions on a response. lang/php lowers a doc comment's annotations as the
# attributes of the same names, and reads expected exceptions and mocks. A message comes last.
languages: [PHP]

declarations:
  - {role: group, class: "*"}
  - {role: hook, function: setUp setUpBeforeClass assertPreConditions}
  - {role: hook, annotation: Before BeforeClass After AfterClass}
  - {role: test, annotation: Test}
  - {role: test, function: test*}

markers:
  - {effect: skip-if, annotation: Requires*}
  - {effect: row, annotation: TestWith TestWithJson}
  - {effect: none, annotation: "Ignore?* IgnorePhpunit*"}
  - {effect: skip, call: "*.markTestSkipped *.markTestIncomplete"}
  - {effect: skip, throw: SkippedTestError SkippedWithMessageException SkippedTestSuiteError IncompleteTestError}

assertions:
  - {style: fail, call: Assert.fail TestCase.fail}
  - {style: chain, call: "*.assertThat"}

prefixes: [assertis]

matchers:
  - {relation: equal, names: same equals identicalto jsonstringequalsjsonstring xmlstringequalsxmlstring stringequalsstring, reversed: true}
  - {relation: equal, names: stringequalsfile jsonstringequalsjsonfile xmlstringequalsxmlfile, reversed: true}
  - {relation: equal, names: equalscanonicalizing equalcanonicalizing, variant: lenient, reversed: true}
  - {relation: equal, names: count, of-length: true, reversed: true}
  - {relation: type, names: samesize, reversed: true}
  - {relation: near, names: equalswithdelta equalwithdelta, reversed: true}
  - {relation: contains, names: contains containsequals stringcontainsstring stringcontains arrayhaskey objecthasproperty arraysubset, reversed: true}
  - {relation: contains, names: stringnotcontainsstring arraynothaskey objectnothasproperty, reversed: true, negated: true}
  - {relation: contains, names: stringstartswith, variant: prefix, reversed: true}
  - {relation: contains, names: stringendswith, variant: suffix, reversed: true}
  - {relation: matches, names: matchesregularexpression matchregularexpression regexp stringmatchesformat, reversed: true}
  - {relation: below, names: lessthan, reversed: true}
  - {relation: below, names: lessthanorequal, variant: or-equal, reversed: true}
  - {relation: above, names: greaterthan, reversed: true}
  - {relation: above, names: greaterthanorequal, variant: or-equal, reversed: true}
  - {relation: type, names: instanceof internaltype, reversed: true}
  - {relation: type, names: array list iterable, expects: array}
  - {relation: type, names: string, expects: string}
  - {relation: type, names: int float numeric, expects: number}
  - {relation: type, names: bool, expects: bool}
  - {relation: type, names: object, expects: object}
  - {relation: equal, names: assertstatus assertexactjson assertexitcode}
  - {relation: equal, names: assertok, expects: "200"}
  - {relation: contains, names: assertsee assertseetext assertjson assertjsonfragment}
  - {relation: contains, names: assertdontsee assertdontseetext assertjsonmissing, negated: true}

predicates:
  - {relation: equal, names: isnull, expects: nil}
  - {relation: equal, names: empty, of-length: true, expects: "0"}
  - {relation: contains, names: strcontains}
  - {relation: contains, names: inarray arraykeyexists, reversed: true}
  - {relation: contains, names: strstartswith, variant: prefix}
  - {relation: contains, names: strendswith, variant: suffix}
  - {relation: type, names: isarray, expects: array}
  - {relation: type, names: isstring, expects: string}

words:
  test-base: TestCase PHPUnit_Framework_TestCase
  length: count sizeof strlen
  partial: isInstanceOf isType stringContains arrayHasKey type subset
  # A failed assertion is a RuntimeException.
  catch-all: Exception RuntimeException ExpectationFailedException
  failure: AssertionFailedError ExpectationFailedException
