// Package frameworks holds what is known of test frameworks and assertion
// libraries, as data: one YAML file each. The types here are that data's
// schema, and a key or a value that they do not list is an error.
package frameworks

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/builtin"
)

//go:embed *.yml
var files embed.FS

// Framework is the content of one file or, from For, of all that apply to a language.
type Framework struct {
	// Languages names those that the framework is for, or is [all]. It stands on one line.
	Languages []string `yaml:"languages"`

	Declarations []Declaration `yaml:"declarations"`
	Markers      []Marker      `yaml:"markers"`
	Assertions   []Assertion   `yaml:"assertions"`
	// Links are the parts of a fluent assertion that are no matchers.
	Links []Link `yaml:"links"`
	// Matchers says what the names of assertions and of their links mean, and
	// Predicates what the functions in a plain condition do.
	Matchers   []Matcher `yaml:"matchers"`
	Predicates []Matcher `yaml:"predicates"`
	// Prefixes are taken off a name, in their order, until a matcher has the rest. "not" negates.
	Prefixes []string `yaml:"prefixes"`
	// Words lists the names that have a meaning wherever they stand.
	Words map[Meaning]Names `yaml:"words"`
	// Seconds gives the length of each named unit of time.
	Seconds map[string]float64 `yaml:"seconds"`
	// Mocks is the vocabulary of the mocking libraries.
	Mocks []Mock `yaml:"mocks"`

	matchers, predicates map[string]*Matcher
}

// For returns all the frameworks of a language as one. It parses only their files.
func For(language string) (*Framework, error) {
	all := &Framework{Words: map[Meaning]Names{}, Seconds: map[string]float64{}}
	names, err := fs.Glob(files, "*.yml")
	if err != nil {
		return nil, err
	}
	// What is common comes last, so that a framework's own entry is found before it.
	for _, wanted := range []string{language, "all"} {
		for _, name := range names {
			data, err := files.ReadFile(name)
			if err == nil && slices.Contains(languagesOf(string(data)), wanted) {
				err = all.add(data)
			}
			if err != nil {
				return nil, fmt.Errorf("frameworks/%s: %w", name, err)
			}
		}
	}
	all.matchers, all.predicates = index(all.Matchers), index(all.Predicates)
	return all, nil
}

// Languages returns every language that a file is for.
func Languages() []string {
	var found []string
	names, _ := fs.Glob(files, "*.yml") // the pattern is well formed, and the files are built in
	for _, name := range names {
		data, _ := files.ReadFile(name)
		languages := languagesOf(string(data))
		if languages == nil {
			languages = []string{"none, in " + name}
		}
		found = append(found, languages...)
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(name string) bool { return name == "all" })
}

func languagesOf(data string) []string {
	_, rest, found := strings.Cut("\n"+data, "\nlanguages: [")
	if !found {
		return nil
	}
	list, _, _ := strings.Cut(rest, "]")
	return strings.Split(strings.ReplaceAll(list, `"`, ""), ", ")
}

func (all *Framework) add(data []byte) error {
	var f Framework
	if err := builtin.Decode(data, &f); err != nil {
		return err
	}
	if err := f.validate(); err != nil {
		return err
	}
	all.Declarations = append(all.Declarations, f.Declarations...)
	all.Markers = append(all.Markers, f.Markers...)
	all.Assertions = append(all.Assertions, f.Assertions...)
	all.Mocks = append(all.Mocks, f.Mocks...)
	all.Links = append(all.Links, f.Links...)
	all.Matchers = append(all.Matchers, f.Matchers...)
	all.Predicates = append(all.Predicates, f.Predicates...)
	all.Prefixes = append(all.Prefixes, f.Prefixes...)
	for meaning, names := range f.Words {
		all.Words[meaning] = append(all.Words[meaning], names...)
	}
	maps.Copy(all.Seconds, f.Seconds)
	return nil
}

func index(matchers []Matcher) map[string]*Matcher {
	byName := map[string]*Matcher{}
	for i := range slices.Backward(matchers) {
		for name := range strings.FieldsSeq(matchers[i].Names) {
			byName[name] = &matchers[i]
		}
	}
	return byName
}

// Matcher returns the matcher of a plain name without its prefixes, or nil.
func (all *Framework) Matcher(name string) *Matcher { return all.matchers[name] }

// Predicate returns the predicate of a plain name, or nil.
func (all *Framework) Predicate(name string) *Matcher { return all.predicates[name] }

// Means reports whether a name has a meaning.
func (all *Framework) Means(name string, meaning Meaning) bool { return all.Words[meaning].Match(name) }
