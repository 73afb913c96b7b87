package settings

import (
	"path"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// A rename is a file that a change moves, or a folder that it moves a file out of.
type rename struct{ from, to string }

// renamesIn indexes renames by the normal form of their old path, which is how a key holds it.
func renamesIn(c *tree.Change) map[string]rename {
	renames := map[string]rename{}
	for _, f := range c.Files {
		if f.Old == nil {
			continue
		}
		for from, to := f.Old.Path, f.Path; from != to && from != "" && to != ""; from, to = folderOf(from), folderOf(to) {
			renames[normal(from)] = rename{from, to}
			if path.Base(from) != path.Base(to) {
				break
			}
		}
	}
	return renames
}

// followRenames restates old facts for the paths as they now are, unless the settings keep the old path.
func (j *judge) followRenames(p pair) {
	if len(j.renames) == 0 {
		return
	}
	kept := newIndex(p.after)
	for i, f := range p.before {
		if kept.exact[setting{f.key, f.scope}] != nil {
			continue
		}
		p.before[i].scope = j.follow(f.scope)
		if tool, files, ok := strings.Cut(f.key, leaves+":"); ok {
			p.before[i].key = tool + leaves + ":" + normal(j.follow(files))
		}
	}
}

// follow returns a path or pattern with its longest leading part that has moved put right.
func (j *judge) follow(pattern string) string {
	name := strings.TrimLeft(pattern, "!:")
	for end := len(name); end > 0 && len(name) <= maxPath; end = strings.LastIndex(name[:end], "/") {
		if r, ok := j.renames[normal(name[:end])]; ok && !j.exists(newSide, r.from) {
			return strings.TrimSuffix(pattern, name) + r.to + name[end:]
		}
	}
	return pattern
}
