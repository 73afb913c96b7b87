# Mockito, EasyMock and MockK.
languages: [Java, Kotlin]

mocks:
  - {does: create, name: mock Mock MockBean MockitoBean mockk MockK RelaxedMockK createMock niceMock}
  - {does: partial, name: CALLS_REAL_METHODS delegatesTo spiedInstance}
  - {does: stub, name: when whenever given every coEvery expect}
  - {does: answer, name: "then[RTA]* will[RTA]* do[RTA]* and[RTA]* returns returnsMany answers coAnswers throws"}
  - {does: through, name: "*CallRealMethod callRealMethod callOriginal"}
  - {does: restore, name: "reset unmockk* clearMocks"}
