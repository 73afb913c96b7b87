# unittest.mock, pytest-mock and pytest's monkeypatch.
languages: [Python]

mocks:
  - {does: create, name: Mock MagicMock AsyncMock NonCallableMock PropertyMock create_autospec SimpleNamespace, call: mocker.stub}
  - {does: patch, name: patch setattr, call: patch.object patch.multiple}
  - {does: module, name: modules}
  - {does: answer, name: return_value side_effect}
  - {does: through, name: wraps __wrapped__}
  - {does: restore, name: stop stopall undo}
  - {does: any, name: __class__}
  - {does: record, name: "call_* called mock_calls method_calls await_* assert_*"}
  - {does: convert, call: "asyncio.run *.run_until_complete"}
  - {does: graft, call: type monkeypatch.setitem}
