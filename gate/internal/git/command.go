package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Command prepares git in the user's repository, at the top of its work tree.
func (r *Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	env := append(os.Environ(), "GIT_DIR="+r.GitDir, "GIT_INDEX_FILE="+r.Index)
	if r.Root != "" {
		env = append(env, "GIT_WORK_TREE="+r.Root)
	}
	return command(ctx, cmp.Or(r.Root, r.GitDir), env, args...)
}

// mallocTunables spare git most of its page faults, where it runs on glibc. Git
// frees each file's buffers, which would go back to the kernel and be faulted in
// again for the next. So the heap is kept, and grows in huge pages.
const mallocTunables = "GLIBC_TUNABLES=glibc.malloc.trim_threshold=0x4000000:glibc.malloc.mmap_threshold=0x1000000:" +
	"glibc.malloc.top_pad=0x1000000:glibc.malloc.hugetlb=1"

// view prepares git in the sealed view.
func (r *Repo) view(args ...string) *exec.Cmd {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_ALTERNATE_OBJECT_DIRECTORIES=")
	})
	env = append(env, "GIT_DIR="+r.sealed,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null", "HOME="+r.sealed, "XDG_CONFIG_HOME=", mallocTunables)
	return command(r.ctx, r.sealed, env, args...)
}

// command trusts the folder whoever owns it, since a container's root reads
// the runner's files, and in exchange runs none of its hooks or monitors.
func command(ctx context.Context, dir string, env []string, args ...string) *exec.Cmd {
	fixed := []string{"-c", "safe.directory=*", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "-c", "core.useReplaceRefs=false"}
	cmd := exec.CommandContext(ctx, "git", append(fixed, args...)...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(env, []string{"LC_ALL=C", "GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE=", "GIT_TERMINAL_PROMPT=0"})
	cmd.WaitDelay = time.Second
	return cmd
}

// Output runs a command and returns what it printed. Its error quotes git.
func Output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	return string(out), describe(err, &stderr)
}

func word(cmd *exec.Cmd) (string, error) {
	out, err := Output(cmd)
	return strings.TrimSpace(out), err
}

// stream hands a command's output to read, and stops it if read gives up.
func stream(cmd *exec.Cmd, read func(*bufio.Reader) error) error {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return describe(err, &stderr)
	}
	readErr := read(bufio.NewReaderSize(out, 64<<10))
	if readErr != nil {
		_ = cmd.Process.Kill()
	}
	err = cmd.Wait()
	// Where git gave up by itself, its words explain the output that broke off.
	if readErr != nil && !strings.Contains(stderr.String(), "fatal:") {
		return readErr
	}
	return cmp.Or(describe(err, &stderr), readErr)
}

func describe(err error, stderr *bytes.Buffer) error {
	if err == nil {
		return nil
	}
	if said := strings.TrimSpace(stderr.String()); said != "" {
		return fmt.Errorf("git: %s (%w)", said, err)
	}
	return fmt.Errorf("git: %w", err)
}
