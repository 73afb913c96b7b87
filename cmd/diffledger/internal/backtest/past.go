package backtest

import (
	"context"
	"strings"

	"github.com/diffledger/diffledger/cmd/diffledger/internal/checkout"
)

// Past is what one merged change touched.
type Past struct {
	// Paths has a file that was only moved once, under its new name.
	Paths []string
	// App is the login of the bot that wrote it, if one did that is no coding agent.
	App string
}

// Recent lists the last changes of the branch that is checked out. It reads no file's content.
func Recent(ctx context.Context, dir string, last int) ([]Past, error) {
	h, err := readHistory(ctx, dir, last)
	if err != nil || len(h.changes) == 0 {
		return nil, err
	}
	var pairs strings.Builder
	for _, c := range h.changes {
		pairs.WriteString(c.Head + " " + c.Base + "\n")
	}
	out, err := checkout.GitReading(ctx, dir, strings.NewReader(pairs.String()), "diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "-M100%")
	if err != nil {
		return nil, err
	}
	// Each change is its head's id, and then for each file a status that starts with ":", and one path or two.
	var past []Past
	for fields := strings.Split(out, "\x00"); len(fields) > 1; fields = fields[1:] {
		status, isFile := strings.CutPrefix(fields[0], ":")
		switch {
		case !isFile && len(past) < len(h.changes):
			past = append(past, Past{App: h.changes[len(past)].app})
		case isFile && len(past) > 0:
			if fields = fields[1:]; strings.HasSuffix(status, " R100") {
				fields = fields[1:]
			}
			past[len(past)-1].Paths = append(past[len(past)-1].Paths, fields[0])
		}
	}
	return past, nil
}
