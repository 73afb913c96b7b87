# mockall.
languages: [Rust]

mocks:
  - {does: create, call: "Mock[A-Z]*.new Mock[A-Z]*.default"}
  - {does: record, name: "expect_* checkpoint"}
  - {does: answer, name: "returning* return_const return_once"}
