package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/dependencies"
	"github.com/diffledger/diffledger/gate/internal/rule"
)

var _ = define(definition{
	id: "dependency-added", level: card.LevelWarn, check: Settings,
	doc: "A manifest names a package that the project did not depend on directly before. A version bump, a move within the " +
		"workspace and the project's own packages are not reported. Say in the pull request why the package is needed, or do " +
		"without it.",
	find: dependencyAdded,
})

func dependencyAdded(p *pass) {
	found := dependencies.Of(p.Change)
	if len(found.Added) == 0 {
		return
	}
	p.result.Dependencies = &card.Dependencies{Indirect: found.Indirect}
	for _, a := range found.Added {
		d := card.Dependency{Path: a.Path, Line: a.Line, Package: p.Quote(a.Name), Version: p.Quote(a.Version), Dev: a.Dev}
		p.result.Dependencies.Added = append(p.result.Dependencies.Added, d)
		message := "the project now depends on `" + d.Package + "`"
		if d.Version != "" {
			message += " at `" + d.Version + "`"
		}
		if d.Dev {
			message += ", for development only"
		}
		p.report(rule.Hit{
			Path: a.Path, Line: a.Line, Content: a.Name, Message: message,
			Fix: "check that this is the package that you mean, and say in the pull request why it is needed. If the task can do without it, remove it.",
		})
	}
}
