# Mocha, with Chai's assertions.
languages: [JavaScript]

declarations:
  - {role: group, call: context suite}
  - {role: group, call: xcontext xsuite, effect: skip}
  - {role: group, call: "context[A-Z_]* suite[A-Z_]*", wrapper: true}
  - {role: test, call: specify}
  - {role: test, call: xspecify, effect: skip}

markers:
  - {effect: skip, call: this.skip}

matchers:
  - {relation: equal, names: members samemembers, variant: lenient}

assertions:
  - {style: chain, call: chai.expect}
