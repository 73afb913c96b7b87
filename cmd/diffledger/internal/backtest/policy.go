package backtest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/checkout"
	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/text"
)

// keys are those of a policy that say which rules can fire at all.
type keys struct {
	Scope     []string
	Budget    struct{ Lines string }
	Rules     map[card.Rule]string
	Overrides []struct{ Rules map[card.Rule]string }
	Layers    []struct{}
}

// policy is the one policy that every change is replayed under.
type policy struct {
	keys
	file gate.File
	// name is what the user calls the file, and "" where there is none.
	name string
}

func loadPolicy(ctx context.Context, dir, given string) (policy, error) {
	root, err := checkout.Root(ctx, dir)
	if err != nil {
		return policy{}, err
	}
	p := policy{file: gate.File{Path: given}, name: given}
	if given == "" {
		p.file.Path, p.name = filepath.Join(root, checkout.PolicyPath), checkout.PolicyPath
		if _, err := os.Lstat(p.file.Path); root == "" || errors.Is(err, fs.ErrNotExist) {
			// An empty file, or else each change would get the policy of its day.
			return policy{file: gate.File{Path: os.DevNull}}, nil
		}
	}
	if info, err := os.Stat(p.file.Path); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return policy{}, errors.New("the policy is read again for each change, so it cannot be a pipe; save it to a file")
	}
	// The engine is the judge of a policy, and words its mistakes.
	probe := gate.Check(ctx, gate.Options{Change: gate.Change{Dir: dir, Diff: strings.NewReader("")}, Policy: p.file})
	for _, check := range probe.Checks {
		if check.Status == card.CheckError {
			return policy{}, errors.New(check.Detail)
		}
	}
	saved, err := os.Open(p.file.Path)
	if err != nil {
		return policy{}, err
	}
	defer saved.Close()
	source, err := text.Read(saved, 1<<20)
	if err != nil {
		return policy{}, err
	}
	err = yaml.Unmarshal([]byte(strings.ReplaceAll(source, "\r\n", "\n")), &p.keys)
	return p, err
}

// needsMore lists the rules that need what a replay lacks: a pull request, a
// run of the tests or a review.
var needsMore = []card.Rule{
	"rounds-exhausted", "test-fails", "base-test-fails", "base-test-rewritten", "no-tests-ran", "test-proves-nothing",
	"review-finding", "review-invalid",
}

// overrides reports whether a rule has a level of its own for some paths.
func (p policy) overrides(id card.Rule) bool {
	for _, o := range p.Overrides {
		if _, set := o.Rules[id]; set {
			return true
		}
	}
	return false
}

// isIdle reports whether the policy turns a rule off, or gives it nothing to hold a change to.
func (p policy) isIdle(id card.Rule) bool {
	level := strings.ToLower(strings.TrimSpace(p.Rules[id]))
	return (level == "off" || level == "false") && !p.overrides(id) || id == "layer-violation" && len(p.Layers) == 0 ||
		id == "line-count-over-budget" && p.Budget.Lines == "" ||
		id == "path-outside-allowlist" && (len(p.Scope) == 0 || slices.Contains(p.Scope, "**"))
}
