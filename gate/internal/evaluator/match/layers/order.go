package layers

import (
	"path"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/policy"
)

// order is the policy's list of layers.
type order []policy.Layer

// rank is a layer's place in the order.
type rank int

// free is the rank of a file in no layer, which may import and be imported by any.
const free rank = -1

// of returns the first layer whose paths match the file.
func (o order) of(file string) rank {
	return rank(slices.IndexFunc(o, func(l policy.Layer) bool { return l.Paths.Match(file) }))
}

func (o order) allows(from, to rank) bool {
	return to <= from || slices.Contains(o[from].Also, o[to].Name)
}

// importer is a file that lies in a layer.
type importer struct {
	path  string
	layer rank
}

// barrier returns the layer that forbids an import of the file, or free.
func (o order) barrier(from importer, file string) rank {
	if to := o.of(file); !o.allows(from.layer, to) {
		return to
	}
	return o.closedEntrance(from, file)
}

// closedEntrance returns a forbidden layer that names, by its exact path, a
// folder which holds the file and not the importer. An order alone lets the
// later of two layers import the earlier; an entrance keeps both apart.
func (o order) closedEntrance(from importer, file string) rank {
	for to, l := range o {
		for _, folder := range l.Paths {
			inside := string(folder) + "/"
			if strings.HasPrefix(file, inside) && !strings.HasPrefix(from.path, inside) && !o.allows(from.layer, rank(to)) {
				return rank(to)
			}
		}
	}
	return free
}

// usable returns the names of the other layers that a file may import.
func (o order) usable(from importer) []string {
	var names []string
	for i, l := range o {
		open := slices.ContainsFunc(l.Paths, func(p glob.Pattern) bool { return o.closedEntrance(from, string(p)) == free })
		if to := rank(i); to != from.layer && o.allows(from.layer, to) && open {
			names = append(names, l.Name)
		}
	}
	return names
}

// restricts reports whether there is anything that the file may not import.
func (o order) restricts(from importer) bool { return len(o.usable(from)) < len(o)-1 }

// uniform reports whether the files all lie in one layer, or all in none.
func (o order) uniform(files []string) bool {
	return !slices.ContainsFunc(files, func(file string) bool { return o.of(file) != o.of(files[0]) })
}

// spelledFolders returns the folders that the layers' paths spell out. A project
// that no manifest links to the importer's is found among them.
func (o order) spelledFolders(in *facts.Finder) []string {
	var found []string
	for _, l := range o {
		for _, p := range l.Paths {
			parts := strings.Split(strings.TrimSuffix(string(p), "/"), "/")
			for n := 0; n <= len(parts) && (n == 0 || !spansFolders(parts[n-1])); n++ {
				found = append(found, in.Expand(repopath.Root, path.Join(parts[:n]...))...)
			}
		}
	}
	return repopath.Distinct(found)
}

func spansFolders(part string) bool {
	return part == "**" || strings.Count(part, "{") != strings.Count(part, "}")
}
