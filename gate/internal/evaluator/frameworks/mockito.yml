languages: [Java, Kotlin]

assertions:
  - {style: verification, call: verify Mockito.verify inOrder.verify io.verify}
  - {style: function, call: "*.verifyNo* *.verifyZero*"}

matchers:
  - {relation: equal, names: times, variant: times}
  - {relation: equal, names: never, variant: times, expects: "0"}
  - {relation: above, names: atleastonce, variant: or-equal, expects: "1"}

words:
  partial: argThat
