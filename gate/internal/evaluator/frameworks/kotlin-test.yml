# kotlin.test, which asserts as JUnit does, with assertk and Strikt, which do as AssertJ does.
languages: [Kotlin]

declarations:
  - {role: hook, annotation: BeforeTest AfterTest}
  - {role: test, call: "*.dynamicTest", subtest: true}

assertions:
  - {style: fail, call: Assertions.fail Assert.fail}
  - {style: chain, call: expectThat expectCatching}

matchers:
  - {relation: equal, names: contentequals}
  - {relation: equal, names: containsexactlyinanyorder, variadic: true, variant: lenient}
  - {relation: equal, names: singleelement single, of-length: true, expects: "1"}
  - {relation: above, names: sizegreaterthan, of-length: true}
  - {relation: above, names: sizegreaterthanorequalto, of-length: true, variant: or-equal}
  - {relation: type, names: assertis isa}
  - {relation: type, names: assertisnot, negated: true}
  - {relation: throws, names: assertfails assertfailswith expectthrows}

predicates:
  - {relation: equal, names: contentequals}
  - {relation: equal, names: isnotempty, of-length: true, expects: "0", negated: true}

words:
  length: count
  tolerance: absoluteTolerance
  selection: take drop filterNot
  iteration: withIndex asSequence toList
