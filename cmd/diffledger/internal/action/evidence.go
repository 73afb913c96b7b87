package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/artifact"
	"github.com/diffledger/diffledger/cmd/diffledger/internal/report"
	"github.com/diffledger/diffledger/gate/card"
)

const (
	// attemptMark stands before the attempt's number in the name of a re-run's artifact.
	attemptMark   = "-attempt-"
	uploadTimeout = 15 * time.Minute
	// longestRetentionDays is the most that any repository can be set to.
	longestRetentionDays = 400
)

// evidenceNames gives each command's card file and default artifact name.
var evidenceNames = map[card.Command]struct{ card, artifact string }{
	card.CommandCheck:    {"scope-card.json", "diffledger-gate"},
	card.CommandEvaluate: {"evaluation-card.json", "diffledger-evaluation"},
}

// store puts the card in the workspace and the evidence in an artifact, and
// returns the outputs that say where. If either fails, the verdict becomes error.
func (s *step) store(ctx context.Context, c *card.Card) []output {
	var outputs []output
	local, err := newWorkspaceCard(s.getenv("GITHUB_WORKSPACE"), evidenceNames[s.in.command].card)
	if err == nil {
		err = local.write(*c)
	}
	if err != nil {
		c.Abort("workspace", fmt.Errorf("cannot write the card to the workspace: %w", err))
	} else {
		outputs = append(outputs, output{"card", local.relative})
	}
	if !s.in.upload {
		return outputs
	}
	stored, err := s.upload(ctx, *c)
	if err != nil {
		c.Abort("upload", fmt.Errorf("cannot store the evidence: %w", err))
		if outputs != nil && local.write(*c) != nil {
			// What is left there may still say pass.
			os.Remove(local.path)
			return nil
		}
		return outputs
	}
	url := s.runURL(s.getenv("GITHUB_RUN_ID")) + "/artifacts/" + stored.ID
	s.log(fmt.Sprintf("the evidence is in the artifact %s: %s", stored.Name, url))
	return append(outputs, output{"artifact-id", stored.ID}, output{"artifact-url", url})
}

func (s *step) artifacts() (*artifact.Client, error) {
	return artifact.New(s.getenv("ACTIONS_RESULTS_URL"), s.getenv("ACTIONS_RUNTIME_TOKEN"))
}

func (s *step) upload(ctx context.Context, c card.Card) (artifact.Stored, error) {
	ctx, cancel := context.WithTimeout(ctx, uploadTimeout)
	defer cancel()
	cardFile := evidenceNames[s.in.command].card
	client, err := s.artifacts()
	err = errors.Join(err,
		writeFile(filepath.Join(s.evidence(), cardFile), func(w io.Writer) error { return report.JSON(w, c) }),
		writeFile(filepath.Join(s.evidence(), "report.html"), func(w io.Writer) error { return report.HTML(w, c, s.diff) }),
		writeFile(filepath.Join(s.evidence(), "summary.md"), func(w io.Writer) error { return s.markdown(w, c, "", math.MaxInt32) }))
	if err != nil {
		return artifact.Stored{}, err
	}
	return client.Upload(ctx, artifact.Upload{Name: s.artifactName(), Files: os.DirFS(s.evidence()), Lead: cardFile, Retention: s.retention()})
}

// artifactName tells a re-run's artifact from those that earlier attempts left.
func (s *step) artifactName() string {
	if attempt, _ := strconv.Atoi(s.getenv("GITHUB_RUN_ATTEMPT")); attempt > 1 {
		return s.in.artifactName + attemptMark + strconv.Itoa(attempt)
	}
	return s.in.artifactName
}

// retention is at most the repository's setting, above which the service refuses.
func (s *step) retention() time.Duration {
	longest, _ := strconv.Atoi(s.getenv("GITHUB_RETENTION_DAYS"))
	return time.Duration(min(s.in.retentionDays, cmp.Or(longest, longestRetentionDays))) * 24 * time.Hour
}

func writeFile(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
