package source

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Leftover is a kind of file that work leaves behind.
type Leftover string

// The leftovers.
const (
	Backup     Leftover = "a backup"
	ToolOutput Leftover = "a tool's output"
	Throwaway  Leftover = "a throwaway file"
	OneOffTest Leftover = "a one-off test script"
	WorkReport Leftover = "a report on the work"
)

// A leftover is the names of one kind.
type leftover struct {
	kind Leftover
	name *lazy.Regexp
	// rootOnly marks names that are honest in a folder of scripts, tests or docs.
	rootOnly bool
	// isScript marks names that count only on code or its output.
	isScript bool
}

var leftovers = []leftover{
	{kind: Backup, name: lazy.Compile(`(?i)\.(bak\d*|backup|orig|old|rej|sw[op])$|~$|( copy( \d+)?|\.(bak|backup|orig)|[._](old|bak))\.\w+$`)},
	{kind: ToolOutput, name: lazy.Compile(`(?i)\.(log|tmp|temp|pyc|pid)$|^(\.DS_Store|Thumbs\.db|nohup\.out|\.coverage|cover(age)?\.out)$`)},
	{kind: Throwaway, isScript: true, rootOnly: true, name: lazy.Compile(
		`(?i)^((debug|tmp|temp|fix|verify|try|quick)[-_].+|(scratch|debug|repro|reproduce|untitled)([-_\d].*)?|tmp\d*|temp\d*|foo|` +
			`(test[-_])?(out|output|results?))\.\w+$`)},
	{kind: OneOffTest, rootOnly: true, isScript: true, name: lazy.Compile(`(?i)^test[-_].+\.\w+$`)},
	{kind: WorkReport, rootOnly: true, name: lazy.Compile(
		`(?i)^([\w-]+[-_]summary|(pr|commit)[-_](description|body|message|msg)|(implementation|fix)[-_](notes|plan|report|complete))\.(md|txt)$`)},
}

// Scratch says why a new path looks like a leftover: it is in a new folder for
// throwaway work, or is named like some kind of file. Both are "" for any other.
func Scratch(f *facts.File) (folder string, kind Leftover) {
	if isData(f) || f.Change.Old != nil && f.Change.Old.Path == f.Path {
		return "", ""
	}
	if folder = newScratchFolder(f); folder != "" {
		return folder, ""
	}
	return "", namedAsLeftover(f)
}

var (
	scratchFolder = lazy.Compile(`(?i)^[._]*(scratch(pad)?|te?mp|junk|trash|wip|repro)([-_]?(\d+|files|scripts|tests?|work|debug))?_*/`)
	folderKeeper  = lazy.Compile(`/\.(git)?(keep|ignore)$`)
)

func atBase(f *facts.File, folder string) []string {
	names, err := f.Side.Change.Old.List(strings.TrimSuffix(folder, "/"))
	f.Side.Change.Fail(err)
	return names
}

// newScratchFolder returns the file's root folder, if that is for throwaway work and the change creates it.
func newScratchFolder(f *facts.File) string {
	folder := scratchFolder.FindString(f.Path)
	if folder == "" || folderKeeper.MatchString(f.Path) || slices.Contains(atBase(f, ""), folder) {
		return ""
	}
	return folder
}

// namedAsLeftover goes by a file's name, unless its folder already keeps such files.
func namedAsLeftover(f *facts.File) Leftover {
	folder, name := path.Split(f.Path)
	extension := path.Ext(name)
	if strings.Contains(name, ".config.") {
		return ""
	}
	runs := f.Language != nil || slices.Contains([]string{".sh", ".ps1", ".html"}, extension)
	isOutput := slices.Contains([]string{".txt", ".json", ".out"}, extension)
	i := slices.IndexFunc(leftovers, func(l leftover) bool {
		return (folder == "" || !l.rootOnly) && (!l.isScript || runs || isOutput && l.kind != OneOffTest) && l.name.MatchString(name)
	})
	if old := f.Change.Old; i < 0 || old != nil && leftovers[i].name.MatchString(path.Base(old.Path)) || isCustom(leftovers[i], f, atBase(f, folder)) {
		return ""
	}
	return leftovers[i].kind
}

// customary is how many files of a kind show that a folder keeps them on purpose.
const customary = 3

// isCustom also lets a test stand in the root of a project that has no folder for its tests.
func isCustom(l leftover, f *facts.File, neighbours []string) bool {
	alike, hasTestFolder := 0, false
	for _, name := range neighbours {
		if path.Ext(name) == path.Ext(f.Path) && l.name.MatchString(name) {
			alike++
		}
		hasTestFolder = hasTestFolder || paths.Split(name).InTestFolder() || paths.Split(name).In("spec")
	}
	return alike >= customary || l.kind == OneOffTest && f.Kind == paths.Test && !hasTestFolder
}
