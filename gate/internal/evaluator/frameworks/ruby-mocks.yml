# RSpec's mocks, Minitest's stub and Mocha.
languages: [Ruby]

mocks:
  - {does: create, call: double instance_double class_double object_double mock stub Mock.new}
  - {does: receive, name: receive receive_messages receive_message_chain}
  - {does: method, name: stub stubs expects define_singleton_method define_method}
  - {does: patch, name: stub_const}
  - {does: answer, name: and_return and_raise returns raises}
  - {does: through, name: and_call_original and_wrap_original}
  - {does: same, name: allow expect singleton_class}
  - {does: any, name: allow_any_instance_of expect_any_instance_of any_instance}
  - {does: restore, name: unstub}
  - {does: graft, name: prepend extend class_eval module_eval instance_eval class_exec}
