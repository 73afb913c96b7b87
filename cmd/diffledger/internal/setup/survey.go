package setup

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/backtest"
	"github.com/diffledger/diffledger/cmd/diffledger/internal/checkout"
	"github.com/diffledger/diffledger/gate"
	"github.com/diffledger/diffledger/internal/text"
)

// repository is what the work tree holds.
type repository struct {
	root *os.Root
	// files is what git tracks or would, with the shallowest first.
	files    []string
	marked   map[string]bool
	proposal gate.Proposal
	// past is the last changes, or unreadPast why there are none.
	past       []backtest.Past
	unreadPast error
}

func survey(ctx context.Context, root *os.Root) (repository, error) {
	out, err := checkout.Git(ctx, root.Name(), "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return repository{}, err
	}
	r := repository{root: root}
	for file := range strings.SplitSeq(out, "\x00") {
		if file != "" {
			r.files = append(r.files, file)
		}
	}
	slices.SortFunc(r.files, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
	if r.marked, err = markedFiles(ctx, root.Name()); err != nil {
		return repository{}, err
	}
	r.past, r.unreadPast = recent(ctx, root.Name())
	r.proposal = gate.Propose(gate.WorkTree{Files: r.files, Marked: r.marked, Exists: r.exists, Read: r.read})
	return r, ctx.Err()
}

func (r repository) exists(name string) bool {
	_, err := r.root.Lstat(name)
	return err == nil
}

// read returns a file for a hint, and so nothing where it cannot be read.
func (r repository) read(name string) string {
	file, err := r.root.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := text.Read(file, 1<<20)
	return content
}

func (r repository) summary() string {
	var names []string
	for _, l := range r.proposal.Languages {
		names = append(names, l.Name)
	}
	if len(names) == 0 {
		return ": no language was found whose tests diffledger knows"
	}
	return ": for " + strings.Join(names, " and ") + ", with a test recipe to uncomment"
}
