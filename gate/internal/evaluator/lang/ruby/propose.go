package ruby

import (
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
)

func proposal() facts.Proposal {
	return facts.Proposal{
		Manifests:  []string{"Gemfile", "*.gemspec"},
		Companions: []string{"**/*_spec.rb", "**/*_test.rb", "spec/**", "test/**"},
		LockFiles:  []string{"Gemfile.lock"},
		Recipe:     testRecipe,
	}
}

// testRecipe adds the gem that writes the report, unless the project has it: neither runner can do so alone.
func testRecipe(p facts.Project) facts.Recipe {
	reporter, run := "minitest-junit", `bundle exec ruby -Ilib -Itest -e 'Dir["test/**/{*_test,test_*}.rb"].each { |f| require "./#{f}" }' -- --junit --junit-filename="$REPORT"`
	if p.Has(".rspec", "spec/spec_helper.rb") || strings.Contains(p.Text("Gemfile"), "rspec") {
		reporter, run = "rspec_junit_formatter", `bundle exec rspec --no-fail-fast --format RspecJunitFormatter --out "$REPORT"`
	}
	return facts.Recipe{
		Image: "ruby:3.4", Format: "junit",
		Setup: []string{"bundle install", "bundle info " + reporter + " || bundle add " + reporter},
		Run:   []string{run},
	}
}
