// Package python is what the evaluator knows of Python.
package python

import (
	"strings"
	"sync"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/python/pypi"
	"github.com/diffledger/diffledger/gate/internal/evaluator/paths"
	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

var sharedGrammar = sync.OnceValue(grammar)

// Language returns Python.
func Language() *facts.Language {
	return &facts.Language{
		Name:         "Python",
		Mutating:     mutating(),
		Importing:    importing(),
		Proposal:     proposal(),
		Dependencies: pypi.Formats(),
		Paths: paths.Conventions{
			Extensions: []string{".py", ".pyi"},
			Classify:   classify,
			Files: map[paths.Kind][]string{
				paths.Manifest:  {"pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "Pipfile"},
				paths.Generated: {"*_pb2.py", "*_pb2.pyi", "*_pb2_grpc.py"},
				paths.Settings:  {"noxfile.py", "pylintrc", "pyrightconfig.json"},
			},
		},
		Runners:  []*report.Runner{pytest()},
		Lower:    func(string) syntax.Lower { return sharedGrammar().Lower },
		Source:   sourceFacts,
		Settings: settingsFormats(),
		Testing: facts.Testing{
			Configure: configure, Declare: markItems, Discovers: collects, Mark: renamedMarker, Finish: uncollected, InjectsFixtures: true,
			GovernsFolder: isConftest, Hides: hides,
		},
	}
}

func classify(p paths.Path) paths.Kind {
	switch {
	case p.Extension == ".py" && (strings.HasPrefix(p.Stem, "test_") || p.StemEnds("_test", "_tests") || p.Stem == "tests"):
		return paths.Test
	case p.Stem == "conftest":
		return paths.TestSupport
	}
	return ""
}
