# Moq, NSubstitute and FakeItEasy. Verify with a lambda, and Received, are read in lang/csharp.
languages: [C#]

assertions:
  - {style: method, call: "*[mM]ock*.Verify ?.VerifyAll ?.VerifyNoOtherCalls ?.VerifySet ?.MustHaveHappened* ?.MustNotHaveHappened Received.InOrder"}

matchers:
  - {relation: equal, names: exactly, variant: times}
  - {relation: equal, names: once musthavehappenedonceexactly, variant: times, expects: "1"}
  - {relation: equal, names: never mustnothavehappened, variant: times, expects: "0"}
  - {relation: above, names: atleastonce musthavehappened musthavehappenedonceormore, variant: or-equal, expects: "1"}
  - {relation: below, names: atmostonce musthavehappenedonceorless, variant: or-equal, expects: "1"}

words:
  wildcard: IsAny IsNotNull
  partial: Is IsIn IsInRange IsRegex
