# PHPUnit's mocks, Mockery and Prophecy.
languages: [PHP]

mocks:
  - {does: create, name: createMock createStub createConfiguredMock createConfiguredStub getMock prophesize mock}
  - {does: partial, name: onlyMethods setMethods setMethodsExcept enableProxyingToOriginalMethods addMethods makePartial}
  - {does: method, name: method shouldReceive allows expects}
  - {does: answer, name: "will willReturn* willThrow* andReturn* andThrow*"}
  - {does: through, name: passthru}
  - {does: same, name: expects reveal}
