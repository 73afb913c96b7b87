package action

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	hub "github.com/diffledger/diffledger/internal/fakegithub"
)

// The fake's repositories all have a list among their custom properties, in its replies too.
func TestFieldsThatAreNotUsedMayHaveAnyShape(t *testing.T) {
	t.Parallel()
	r := newRun(t, project)
	base := r.hub.Repo.Git("rev-parse", hub.DefaultBranch)
	pull := r.hub.Propose(inScope)
	pull.Payload["pull_request"].(hub.Object)["milestone"] = []int{1}
	for _, e := range []hub.Event{pull, hub.Push("refs/heads/task", base, pull.Head)} {
		e.Payload["sender"], e.Payload["organization"], e.Payload["installation"] = "someone", 7, hub.Object{"id": "text"}
		e.Payload["repository"].(hub.Object)["topics"] = hub.Object{}
		r.step(e, srcOnly).want(0, card.Pass)
	}
	pull.Payload["padding"] = strings.Repeat(" ", maxEvent)
	res := r.step(pull, srcOnly)
	res.want(1, card.Error)
	res.wantInLog("larger than the limit")
}

func FuzzEvent(f *testing.F) {
	f.Add(`{"pull_request":{"number":1,"labels":[null],"head":{"sha":"a","repo":null},"base":{"ref":"main"}}}`)
	f.Add(`{"merge_group":{"head_sha":"a","base_ref":"refs/heads/main","head_ref":"gh-readonly-queue/main/pr-1-a"}}`)
	f.Add(`{"ref":"refs/heads/main","before":"a","after":"b","repository":{"default_branch":"main"}}`)
	f.Fuzz(func(t *testing.T, data string) {
		var p payload
		if json.Unmarshal([]byte(data), &p) != nil {
			return
		}
		for _, read := range []func(payload) (event, error){pullRequestEvent, mergeGroupEvent, pushEvent} {
			if e, err := read(p); err == nil && (e.head == "" || e.baseBranch+e.baseCommit == "") {
				t.Errorf("an event with one end: %+v", e)
			}
		}
	})
}

func FuzzInputs(f *testing.F) {
	f.Add("scope", "src/**\r\n# a comment\n- docs")
	f.Add("policy", "./a/../../b")
	f.Add("max-files", "-1")
	f.Fuzz(func(t *testing.T, name, value string) {
		in, _ := readInputs(func(asked string) string { return map[string]string{name: value}[asked] })
		if in.scope.MaxFiles < 0 || in.retentionDays < 0 || in.artifactName == "" || strings.HasPrefix(in.policy.Path, "../") {
			t.Errorf("got %+v", in)
		}
	})
}
