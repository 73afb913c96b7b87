# testify's mock, gomock and gomonkey.
languages: [Go]

mocks:
  - {does: patch, name: "ApplyFunc* ApplyMethod* PatchInstanceMethod", call: monkey.Patch}
  - {does: method, name: "On"}
  - {does: answer, name: Return DoAndReturn}
  - {does: same, name: EXPECT TypeOf}
  - {does: restore, name: Unpatch UnpatchAll}
  - {does: record, name: Calls}
