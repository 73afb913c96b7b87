package settings

import (
	"path"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// renames holds the files that a change moves, and the folders that they leave and enter.
type renames struct {
	to      map[string]string
	entered map[string]bool
}

func renamesIn(c *tree.Change) renames {
	r := renames{map[string]string{}, map[string]bool{}}
	for _, f := range c.Files {
		if f.Old == nil || f.Old.Path == f.Path {
			continue
		}
		for name := f.Path; name != ""; name = folderOf(name) {
			r.entered[name] = true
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
func (j *judge) follow(pattern string) string {
	name := strings.TrimLeft(pattern, "!:")
	for end := len(name); end > 0 && len(name) <= maxPath; end = strings.LastIndex(name[:end], "/") {
		if to, ok := j.renames.to[name[:end]]; ok && !j.exists(newSide, name[:end]) {
			return strings.TrimSuffix(pattern, name) + to + name[end:]
		}
	}
	return pattern
}
