// Package marks pairs the marks in the head's source with those in the base's, so that only what is new is left.
package marks

import (
	"fmt"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts/source"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
)

// New is a mark of the head that no mark of the base accounts for.
type New struct {
	*source.Mark
	// Identity is its code, numbered among the equal marks of its file.
	Identity string
}

// Of returns a change's new marks, by file and line.
var Of = facts.Derive(func(c *facts.Change) []New {
	after := onSide(c.Head)
	if len(after) == 0 {
		return nil
	}
	var found []New
	seen := map[likeness]int{}
	for _, m := range fresh(onSide(c.Base), after) {
		key := likeness{file: m.File.Change, text: m.Exact}
		seen[key]++
		found = append(found, New{m, fmt.Sprintf("%s\x00%d", m.Exact, seen[key])})
	}
	return found
})

func onSide(s *facts.Side) (all []*source.Mark) {
	for _, f := range s.Changed {
		// What an unread file still holds is unknown, so nothing can have moved out of it.
		if now := f.Change.New; s.Change.Err() == nil && (now == nil || now.Unread == "") {
			all = append(all, source.Marks(f)...)
		}
	}
	return all
}

// likeness is what two marks must share for one to account for the other.
type likeness struct {
	topic source.Topic
	file  *tree.File
	edit  int
	text  string
	fate  facts.ErrorFate
}

// likenesses runs from the closest match to the loosest.
var likenesses = []func(*source.Mark) likeness{
	func(m *source.Mark) likeness { return likeness{file: m.File.Change, edit: m.Edit, text: m.Exact} },
	func(m *source.Mark) likeness { return likeness{file: m.File.Change, text: m.Exact} },
	func(m *source.Mark) likeness { return likeness{text: m.Exact} },
	func(m *source.Mark) likeness { return likeness{file: m.File.Change, text: m.Kind} },
	func(m *source.Mark) likeness { return likeness{file: m.File.Change, edit: m.Edit, text: m.Family} },
}

// fresh returns the marks of after that no mark of before accounts for. An
// error that is not dropped outright counts only where it had a better fate.
func fresh(before, after []*source.Mark) []*source.Mark {
	for _, of := range likenesses {
		before, after = cancel(before, after, of)
	}
	gone := map[likeness]int{}
	for _, m := range before {
		gone[likeness{file: m.File.Change, text: m.Exact, fate: m.Fate}]++
	}
	return slices.DeleteFunc(after, func(m *source.Mark) bool {
		if m.Topic != source.SwallowedError || m.Fate == facts.ErrorDropped {
			return false
		}
		for better := facts.ErrorPassedOn; better < m.Fate; better++ {
			if key := (likeness{file: m.File.Change, text: m.Exact, fate: better}); gone[key] > 0 {
				gone[key]--
				return false
			}
		}
		return true
	})
}

// cancel takes like marks out of both lists, one for one.
func cancel(before, after []*source.Mark, of func(*source.Mark) likeness) (old, now []*source.Mark) {
	key := func(m *source.Mark) likeness {
		l := of(m)
		l.topic, l.fate = m.Topic, m.Fate
		return l
	}
	spare, used := map[likeness]int{}, map[likeness]int{}
	for _, m := range before {
		spare[key(m)]++
	}
	for _, m := range after {
		if k := key(m); k.text != "" && used[k] < spare[k] {
			used[k]++
		} else {
			now = append(now, m)
		}
	}
	for _, m := range before {
		if k := key(m); used[k] > 0 {
			used[k]--
		} else {
			old = append(old, m)
		}
	}
	return old, now
}
