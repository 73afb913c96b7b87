languages: [Java, Kotlin]

declarations:
  - {role: hook, annotation: BeforeMethod AfterMethod}

markers:
  - {effect: run-if, option: enabled}
  - {effect: throws, option: expectedExceptions}
  - {effect: provider, option: dataProvider}
  - {effect: skip, throw: SkipException}
