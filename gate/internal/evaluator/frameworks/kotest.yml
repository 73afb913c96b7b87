# Kotest and Spek. The styles that declare a test with a bare string are read in lang/kotlin.
languages: [Kotlin]

declarations:
  - {role: group, call: describe context Context given Given when When and And feature Feature Scenario group}
  - {role: group, call: xdescribe xcontext xContext xgiven xGiven xwhen xWhen xand xAnd xfeature, effect: skip}
  - {role: group, call: fdescribe fcontext fgiven fGiven ffeature, effect: focus}
  - {role: test, call: test it should then Then scenario expect}
  - {role: test, call: xtest xit xshould xthen xThen xscenario xexpect, effect: skip}
  - {role: test, call: ftest fit fshould fscenario fexpect, effect: focus}
  - role: hook
    call: >-
      beforeTest afterTest beforeEach afterEach beforeSpec afterSpec beforeAny afterAny beforeContainer afterContainer
      beforeEachTest afterEachTest beforeGroup afterGroup

markers:
  - {effect: skip, annotation: Ignored}
  - {effect: run-if, option: enabled enabledIf enabledOrReasonIf}

assertions:
  - {style: function, call: "shouldThrow* shouldNotThrow* shouldFail* shouldCompleteWithin shouldTimeout"}
  # A product has methods such as shouldRetry too, so the verbs are listed.
  - style: method
    call: >-
      ?.shouldBe* ?.shouldNot[A-Z]* ?.shouldHave[A-Z]* ?.shouldContain* ?.shouldStartWith ?.shouldEndWith ?.shouldMatch* ?.shouldEqual*
      ?.shouldExist* ?.shouldInclude ?.shouldThrow*

prefixes: [should, not]

matchers:
  - {relation: equal, names: sameinstanceas equaljson equalcomparingto equaltocomparingfields}
  - {relation: equal, names: containexactly, variadic: true}
  - {relation: equal, names: containexactlyinanyorder, variadic: true, variant: lenient}
  - {relation: equal, names: singleton, of-length: true, expects: "1"}
  - {relation: exists, names: nullorempty nullorblank, negated: true}
  - {relation: contains, names: containall containinorder, variadic: true}
  - {relation: contains, names: containkey containvalue key substring}
  - {relation: one-of, names: bein containanyof, variadic: true}
  - {relation: above, names: atleastsize, of-length: true, variant: or-equal}
  - {relation: below, names: atmostsize, of-length: true, variant: or-equal}
  - {relation: below, names: negative, expects: "0"}
  - {relation: throws, names: throwany throwexactly throwunit throwanyunit throwmessage throwwithmessage}

words:
  for-each: forAll forEachIndexed
