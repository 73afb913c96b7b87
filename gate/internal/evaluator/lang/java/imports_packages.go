package java

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/internal/lazy"
)

// Packages finds the members of the packages that Java and Kotlin share. A Kotlin file
// need not be named after what it declares, and its folders may leave out the start of its package.
type Packages struct {
	in *facts.Finder
	// byFolder has the source files by their folders below a source root, with dots between, and byStem by their names.
	byFolder, byStem map[string][]string
	members          func(name string) []string
	packageOf        func(file string) string
	hasKotlin        bool
}

// PackagesOf returns the packages of a finder's side. It lists the whole tree once.
var PackagesOf = facts.Derive(func(in *facts.Finder) *Packages {
	p := &Packages{in: in, byFolder: map[string][]string{}, byStem: map[string][]string{}}
	p.members = facts.Memoize(p.find)
	p.packageOf = facts.Memoize(func(file string) string { return PackageIn(in.Text(file)) })
	all, err := in.Side.Paths()
	in.Side.Change.Fail(err)
	for _, file := range all {
		extension := path.Ext(file)
		if extension != ".kt" && extension != ".java" {
			continue
		}
		if kind := in.Side.Change.Languages.Paths.Kind(file); kind != paths.TestData && kind != paths.Vendored {
			folder, stem := belowRoot(file), repopath.Stem(file)
			p.byFolder[folder], p.byStem[stem] = append(p.byFolder[folder], file), append(p.byStem[stem], file)
			p.hasKotlin = p.hasKotlin || extension == ".kt"
		}
	}
	return p
})

func isKotlin(file string) bool { return path.Ext(file) == ".kt" }

// belowRoot spells the folders after a file's source root as a package.
func belowRoot(file string) string {
	folders := paths.Split(file).Folders
	i := slices.IndexFunc(folders, func(name string) bool { return name == "src" || name == "test" })
	switch {
	case i >= 0 && i+2 < len(folders) && (folders[i+2] == "kotlin" || folders[i+2] == "java"):
		i += 2
	case i >= 0 && i+1 < len(folders) && (folders[i+1] == "main" || folders[i+1] == "test"):
		i++
	}
	return strings.Join(folders[i+1:], ".")
}

var packageLine = lazy.Compile("(?m)^[ \t]*package[ \t]+([\\pL\\w.`]+)")

// PackageIn returns the package that a text in either language declares.
func PackageIn(text string) string {
	if m := packageLine.FindStringSubmatch(text[:min(len(text), 16<<10)]); m != nil {
		return strings.ReplaceAll(m[1], "`", "")
	}
	return ""
}

// Bounds on the files that are read for one package, and on the parts of a name.
const (
	maxMembers = 400
	maxParts   = 32
)

// find reads the files whose folders spell a package or the end of it, the best fit first.
func (p *Packages) find(name string) []string {
	var files []string
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, ".") {
		files = append(files, p.byFolder[rest]...)
	}
	return p.declaring(append(files, p.byFolder[""]...), name)
}

func (p *Packages) declaring(files []string, name string) []string {
	files = repopath.Distinct(slices.Clone(files[:min(len(files), maxMembers)]))
	p.in.Prefetch(files)
	return slices.DeleteFunc(files, func(file string) bool { return p.packageOf(file) != name })
}

// Neighbours returns the files of a file's own package.
func (p *Packages) Neighbours(file string) []string {
	name := p.packageOf(file)
	return repopath.Distinct(slices.Concat(p.declaring(p.in.WithSuffix(path.Dir(file), ".kt"), name), p.members(name)))
}

// Resolve returns where a qualified name leads from a file. Of several declarations, as each platform has one, it takes the nearest.
func (p *Packages) Resolve(from string, parts []string, wildcard bool) facts.Target {
	if len(parts) > maxParts || parts[0] == "java" || parts[0] == "kotlin" {
		return facts.Target{}
	}
	if files := p.members(strings.Join(parts, ".")); wildcard && len(files) > 0 {
		return facts.Target{Files: files}
	}
	// The package ends before the first class, or else before a function or a property.
	i := slices.IndexFunc(parts, isCapitalised)
	if i < 0 {
		i = len(parts) - 1
	}
	name, within := strings.Join(parts[:i], "."), parts[i:]
	files := p.declaring(p.byStem[within[0]], name)
	if stem, isFacade := strings.CutSuffix(within[0], "Kt"); isFacade && len(files) == 0 { // how Java names a file's functions
		if files = p.declaring(p.byStem[stem], name); len(files) > 0 {
			within = within[1:]
		}
	}
	if len(files) == 0 {
		files = slices.DeleteFunc(slices.Clone(p.members(name)), func(file string) bool { return !declaresAtTop(p.in.Text(file), within[0]) })
	}
	if len(files) == 0 {
		return facts.Target{Lost: len(parts) > 2 && strings.HasPrefix(p.packageOf(from)+".", parts[0]+"."+parts[1]+".")}
	}
	return facts.FileTarget(repopath.Best(files, 1, func(file string) int { return repopath.Nearness(from, file) })[0], within...)
}

var declaresNext = lazy.Compile(`\b(?:class|interface|object|enum|record|typealias|(?:fun|val|var)(?:\s*<.*>)?(?:\s+[^=(]*\.|\s+\(.*\)\.)?)\s*$`)

// MayDeclareInPackage reports whether a text in either language may declare a name.
func MayDeclareInPackage(text, name string) bool { return declares(text, name, false) }

// declaresAtTop goes by the indentation, which spares parsing a whole package for one import.
func declaresAtTop(text, name string) bool { return declares(text, name, true) }

func declares(text, name string, atTop bool) bool {
	const longest = 300
	for at := range facts.WordOffsets(text, name) {
		line := text[max(at-longest, 0):at]
		line = line[strings.LastIndexByte(line, '\n')+1:]
		if line != "" && (!atTop || line[0] > ' ') && declaresNext.MatchString(line) {
			return true
		}
	}
	return false
}
