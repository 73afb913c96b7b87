package setup

import (
	_ "embed" // for the workflows
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

const (
	workflowPath = ".github/workflows/diffledger.yml"
	rerunPath    = ".github/workflows/diffledger-rerun.yml"
)

var (
	//go:embed workflow.yml
	workflow []byte
	//go:embed rerun.yml
	rerunWorkflow string

	usesAction = lazy.Compile(`(?m)^[^#\n]*\buses:\s*["']?([\w.-]+/diffledger@[\w./-]+)`)
	reruns     = lazy.Compile(`(?m)^[^#\n]*\bcommand:\s*["']?rerun\b`)
)

// planWorkflows returns the workflow that judges, and the one that re-runs it.
func (r repository) planWorkflows() (judge, rerun step) {
	judge = step{workflowPath, create, workflow, ": the jobs gate and evaluate, report-only"}
	if r.exists(workflowPath) {
		judge = step{path: workflowPath, action: keep, remark: ": it is already there"}
	} else if other := r.workflowThat(func(saved string) bool { return !reruns.MatchString(saved) }); other != "" {
		judge = step{path: other, action: keep, remark: ": it already runs diffledger"}
	}
	if r.exists(rerunPath) {
		return judge, step{path: rerunPath, action: keep, remark: ": it is already there"}
	}
	if other := r.workflowThat(reruns.MatchString); other != "" {
		return judge, step{path: other, action: keep, remark: ": it already re-runs diffledger"}
	}
	// The new workflow follows one that is there in its file's name and its copy of the action.
	content := rerunWorkflow
	if judge.path != workflowPath {
		content = strings.Replace(content, path.Base(workflowPath), strconv.Quote(path.Base(judge.path)), 1)
	}
	if uses := usesAction.FindStringSubmatch(r.read(judge.path)); uses != nil {
		content = strings.Replace(content, "OWNER/diffledger@v1", uses[1], 1)
	}
	return judge, step{rerunPath, create, []byte(content), ": re-runs them after an approval"}
}

// workflowThat finds a workflow that uses the action and whose text fits.
func (r repository) workflowThat(fits func(saved string) bool) string {
	names, _ := fs.Glob(r.root.FS(), ".github/workflows/*.y*ml") // the pattern is valid
	for _, name := range names {
		if saved := r.read(name); usesAction.MatchString(saved) && fits(saved) {
			return name
		}
	}
	return ""
}
