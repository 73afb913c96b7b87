package settings

import (
	"path"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// renames holds the files that a change moves, and the folders that they leave and enter.
type renames struct {
	to map[string]string
	// entered maps a path to the narrowest one that held all that moves into it.
	entered map[string]string
}

func renamesIn(c *tree.Change) renames {
	r := renames{map[string]string{}, map[string]string{}}
	for _, f := range c.Files {
		if f.Old == nil || f.Old.Path == f.Path {
			continue
		}
		for name := f.Path; name != ""; name = folderOf(name) {
			source, known := r.entered[name]
			if !known {
				source = f.Old.Path
			}
			for source != "" && !isWithin(f.Old.Path, source) {
				source = folderOf(source)
			}
			r.entered[name] = source
		}
		for from, to := f.Old.Path, f.Path; from != to && from != "" && to != ""; from, to = folderOf(from), folderOf(to) {
			r.to[from] = to
			if path.Base(from) != path.Base(to) {
				break
			}
		}
	}
	return r
}

func isWithin(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

// followRenames restates old facts for the paths as they now are, unless the settings keep the old path.
func (j *judge) followRenames(p pair) {
	if len(j.renames.to) == 0 {
		return
	}
	kept := newIndex(p.after)
	for i, f := range p.before {
		if kept.exact[setting{f.key, f.scope}] != nil {
			continue
		}
		p.before[i].scope = j.follow(f.scope)
		if f.files != "" {
			p.before[i].key = f.unit.tool + leaves + ":" + normal(j.follow(f.files))
		}
	}
}

// follow returns a path or pattern with its longest leading part that has moved put right.
// A folder that joins another has not: an exception for that one would spare more.
func (j *judge) follow(pattern string) string {
	name := strings.TrimLeft(pattern, "!:")
	for end := len(name); end > 0 && len(name) <= maxPath; end = strings.LastIndex(name[:end], "/") {
		from := name[:end]
		if to, ok := j.renames.to[from]; ok && !j.exists(newSide, from) && !j.exists(oldSide, to) && isWithin(j.renames.entered[to], from) {
			return strings.TrimSuffix(pattern, name) + to + name[end:]
		}
	}
	return pattern
}
