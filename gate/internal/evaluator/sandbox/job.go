package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/moby/moby/client"
	"golang.org/x/sync/errgroup"

	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
)

// MaxReport is the size past which a report is not read.
const MaxReport = 64 << 20

// Job is one run of a command on fresh files.
type Job struct {
	// Files fills the work folder.
	Files func(*Tree) error
	// Setup, which may be empty, runs first and has the network. Command has
	// none, and writes the file that $REPORT names. Both are scripts for sh.
	Setup, Command string
	// Coverage says that Command also writes the file that $COVERAGE names.
	// Otherwise that variable is not set, since many suites take it for a switch.
	Coverage bool
}

// Outcome is what a job did.
type Outcome struct {
	// InSetup says that the job ended in its setup, and the command never ran.
	InSetup  bool
	TimedOut bool
	// Stopped says that a trial was ended because its report said enough.
	Stopped bool
	// Status is the exit status, unless the job timed out or was stopped.
	Status int
	// Took is how long a job's command ran.
	Took time.Duration
	// Log is both outputs of both scripts, masked and bounded.
	Log string
	// Report is untrusted. It is empty if there is none, or if it is too large.
	Report         []byte
	ReportTooLarge bool
	// Coverage is the like of Report, under the same limit.
	Coverage         []byte
	CoverageTooLarge bool
}

// heartbeat is the time between a long job's lines of progress.
var heartbeat = 30 * time.Second

var (
	errTimedOut = errors.New("the job timed out")
	errDiskFull = errors.New("the tests were stopped because they were filling Docker's disk")
)

type process = client.ExecCreateOptions

// Run runs a job and removes all of it but the cache. An error means that the
// sandbox broke, ran out of disk or was cancelled.
func (s *Sandbox) Run(ctx context.Context, job Job) (outcome Outcome, err error) {
	runner, err := s.start(ctx, layout{volumes: []string{WorkDir, tempDir}, shares: s.keeper, report: true})
	if err != nil {
		return Outcome{}, err
	}
	defer func() { err = errors.Join(err, runner.remove(ctx)) }()
	return s.runIn(ctx, runner, job)
}

func (s *Sandbox) runIn(ctx context.Context, runner *box, job Job) (outcome Outcome, err error) {
	var log logBuffer
	err = s.supervise(ctx, func(ctx context.Context) (err error) {
		if err := runner.load(ctx, WorkDir, job.Files); err != nil {
			return err
		}
		outcome, err = s.scripts(ctx, runner, job, &log)
		return err
	})
	if err == nil && !outcome.InSetup {
		outcome.Report, outcome.ReportTooLarge, err = runner.collect(ctx, reportFile)
	}
	if err == nil && !outcome.InSetup && job.Coverage {
		outcome.Coverage, outcome.CoverageTooLarge, err = runner.collect(ctx, coverageFile)
	}
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	outcome.Log = log.text(s.mask)
	return outcome, err
}

// mask takes colours out first, since they may stand inside a secret.
func (s *Sandbox) mask(raw string) string {
	return s.config.Mask(s.config.Env.Mask(report.Uncoloured(raw)))
}

func (s *Sandbox) scripts(ctx context.Context, runner *box, job Job, log io.Writer) (outcome Outcome, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, s.config.Timeout, errTimedOut)
	defer cancel()
	if job.Setup != "" {
		outcome.Status, err = s.setup(ctx, runner, job.Setup, log)
		outcome.InSetup = err != nil || outcome.Status != 0
	}
	if !outcome.InSetup {
		started := time.Now()
		outcome.Status, err = runner.exec(ctx, s.command(job), log, log)
		outcome.Took = time.Since(started)
	}
	if err != nil && errors.Is(context.Cause(ctx), errTimedOut) {
		outcome.TimedOut, err = true, nil
	}
	return outcome, err
}

// setup runs in a container of its own, which is gone before the command
// starts: nothing that it leaves running can lend the command its network.
func (s *Sandbox) setup(ctx context.Context, runner *box, script string, log io.Writer) (int, error) {
	fetcher, err := s.start(ctx, layout{shares: runner, network: true})
	if err != nil {
		return 0, err
	}
	status, err := fetcher.exec(ctx, s.untrusted("sh", "-ec", script), log, log)
	return status, errors.Join(err, fetcher.remove(ctx))
}

func (s *Sandbox) command(job Job) process {
	command := s.untrusted("sh", "-c", job.Command)
	command.Env = append(command.Env, "REPORT="+reportFile)
	if job.Coverage {
		command.Env = append(command.Env, "COVERAGE="+coverageFile)
	}
	return command
}

func (s *Sandbox) untrusted(args ...string) process {
	return process{
		User: fmt.Sprintf("%d:%d", nobody, nobody), WorkingDir: WorkDir, Cmd: args,
		Env: slices.Concat(s.image.homeEnv(), s.config.Env.variables),
	}
}

// collect ends what the command left running, and reads a file of its with the
// command's own rights. The daemon, which has more, never follows its links.
func (b *box) collect(ctx context.Context, file string) (data []byte, tooLarge bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, daemonTimeout)
	defer cancel()
	out := &prefix{limit: MaxReport, strict: true}
	status, err := b.exec(ctx, process{
		User: fmt.Sprintf("%d:%d", nobody, nobody),
		Cmd:  []string{"sh", "-c", `kill -9 -1; test -f "$0" && exec cat "$0"`, file},
	}, out, io.Discard)
	switch {
	case errors.Is(err, errOverflow):
		return nil, true, nil
	case err != nil:
		return nil, false, fmt.Errorf("reading the report: %w", err)
	case status != 0:
		return nil, false, nil
	}
	return out.data, false, nil
}

// supervise calls work and shows its progress. It cancels the work if the free
// disk space falls too far, since Docker's usual volumes take no quota.
func (s *Sandbox) supervise(ctx context.Context, work func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	done := make(chan struct{})
	group.Go(recovering(func() error {
		defer close(done)
		return work(ctx)
	}))
	group.Go(recovering(func() error { return s.watch(ctx, done) }))
	return group.Wait()
}

func (s *Sandbox) watch(ctx context.Context, done <-chan struct{}) error {
	started := time.Now()
	disk, beat := time.NewTicker(2*time.Second), time.NewTicker(heartbeat)
	defer disk.Stop()
	defer beat.Stop()
	for {
		select {
		case <-done:
			return nil
		case <-beat.C:
			s.config.Progress(fmt.Sprintf("still running after %s", time.Since(started).Round(time.Second)))
		case <-disk.C:
			free, err := s.freeDisk(ctx)
			if err != nil {
				return fmt.Errorf("measuring the free disk space: %w", err)
			}
			if free < s.diskFloor {
				return errDiskFull
			}
		}
	}
}

func (s *Sandbox) freeDisk(ctx context.Context) (int64, error) {
	out, err := s.keeper.tool(ctx, "df", "-Pk", cacheDir)
	if err != nil {
		return 0, err
	}
	// The last line ends with the space available, the share used and the folder.
	fields := strings.Fields(out)
	if len(fields) < 3 {
		return 0, fmt.Errorf("df printed %q", out)
	}
	kibibytes, err := strconv.ParseInt(fields[len(fields)-3], 10, 64)
	return kibibytes << 10, err
}

// recovering turns a goroutine's panic into an error.
func recovering(f func() error) func() error {
	return func() (err error) {
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("the sandbox crashed: %v", p)
			}
		}()
		return f()
	}
}
