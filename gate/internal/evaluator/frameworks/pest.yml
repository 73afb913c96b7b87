# Pest. lang/php reads the links of an expectation, and their names are here.
languages: [PHP]

declarations:
  - {role: group, call: describe}
  - {role: test, call: it test arch todo, pending: true}
  - {role: hook, call: beforeEach beforeAll afterEach afterAll}

markers:
  - {effect: skip, link: skip fails}
  - {effect: todo, link: todo}
  - {effect: skip-if, link: "skip[A-Z]* onlyOn*"}
  - {effect: focus, link: only}
  - {effect: table, link: with}
  - {effect: throws, link: throws}
  # Any method of the test case may be chained to a test.
  - {effect: none, link: "*"}

assertions:
  - {style: chain, call: expect}

matchers:
  - {relation: contains, names: havekey havekeys matcharray matchobject containequal}
  - {relation: one-of, names: tobein}
