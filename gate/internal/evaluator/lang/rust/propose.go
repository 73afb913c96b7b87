package rust

import "github.com/diffledger/diffledger/gate/internal/evaluator/facts"

func proposal() facts.Proposal {
	return facts.Proposal{
		Manifests:  []string{"Cargo.toml"},
		Companions: []string{"**/tests/**"},
		LockFiles:  []string{"Cargo.lock"},
		Recipe:     testRecipe,
	}
}

// testRecipe uses the test harness's own JUnit output, which needs RUSTC_BOOTSTRAP on a stable compiler.
func testRecipe(facts.Project) facts.Recipe {
	return facts.Recipe{
		Image: "rust:1", Format: "junit",
		Setup: []string{"cargo fetch"},
		Run:   []string{`RUSTC_BOOTSTRAP=1 cargo test --offline --workspace --tests --no-fail-fast -- -Zunstable-options --format junit > "$REPORT"`},
	}
}
