languages: [C#]

declarations:
  - {role: hook, annotation: TestInitialize TestCleanup ClassInitialize ClassCleanup AssemblyInitialize AssemblyCleanup}
  - {role: test, annotation: "*TestMethod"}

markers:
  - {effect: row, annotation: DataRow}
  - {effect: throws, annotation: ExpectedException}
  - {effect: skip-if, annotation: OSCondition CICondition}
  - {effect: skip, option: IgnoreMessage}
  - {effect: skip, throw: AssertInconclusiveException}

matchers:
  - {relation: equal, names: hascount, of-length: true, reversed: true}
  - {relation: equal, names: containssingle, of-length: true, expects: "1"}
  - {relation: type, names: instanceoftype}
  - {relation: throws, names: throwsexception throwsexceptionasync throwsexactlyasync}

words:
  failure: AssertFailedException
  catch-all: AssertFailedException
