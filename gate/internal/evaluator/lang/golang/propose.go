package golang

import "github.com/diffledger/diffledger/gate/internal/evaluator/facts"

func proposal() facts.Proposal {
	return facts.Proposal{
		Manifests:  []string{"go.mod"},
		Companions: []string{"**/*_test.go", "**/testdata/**"},
		LockFiles:  []string{"go.sum", "go.work.sum"},
		Recipe:     testRecipe,
	}
}

func testRecipe(facts.Project) facts.Recipe {
	return facts.Recipe{
		Image: "golang:1.26", Format: "go-test-json",
		Setup: []string{"go mod download"},
		Run:   []string{`go test -json ./... > "$REPORT"`},
	}
}
