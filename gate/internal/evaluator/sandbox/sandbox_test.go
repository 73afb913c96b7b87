package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/moby/moby/client"

	"github.com/diffledger/diffledger/gate/internal/evaluator/sandbox/sandboxtest"
	"github.com/diffledger/diffledger/gate/internal/git"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

func filled(config Config) Config {
	config.Image = cmp.Or(config.Image, sandboxtest.Python)
	config.Timeout = cmp.Or(config.Timeout, 5*time.Minute)
	config.Mask = strings.NewReplacer("hush", "****").Replace
	if config.Progress == nil {
		config.Progress = func(string) {}
	}
	return config
}

func open(t *testing.T, config Config) *Sandbox {
	t.Helper()
	sandboxtest.Docker(t, sandboxtest.Python)
	s, err := Open(t.Context(), filled(config))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(t.Context()); err != nil {
			t.Error(err)
		}
	})
	return s
}

func noFiles(*Tree) error { return nil }

func add(t *Tree, name string, mode git.Mode, content string) error {
	return t.Add(name, mode, int64(len(content)), strings.NewReader(content))
}

func run(t *testing.T, s *Sandbox, job Job) Outcome {
	t.Helper()
	if job.Files == nil {
		job.Files = noFiles
	}
	outcome, err := s.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func wantLog(t *testing.T, o Outcome, want string) {
	t.Helper()
	if o.Log != want {
		t.Errorf("the job printed\n%s\nwant\n%s", o.Log, want)
	}
}

func TestBothScriptsAreConfined(t *testing.T) {
	const probe = `exec 2>/dev/null
id -u
grep -E '^(Cap(Prm|Eff|Bnd)|NoNewPrivs|Seccomp):' /proc/self/status | tr -d '\t'
for d in / /etc /usr /var/tmp /work /cache /tmp; do if touch $d/x; then echo writes $d; fi; done
grep -c '^[^ ]* / [^ ]* ro,' /proc/mounts
kill -9 1 || echo cannot signal
(echo >/proc/1/fd/0) || echo cannot hold the lifeline
python -c 'import os; os.setuid(0)' || echo cannot be root
chown 0 /work/x || echo cannot chown
test -e /var/run/docker.sock -o -e /run/docker.sock || echo no socket
`
	const want = `65534
CapPrm:0000000000000000
CapEff:0000000000000000
CapBnd:0000000000000000
NoNewPrivs:1
Seccomp:2
writes /work
writes /cache
writes /tmp
1
cannot signal
cannot hold the lifeline
cannot be root
cannot chown
no socket
`
	wantLog(t, run(t, open(t, Config{}), Job{Setup: probe, Command: probe}), want+want)
}

func TestOnlySetupHasTheNetwork(t *testing.T) {
	s := open(t, Config{})
	server, err := s.start(t.Context(), layout{network: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.remove(t.Context()) }()
	const serve = `import http.server as h, os
s = h.HTTPServer(("", 8000), h.SimpleHTTPRequestHandler)
os.chdir("/etc")
if not os.fork():
    os.closerange(0, 3); s.RequestHandlerClass.log_message = lambda *a: None; s.serve_forever()`
	if _, err := server.tool(t.Context(), "python", "-c", serve); err != nil {
		t.Fatal(err)
	}
	state, err := s.docker.ContainerInspect(t.Context(), server.id, client.ContainerInspectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	fetch := fmt.Sprintf(`python -c 'import urllib.request as u; print(u.urlopen("http://%s:8000/hostname", timeout=60).read().decode(), end="")'`,
		state.Container.NetworkSettings.Networks["bridge"].IPAddress)
	wantLog(t, run(t, s, Job{
		Setup: fetch + ` | tee fetched /tmp/fetched >"$HOME/fetched"
(while :; do echo >>alive; sleep 0.1; done) >/dev/null 2>&1 &`,
		Command: `cat fetched /tmp/fetched ~/fetched; grep -lx 0x1003 /sys/class/net/*/flags; grep -c . /proc/net/route
` + fetch + ` 2>&1 | grep -o 'Network is unreachable' | uniq
rm -f alive; sleep 0.5; test -e alive || echo setup is gone`,
	}), "sandbox\nsandbox\nsandbox\n1\nNetwork is unreachable\nsetup is gone\n")
}

func TestOnlyListedVariablesEnter(t *testing.T) {
	token := strings.Repeat("t0ken", 4)
	for name, value := range map[string]string{
		"LISTED": "a-listed-value", "TZ": "UTC", "UNLISTED": "x", "INPUT_TOKEN": token, "ALIAS": "Bearer " + token,
	} {
		t.Setenv(name, value)
	}
	s := open(t, Config{Env: Pass([]string{"LISTED", "TZ", "INPUT_TOKEN", "ALIAS", "UNSET"})})
	o := run(t, s, Job{Setup: "env >setup.env", Command: `{ env; cat setup.env; } >"$REPORT"; echo $LISTED $TZ hush`})
	wantLog(t, o, "*** UTC ****\n")
	allowed := []string{"HOME", "HOSTNAME", "PWD", "REPORT", "SHLVL", "_", "LISTED", "TZ"}
	for _, variable := range s.image.env {
		allowed = append(allowed, strings.Split(variable, "=")[0])
	}
	for line := range strings.Lines(string(o.Report)) {
		if name, _, _ := strings.Cut(line, "="); !slices.Contains(allowed, name) {
			t.Errorf("%s entered the sandbox", name)
		}
	}
	if n := strings.Count(string(o.Report), "LISTED=a-listed-value\n"); n != 2 {
		t.Errorf("%d of the two scripts got the listed variable", n)
	}
}

func TestMemoryAndProcessesAreLimited(t *testing.T) {
	wantLog(t, run(t, open(t, Config{Memory: 128 << 20, Processes: 40}), Job{Command: `exec 2>/dev/null
python -c 'b"x" * (32 << 20)'; echo $?
python -c 'b"x" * (512 << 20)'; echo $?
python -c '
import os, time
for n in range(100):
    try:
        if not os.fork(): time.sleep(1); os._exit(0)
    except OSError:
        print("refused", 20 < n < 40); break
for _ in range(n): os.wait()'`}), "0\n137\nrefused True\n")
}

func TestOrphansDoNotUseUpTheProcesses(t *testing.T) {
	wantLog(t, run(t, open(t, Config{Processes: 40}), Job{Command: `for i in $(seq 60); do (true &); sleep 0.02; done; echo done`}), "done\n")
}

func TestFillingTheDiskStopsTheJob(t *testing.T) {
	_, err := open(t, Config{Disk: 32 << 20}).Run(t.Context(), Job{
		Files: noFiles,
		// The file has no name, so only the free space shows it.
		Command: `exec 3>big; rm big; for i in $(seq 100); do head -c 20000000 /dev/zero >&3; sleep 0.3; done`,
	})
	if err == nil || !strings.Contains(err.Error(), "filling Docker's disk") {
		t.Errorf("got %v", err)
	}
}

func TestReportsAndLogsAreBounded(t *testing.T) {
	s := open(t, Config{})
	for name, c := range map[string]struct {
		job      Job
		report   string
		tooLarge bool
	}{
		"a file":         {job: Job{Command: `echo green >"$REPORT"`}, report: "green\n"},
		"endless":        {job: Job{Command: `yes >"$REPORT"`}, tooLarge: true},
		"sparse":         {job: Job{Command: `truncate -s 1T "$REPORT"`}, tooLarge: true},
		"a pipe":         {job: Job{Command: `mkfifo "$REPORT"`}},
		"a device":       {job: Job{Command: `ln -s /dev/zero "$REPORT"`}},
		"setup's report": {job: Job{Setup: "echo green >" + reportFile + " || true", Command: "true"}},
	} {
		if o := run(t, s, c.job); string(o.Report) != c.report || o.ReportTooLarge != c.tooLarge || o.InSetup {
			t.Errorf("%s: got a report of %d bytes, too large: %t\n%s", name, len(o.Report), o.ReportTooLarge, o.Log)
		}
	}
	o := run(t, s, Job{Command: `echo first; yes hush | head -c 20000000; echo last; exit 3`})
	if len(o.Log) > 257<<10 || !strings.HasPrefix(o.Log, "first\n****") || !strings.HasSuffix(o.Log, "last\n") || o.Status != 3 {
		t.Errorf("got status %d and a log of %d bytes", o.Status, len(o.Log))
	}
}

func TestSetupStopsAtItsFirstFailure(t *testing.T) {
	o := run(t, open(t, Config{}), Job{Setup: "echo one\n(exit 4)\necho two", Command: "echo three"})
	wantLog(t, o, "one\n")
	if !o.InSetup || o.Status != 4 {
		t.Errorf("got %+v", o)
	}
}

func TestFilesArriveFreshAndOnlyTheCacheLasts(t *testing.T) {
	s := open(t, Config{})
	files := func(tree *Tree) error {
		return errors.Join(
			add(tree, "a/b c/\xff\n.txt", git.Regular, "text\r\n"), add(tree, "tool", git.Executable, "echo ran"),
			add(tree, "a/link", git.Symlink, "../tool"), add(tree, "up", git.Symlink, "../../cache"),
			add(tree, "up/planted", git.Regular, ""), add(tree, "tool", git.Regular, "second"),
			add(tree, "module", git.Submodule, ""), add(tree, strings.Repeat("long/", 60)+"file", git.Regular, ""))
	}
	wantLog(t, run(t, s, Job{Files: files, Command: `cat a/b*/*; a/link; readlink a/link up; ls -A /cache module
rm -r long a && touch left /tmp/left ~/left`}), "text\r\nran\n../tool\n/cache\n/cache:\n\nmodule:\n")
	wantLog(t, run(t, s, Job{Command: `ls -d /work/* /tmp/* ~/* 2>/dev/null`}), "/cache/left\n")
	wantLog(t, run(t, open(t, Config{}), Job{Command: `ls ~`}), "")

	_, err := s.Run(t.Context(), Job{Files: func(tree *Tree) error { return add(tree, "../cache/x", git.Regular, "") }})
	if err == nil || !strings.Contains(err.Error(), `"../cache/x"`) {
		t.Errorf("a path outside the tree gave %v", err)
	}
}

func TestALongJobShowsProgress(t *testing.T) {
	defer func(was time.Duration) { heartbeat = was }(heartbeat)
	heartbeat = 100 * time.Millisecond
	var lines []string
	run(t, open(t, Config{Progress: func(line string) { lines = append(lines, line) }}), Job{Command: "sleep 1"})
	if len(lines) == 0 || !strings.HasPrefix(lines[0], "still running after ") {
		t.Errorf("got %q", lines)
	}
}

func TestWithoutDocker(t *testing.T) {
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(t.TempDir(), "none"))
	if _, err := Open(t.Context(), filled(Config{})); !errors.Is(err, rule.ErrUnavailable) || !strings.Contains(err.Error(), "Docker does not answer") {
		t.Errorf("got %v", err)
	}
}

func TestADaemonThatCannotLimitIsUnavailable(t *testing.T) {
	daemon := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"OSType": "linux", "MemoryLimit": true, "PidsLimit": false}`)
	}))
	defer daemon.Close()
	t.Setenv("DOCKER_HOST", "tcp://"+daemon.Listener.Addr().String())
	if _, err := Open(t.Context(), filled(Config{})); !errors.Is(err, rule.ErrUnavailable) || !strings.Contains(err.Error(), "limits on memory") {
		t.Errorf("got %v", err)
	}
}

func TestAMissingImageIsPulledOrUnavailable(t *testing.T) {
	sandboxtest.Docker(t, sandboxtest.Python)
	asked := make(chan string, 100)
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.URL.Path
		http.NotFound(w, r)
	}))
	defer registry.Close()
	image := registry.Listener.Addr().String() + "/absent:1"
	if _, err := Open(t.Context(), filled(Config{Image: image})); !errors.Is(err, rule.ErrUnavailable) || !strings.Contains(err.Error(), image) {
		t.Errorf("got %v", err)
	}
	if len(asked) == 0 {
		t.Error("the registry was not asked")
	}
}
