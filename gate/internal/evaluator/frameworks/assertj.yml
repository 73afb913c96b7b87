# AssertJ, Truth and Hamcrest.
languages: [Java, Kotlin]

assertions:
  - {style: chain, call: assert*.that expect*.that}

links:
  - {does: nothing, names: as describedAs withFailMessage usingRecursiveComparison}
  - {does: select, names: extracting *That}

matchers:
  - {relation: equal, names: containsexactly, variadic: true}
  - {relation: equal, names: nullvalue, expects: nil}
  - {relation: contains, names: containsstring messagecontaining}
  - {relation: one-of, names: containsanyof, variadic: true}
