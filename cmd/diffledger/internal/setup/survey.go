package setup

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/checkout"
	"github.com/diffledger/diffledger/internal/text"
)

// repository is what the work tree holds.
type repository struct {
	root *os.Root
	// files is what git tracks or would, less vendored code, with the shallowest first.
	files []string
	// languages is those that matter here, the most used first.
	languages []language
}

// language is what init knows of one.
type language struct {
	name    string
	endings []string
	// manifests mark the folder that its tests are run from.
	manifests []string
	// companions are proposed where a file matches; the first always is.
	companions []string
	recipe     func(project) recipe
}

var languages = []language{
	{"Go", []string{".go"}, []string{"go.mod"}, []string{"**/*_test.go", "**/testdata/**"}, goRecipe},
	{
		"Python", []string{".py"}, []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"},
		[]string{"**/test_*.py", "**/*_test.py", "tests/**"}, pythonRecipe,
	},
	{
		"JavaScript/TypeScript", []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, []string{"package.json"},
		[]string{"**/*.{test,spec}.*", "**/__tests__/**", "**/__snapshots__/**", "test/**"}, scriptRecipe,
	},
	{
		"Java", []string{".java"}, []string{"pom.xml", "settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"},
		[]string{"**/src/test/**"}, javaRecipe,
	},
	{"Rust", []string{".rs"}, []string{"Cargo.toml"}, []string{"**/tests/**"}, rustRecipe},
}

func survey(ctx context.Context, root *os.Root) (repository, error) {
	out, err := checkout.Git(ctx, root.Name(), "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return repository{}, err
	}
	r := repository{root: root}
	sources, total := map[string]int{}, 0
	for file := range strings.SplitSeq(out, "\x00") {
		if file == "" || slices.ContainsFunc(strings.Split(file, "/"), isForeign) {
			continue
		}
		r.files = append(r.files, file)
		for _, l := range languages {
			if slices.Contains(l.endings, path.Ext(file)) {
				sources[l.name]++
				total++
			}
		}
	}
	slices.SortFunc(r.files, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
	// A few scripts in another language do not make it the project's.
	for _, l := range languages {
		if n := sources[l.name]; n > 0 && n*10 >= total || slices.ContainsFunc(l.manifests, r.exists) && n*50 >= total {
			r.languages = append(r.languages, l)
		}
	}
	slices.SortStableFunc(r.languages, func(a, b language) int { return sources[b.name] - sources[a.name] })
	return r, nil
}

func isForeign(folder string) bool {
	return folder == "node_modules" || folder == "vendor" || folder == "third_party" || folder == ".venv"
}

func (r repository) exists(name string) bool {
	_, err := r.root.Lstat(name)
	return err == nil
}

// read returns a file for a hint, and so nothing where it cannot be read.
func (r repository) read(name string) string {
	file, err := r.root.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := text.Read(file, 1<<20)
	return content
}

// project returns the shallowest folder that has one of the language's manifests, or else the root.
func (r repository) project(l language) project {
	for _, file := range r.files {
		if slices.Contains(l.manifests, path.Base(file)) {
			return project{r, path.Dir(file)}
		}
	}
	return project{r, "."}
}

func (r repository) summary() string {
	var names []string
	for _, l := range r.languages {
		names = append(names, l.name)
	}
	if len(names) == 0 {
		return ": no language was found whose tests diffledger knows"
	}
	return ": for " + strings.Join(names, " and ") + ", with a test recipe to uncomment"
}
