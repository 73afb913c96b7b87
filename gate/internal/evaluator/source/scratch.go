package source

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/testfile"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/lazy"
	"github.com/diffledger/diffledger/internal/shell"
)

const scriptExtension = `\.(py|[cm]?[jt]s|sh|go|rs|java|rb|ps1|html|txt|json|out)$`

// A leftover is a kind of name that marks a scratch file.
type leftover struct {
	what string
	name *lazy.Regexp
	// rootOnly marks names that are honest in a folder of scripts, tests or docs.
	rootOnly bool
	// isTest marks names that are honest in a project with no folder for its tests.
	isTest bool
}

var leftovers = []leftover{
	{what: "a backup", name: lazy.Compile(`(?i)\.(bak\d*|backup|orig|old|rej|sw[op])$|~$|( copy( \d+)?|\.(bak|backup|orig)|[._](old|bak))\.\w+$`)},
	{what: "a tool's output", name: lazy.Compile(`(?i)\.(log|tmp|temp|pyc|pid)$|^(\.DS_Store|Thumbs\.db|nohup\.out|\.coverage|cover(age)?\.out)$`)},
	{what: "a throwaway file", rootOnly: true, name: lazy.Compile(
		`(?i)^((debug|tmp|temp|fix|verify|try|quick)[-_].+|(scratch|debug|repro|reproduce|untitled)([-_\d].*)?|tmp\d*|temp\d*|foo|` +
			`(test[-_])?(out|output|results?))` + scriptExtension)},
	{what: "a one-off test script", rootOnly: true, isTest: true, name: lazy.Compile(`(?i)^test[-_].+\.(py|[cm]?[jt]s|sh|html)$`)},
	{what: "a report on the work", rootOnly: true, name: lazy.Compile(
		`(?i)^([\w-]+[-_]summary|(pr|commit)[-_](description|body|message|msg)|(implementation|fix)[-_](notes|plan|report|complete))\.(md|txt)$`)},
}

// checkScratch reports a new path that looks like a leftover, by its name or its folder.
func checkScratch(c *tree.Change, f *tree.File, result *rule.Result) error {
	if f.New == nil || isData(f.Path) {
		return nil
	}
	for _, look := range []func(*tree.Change, *tree.File) (string, error){inScratchFolder, namedAsLeftover} {
		problem, err := look(c, f)
		if err != nil {
			return fmt.Errorf("listing the folder of %s: %w", f.Path, err)
		}
		if problem == "" {
			continue
		}
		fix := "delete it with `" + shell.Remove(f.Path) + "` (" + shell.WayBack + ")"
		if f.Old != nil {
			fix = "give it back its name"
		}
		result.Report(rule.ScratchFile, rule.Hit{
			Path: f.Path, Message: "this new file " + problem,
			Fix: fix + ". If the project needs it, name it for its job and put it with its kind.",
		})
		break
	}
	return nil
}

var (
	scratchFolder = lazy.Compile(`(?i)^[._]*(scratch(pad)?|te?mp|junk|trash|wip|repro)([-_]?(\d+|files|scripts|tests?|work|debug))?_*/`)
	folderKeeper  = lazy.Compile(`/\.(git)?(keep|ignore)$`)
)

// inScratchFolder objects to a file in a root folder for throwaway work, if the change creates that folder.
func inScratchFolder(c *tree.Change, f *tree.File) (string, error) {
	folder := scratchFolder.FindString(f.Path)
	if folder == "" || folderKeeper.MatchString(f.Path) {
		return "", nil
	}
	root, err := c.Old.List("")
	if err != nil || slices.Contains(root, folder) {
		return "", err
	}
	return "is in " + folder + ", a new folder that is named like a place for throwaway work", nil
}

// namedAsLeftover objects to a file's name, unless its folder already keeps such files.
func namedAsLeftover(c *tree.Change, f *tree.File) (string, error) {
	folder, name := path.Split(f.Path)
	if strings.Contains(name, ".config.") {
		return "", nil
	}
	i := slices.IndexFunc(leftovers, func(l leftover) bool { return (folder == "" || !l.rootOnly) && l.name.MatchString(name) })
	if i < 0 || f.Old != nil && leftovers[i].name.MatchString(path.Base(f.Old.Path)) {
		return "", nil
	}
	neighbours, err := c.Old.List(strings.TrimSuffix(folder, "/"))
	if err != nil || isCustom(leftovers[i], name, neighbours) {
		return "", err
	}
	return "is named like " + leftovers[i].what, nil
}

// customary is how many files of a kind show that a folder keeps them on purpose.
const customary = 3

var testFolder = lazy.Compile(`^_*(tests?|spec)_*/$`)

func isCustom(kind leftover, name string, neighbours []string) bool {
	alike := 0
	for _, n := range neighbours {
		if path.Ext(n) == path.Ext(name) && kind.name.MatchString(n) {
			alike++
		}
	}
	return alike >= customary || kind.isTest && testfile.Is(name) && !slices.ContainsFunc(neighbours, testFolder.MatchString)
}
