package frameworks

// Mock says what some calls, links or annotations of a mocking library do.
type Mock struct {
	Does MockRole `yaml:"does"`
	// Call lists callees, and Name names that count whatever their receiver.
	Call Calls `yaml:"call"`
	Name Names `yaml:"name"`
}

// MockRole is what a word of a mocking library does.
type MockRole string

// The roles.
const (
	Creates      MockRole = "create"  // makes an object or a function that is all mock
	KeepsReal    MockRole = "partial" // makes what is created call the real code, but where it is stubbed
	Patches      MockRole = "patch"   // replaces what its arguments name: "a.b", or a and "b", or a.b
	Spies        MockRole = "spy"     // the same, but only once it is given an answer
	Stubs        MockRole = "stub"    // replaces the call that it is given, or the one after it
	StubsByName  MockRole = "method"  // replaces the method of its receiver that it names
	Receives     MockRole = "receive" // names the method of the object that opens its sentence
	Grafts       MockRole = "graft"   // adds the functions that it is given to its receiver, or to its first argument
	MocksModule  MockRole = "module"  // replaces a module, by a factory or whole
	MockFolder   MockRole = "folder"  // holds the files that stand in for the modules beside it
	Answers      MockRole = "answer"  // gives a canned answer
	CallsThrough MockRole = "through" // hands the call to the real code
	Alters       MockRole = "alter"   // gives another value for the one that it is given
	Restores     MockRole = "restore" // puts the real code back
	SameObject   MockRole = "same"    // stands for its receiver or, with none, for its argument
	AnyInstance  MockRole = "any"     // stands for each instance of its receiver or its argument
	Records      MockRole = "record"  // tells how a mock was called
	Converts     MockRole = "convert" // gives its argument in another form, so that to check one is to check the other
)

var mockRoles = []MockRole{
	Creates, KeepsReal, Patches, Spies, Stubs, StubsByName, Receives, MocksModule, MockFolder, Answers, CallsThrough, Restores,
	SameObject, AnyInstance, Records, Converts, Alters, Grafts,
}

// Mocking reports whether a callee has a role in a mocking library.
func (all *Framework) Mocking(callee Callee, role MockRole) bool {
	for i := range all.Mocks {
		if m := &all.Mocks[i]; m.Does == role && (m.Name.Match(callee.Name) || m.Call.Match(callee)) {
			return true
		}
	}
	return false
}
