package cpp

import "github.com/diffledger/diffledger/gate/internal/evaluator/facts"

func proposal() facts.Proposal {
	return facts.Proposal{
		Manifests:  []string{"CMakeLists.txt"},
		Companions: []string{"tests/**", "test/**", "**/*_test.cc", "**/*_test.cpp", "**/*_unittest.cc"},
		LockFiles:  []string{"conan.lock"},
		Recipe:     testRecipe,
	}
}

// testRecipe configures during set-up, since that is when FetchContent downloads. The image has CMake and a compiler.
func testRecipe(facts.Project) facts.Recipe {
	const build = `"$HOME/build"`
	return facts.Recipe{
		Image: "mcr.microsoft.com/devcontainers/cpp:debian-12", Format: "junit",
		Setup: []string{"cmake -S . -B " + build + " -DBUILD_TESTING=ON"},
		Run: []string{
			"cmake -S . -B " + build + " -DFETCHCONTENT_FULLY_DISCONNECTED=ON",
			"cmake --build " + build + ` --parallel "$(nproc)"`,
			"ctest --test-dir " + build + ` --output-junit "$REPORT"`,
		},
	}
}
