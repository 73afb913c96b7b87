# gMock.
languages: [C++]

mocks:
  - {does: stub, name: EXPECT_CALL ON_CALL}
  - {does: answer, name: WillOnce WillRepeatedly WillByDefault}
