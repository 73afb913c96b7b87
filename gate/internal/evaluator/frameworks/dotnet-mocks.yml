# Moq, NSubstitute and FakeItEasy.
languages: ["C#"]

mocks:
  - {does: create, name: Mock, call: Mock.Of Substitute.For A.Fake}
  - {does: partial, name: CallBase CallsBaseMethods}
  - {does: stub, name: Setup SetupGet SetupSequence CallTo}
  - {does: answer, name: "Returns* Throws*"}
  - {does: through, name: CallBase CallsBaseMethod}
  - {does: same, name: Object Configure}
  - {does: record, name: Invocations ReceivedCalls}
