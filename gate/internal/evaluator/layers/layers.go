// Package layers holds the imports that a change adds to the policy's layers.
//
// A reader for each language lists a file's imports and resolves them to paths
// of the repository. What is new, and what is forbidden, is decided here.
package layers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/text"
)

// reference is one import in a file.
type reference struct {
	line int
	// name is what is imported. In one file, equal names lead to equal targets.
	name string
	// resolve is put off because most imports are old, and need no look-up.
	resolve func() []target
}

// target is a file, or several that an import does not tell apart, such as
// those of a package. It is forbidden only if each of them is.
type target []string

// one is the targets of an import of a single file, which "" stands for not finding.
func one(file string) []target {
	if file == "" {
		return nil
	}
	return []target{{file}}
}

// reader lists the imports of a file in one language.
type reader interface {
	references(v *tree.Version) []reference
}

// side is the repository before or after the change.
type side struct {
	*files
	readers map[tree.Language]reader
}

func newSide(snapshot tree.Snapshot, layers order) side {
	f := newFiles(snapshot, layers)
	return side{f, map[tree.Language]reader{
		tree.Go:         newGoReader(f),
		tree.Python:     newPythonReader(f),
		tree.JavaScript: newScriptReader(f),
		tree.Java:       newJavaReader(f),
		tree.Rust:       newRustReader(f),
	}}
}

func (s side) references(v *tree.Version) []reference {
	if v.Syntax() == nil {
		return nil
	}
	return s.readers[tree.LanguageOf(v.Path)].references(v)
}

type check struct {
	change        *tree.Change
	layers        order
	before, after side
	// renamed maps the old path of a renamed file to its new one.
	renamed map[string]string
	result  rule.Result
}

// Check reports the forbidden imports that the change adds, and those of a
// file that it moves into another layer.
func Check(c *tree.Change, layers []policy.Layer) (rule.Result, error) {
	if len(layers) == 0 {
		return rule.Skip("the policy has no `layers`"), nil
	}
	k := check{
		change: c, layers: layers, renamed: map[string]string{},
		before: newSide(c.Old, layers), after: newSide(c.New, layers),
	}
	for _, f := range c.Files {
		if f.Status == card.Renamed {
			k.renamed[f.Old.Path] = f.Path
		}
	}
	checked := 0
	for _, f := range c.Files {
		from := importer{f.Path, k.layers.of(f.Path)}
		if f.New == nil || from.layer == free || tree.LanguageOf(f.Path) == "" {
			continue
		}
		checked++
		if k.layers.restricts(from) {
			k.file(f, from)
		}
	}
	for _, s := range []side{k.before, k.after} {
		if s.err != nil {
			return rule.Result{}, fmt.Errorf("resolving imports: %w", s.err)
		}
	}
	k.result.Notes = append(k.result.Notes, k.after.notes...)
	k.result.Detail = fmt.Sprintf("%s held to %s", text.Count(checked, "changed source file"), text.Count(len(layers), "layer"))
	return k.result, nil
}

func (k *check) file(f *tree.File, from importer) {
	if f.New.Unread != "" {
		k.unread(f, from)
		return
	}
	if f.New.Syntax().Broken {
		k.result.Notes = append(k.result.Notes, f.Path+" does not parse in full; the imports that do were checked")
	}
	// An import is old only where the file already had it in this same layer.
	var old []reference
	moved := f.Status == card.Renamed && k.layers.of(f.Old.Path) != from.layer
	if f.Old != nil && f.Status != card.Copied && !moved {
		old = k.before.references(f.Old)
	}
	seen := map[string]bool{}
	if f.Status == card.Modified { // from another folder, a name may lead elsewhere
		for _, ref := range old {
			seen[ref.name] = true
		}
	}
	var settled map[string]bool
	for _, ref := range k.after.references(f.New) {
		if seen[ref.name] {
			continue
		}
		seen[ref.name] = true
		for _, t := range k.forbidden(from, ref) {
			if settled == nil {
				settled = k.debts(from, old)
			}
			if !slices.ContainsFunc(t, func(file string) bool { return settled[file] }) {
				settled[t[0]] = true
				k.report(f, from, moved, ref, t)
			}
		}
	}
}

func (k *check) forbidden(from importer, ref reference) []target {
	return slices.DeleteFunc(ref.resolve(), func(t target) bool {
		return len(t) == 0 || slices.ContainsFunc(t, func(file string) bool { return k.layers.barrier(from, file) == free })
	})
}

// debts returns the forbidden files that the old imports reached, under the
// paths that they have now. To spell such an import anew is not to add it.
func (k *check) debts(from importer, old []reference) map[string]bool {
	debts := map[string]bool{}
	for _, ref := range old {
		for _, file := range slices.Concat(k.forbidden(from, ref)...) {
			debts[file] = true
			if now, ok := k.renamed[file]; ok {
				debts[now] = true
			}
		}
	}
	return debts
}

func (k *check) report(f *tree.File, from importer, moved bool, ref reference, t target) {
	here, there := k.layers[from.layer].Name, k.layers[k.layers.barrier(from, t[0])].Name
	subject, otherwise := fmt.Sprintf("layer %q", here), "move the code that needs it into a layer that may use it"
	if moved {
		subject = fmt.Sprintf("this file moves from %s into layer %q, which", f.Old.Path, here)
		otherwise = "move the file back"
	}
	may := "no other layer"
	if names := k.layers.usable(from); len(names) > 0 {
		may = "only " + strings.Join(names, ", ")
	}
	k.result.Report(rule.LayerViolation, rule.Hit{
		Path: f.Path, Line: ref.line, Content: ref.name,
		Message: fmt.Sprintf("%s may not import layer %q, but `%s` leads to %s; %q may use %s",
			subject, there, k.change.Quote(ref.name), k.change.Quote(t[0]), here, may),
		Fix: fmt.Sprintf("turn the dependency round: declare the type or interface that this code needs in %q, and let %q"+
			" implement it or pass it in. Or %s. If neither fits the task, stop and ask a maintainer.", here, there, otherwise),
	})
}

// unread hands a source file whose imports cannot be read to a maintainer: it
// is no proof of a violation, and no pass.
func (k *check) unread(f *tree.File, from importer) {
	if !f.New.Mode.IsFile() || f.Old != nil && f.Old.OID == f.New.OID && k.layers.of(f.Old.Path) == from.layer {
		return
	}
	finding := rule.LayerViolation.Finding(rule.Hit{
		Path: f.Path, Content: string(f.New.OID),
		Message: fmt.Sprintf("this file of layer %q is %s, so its imports could not be checked", k.layers[from.layer].Name, f.New.Unread),
		Fix:     "split it into files of at most 4 MiB. If it has to stay as it is, ask a maintainer to read its imports.",
	})
	finding.Level, finding.Fixer = card.LevelNeedsHuman, card.Maintainer
	k.result.Findings = append(k.result.Findings, finding)
}
