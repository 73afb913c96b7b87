package rules

import (
	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/internal/shell"
)

var _ = define(definition{
	id: "scratch-file", level: card.LevelWarn, check: Source,
	doc: "A new file looks like a leftover: a backup, a log, a throwaway script, or any file of a new scratch " +
		"folder. Test data does not count. Delete it.",
	find: scratchFile,
})

func scratchFile(p *pass) {
	for _, f := range p.Head.Changed {
		folder, kind := source.Scratch(f)
		problem := "is named like " + string(kind)
		if folder != "" {
			problem = "is in " + folder + ", a new folder that is named like a place for throwaway work"
		} else if kind == "" {
			continue
		}
		fix := "delete it with `" + shell.Remove(f.Path) + "` (" + shell.WayBack + ")"
		if f.Change.Old != nil {
			fix = "restore its old name"
		}
		p.report(rule.Hit{
			Path: f.Path, Message: "this new file " + problem,
			Fix: fix + ". If the project needs it, give it a descriptive name and move it to where such files belong.",
		})
	}
}
