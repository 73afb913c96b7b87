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

	"github.com/diffledger/diffledger/gate/internal/policy"
)

// ownRepository returns this repository's layers and its Go sources.
func ownRepository(t *testing.T) ([]policy.Layer, fileSet) {
	t.Helper()
	repository := os.DirFS("../../../..")
	saved, err := repository.Open(policy.DefaultPath)
	if err != nil {
		t.Fatal(err)
	}
	defer saved.Close()
	p, err := policy.Parse(saved)
	if err != nil {
		t.Fatal(err)
	}
	sources := fileSet{}
	err = fs.WalkDir(repository, root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != root && (entry.Name()[0] == '.' || entry.Name() == "testdata"):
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
	for _, f := range (scenario{layers, fileSet{"empty": ""}, sources}).check(t).Findings {
		t.Errorf("%s:%d: %s", f.Path, f.Line, f.Message)
	}
	for file := range sources {
		if order(layers).of(file) == free {
			t.Errorf("%s is in no layer, so it could carry an import between any two", file)
		}
	}
}

func TestThisRepositoryKeepsEvaluatorAndGateApart(t *testing.T) {
	layers, sources := ownRepository(t)
	packages := func(tops ...string) []string {
		var found []string
		for _, top := range tops {
			found = append(found, top+"/yet/to/be/written")
			for _, file := range slices.Sorted(maps.Keys(sources)) {
				if _, ok := below(top, file); ok {
					found = append(found, path.Dir(file))
				}
			}
		}
		return distinct(found)
	}
	evaluator := packages("gate/internal/evaluator")
	checks := packages("gate/internal/scope", "gate/internal/budget", "gate/internal/secret", "gate/internal/change")
	shared := packages("internal", "gate/card", "gate/internal/git", "gate/internal/policy", "gate/internal/rule")
	probes := fileSet{}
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
	forbid(packages("gate"), []string{"cmd/diffledger", "cmd/diffledger/internal/report"})

	for _, f := range (scenario{layers, sources, probes}).check(t).Findings {
		delete(probes, f.Path)
	}
	for file, content := range probes {
		t.Errorf("%s may %s", path.Dir(file), strings.Split(content, "\n")[1])
	}
}
