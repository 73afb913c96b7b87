# Shouldly, with the snapshots of Verify and bUnit. A product has methods such as ShouldRetry too, so the verbs are listed.
languages: [C#]

assertions:
  - style: method
    call: >-
      ?.ShouldBe* ?.ShouldNot* ?.ShouldHave* ?.ShouldContain* ?.ShouldStartWith ?.ShouldEndWith ?.ShouldMatch* ?.ShouldThrow* ?.ShouldAll*
      ?.ShouldEqual* ?.ShouldSatisfy* ?.MarkupMatches
  - {style: function, call: "Should.* Verify Verifier.Verify* Approvals.Verify*"}

matchers:
  - {relation: equal, names: singleitem, of-length: true, expects: "1"}
  - {relation: equal, names: verify matchapproved, expects: snapshot}

words:
  failure: ShouldAssertException
  catch-all: ShouldAssertException
