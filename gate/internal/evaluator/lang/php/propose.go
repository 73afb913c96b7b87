package php

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
)

func proposal() facts.Proposal {
	return facts.Proposal{
		Manifests:  []string{"composer.json"},
		Companions: []string{"**/*Test.php", "tests/**"},
		LockFiles:  []string{"composer.lock", "symfony.lock"},
		Recipe:     testRecipe,
	}
}

func testRecipe(p facts.Project) facts.Recipe {
	runner := "phpunit"
	switch manifest := p.Text("composer.json"); {
	case strings.Contains(manifest, `"pestphp/pest"`):
		runner = "pest"
	case strings.Contains(manifest, `"symfony/phpunit-bridge"`) && !strings.Contains(manifest, `"phpunit/phpunit"`):
		runner = "simple-phpunit"
	}
	setup := []string{"composer install --no-interaction --no-progress"}
	if runner == "simple-phpunit" { // it fetches PHPUnit on first use, and the tests run with no network
		setup = append(setup, "vendor/bin/simple-phpunit install")
	}
	return facts.Recipe{Image: "composer:2", Format: "junit", Setup: setup, Run: []string{"vendor/bin/" + runner + ` --log-junit "$REPORT"`}}
}
