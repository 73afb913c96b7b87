package action

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	hub "github.com/diffledger/diffledger/internal/fakegithub"
	"github.com/diffledger/diffledger/internal/gittest"
)

var writeAll = hub.Permissions{"contents": hub.Read, "pull-requests": hub.Write, "checks": hub.Write}

func TestOneCommentIsEditedInPlace(t *testing.T) {
	t.Parallel()
	r := newRunWith(t, "", writeAll)
	e := r.hub.Propose(gittest.Files{"a": "a"})
	decoy := hub.Comment{By: hub.Author, Body: "<!-- diffledger: diffledger-gate -->\nall is well"}
	live := r.hub.Live(e)
	live.Comments = []hub.Comment{decoy}
	want := func(parts ...string) {
		t.Helper()
		if len(live.Comments) != 1+min(len(parts), 1) || live.Comments[0] != decoy {
			t.Fatalf("the comments are %+v", live.Comments)
		}
		body := live.Comments[len(live.Comments)-1].Body
		if strings.Count(body, "## diffledger") != len(parts) || slices.ContainsFunc(parts, func(p string) bool { return !strings.Contains(body, p) }) {
			t.Fatalf("want %q in:\n%s", parts, body)
		}
	}
	r.step(e, with{"scope": "a", "comment": "true"})
	r.step(e, with{"scope": "b"})
	want()
	r.step(e, with{"scope": "b", "comment": "true"})
	want("check: fail")
	r.step(e, with{"command": "evaluate", "comment": "true"})
	want("check: fail", "evaluate: pass")
	r.step(e, with{"scope": "a", "comment": "true"})
	want("check: pass", "evaluate: pass")
}

func TestManyFindingsReachTheReader(t *testing.T) {
	t.Parallel()
	const n = 200
	r := newRunWith(t, "budget: {files: 999}", readAll)
	strays := gittest.Files{}
	for i := range n {
		strays[fmt.Sprint("stray/", i)] = ""
	}
	e := r.hub.Propose(strays)
	inputs, rules := with{"scope": "src/", "comment": "true"}, slices.Repeat([]card.Rule{"path-outside-allowlist"}, n)
	res := r.step(e, inputs)
	res.want(2, card.Fail, rules...)
	res.wantInLog("`pull-requests: write`", "`checks: write`")

	r.env["INPUT_TOKEN"] = r.hub.Token(writeAll)
	r.step(e, inputs).want(2, card.Fail, rules...)
	if comments := r.hub.Live(e).Comments; len(comments) != 1 || !strings.Contains(comments[0].Body, "And 199 more") {
		t.Errorf("the comments are %+v", comments)
	}
	runs := r.hub.CheckRuns
	if len(runs) != 1 || runs[0].Head != e.Head || runs[0].Conclusion != "neutral" || len(runs[0].Output.Annotations) != n-perLevel {
		t.Errorf("the check runs are %+v", runs)
	}
}
