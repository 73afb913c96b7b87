# phpspec with Prophecy's predictions, and Codeception's actors.
languages: [PHP]

declarations:
  - {role: test, function: it_* its_*, extends: ObjectBehavior}

markers:
  - {effect: skip, annotation: Skip Incomplete}
  - {effect: skip, throw: SkippingException PendingException}

assertions:
  - {style: method, call: "?.shouldReturn ?.shouldEqual ?.shouldBe ?.shouldBeEqualTo ?.shouldBeLike ?.shouldContain ?.shouldHaveCount ?.shouldHaveType"}
  - {style: method, call: "?.shouldBeCalled* ?.shouldNotBeCalled ?.shouldHaveBeenCalled* ?.shouldNotHaveBeenCalled"}
  - {style: method, call: "$I.see* $I.dontSee* $I.canSee* $I.cantSee*"}

prefixes: [should]

matchers:
  - {relation: equal, names: shouldreturn shouldbelike}
  - {relation: exists, names: shouldnotbecalled shouldnothavebeencalled, variant: times, negated: true}
