# MockK. Its verify blocks are read in lang/kotlin.
languages: [Kotlin]

assertions:
  - {style: function, call: confirmVerified checkUnnecessaryStub}

matchers:
  - {relation: equal, names: exactly, variant: times}

words:
  wildcard: allAny
  partial: match coMatch ofType more less range
