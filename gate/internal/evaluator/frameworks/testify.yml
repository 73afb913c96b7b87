languages: [Go]

declarations:
  - {role: hook, function: SetupTest SetupSuite}
  - {role: test, call: $suite.Run, subtest: true}

assertions:
  - {style: function, call: assert.* require.* Assert.* Require.*}
  - {style: function, call: $suite.* $test.*, known: true}

matchers:
  - {relation: below, names: negative, expects: "0"}
  - {relation: type, names: implements, reversed: true}
  - {relation: near, names: withinduration indeltaslice}
  - {relation: equal, names: equalexportedvalues yamleq}
  - {relation: equal, names: elementsmatch, variant: lenient}
  - {relation: equal, names: equalvalues equalerror errorequal jsoneq}
  - {relation: near, names: indelta inepsilon}
  - {relation: contains, names: errorcontains}
  - {relation: equal, names: erroris}
  - {relation: matches, names: regexp, reversed: true}
  - {relation: throws, names: panics}
