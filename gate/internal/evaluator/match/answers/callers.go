package answers

import (
	"maps"
	"slices"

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
	files    []*facts.File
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
	for _, f := range append(tests, product) {
		if slices.Contains(c.files, f) || !c.unnamed && !f.Mentions(names) {
			continue
		}
		c.files = append(c.files, f)
		if !c.unnamed {
			c.examples = append(c.examples, loadedExamples(f)...)
		}
		for _, example := range f.Examples() {
			if c.unnamed || slices.ContainsFunc(names, func(name string) bool { return example.Names[name] }) {
				c.examples = append(c.examples, example)
			}
		}
	}
}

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
