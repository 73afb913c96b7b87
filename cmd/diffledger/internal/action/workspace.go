package action

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/report"
	"github.com/diffledger/diffledger/gate/card"
)

// workspaceCard is the copy of the card that later steps read. The workspace
// is the one folder that a container and the runner's own steps both reach by
// a relative path.
type workspaceCard struct {
	path, relative string
	workspace      os.FileInfo
}

// newWorkspaceCard makes a folder with a fresh name, so that neither another
// use of the action nor a link in a checkout is in the way. Git ignores it.
func newWorkspaceCard(workspace, name string) (workspaceCard, error) {
	if workspace == "" {
		return workspaceCard{}, errors.New("GITHUB_WORKSPACE is not set")
	}
	info, err := os.Stat(workspace)
	if err != nil {
		return workspaceCard{}, err
	}
	dir, err := os.MkdirTemp(workspace, "diffledger-")
	if err != nil {
		return workspaceCard{}, err
	}
	ignore := filepath.Join(dir, ".gitignore")
	err = errors.Join(os.WriteFile(ignore, []byte("*\n"), 0o644), os.Chmod(dir, 0o755), handOver(ignore, info), handOver(dir, info))
	return workspaceCard{path: filepath.Join(dir, name), relative: filepath.Base(dir) + "/" + name, workspace: info}, err
}

func (w workspaceCard) write(c card.Card) error {
	err := writeFile(w.path, func(file io.Writer) error { return report.JSON(file, c) })
	return errors.Join(err, handOver(w.path, w.workspace))
}
