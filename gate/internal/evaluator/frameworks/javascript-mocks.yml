# Jest, Vitest, Jasmine, Bun, Sinon, testdouble and node:test.
languages: [JavaScript]

mocks:
  - {does: create, call: jest.fn vi.fn mock.fn sinon.stub sandbox.stub sinon.fake td.func td.object mock, name: createSpy createSpyObj createStubInstance mockDeep}
  - {does: patch, call: sinon.stub sandbox.stub sinon.replace sandbox.replace td.replace, name: replaceProperty}
  - {does: spy, name: spyOn, call: mock.method}
  - {does: module, call: jest.mock vi.mock mock.module, name: doMock setMock unstable_mockModule}
  - {does: folder, name: __mocks__}
  - {does: answer, name: "mockReturn* mockResolved* mockRejected* mockImplementation* returnValue returnValues callFake resolveTo rejectWith"}
  - {does: answer, name: returns resolves rejects throws callsFake}
  - {does: through, name: requireActual importActual importOriginal callThrough wrappedMethod spy}
  - {does: restore, name: mockRestore restore restoreAllMocks unmock doUnmock dontMock}
  - {does: same, name: mocked and withArgs onCall onFirstCall}
  - {does: any, name: prototype}
  - {does: record, name: "mock calls lastCall firstCall getCall* callCount called*"}
  - {does: graft, call: Object.assign Object.defineProperty Reflect.set Reflect.defineProperty}
