package git

import (
	"strconv"
	"strings"
)

// Touching returns those of the last few first-parent commits up to tip that
// change a path, newest first, each with its first parent alone. In a shallow
// clone it goes back as far as the clone does.
func (r *Repo) Touching(tip OID, last int, paths []string) ([]Commit, error) {
	out, err := Output(r.Command(r.ctx, "rev-list", "--first-parent", "--max-count="+strconv.Itoa(last+1), string(tip), "--"))
	if err != nil {
		return nil, err
	}
	var chain []OID
	var pairs strings.Builder
	parents := map[OID]OID{}
	for id := range strings.FieldsSeq(out) {
		if n := len(chain); n > 0 {
			parents[chain[n-1]] = OID(id)
			pairs.WriteString(string(chain[n-1]) + " " + id + "\n")
		}
		chain = append(chain, OID(id))
	}
	if err := r.needTrees(chain...); err != nil {
		return nil, err
	}
	cmd := r.view(append([]string{"--literal-pathspecs", "diff-tree", "-r", "--no-patch", "--stdin", "--"}, paths...)...)
	cmd.Stdin = strings.NewReader(pairs.String())
	out, err = Output(cmd)
	var commits []Commit
	for id := range strings.FieldsSeq(out) {
		commits = append(commits, Commit{OID(id), []OID{parents[OID(id)]}})
	}
	return commits, err
}
