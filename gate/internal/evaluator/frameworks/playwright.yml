languages: [JavaScript]

markers:
  - {effect: group, link: describe}
  - {effect: skip, link: fixme fail}
  - {effect: none, link: parallel test}
  - {effect: skip, call: test.skip test.fixme}

matchers:
  - {relation: equal, names: text}
  - {relation: contains, names: containtext}
