package java

import "github.com/diffledger/diffledger/gate/internal/evaluator/facts"

// Proposal is also right for the other languages that Maven and Gradle build.
func Proposal() facts.Proposal {
	return facts.Proposal{
		Manifests:  []string{"pom.xml", "settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"},
		Companions: []string{"**/src/test/**"},
		LockFiles:  []string{"gradle.lockfile"},
		Recipe:     testRecipe,
	}
}

func testRecipe(p facts.Project) facts.Recipe {
	// The reports are gathered whatever the build's status, which is then passed on.
	const gather = `find . -name 'TEST-*.xml' -exec cat {} + > "$REPORT"; exit $status`
	if p.Has("pom.xml") {
		const maven = `mvn -B -Dmaven.repo.local="$HOME/.m2"`
		return facts.Recipe{
			Image: "maven:3-eclipse-temurin-21", Format: "junit",
			Setup: []string{maven + " dependency:go-offline test-compile"},
			Run:   []string{maven + " --offline --fail-at-end test; status=$?", gather},
		}
	}
	gradle := "gradle"
	if p.Has("gradlew") {
		gradle = "./gradlew"
	}
	// Java takes its home folder from the user's account and not from $HOME.
	gradle += ` --no-daemon -g "$HOME/.gradle"`
	return facts.Recipe{
		Image: "gradle:jdk21", Format: "junit",
		Setup: []string{gradle + " testClasses"},
		Run:   []string{gradle + " --offline --continue test; status=$?", gather},
	}
}
