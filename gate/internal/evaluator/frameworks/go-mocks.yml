# testify's mock, gomock and gomonkey.
languages: [Go]

matchers:
  - {relation: equal, names: times, variant: times}
  - {relation: above, names: mintimes, variant: or-equal}
  - {relation: below, names: maxtimes, variant: or-equal}

mocks:
  - {does: patch, name: "ApplyFunc* ApplyMethod* PatchInstanceMethod", call: monkey.Patch}
  - {does: method, name: "On"}
  - {does: answer, name: Return DoAndReturn}
  - {does: same, name: EXPECT TypeOf}
  - {does: restore, name: Unpatch UnpatchAll}
  - {does: record, name: Calls}
