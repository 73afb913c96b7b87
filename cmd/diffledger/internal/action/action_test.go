package action

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/fakegithub"
	"github.com/diffledger/diffledger/internal/gittest"
)

const policyFile = ".github/diffledger.yml"

var (
	project = gittest.Files{"src/a.txt": "a\n", "docs/b.txt": "b\n"}
	inScope = gittest.Files{"src/a.txt": "changed\n"}
	stray   = gittest.Files{"docs/b.txt": "changed\n"}
	srcOnly = with{"scope": "src/**"}
)

func TestGreenPullRequest(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	e := r.hub.Propose(inScope)
	res := r.step(e, srcOnly)
	res.want(0, card.Pass)
	if strings.Contains(res.log, "::") || !strings.Contains(res.summary, "src/a.txt") {
		t.Errorf("log:\n%s\nsummary:\n%s", res.log, res.summary)
	}
	if want := r.hub.URL + "/acme/widgets/actions/runs/77/artifacts/9000"; res.outputs["artifact-url"] != want || res.outputs["artifact-id"] != "9000" {
		t.Errorf("outputs: %v", res.outputs)
	}
	files := r.stored()["diffledger-gate"]
	if names := slices.Sorted(maps.Keys(files)); !slices.Equal(names, []string{"change.diff", "report.html", "scope-card.json", "summary.md"}) {
		t.Fatalf("the artifact holds %v", names)
	}
	if c := parseCard(t, files["scope-card.json"]); !c.Pass || c.Subject.Head != e.Head || !strings.Contains(files["change.diff"], "+changed\n") {
		t.Errorf("the artifact: %v", files)
	}
}

func TestRedPullRequest(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"pull_request", "pull_request_target"} {
		r := newRun(t, project)
		base := r.hub.Repo.Git("rev-parse", "main")
		e := r.hub.Propose(inScope, stray).FromFork()
		e.Name = name
		res := r.step(e, srcOnly)
		res.want(2, card.Fail, "path-outside-allowlist")
		res.wantInLog("::error file=docs/b.txt,", "%0Afix: ")
		tail := res.log[strings.LastIndex(res.log, "::error"):]
		_, tail, _ = strings.Cut(tail, "\n")
		command := fmt.Sprintf("diffledger check --base %s --head %s --scope='src/**'`\n", base, e.Head)
		if !strings.Contains(tail, res.card.Findings[0].Fix) || !strings.HasSuffix(tail, command) {
			t.Errorf("the log ends with:\n%s", tail)
		}
		if c := parseCard(t, r.stored()["diffledger-gate"]["scope-card.json"]); c.Verdict != card.Fail {
			t.Errorf("the stored verdict is %q", c.Verdict)
		}
	}
}

func TestReportOnlyKeepsTheVerdict(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	res := r.step(r.hub.Propose(stray), with{"scope": "src/**", "report-only": "true"})
	res.want(0, card.Fail, "path-outside-allowlist")
	res.wantInLog("::warning file=docs/b.txt,")
}

func TestPolicyComesFromThePresentTipOfTheBase(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	fork := r.hub.Repo.Git("rev-parse", "main")
	e := r.hub.Propose(stray)
	tip := r.hub.Repo.Commit(gittest.Files{policyFile: "version: 1\nscope: [src/]\n"})
	res := r.step(e, with{"scope": "**"})
	res.want(2, card.Fail, "path-outside-allowlist")
	if s := res.card.Subject; s.Base != tip || s.MergeBase != fork || !slices.Equal(res.card.Paths, []string{"docs/b.txt"}) {
		t.Errorf("subject %+v, paths %v", s, res.card.Paths)
	}
}

func TestFilesNamedByInputsComeFromTheBase(t *testing.T) {
	t.Parallel()
	r := newRun(t, gittest.Files{"task/allow.txt": "src/a.txt\n", "ci/policy.yml": "version: 1\nscope: [src/]\n"})
	r.step(r.hub.Propose(inScope), with{"allow": "./task/allow.txt"}).want(0, card.Pass)
	r.step(r.hub.Propose(gittest.Files{"task/allow.txt": "task/allow.txt\n"}), with{"allow": "task/allow.txt"}).
		want(2, card.Fail, "path-outside-allowlist", "protected-path")
	r.step(r.hub.Propose(stray), with{"policy": "ci/policy.yml"}).want(2, card.Fail, "path-outside-allowlist")
}

func TestAnInputUnlocksNoProtectedPath(t *testing.T) {
	t.Parallel()
	const workflow = ".github/workflows/ci.yml"
	r := newRun(t, project)
	r.step(r.hub.Propose(gittest.Files{workflow: "on: push\n"}), with{"scope": workflow}).want(3, card.NeedsHuman, "protected-path")
}

func TestSecretInAnEarlyCommitOfAMergedBranch(t *testing.T) {
	t.Parallel()
	secret := "ghp_" + (rand.Text() + strings.ToLower(rand.Text()))[8:44]
	r := newRun(t, project)
	work := r.hub.Propose(gittest.Files{"src/key.txt": "token = " + secret + "\n"}, gittest.Files{"src/key.txt": gittest.Gone}, inScope)
	for i := range 12 {
		r.hub.Repo.Commit(gittest.Files{"docs/b.txt": fmt.Sprintln(i)})
	}
	r.hub.Repo.Git("checkout", "-q", "--detach", work.Head)
	r.hub.Repo.Git("merge", "-q", "main")
	res := r.step(r.hub.PullRequest("main", r.hub.Repo.Git("rev-parse", "HEAD")), srcOnly)
	res.want(2, card.Fail, "secret-pattern")
	if everything := fmt.Sprint(res.log, res.summary, r.stored()); strings.Contains(everything, secret) {
		t.Errorf("the secret was shown:\n%s", everything)
	}
}

func TestMoreFilesThanTheAPIWouldList(t *testing.T) {
	t.Parallel()
	r := newRun(t, gittest.Files{policyFile: "version: 1\nbudget: {files: 500}\n"})
	files := gittest.Files{"zz.txt": "stray\n"}
	for i := range 350 {
		files[fmt.Sprintf("src/%d.txt", i)] = fmt.Sprintln(i)
	}
	r.step(r.hub.Propose(files), srcOnly).want(2, card.Fail, "path-outside-allowlist")
	if requests := len(r.hub.Requests("/")); requests > 30 {
		t.Errorf("%d requests: the contents were not fetched in batches", requests)
	}
}

func TestAFileNameIsNoCommand(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	res := r.step(r.hub.Propose(gittest.Files{"a\n::stop-commands::x\r::debug::##[error]%0A,": "x\n"}), with{"scope": "##[group]\nsrc/##[group]"})
	if res.status != 2 || strings.ContainsRune(res.log, '\r') || strings.Contains(res.log, "##[") {
		t.Errorf("status %d:\n%q", res.status, res.log)
	}
	for line := range strings.Lines(res.log) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "::") && !strings.HasPrefix(line, "::error title=") {
			t.Errorf("a command: %q", line)
		}
	}
}

func TestPush(t *testing.T) {
	t.Parallel()
	r := newRun(t, gittest.Files{policyFile: "version: 1\nscope: [src/]\n"})
	first := r.hub.Repo.Git("rev-parse", "main")
	r.step(fakegithub.Push("refs/heads/task", fakegithub.NoCommit, r.hub.Propose(inScope).Head), nil).want(0, card.Pass)

	loosened := r.hub.Propose(gittest.Files{policyFile: "version: 1\nscope: ['**']\n"}).Head
	second := r.hub.Propose(gittest.Files{policyFile: "version: 1\nscope: ['**']\n"}, stray).Head
	r.step(fakegithub.Push("refs/heads/task", loosened, second), nil).
		want(2, card.Fail, "path-outside-allowlist", "path-outside-allowlist", "protected-path")

	after := r.hub.Repo.Commit(stray)
	r.hub.Repo.Commit(inScope)
	res := r.step(fakegithub.Push("refs/heads/main", first, after), nil)
	res.want(2, card.Fail, "path-outside-allowlist")
	if !slices.Equal(res.card.Paths, []string{"docs/b.txt"}) {
		t.Errorf("paths: %v", res.card.Paths)
	}
}

func TestWhatCannotBeJudgedIsAStoredError(t *testing.T) {
	t.Parallel()
	type job struct {
		*workflowRun
		event fakegithub.Event
	}
	for want, spoil := range map[string]func(j *job){
		`the event "schedule"`:        func(j *job) { j.event.Name = "schedule" },
		"names no pull request":       func(j *job) { j.event.Payload = nil },
		"cannot read GITHUB_EVENT":    func(j *job) { j.env["GITHUB_EVENT_PATH"] = "" },
		"on.push.branches":            func(j *job) { j.event = fakegithub.Push("refs/tags/v1", fakegithub.NoCommit, j.event.Head) },
		"deleted the branch":          func(j *job) { j.event = fakegithub.Push("refs/heads/task", j.event.Head, fakegithub.NoCommit) },
		"created the default branch":  func(j *job) { j.event = fakegithub.Push("refs/heads/main", fakegithub.NoCommit, j.event.Head) },
		"is not a commit id":          func(j *job) { j.event = fakegithub.Push("refs/heads/main", "main", j.event.Head) },
		"both commits still exist":    func(j *job) { j.event = fakegithub.Push("refs/heads/main", strings.Repeat("1", 40), j.event.Head) },
		"the input `max-files`":       func(j *job) { j.env["INPUT_MAX-FILES"] = "many" },
		"does not accept the `token`": func(j *job) { j.env["INPUT_TOKEN"] = "expired-job-token" },
		"permission `contents: read`": func(j *job) { j.env["INPUT_TOKEN"] = j.hub.Token(nil) },
		"re-run the job later":        func(j *job) { j.hub.Intercept("/git/ref/", fakegithub.Always, fakegithub.Status(502)) },
		"Bearer ***": func(j *job) {
			j.hub.Intercept("/git/ref/", 1, func(w http.ResponseWriter, r *http.Request) {
				fakegithub.Refuse(w, http.StatusBadRequest, r.Header.Get("Authorization"))
			})
		},
	} {
		t.Run(want, func(t *testing.T) {
			j := &job{workflowRun: newRun(t, project)}
			j.event = j.hub.Propose(inScope)
			spoil(j)
			res := j.step(j.event, with{"scope": "**", "report-only": "true"})
			res.want(1, card.Error)
			res.wantInLog("::error title=diffledger", want)
			if c := parseCard(t, j.stored()["diffledger-gate"]["scope-card.json"]); c.Verdict != card.Error {
				t.Errorf("the stored verdict is %q", c.Verdict)
			}
		})
	}
}

func TestGitHubsFaultsAreOutlasted(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	r.hub.Intercept("/git/ref/", 2, fakegithub.Status(http.StatusForbidden))
	r.hub.Intercept("/compare/", fakegithub.Always, fakegithub.Status(http.StatusUnprocessableEntity))
	res := r.step(r.hub.Propose(inScope), srcOnly)
	res.want(0, card.Pass)
	res.wantInLog("fetching the whole history")
}
