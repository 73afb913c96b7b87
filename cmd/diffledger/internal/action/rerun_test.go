package action

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	hub "github.com/diffledger/diffledger/internal/fakegithub"
	"github.com/diffledger/diffledger/internal/gittest"
)

// installed is a workflow that init writes.
type installed struct {
	Permissions map[string]string
	Jobs        map[string]struct{ Steps []struct{ With with } }
}

func readInstalled(t *testing.T, name string) (w installed) {
	t.Helper()
	// The last step of setting up turns report-only off.
	saved := strings.ReplaceAll(readFile(t, "../setup/"+name), "report-only: true", "report-only: false")
	if err := yaml.Unmarshal([]byte(saved), &w); err != nil {
		t.Fatal(err)
	}
	return w
}

// job does one job of a workflow, with just the permissions that it asks for.
func (r *workflowRun) job(w installed, name string, e hub.Event) result {
	r.t.Helper()
	permissions := hub.Permissions{}
	for area, level := range w.Permissions {
		permissions[area] = map[string]hub.Access{"read": hub.Read, "write": hub.Write}[level]
	}
	r.env["INPUT_TOKEN"] = r.hub.Token(permissions)
	return r.step(e, w.Jobs[name].Steps[0].With)
}

func TestOneApprovalTurnsThePullRequestGreenAndItsDismissalRed(t *testing.T) {
	t.Parallel()
	judge, rerun := readInstalled(t, "workflow.yml"), readInstalled(t, "rerun.yml")
	r := newRun(t, gittest.Files{policyFile: byApproval + "rules: {test-focused: needs-human}"})
	e := r.hub.Propose(gittest.Files{"AGENTS.md": "a", "a.test.js": "it.only('adds', () => { expect(1 + f()).toBe(2) })\n"})
	run := r.hub.Start("diffledger", "diffledger.yml", e)
	// required plays the runner, and returns the exit statuses of the two required checks.
	required := func() [2]int {
		t.Helper()
		if !run.Queued {
			t.Fatal("the run was not started")
		}
		r.env["GITHUB_RUN_ATTEMPT"] = fmt.Sprint(run.Attempt)
		statuses := [2]int{r.job(judge, "gate", e).status, r.job(judge, "evaluate", e).status}
		run.Queued, run.Conclusion = false, map[bool]string{true: "success", false: "failure"}[statuses == [2]int{}]
		return statuses
	}
	after := func(activity hub.Event, want [2]int) {
		t.Helper()
		fetches := len(r.hub.Requests("git-upload-pack"))
		if res := r.job(rerun, "rerun", activity); res.status != 0 || len(r.hub.Requests("git-upload-pack")) != fetches {
			t.Fatalf("the job failed, or fetched the change:\n%s", res.log)
		}
		if got := required(); got != want {
			t.Fatalf("after %s %s the checks exit with %v, want %v", activity.Name, activity.Payload["action"], got, want)
		}
	}
	red, green := [2]int{3, 3}, [2]int{}
	if got := required(); got != red {
		t.Fatalf("at first the checks exit with %v", got)
	}
	after(r.hub.Submit(e, hub.Review{By: hub.Maintainer, State: hub.Approved}), green)
	after(r.hub.Dismiss(e), red)
}

func TestWhatStartsARerun(t *testing.T) {
	t.Parallel()
	r := newRunWith(t, byApproval, hub.Permissions{"actions": hub.Write, "pull-requests": hub.Read})
	e := r.hub.Propose(gittest.Files{"a": "a"})
	const accepts = "/diffledger accept 0123456789abcdef0123 it is meant"
	review := func(by string, state hub.ReviewState, body string) hub.Event {
		return r.hub.Submit(e, hub.Review{By: by, State: state, Body: body})
	}
	comment := func(by, body string, more hub.Object) hub.Event {
		event := r.hub.Post(e, hub.Comment{By: by, Body: body})
		for key, value := range more {
			event.Payload[key] = value
		}
		return event
	}
	earlier, other, pushed := r.hub.Start("diffledger", "gate.yml", e), r.hub.Start("CI", "ci.yml", e), r.hub.Start("diffledger", "gate.yml", e)
	run := r.hub.Start("diffledger", "gate.yml", e)
	pushed.Event = hub.Push("refs/heads/task", hub.NoCommit, e.Head)
	for _, each := range []*hub.Run{earlier, other, pushed} {
		each.Queued, each.Conclusion = false, "failure"
	}
	expect := func(name string, activity hub.Event, conclusion string, want bool) {
		t.Helper()
		run.Queued, run.Conclusion = false, conclusion
		if res := r.step(activity, with{"command": "rerun"}); res.status != 0 || run.Queued != want {
			t.Errorf("%s: status %d, re-run: %v\n%s", name, res.status, run.Queued, res.log)
		}
	}
	expect("an objection to no approval", review(hub.Maintainer, hub.ChangesRequested, ""), "success", false)
	expect("a stranger's approval", review("stranger", hub.Approved, accepts), "failure", false)
	expect("a needless approval", review(hub.Maintainer, hub.Approved, ""), "success", false)
	expect("an objection", review(hub.Maintainer, hub.ChangesRequested, ""), "success", true)
	expect("a remark", review(hub.Maintainer, hub.Commented, "Nice."), "failure", false)
	expect("an acceptance in a review", review(hub.Maintainer, hub.Commented, accepts), "failure", true)
	expect("an acceptance", comment(hub.Maintainer, accepts, nil), "failure", true)
	expect("a quoted one", comment(hub.Maintainer, "> "+accepts, nil), "failure", false)
	expect("one on an issue", comment(hub.Maintainer, accepts, hub.Object{"issue": hub.Object{"number": e.Number}}), "failure", false)
	expect("a deleted one", comment(hub.Maintainer, accepts, hub.Object{"action": "deleted"}), "success", true)
	expect("an edited one", comment(hub.Maintainer, "No.", hub.Object{"action": "edited", "changes": hub.Object{"body": hub.Object{"from": accepts}}}), "success", true)
	run.Busy = 1
	expect("an approval during the run", review(hub.Maintainer, hub.Approved, ""), "failure", true)
	r.hub.Intercept("/rerun", 1, func(w http.ResponseWriter, _ *http.Request) {
		hub.Refuse(w, http.StatusForbidden, "This workflow is already running")
	})
	expect("a dismissal while another job re-runs it", r.hub.Dismiss(e), "success", true)
	if earlier.Queued || other.Queued || pushed.Queued {
		t.Errorf("other runs were started: %v, %v, %v", earlier.Queued, other.Queued, pushed.Queued)
	}

	approval := review(hub.Maintainer, hub.Approved, "")
	if res := r.step(approval, with{"command": "rerun", "workflow": ".github/workflows/ci.yml"}); res.status != 0 || !other.Queued {
		t.Errorf("the named workflow was not started:\n%s", res.log)
	}
	run.Queued, run.Conclusion = false, "action_required"
	for cause, res := range map[string]result{
		"no run of absent.yml":   r.step(approval, with{"command": "rerun", "workflow": "absent.yml"}),
		"waits for a maintainer": r.step(approval, with{"command": "rerun"}),
		"takes the events":       r.step(e, with{"command": "rerun"}),
	} {
		if res.wantInLog(cause); res.status != 1 || run.Queued {
			t.Errorf("%s: status %d, re-run: %v", cause, res.status, run.Queued)
		}
	}
}

func TestOnAForkTheSummarySaysWhatToPress(t *testing.T) {
	t.Parallel()
	r := newRunWith(t, byApproval, readAll)
	e := r.hub.Propose(gittest.Files{"AGENTS.md": "a"}).FromFork()
	r.hub.Live(e).Fork = "outsider/widgets"
	run := r.hub.Start("diffledger", "diffledger.yml", e)
	run.Queued, run.Conclusion = false, "failure"
	check := func(res result, status int, link string) {
		t.Helper()
		if res.status != status || !strings.Contains(res.summary, `press "Re-run all jobs"`) || !strings.Contains(res.summary, link) {
			t.Errorf("status %d, and the summary:\n%s", res.status, res.summary)
		}
	}
	check(r.step(e, noUpload), 3, "for a fork")
	check(r.step(r.hub.Submit(e, hub.Review{By: hub.Maintainer, State: hub.Approved}), with{"command": "rerun"}), 0, "/actions/runs/500)")
	run.Conclusion = "success"
	check(r.step(r.hub.Dismiss(e), with{"command": "rerun"}), 1, "/actions/runs/500)")
}
