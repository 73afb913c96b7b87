package layers

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/repopath"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/internal/gittest"
)

// ownRepository returns this repository's layers and its Go sources.
func ownRepository(t *testing.T) ([]policy.Layer, gittest.Files) {
	t.Helper()
	repository := os.DirFS("../../../../..")
	saved, err := repository.Open(policy.DefaultPath)
	if err != nil {
		t.Fatal(err)
	}
	defer saved.Close()
	p, err := policy.Parse(saved)
	if err != nil {
		t.Fatal(err)
	}
	sources := gittest.Files{}
	err = fs.WalkDir(repository, repopath.Root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != repopath.Root && (entry.Name()[0] == '.' || entry.Name() == "testdata"):
			err = fs.SkipDir
		case path.Ext(name) == ".go" || entry.Name() == "go.mod":
			var data []byte
			data, err = fs.ReadFile(repository, name)
			sources[name] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return p.Layers, sources
}

func TestThisRepositoryObeysItsLayers(t *testing.T) {
	layers, sources := ownRepository(t)
	// Every file is added, so that every import is new.
	for _, f := range violations(t, layers, gittest.Files{"empty": ""}, sources) {
		t.Errorf("%s:%d: layer %s may not import %s, of layer %s", f.File.Path, f.Line, f.From, f.Import, f.To)
	}
	for file := range sources {
		if order(layers).of(file) == free {
			t.Errorf("%s is in no layer, so it could carry an import between any two", file)
		}
	}
}

func TestThisRepositoryKeepsItsPartsApart(t *testing.T) {
	layers, sources := ownRepository(t)
	packages := func(tops ...string) []string {
		var found []string
		for _, top := range tops {
			found = append(found, top+"/yet/to/be/written")
			for _, file := range slices.Sorted(maps.Keys(sources)) {
				if _, ok := repopath.Below(top, file); ok {
					found = append(found, path.Dir(file))
				}
			}
		}
		return repopath.Distinct(found)
	}
	evaluator := packages("gate/internal/evaluator")
	checks := packages("gate/internal/scope", "gate/internal/budget", "gate/internal/secret", "gate/internal/change")
	shared := packages("internal", "gate/card", "gate/internal/git", "gate/internal/policy", "gate/internal/rule")
	probes := gittest.Files{}
	forbid := func(importers, imported []string) {
		for _, from := range importers {
			for _, to := range imported {
				probes[fmt.Sprintf("%s/probe%d.go", from, len(probes))] = fmt.Sprintf("package p\nimport _ %q\n", "github.com/diffledger/diffledger/"+to)
			}
		}
	}
	forbid(evaluator, checks)
	forbid(checks, evaluator)
	// Nor can either reach the other by way of a third package.
	forbid(shared, []string{"gate/internal/scope", "gate/internal/evaluator/tree"})
	forbid(slices.Concat(evaluator, checks), []string{"gate", "gate/internal/unlisted"})
	const in = "gate/internal/evaluator/"
	flow := []string{"tree", "paths", "syntax", "document", "frameworks", "tools", "facts", "lang", "match", "rules", "sandbox", "review"}
	for i := 1; i < len(flow); i++ {
		forbid([]string{in + flow[i-1]}, []string{in + flow[i]})
	}
	forbid(packages(in+"match", in+"rules"), packages(in+"lang"))
	forbid(packages("gate"), []string{"cmd/diffledger", "cmd/diffledger/internal/report"})

	for _, f := range violations(t, layers, sources, probes) {
		delete(probes, f.File.Path)
	}
	for file, content := range probes {
		t.Errorf("%s may %s", path.Dir(file), strings.Split(content, "\n")[1])
	}
}
