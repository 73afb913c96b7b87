package csharp

import "github.com/diffledger/diffledger/gate/internal/evaluator/facts"

func proposal() facts.Proposal {
	return facts.Proposal{
		Manifests:  []string{"*.sln", "*.slnx", "*.csproj"},
		Companions: []string{"**/*Tests/**", "**/*.Test/**", "**/*.Specs/**"},
		LockFiles:  []string{"packages.lock.json"},
		Recipe:     testRecipe,
	}
}

// testRecipe needs the package JunitXml.TestLogger in each test project, since the SDK has no logger for JUnit's format.
func testRecipe(facts.Project) facts.Recipe {
	return facts.Recipe{
		Image: "mcr.microsoft.com/dotnet/sdk:10.0", Format: "junit",
		Setup: []string{"dotnet restore"},
		Run: []string{
			`dotnet test --no-restore --logger 'junit;LogFileName=TEST-{assembly}-{framework}.xml'; status=$?`,
			`find . -name 'TEST-*.xml' -exec cat {} + > "$REPORT"; exit $status`,
		},
	}
}
