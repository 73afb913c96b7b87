package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	gh "github.com/google/go-github/v60/github"
)

// Annotation is a note on a line. Level is "failure" or "warning".
type Annotation struct {
	Path, Level, Title, Message string
	Line                        int
}

// Annotate puts annotations on a commit, in a check run of their own. That is
// neutral, so that the job's own result alone decides.
func (c *Client) Annotate(ctx context.Context, head, name, summary string, annotations []Annotation) error {
	const perRequest = 50
	type checkRun struct {
		ID int64 `json:"id"`
	}
	var run checkRun
	for batch := range slices.Chunk(annotations, perRequest) {
		output := &gh.CheckRunOutput{Title: &name, Summary: &summary}
		for _, a := range batch {
			line := max(a.Line, 1)
			output.Annotations = append(output.Annotations, &gh.CheckRunAnnotation{
				Path: &a.Path, StartLine: &line, EndLine: &line, AnnotationLevel: &a.Level, Title: &a.Title, Message: &a.Message,
			})
		}
		var err error
		if run.ID == 0 {
			run, _, err = call[checkRun](ctx, c, http.MethodPost, "check-runs", nil,
				gh.CreateCheckRunOptions{Name: name, HeadSHA: head, Conclusion: new("neutral"), Output: output})
		} else {
			err = c.send(ctx, http.MethodPatch, fmt.Sprintf("check-runs/%d", run.ID), gh.UpdateCheckRunOptions{Name: name, Output: output})
		}
		if err != nil {
			return optional(err, "checks: write")
		}
	}
	return nil
}
