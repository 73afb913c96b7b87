package match

import (
	"cmp"
	"index/suffixarray"
	"slices"
	"sort"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// texts indexes the strings of the changed product files, and the edited lines of templates and settings.
type texts struct {
	// old has those of the files that lose some, and sites their places, in order.
	old, new *suffixarray.Index
	sites    []textSite
}

type textSite struct {
	end    int
	excuse Excuse
}

func (p *product) loadTexts() *texts {
	if p.texts != nil {
		return p.texts
	}
	p.texts = &texts{}
	var was, is []byte
	addOld := func(f *facts.File, line int, text string) {
		was = append(append(was, text...), 0)
		p.texts.sites = append(p.texts.sites, textSite{len(was), Excuse{Name: card.FeatureRemoved, File: f, Line: line}})
	}
	for _, f := range p.change.Files {
		before, after := p.change.Base.File(f.Old), p.change.Head.File(f.New)
		switch either := cmp.Or(before, after); {
		case !isProduct(either), after.HasGrammar() && after.Root() == nil:
		case either.HasGrammar():
			old, next := stringsOf(before), stringsOf(after)
			for _, n := range next {
				is = append(append(is, n.Name...), 0)
			}
			for i := 0; len(next) < len(old) && i < len(old); i++ { // else they were reworded, not removed
				addOld(before, before.Line(old[i]), old[i].Name)
			}
		default:
			for _, e := range f.Edits {
				for i := 0; e.OldEnd-e.OldStart > e.NewEnd-e.NewStart && e.OldStart+i < e.OldEnd; i++ {
					addOld(before, e.OldStart+i, f.OldLines(e)[i])
				}
				if e.NewEnd > e.NewStart {
					is = append(append(is, strings.Join(f.NewLines(e), "\n")...), 0)
				}
			}
		}
	}
	p.texts.old, p.texts.new = suffixarray.New(was), suffixarray.New(is)
	return p.texts
}

// stringsOf returns the first of each of a file's different strings.
func stringsOf(f *facts.File) []*syntax.Node {
	if f == nil {
		return nil
	}
	var found []*syntax.Node
	seen := words{}
	visitProduct(f, func(n *syntax.Node, _ scope) {
		if n.Is(syntax.String) && !seen[n.Name] {
			seen[n.Name], found = true, append(found, n)
		}
	})
	return found
}

// removesText finds a string of a test in one that the product loses.
func (p *product) removesText(u *facts.Unit, text string) *Excuse {
	const shortest = 5
	if len(text) < shortest {
		return nil
	}
	t := p.loadTexts()
	offsets := t.old.Lookup([]byte(text), maxSites)
	if offsets == nil || t.new.Lookup([]byte(text), 1) != nil {
		return nil
	}
	slices.Sort(offsets)
	for _, offset := range offsets {
		excuse := t.sites[sort.Search(len(t.sites), func(i int) bool { return t.sites[i].end > offset })].excuse
		if p.reach(u.File.File, excuse.File) != unreached {
			excuse.Code = excuse.File.Lines()[excuse.Line-1]
			return &excuse
		}
	}
	return nil
}

// rewords finds that the product gives up the string that an assertion expected for the one that it expects now.
func (p *product) rewords(pair AssertionPair) *Excuse {
	was, is, r := pair.Old.Expected, pair.New.Expected, p.of(pair.Old.Unit.File.Language)
	if !was.Is(syntax.String) || !is.Is(syntax.String) || r.literals[was.Name] <= 0 || r.literals[is.Name] >= 0 {
		return nil
	}
	return p.reached(pair.Old.Unit, was, was.Name, r.strings[was.Name])
}
