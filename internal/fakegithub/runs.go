package fakegithub

import (
	"net/http"
	"slices"
	"time"
)

// Run is a run of a workflow. The test plays the runner: it does the jobs of a
// run that is Queued, and sets the Conclusion.
type Run struct {
	// Name and File are the workflow's, and Event is what started the run.
	Name, File string
	Event      Event
	Attempt    int
	Queued     bool
	Conclusion string
	// Busy is how many more times the run is seen to be going.
	Busy int
}

// firstRunID is the id of the first run that Start makes.
const firstRunID = 500

// Start queues a run of the workflow in this file.
func (s *Server) Start(name, file string, e Event) *Run {
	s.runs = append(s.runs, &Run{Name: name, File: file, Event: e, Attempt: 1, Queued: true})
	return s.runs[len(s.runs)-1]
}

func (s *Server) serveRuns() {
	s.Handle("GET "+RepoPath+"/actions/runs", "actions", Read, s.listRuns)
	s.Handle("GET "+RepoPath+"/actions/runs/{id}", "actions", Read, func(w http.ResponseWriter, r *http.Request) {
		if i := number(r, "id") - firstRunID; i >= 0 {
			Reply(w, http.StatusOK, s.see(i))
			return
		}
		Reply(w, http.StatusOK, Object{"workflow_id": 5, "event": "pull_request", "repository": repository(Repository)})
	})
	s.Handle("GET "+RepoPath+"/actions/workflows/5/runs", "actions", Read, s.failedRuns)
	s.Handle("POST "+RepoPath+"/actions/runs/{id}/rerun", "actions", Write, func(w http.ResponseWriter, r *http.Request) {
		run := s.runs[number(r, "id")-firstRunID]
		if run.Queued || run.Busy > 0 {
			Refuse(w, http.StatusForbidden, "This workflow is already running")
			return
		}
		run.Attempt, run.Queued, run.Conclusion = run.Attempt+1, true, ""
		w.WriteHeader(http.StatusCreated)
	})
}

func (s *Server) listRuns(w http.ResponseWriter, r *http.Request) {
	var all []Object
	for i, run := range slices.Backward(s.runs) {
		if run.Event.Head == r.URL.Query().Get("head_sha") {
			all = append(all, s.see(i))
		}
	}
	Reply(w, http.StatusOK, Object{"workflow_runs": page(w, r, all)})
}

// see describes a run, which brings a busy one nearer to its end.
func (s *Server) see(i int) Object {
	run := s.runs[i]
	seen := Object{
		"id": firstRunID + i, "workflow_id": slices.IndexFunc(s.runs, func(other *Run) bool { return other.File == run.File }),
		"name": run.Name, "path": ".github/workflows/" + run.File, "event": run.Event.Name, "head_sha": run.Event.Head,
		"created_at": Opened.Add(time.Duration(i) * time.Minute), "status": "completed", "conclusion": run.Conclusion,
		"head_repository": repository(Repository), "pull_requests": []Object{{"number": run.Event.Number}},
	}
	if live := s.live[run.Event.Number]; live != nil && live.Fork != Repository {
		seen["head_repository"], seen["pull_requests"] = repository(live.Fork), []Object{}
	}
	if run.Queued || run.Busy > 0 {
		run.Busy, seen["status"], seen["conclusion"] = max(run.Busy-1, 0), "in_progress", nil
	}
	return seen
}

func (s *Server) failedRuns(w http.ResponseWriter, r *http.Request) {
	var all []Object
	for n := 1; n <= s.pulls; n++ {
		if query := r.URL.Query(); query.Get("branch") != s.live[n].Branch || query.Get("status") != "failure" {
			continue
		}
		for _, head := range s.live[n].FailedHeads {
			all = append(all, Object{
				"head_sha": head, "created_at": Opened, "head_repository": repository(Repository), "pull_requests": []Object{{"number": n}},
			})
		}
	}
	Reply(w, http.StatusOK, Object{"workflow_runs": page(w, r, all)})
}
