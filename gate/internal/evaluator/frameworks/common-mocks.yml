# What the mocking libraries of all languages spell alike.
languages: [all]

mocks:
  - {does: convert, name: len str int float bool string list tuple set dict sorted round repr abs String Number stringify dumps count}
  - {does: through, name: "original* _original* orig orig_* real_* _real* real[A-Z]* actual super parent"}
