package frameworks

// Role is what a piece of test code is for.
type Role string

// The roles.
const (
	Group  Role = "group"  // a file, a class, a module or a describe
	Test   Role = "test"   // a test or a named subtest
	Hook   Role = "hook"   // a function that the runner calls round each test of its group
	Helper Role = "helper" // any other named function
)

// Declaration is one way to declare a group, a test or a hook. It has one of
// Class, Function, Annotation and Call.
type Declaration struct {
	Role Role `yaml:"role"`
	// Class and Function go by the declared name, and Annotation by a function's annotation.
	Class      Names `yaml:"class"`
	Function   Names `yaml:"function"`
	Annotation Names `yaml:"annotation"`
	// Call is given a title, which a hook lacks, and a callback.
	Call Calls `yaml:"call"`

	// Extends limits a Function to the files with a class that extends one of these.
	Extends Names `yaml:"extends"`
	// Option limits an Annotation to those with this named argument.
	Option string `yaml:"option"`
	// Subtest limits a Call to those inside a test, with a literal title.
	Subtest bool `yaml:"subtest"`
	// Wrapper marks a Call of a project's own making, which may do the asserting itself.
	Wrapper bool `yaml:"wrapper"`
	// Untitled lets a Call do without a title, and Pending without a callback, which makes it a test yet to be written.
	Untitled bool `yaml:"untitled"`
	Pending  bool `yaml:"pending"`
	// Effect is Skip or Focus for a name that carries one, as xit and fit do.
	Effect Effect `yaml:"effect"`
}

// Marker is something that changes how a test runs. It has one of Annotation,
// Link, Option, Call, Throw and Variable.
type Marker struct {
	Effect Effect `yaml:"effect"`
	// Annotation is a decorator, an annotation or an attribute.
	Annotation Names `yaml:"annotation"`
	// Link is chained to the call that declares a test, before its arguments or after them.
	Link Names `yaml:"link"`
	// Option is a named argument of that call, of an annotation or of a table's row.
	Option Names `yaml:"option"`
	// Call and Throw stand in the test's body.
	Call  Calls `yaml:"call"`
	Throw Names `yaml:"throw"`
	// Variable is set in a file or a class.
	Variable Names `yaml:"variable"`

	// Argument is the index of the argument that holds the condition or the table.
	Argument int `yaml:"argument"`
}

// Skips reports whether the marker can keep a test from running. It accepts nil.
func (m *Marker) Skips() bool {
	return m != nil && (m.Effect == Skip || m.Effect == SkipIf || m.Effect == RunIf || m.Effect == MaySkip || m.Effect == Todo)
}

// Effect is what a marker does.
type Effect string

// The effects.
const (
	Skip     Effect = "skip"     // the test does not run or may fail; an argument that is no reason is a condition
	SkipIf   Effect = "skip-if"  // the same, where its argument holds
	RunIf    Effect = "run-if"   // the same, unless its argument holds
	MaySkip  Effect = "may-skip" // a name that projects give to skips of their own
	Todo     Effect = "todo"     // a skip that says that the test is yet to be written
	Exclude  Effect = "exclude"  // each string in its value names tests that do not run
	Focus    Effect = "focus"    // the other tests do not run
	Table    Effect = "table"    // its argument lists the cases
	Tables   Effect = "tables"   // each of its arguments lists cases, or has one on each line
	Row      Effect = "row"      // it is one case
	Provider Effect = "provider" // it names what returns the cases, by default the test's namesake
	Throws   Effect = "throws"   // the test must raise an error
	Markers  Effect = "markers"  // its value is annotations
	Groups   Effect = "group"    // the call declares a group
	Override Effect = "override" // the test takes the place of an inherited one
	Neutral  Effect = "none"     // it belongs to the framework, and changes nothing that a rule asks about
)
