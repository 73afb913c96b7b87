# Qt Test's assertions. Its tests are slots, which are read as helpers.
languages: [C++]

assertions:
  - {style: fail, call: QFAIL}
  - {style: function, call: "QCOMPARE* QVERIFY* QTRY_COMPARE* QTRY_VERIFY*"}

prefixes: [qtry, q]

matchers:
  - {relation: equal, names: compare compareeq}
  - {relation: holds, names: verify verify2}
