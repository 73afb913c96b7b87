package testrun

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/testrun/report"
	"github.com/diffledger/diffledger/internal/shell"
)

// maxCommand bounds the names and paths that go into a printed command.
const maxCommand = 2 << 10

// rerun says how to run one test again, from the repository's root.
func (j *judge) rerun(t report.Test, at place, in *run) string {
	name := title(t)
	// Quoting would hide a secret in the name from the mask.
	if words := singleTest(t, at, in.files); words != nil && len(name) < maxCommand && j.mask(name) == name {
		return j.again(shell.Join(words...), in)
	}
	return j.again(j.wholeCommand(in), in)
}

func (j *judge) again(command string, in *run) string {
	if in.files.mix != baseTestsOnChange {
		return fmt.Sprintf("Run it again with `%s`.", command)
	}
	paths := slices.Sorted(maps.Keys(j.split.testPaths))
	restore := shell.Stash(paths...) + " && " + shell.Git([]string{"restore", "--source=" + j.split.Subject.MergeBase}, paths...)
	if len(restore) > maxCommand {
		return fmt.Sprintf("To see it, restore the base's test files in a spare checkout and run `%s`.", command)
	}
	return fmt.Sprintf("To see it, run `%s && %s` in a spare checkout (%s).", restore, command, shell.WayBack)
}

// wholeCommand is the policy's command, or its setup where that failed.
func (j *judge) wholeCommand(in *run) string {
	if in.inSetup {
		return shell.Join("sh", "-ec", strings.TrimSpace(j.tests.Setup))
	}
	return "REPORT=/dev/stdout " + shell.Join("sh", "-c", strings.TrimSpace(j.tests.Run))
}

// singleTest returns the runner's command for one test, or nil if it is unknown.
func singleTest(t report.Test, at place, files *layout) []string {
	switch t.Runner {
	case report.GoTest:
		return goCommand(t, files)
	case report.Pytest:
		if file, classes := files.module(t.Suite); file != "" {
			id := strings.Join(slices.Concat([]string{asOperand(file)}, classes, []string{t.Name}), "::")
			return []string{"python", "-m", "pytest", strings.TrimSuffix(id, "::")}
		}
	case report.Node:
		if at.path != "" && (t.Name == "" || t.Name == at.path) {
			return []string{"node", "--test", asOperand(at.path)}
		} else if at.path != "" {
			return []string{"node", "--test", "--test-name-pattern=" + nodePattern(t), asOperand(at.path)}
		}
	}
	return nil
}

func goCommand(t report.Test, files *layout) []string {
	module, folder := files.goPackage(t.Suite)
	if module == "" {
		return nil
	}
	words := []string{"go", "test"}
	if module != "." {
		words = append(words, "-C", asOperand(module))
		folder = strings.TrimPrefix(strings.TrimPrefix(folder, module), "/")
	}
	if t.Name != "" {
		words = append(words, "-run", "^"+strings.ReplaceAll(regexp.QuoteMeta(t.Name), "/", "$/^")+"$")
	}
	if folder == "." || folder == "" {
		return append(words, ".")
	}
	return append(words, "./"+folder)
}

// nodePattern matches the test and those round it: a subtest runs only if its parent does.
func nodePattern(t report.Test) string {
	names := []string{regexp.QuoteMeta(t.Name)}
	if t.Suite != "" {
		names = append(strings.Split(regexp.QuoteMeta(t.Suite), " > "), names...)
	}
	return "^(" + strings.Join(names, "|") + ")$"
}

// asOperand keeps a path from being taken for an option.
func asOperand(name string) string {
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "@") {
		return "./" + name
	}
	return name
}
