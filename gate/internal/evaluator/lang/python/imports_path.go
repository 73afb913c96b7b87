package python

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/internal/lazy"
)

type resolver struct {
	*facts.Finder
	project func(folder string) pythonProject
	// otherProjects returns the roots of the projects that the hints name.
	otherProjects func() []string
}

var resolverOf = facts.Derive(func(in *facts.Finder) *resolver {
	r := &resolver{Finder: in}
	r.project = facts.Memoize(r.readProject)
	r.otherProjects = sync.OnceValue(func() (roots []string) {
		r.prefetchProjects(in.Hints)
		for _, folder := range in.Hints {
			if r.First(folder+"/", "pyproject.toml", "setup.py", "setup.cfg") != "" {
				roots = append(roots, r.project(folder).roots...)
			}
		}
		return roots
	})
	return r
})

func (r *resolver) prefetchProjects(folders []string) {
	r.PrefetchIn(folders, "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt")
}

// searchPath stands in for sys.path, which is known only at run time.
type searchPath struct {
	// declared are the roots of the projects round a file, and of those they link to.
	declared []string
	// guessed are the other folders above it from which a program may be started.
	guessed []string
	// required are the distributions that those projects install. Such a name
	// is not looked for in a guessed folder: app/celery.py is not Celery.
	required map[string]bool
}

func (r *resolver) searchPath(importer string, imports []pythonImport) searchPath {
	search := searchPath{required: map[string]bool{}}
	named := map[string]bool{}
	for _, i := range imports {
		top, _, _ := strings.Cut(i.module, ".")
		named[top] = true
	}
	var linked []string
	r.prefetchProjects(slices.Collect(repopath.UpFrom(importer)))
	for folder := range repopath.UpFrom(importer) {
		marker := r.First(folder+"/", "pyproject.toml", "setup.py", "setup.cfg", "manage.py", "requirements.txt")
		// A package can have a module that is called setup or manage.
		if folder == repopath.Root || marker != "" && (!r.isPackage(folder) || path.Ext(marker) != ".py") {
			p := r.project(folder)
			search.declared, linked = append(search.declared, p.roots...), append(linked, p.linked...)
			maps.Copy(search.required, p.required)
			continue
		}
		if r.isPackage(folder) || named[path.Base(folder)] {
			search.guessed = nil // what lies in a package is no root
		} else {
			search.guessed = append(search.guessed, folder)
		}
	}
	r.prefetchProjects(linked)
	for _, folder := range repopath.Distinct(linked) {
		search.declared = append(search.declared, r.project(folder).roots...)
	}
	search.declared = repopath.Distinct(search.declared)
	return search
}

type pythonProject struct {
	// roots are the folders that hold its top-level packages.
	roots []string
	// linked are the projects of its workspace, and those it needs by path.
	linked   []string
	required map[string]bool
}

// toolSettings returns the strings at some dotted keys under [tool]. The key "*"
// is every key, and a list stands for each of its items.
func toolSettings(pyproject *document.Node, keys facts.Words) []string {
	var found []string
	var follow func(n *document.Node, keys []string)
	follow = func(n *document.Node, keys []string) {
		if len(keys) == 0 && n.Text() != "" {
			found = append(found, n.Text())
		}
		for _, child := range n.All() {
			if n.Kind == document.List {
				follow(child, keys)
			} else if len(keys) > 0 && (keys[0] == child.Key || keys[0] == "*") {
				follow(child, keys[1:])
			}
		}
	}
	for key := range strings.FieldsSeq(string(keys)) {
		follow(pyproject.Get("tool"), strings.Split(key, "."))
	}
	return found
}

const (
	// rootKeys name folders of packages; packageKeys name the packages themselves.
	rootKeys facts.Words = `setuptools.package-dir. setuptools.packages.find.where poetry.packages.from pdm.build.package-dir
		maturin.python-source uv.build-backend.module-root pytest.ini_options.pythonpath pytest.pythonpath`
	packageKeys facts.Words = "hatch.build.packages hatch.build.targets.wheel.packages"
	linkKeys    facts.Words = "uv.workspace.members uv.sources.*.path poetry.dependencies.*.path"
)

var (
	setupRoot   = lazy.Compile(`package_dir\s*=\s*(?:\{\s*(?:""|'')\s*:\s*["']|=\s*)([\w./-]+)`)
	requirement = lazy.Compile(`(?m)^\s*([A-Za-z][\w.-]*)`)
)

func (r *resolver) readProject(folder string) pythonProject {
	config := r.Document(path.Join(folder, "pyproject.toml"))
	dirs := toolSettings(config, rootKeys)
	for _, pkg := range toolSettings(config, packageKeys) {
		dirs = append(dirs, path.Dir(path.Clean(pkg)))
	}
	for _, name := range []string{"setup.py", "setup.cfg"} {
		if m := setupRoot.FindStringSubmatch(r.Text(path.Join(folder, name))); m != nil {
			dirs = append(dirs, m[1])
		}
	}
	p := pythonProject{required: map[string]bool{}}
	for _, dir := range append(dirs, "src", ".") {
		p.roots = append(p.roots, repopath.Join(folder, dir))
	}
	p.roots = slices.DeleteFunc(repopath.Distinct(p.roots), func(dir string) bool { return !r.IsFolder(dir) })
	for _, pattern := range toolSettings(config, linkKeys) {
		p.linked = append(p.linked, r.Expand(folder, pattern)...)
	}
	needs := append([]string{r.Text(path.Join(folder, "requirements.txt"))}, config.Get("project", "dependencies").Texts()...)
	for _, dependency := range config.Get("tool", "poetry", "dependencies").All() {
		needs = append(needs, dependency.Key)
	}
	for _, m := range requirement.FindAllStringSubmatch(strings.Join(needs, "\n"), -1) {
		p.required[strings.ToLower(strings.ReplaceAll(m[1], "-", "_"))] = true
	}
	return p
}

// pythonStandard is the standard library, which wins over a folder of the same name.
const pythonStandard facts.Words = `
	__future__ _thread abc annotationlib argparse array ast asynchat asyncio asyncore atexit base64 bdb binascii bisect
	builtins bz2 cProfile calendar cgi cmath cmd code codecs codeop collections colorsys compileall concurrent
	configparser contextlib contextvars copy copyreg csv ctypes curses dataclasses datetime dbm decimal difflib dis
	distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib
	functools gc getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib imp importlib inspect
	io ipaddress itertools json keyword linecache locale logging lzma mailbox marshal math mimetypes mmap modulefinder
	msvcrt multiprocessing netrc nt ntpath numbers opcode operator optparse os pathlib pdb pickle pickletools pkgutil
	platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri
	random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site
	smtplib socket socketserver sqlite3 ssl stat statistics string stringprep struct subprocess symtable sys sysconfig
	syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace
	traceback tracemalloc tty turtle types typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser
	winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`
