package answers

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// usersIn maps each name to the functions of a file that mention it.
var usersIn = facts.Derive(func(f *facts.File) map[string][]function {
	users := map[string][]function{}
	for _, user := range outlineOf(f).functions {
		for n := range user.node.All() {
			if known := users[n.Name]; (n.Is(syntax.Ident) || n.Is(syntax.Member)) && (known == nil || known[len(known)-1] != user) {
				users[n.Name] = append(known, user)
			}
		}
	}
	return users
})

// implicit lists the plain names of the methods that run without being named.
const implicit facts.Words = "init constructor construct initialize new call invoke str repr tostring tos fmt eq equals"

// entries returns the names by which code gets to some functions of a file: theirs, and those of their callers in it.
func entries(f *facts.File, functions []function) []string {
	const most = 50
	names := map[string]bool{}
	for queue := slices.Clone(functions); len(queue) > 0 && len(names) < most; queue = queue[1:] {
		next := queue[0]
		if !names[next.name] {
			queue = append(queue, usersIn(f)[next.name]...)
		}
		if names[next.name] = true; implicit.Has(syntax.Plain(next.name)) {
			names[next.class] = true
		}
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}

// callingTests is the tests that get to a function, found by going up through its callers.
// Package reach goes the other way, from one test down into the code.
type callingTests struct {
	examples []facts.Example
	// witnesses are new lines of the tests, which can only show a value to have come with the change.
	witnesses []facts.Example
	trials    []*trial
	files     []*facts.File
	// unnamed says that no test names the function or a caller, so the examples are all those of its file's tests.
	unnamed bool
}

// add takes the examples of a file of the product, and of its tests, that mention one of the names.
func (c *callingTests) add(product *facts.File, names []string) {
	var tests []*facts.File
	if c.unnamed {
		tests = product.Side.TestsOf(product)
	} else {
		tests = product.Side.TestsThatMention(product, names)
	}
	runners := runnersOf(product)
	if isProgram(product) && len(runners) == 0 && len(tests) == 0 && !c.unnamed {
		c.examples = append(c.examples, sampleExamples(product)...)
	}
	for _, f := range slices.Concat(tests, runners, []*facts.File{product}) {
		runs := slices.Contains(runners, f)
		if slices.Contains(c.files, f) || !c.unnamed && !runs && !f.Mentions(names) {
			continue
		}
		c.files = append(c.files, f)
		if !c.unnamed && f.Kind.IsTestCode() {
			c.examples = slices.Concat(c.examples, loadedExamples(f), sampleExamples(f))
			for _, row := range linesFor(f, names) {
				if row.Added {
					c.witnesses = append(c.witnesses, row)
				} else {
					c.examples = append(c.examples, row)
				}
			}
		}
		for _, example := range f.Examples() {
			if c.unnamed || runs || slices.ContainsFunc(names, func(name string) bool { return example.Names[name] }) {
				c.examples = append(c.examples, streamed(withData(example))...)
			}
		}
	}
}

// readers are the plain names by which a program reads its standard input.
const readers facts.Words = "input stdin $stdin readline readlines readln gets cin scanf scanln argf"

// isProgram reports whether a file reads its standard input.
var isProgram = facts.Derive(func(f *facts.File) bool {
	for n := range f.Root().All() {
		if name := syntax.Plain(n.Last()); readers.Has(name) && !n.Local && (name != "input" || n.Is(syntax.Call) && n.Receiver() == nil && !n.Kids[0].Local) {
			return true
		}
	}
	return false
})

// runnersOf returns the tests that name the file of a program, and so start it.
var runnersOf = facts.Derive(func(program *facts.File) []*facts.File {
	if !isProgram(program) {
		return nil
	}
	return slices.DeleteFunc(program.Side.TestsNear(program.Path), func(test *facts.File) bool {
		return !strings.Contains(test.Text, path.Base(program.Path))
	})
})

// maxFurther bounds the files, beyond a function's own, whose users are looked for.
const maxFurther = 4

// entry is the names by which code gets into a file on its way to a function.
type entry struct {
	file  *facts.File
	names []string
}

// addUsers takes the examples of the files that use an entry, and returns the entries of those files.
func (c *callingTests) addUsers(to entry) (users []entry) {
	for _, user := range to.file.Side.UsersOf(to.file, to.names) {
		var callers []function
		for _, name := range to.names {
			callers = append(callers, usersIn(user)[name]...)
		}
		names := append(entries(user, callers), to.names...)
		c.add(user, names)
		users = append(users, entry{user, names})
	}
	return users
}

// testsThatCall finds the examples that get to a function. A far search goes on through the files that use it.
func testsThatCall(f function, far bool) *callingTests {
	c, names := &callingTests{}, entries(f.file, []function{f})
	if c.add(f.file, names); !far && len(c.examples) > 0 {
		return c
	}
	for hops, files := 0, c.addUsers(entry{f.file, names}); far && len(c.examples) == 0 && hops < maxFurther && len(files) > 0; hops++ {
		files = append(files[1:], c.addUsers(files[0])...)
	}
	return c
}

// testsOfFile takes it that the tests of a function's file get to it by a route, an operator or a command line.
func testsOfFile(f function) *callingTests {
	c := &callingTests{unnamed: true}
	c.add(f.file, nil)
	return c
}
