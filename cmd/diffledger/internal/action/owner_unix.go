//go:build unix

package action

import (
	"os"
	"syscall"
)

// handOver gives path to the workspace's owner. The container runs as root,
// and a self-hosted runner cannot clean up after root.
func handOver(path string, workspace os.FileInfo) error {
	owner, ok := workspace.Sys().(*syscall.Stat_t)
	if !ok || os.Geteuid() != 0 {
		return nil
	}
	return os.Lchown(path, int(owner.Uid), int(owner.Gid))
}
