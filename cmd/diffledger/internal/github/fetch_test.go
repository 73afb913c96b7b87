package github

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/retry"
	"github.com/diffledger/diffledger/internal/fakegithub"
	"github.com/diffledger/diffledger/internal/gittest"
)

func connect(t *testing.T) (*fakegithub.Server, *Client) {
	t.Helper()
	hub := fakegithub.New(t)
	client, err := New(Config{
		ServerURL: hub.URL, APIURL: hub.URL + fakegithub.APIPath, Repository: fakegithub.Repository,
		Token: hub.Token(fakegithub.Permissions{"contents": fakegithub.Read}),
	})
	if err != nil {
		t.Fatal(err)
	}
	return hub, client
}

// history builds a graph of commits, numbered from 1, with one run of git.
type history struct {
	// earlier is how many commits before the merge base are asked for.
	earlier int
	stream  strings.Builder
	last    int
}

func (h *history) commit(parents ...int) int {
	h.last++
	fmt.Fprintf(&h.stream, "commit refs/heads/c%d\nmark :%[1]d\ncommitter t <t@example.com> %d +0000\ndata 0\n", h.last, 1_000_000_000+h.last)
	for i, parent := range parents {
		fmt.Fprintf(&h.stream, "%s :%d\n", []string{"from", "merge"}[i], parent)
	}
	fmt.Fprintf(&h.stream, "M 644 inline f\ndata <<END\n%d\nEND\n", h.last)
	return h.last
}

func (h *history) line(from, length int) int {
	for range length {
		from = h.commit(from)
	}
	return from
}

// fetched serves the history, fetches base and head, and checks that the
// shallow copy gives the same merge base and commits as the original.
func (h *history) fetched(t *testing.T, baseMark, headMark int) (commits int) {
	t.Helper()
	hub, client := connect(t)
	load := exec.CommandContext(t.Context(), "git", "fast-import", "--quiet")
	load.Dir, load.Env, load.Stdin = hub.Repo.Dir, gittest.Env(), strings.NewReader(h.stream.String())
	if out, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	base, head := hub.Repo.Git("rev-parse", fmt.Sprint("c", baseMark)), hub.Repo.Git("rev-parse", fmt.Sprint("c", headMark))
	divergence, err := client.Compare(t.Context(), base, head)
	if err != nil {
		t.Fatal(err)
	}
	divergence.Earlier = h.earlier
	scratch := *hub.Repo
	scratch.Dir = filepath.Join(t.TempDir(), "scratch.git")
	if err := client.Fetch(t.Context(), scratch.Dir, base, head, divergence); err != nil {
		t.Fatal(err)
	}
	for _, question := range [][]string{{"merge-base", "--all", base, head}, {"rev-list", "--parents", divergence.MergeBase + ".." + head}} {
		if got, want := scratch.Git(question...), hub.Repo.Git(question...); got != want {
			t.Errorf("git %s:\n%s\nwant:\n%s", question[0], got, want)
		}
	}
	return len(strings.Fields(scratch.Git("rev-list", base, head)))
}

func TestFetchBringsJustEnoughHistory(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		shape func(h *history, fork int) (base, head int)
		most  int
	}{
		"one commit":          {func(h *history, fork int) (int, int) { return fork, h.commit(fork) }, 3},
		"the base moved on":   {func(h *history, fork int) (int, int) { return h.line(fork, 30), h.commit(fork) }, 70},
		"a long pull request": {func(h *history, fork int) (int, int) { return h.commit(fork), h.line(fork, 260) }, 530},
		"the base was merged in": {func(h *history, fork int) (int, int) {
			work, base := h.line(fork, 2), h.line(fork, 40)
			return base, h.commit(work, base)
		}, 150},
		"the base has a short cut below the fork": {func(h *history, fork int) (int, int) {
			start := h.commit(fork)
			work, base := h.commit(start), h.commit(h.line(start, 40), h.commit(fork))
			return base, h.commit(work, base)
		}, 150},
		"criss-cross merges": {func(h *history, fork int) (int, int) {
			a, b := h.commit(fork), h.commit(fork)
			return h.commit(a, b), h.commit(b, a)
		}, 1000},
	} {
		t.Run(name, func(t *testing.T) {
			var h history
			base, head := c.shape(&h, h.line(h.commit(), 400))
			if commits := h.fetched(t, base, head); commits > c.most {
				t.Errorf("fetched %d commits, want at most %d", commits, c.most)
			}
		})
	}
}

func TestFetchOnRandomGraphs(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			var h history
			tips := slices.Repeat([]int{h.commit()}, 4)
			for range 40 {
				// The first tip is the base, which moves in long strides.
				to, from := random.IntN(4), random.IntN(4)
				if random.IntN(3) == 0 && tips[to] != tips[from] {
					tips[to] = h.commit(tips[to], tips[from])
				} else {
					tips[to] = h.line(tips[to], []int{12, 1, 1, 1}[to])
				}
			}
			h.fetched(t, tips[0], tips[1])
		})
	}
}

func TestFetchLeavesContentsToBeFetchedOnDemand(t *testing.T) {
	hub, client := connect(t)
	base := hub.Repo.Commit(gittest.Files{"a.txt": "old\n"})
	head := hub.Propose(gittest.Files{"a.txt": "new\n"}).Head
	t.Setenv("http_proxy", "http://127.0.0.1:1")
	hub.Intercept("/git-upload-pack", 1, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "0040 breaks off")
		w.(http.Flusher).Flush()
	})
	scratch := *hub.Repo
	scratch.Dir = filepath.Join(t.TempDir(), "scratch.git")
	if err := client.Fetch(t.Context(), scratch.Dir, base, head, Divergence{}); err != nil {
		t.Fatal(err)
	}
	if missing := strings.Count(scratch.Git("rev-list", "--objects", "--missing=print", head), "?"); missing != 2 {
		t.Errorf("%d blobs were left out, want both", missing)
	}
	hub.Intercept("/git-upload-pack", 1, fakegithub.Cut)
	hub.Intercept("/git-upload-pack", 2, fakegithub.Status(http.StatusBadGateway))
	if got := scratch.Git("show", head+":a.txt"); got != "new" {
		t.Errorf("got %q", got)
	}
	origin := scratch.Git("config", "remote.origin.url")
	resp, err := http.Get(origin + "/info/refs?service=git-upload-pack")
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusNotFound {
		t.Errorf("without its key, the relay answers %s", resp.Status)
	}
}

func TestFetchGivesUp(t *testing.T) {
	hub, client := connect(t)
	tip := hub.Repo.Commit(nil)
	hub.Intercept("info/refs", fakegithub.Always, fakegithub.Status(http.StatusTooManyRequests))
	err := client.Fetch(t.Context(), filepath.Join(t.TempDir(), "scratch.git"), tip, tip, Divergence{})
	if tries := len(hub.Requests("info/refs")); err == nil || !strings.Contains(err.Error(), "later") || tries != retry.Attempts {
		t.Errorf("after %d tries: %v", tries, err)
	}
}

func TestTokenFollowsNoRedirect(t *testing.T) {
	hub, client := connect(t)
	tip := hub.Repo.Commit(nil)
	other := fakegithub.New(t)
	hub.Intercept("/", fakegithub.Always, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+r.RequestURI, http.StatusFound)
	})
	_, apiErr := client.BranchTip(t.Context(), "main")
	gitErr := client.Fetch(t.Context(), filepath.Join(t.TempDir(), "scratch.git"), tip, tip, Divergence{})
	if apiErr == nil || gitErr == nil {
		t.Errorf("API: %v; git: %v; want two errors", apiErr, gitErr)
	}
	if seen := other.Requests("/"); len(seen) != 2 || seen[0].Header.Get("Authorization")+seen[1].Header.Get("Authorization") != "" {
		t.Errorf("the other server saw %v; want both requests, with no token", seen)
	}
}

func TestBranchTipOfAnOddName(t *testing.T) {
	hub, client := connect(t)
	tip := hub.Repo.Commit(nil)
	const branch = "release/1.x#é+%41"
	hub.Repo.Git("branch", branch)
	if got, err := client.BranchTip(t.Context(), branch); got != tip || err != nil {
		t.Errorf("got %q, %v; want %s", got, err, tip)
	}
}

func TestFetchBringsTheEarlierCommitsThatAreAskedFor(t *testing.T) {
	t.Parallel()
	h := history{earlier: 20}
	fork := h.line(h.commit(), 100)
	if commits := h.fetched(t, h.line(fork, 3), h.commit(fork)); commits < 3+1+1+20 || commits > 40 {
		t.Errorf("fetched %d commits", commits)
	}
}
