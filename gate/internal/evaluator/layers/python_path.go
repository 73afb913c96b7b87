package layers

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/diffledger/diffledger/internal/lazy"
)

type pythonReader struct {
	*files
	project func(folder string) pythonProject
	// otherProjects returns the roots of the projects that the layers' paths name.
	otherProjects func() []string
}

func newPythonReader(f *files) *pythonReader {
	r := &pythonReader{files: f}
	r.project = memo(r.readProject)
	r.otherProjects = sync.OnceValue(func() (roots []string) {
		for _, folder := range f.layerFolders() {
			if r.first(folder+"/", "pyproject.toml", "setup.py", "setup.cfg") != "" {
				roots = append(roots, r.project(folder).roots...)
			}
		}
		return roots
	})
	return r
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

func (r *pythonReader) searchPath(importer string, imports []pythonImport) searchPath {
	search := searchPath{required: map[string]bool{}}
	named := map[string]bool{}
	for _, i := range imports {
		top, _, _ := strings.Cut(i.module, ".")
		named[top] = true
	}
	var linked []string
	for folder := range upFrom(importer) {
		marker := r.first(folder+"/", "pyproject.toml", "setup.py", "setup.cfg", "manage.py", "requirements.txt")
		// A package can have a module that is called setup or manage.
		if folder == root || marker != "" && (!r.isPackage(folder) || path.Ext(marker) != ".py") {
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
	for _, folder := range distinct(linked) {
		search.declared = append(search.declared, r.project(folder).roots...)
	}
	search.declared = distinct(search.declared)
	return search
}

type pythonProject struct {
	// roots are the folders that hold its top-level packages.
	roots []string
	// linked are the projects of its workspace, and those it needs by path.
	linked   []string
	required map[string]bool
}

// pyproject is what the common build tools say on where packages are. A value
// that can take several shapes is read with stringsAt.
type pyproject struct {
	Project struct{ Dependencies []string }
	Tool    map[string]any
}

var (
	// rootKeys name folders of packages; packageKeys name the packages themselves.
	rootKeys = []string{
		"setuptools.package-dir.", "setuptools.packages.find.where", "poetry.packages.from", "pdm.build.package-dir",
		"maturin.python-source", "uv.build-backend.module-root", "pytest.ini_options.pythonpath", "pytest.pythonpath",
	}
	packageKeys = []string{"hatch.build.packages", "hatch.build.targets.wheel.packages"}
	linkKeys    = []string{"uv.workspace.members", "uv.sources.*.path", "poetry.dependencies.*.path"}

	setupRoot   = lazy.Compile(`package_dir\s*=\s*(?:\{\s*(?:""|'')\s*:\s*["']|=\s*)([\w./-]+)`)
	requirement = lazy.Compile(`(?m)^\s*([A-Za-z][\w.-]*)`)
)

func (r *pythonReader) readProject(folder string) pythonProject {
	var config pyproject
	r.decode(path.Join(folder, "pyproject.toml"), func(data []byte) error { return toml.Unmarshal(data, &config) })
	dirs := stringsAt(config.Tool, rootKeys...)
	for _, pkg := range stringsAt(config.Tool, packageKeys...) {
		dirs = append(dirs, path.Dir(path.Clean(pkg)))
	}
	for _, name := range []string{"setup.py", "setup.cfg"} {
		if m := setupRoot.FindStringSubmatch(r.read(path.Join(folder, name)).Text); m != nil {
			dirs = append(dirs, m[1])
		}
	}
	p := pythonProject{required: map[string]bool{}}
	for _, dir := range append(dirs, "src", root) {
		p.roots = append(p.roots, join(folder, dir))
	}
	p.roots = slices.DeleteFunc(distinct(p.roots), func(dir string) bool { return !r.isFolder(dir) })
	for _, pattern := range stringsAt(config.Tool, linkKeys...) {
		p.linked = append(p.linked, r.expand(folder, pattern)...)
	}
	needs := append([]string{r.read(path.Join(folder, "requirements.txt")).Text}, config.Project.Dependencies...)
	for _, table := range valuesAt(config.Tool, []string{"poetry", "dependencies"}) {
		if table, ok := table.(map[string]any); ok {
			needs = slices.AppendSeq(needs, maps.Keys(table))
		}
	}
	for _, m := range requirement.FindAllStringSubmatch(strings.Join(needs, "\n"), -1) {
		p.required[strings.ToLower(strings.ReplaceAll(m[1], "-", "_"))] = true
	}
	return p
}

// pythonStandard is the standard library, which wins over a folder of the same name.
var pythonStandard = wordSet(`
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
	winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`)
