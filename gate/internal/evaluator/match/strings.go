package match

import (
	"cmp"
	"index/suffixarray"
	"slices"
	"sort"
	"strings"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/match/reach"
	"github.com/diffledger/diffledger/gate/internal/evaluator/syntax"
)

// texts indexes the strings of the changed product files, and the edited lines of templates and settings.
type texts struct {
	// old has those on removed lines, and sites their places, in order.
	old, new *suffixarray.Index
	sites    []textSite
	// sentences are the long strings among them that are gone for good.
	sentences []textSite
}

type textSite struct {
	text string
	end  int
	file *facts.File
	line int
	// reworded marks a text whose function, or whose edit, has as many afterwards.
	reworded bool
}

func (p *product) loadTexts() *texts {
	if p.texts != nil {
		return p.texts
	}
	p.texts = &texts{}
	var was, is []byte
	addOld := func(text string, at textSite) {
		was = append(append(was, text...), 0)
		at.text, at.end = text, len(was)
		p.texts.sites = append(p.texts.sites, at)
	}
	addNew := func(text string) { is = append(append(is, text...), 0) }
	for _, f := range p.change.Files {
		before, after := p.change.Base.File(f.Old), p.change.Head.File(f.New)
		switch either := cmp.Or(before, after); {
		case !isProduct(either), after.HasGrammar() && after.Root() == nil:
		case either.HasGrammar():
			readStrings(before, after, addOld, addNew)
		default:
			for _, e := range f.Edits {
				for line := e.OldStart; line < e.OldEnd; line++ {
					addOld(before.Lines()[line-1], textSite{file: before, line: line, reworded: e.OldEnd-e.OldStart <= e.NewEnd-e.NewStart})
				}
				if e.NewEnd > e.NewStart {
					addNew(strings.Join(f.NewLines(e), "\n"))
				}
			}
		}
	}
	p.texts.old, p.texts.new = suffixarray.New(was), suffixarray.New(is)
	for _, at := range p.texts.sites {
		if len(p.texts.sentences) < maxSentences && !at.reworded && at.file.HasGrammar() &&
			len(strings.Fields(at.text)) >= wordsOfSentence && p.texts.new.Lookup([]byte(at.text), 1) == nil {
			p.texts.sentences = append(p.texts.sentences, at)
		}
	}
	return p.texts
}

func readStrings(before, after *facts.File, addOld func(string, textSite), addNew func(string)) {
	// A function's strings and its throws are counted apart: an error that becomes a warning is gone.
	type group struct {
		function string
		thrown   bool
	}
	balance := map[group]int{}
	eachString := func(f *facts.File, visit func(*syntax.Node, group)) {
		var throw *syntax.Node
		visitProduct(f, func(n *syntax.Node, in scope) {
			if n.Named(syntax.Jump, "throw") {
				throw = n
			} else if n.Is(syntax.String) {
				visit(n, group{nameOf(in.owner), throw != nil && n.Within(throw)})
			}
		})
	}
	eachString(after, func(n *syntax.Node, g group) {
		balance[g]--
		addNew(n.Name)
	})
	eachString(before, func(_ *syntax.Node, g group) { balance[g]++ })
	eachString(before, func(n *syntax.Node, g group) {
		if line := before.Line(n); after == nil || before.Change.Removes(line, before.LineAt(n.End)) {
			addOld(n.Name, textSite{file: before, line: line, reworded: balance[g] <= 0})
		}
	})
}

// removesText finds a string of a test in one that the product loses, with none in its place.
func (p *product) removesText(u *facts.Unit, text string) *Excuse {
	return cmp.Or(p.findText(u, text, func(at textSite) bool { return !at.reworded }), p.removesSentenceOf(text))
}

// A sentence is a string of the product that no test has by chance, so it counts from any module or language.
const wordsOfSentence, maxSentences = 6, 64

// removesSentenceOf finds that a longer text of a test, such as a whole output, has a sentence which the product loses.
func (p *product) removesSentenceOf(text string) *Excuse {
	if strings.Count(text, " ") < wordsOfSentence-1 {
		return nil
	}
	for _, at := range p.loadTexts().sentences {
		if strings.Contains(text, at.text) {
			return at.excuse()
		}
	}
	return nil
}

func (at textSite) excuse() *Excuse {
	excuse := &Excuse{Name: card.FeatureRemoved, File: at.file, Line: at.line}
	if at.file.HasGrammar() { // a line of settings may be a secret that only its neighbours mark
		excuse.Code = at.file.Lines()[at.line-1]
	}
	return excuse
}

func (p *product) findText(u *facts.Unit, text string, counts func(textSite) bool) *Excuse {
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
		at := t.sites[sort.Search(len(t.sites), func(i int) bool { return t.sites[i].end > offset })]
		if counts(at) && reach.ToFile(u.File.File, at.file) != reach.Unreached {
			return at.excuse()
		}
	}
	return nil
}

// rewords finds that the words which an expected string loses leave the product too.
func (p *product) rewords(pair AssertionPair) *Excuse {
	for _, both := range [][2]*syntax.Node{{pair.Old.Expected, pair.New.Expected}, {pair.Old.Detail, pair.New.Detail}} {
		was, is := both[0].Resolve(), both[1].Resolve()
		if !was.Is(syntax.String) || !is.Is(syntax.String) || is.Name == "" {
			continue
		}
		before, after, _ := strings.Cut(was.Name, is.Name)
		for _, text := range []string{was.Name, strings.TrimSpace(before), strings.TrimSpace(after)} {
			if excuse := p.findText(pair.Old.Unit, text, func(textSite) bool { return true }); excuse != nil {
				return excuse
			}
		}
	}
	return nil
}
