# Microsoft's unit testing framework for C++.
languages: [C++]

declarations:
  - {role: group, call: TEST_CLASS}
  - {role: test, call: TEST_METHOD}

assertions:
  - {style: fail, call: Assert.Fail}
  - {style: function, call: "Assert.*", expected-first: true}

prefixes: [are]
