package detect

import (
	"sync"

	"github.com/diffledger/diffledger/gate/internal/secret/catalog"
)

// A trigger is what a keyword starts: the catalogue's rule of that index or,
// if negative, one of the detectors here.
type trigger int16

const (
	onName trigger = -1 - iota
	onScheme
	onURL
	onArmor
	onPuTTY
)

// replaced lists the catalogue's rules that a detector here stands in for. The
// generic ones need a tokenizer, and the rest cannot see an edit inside an old match.
var replaced = map[string]bool{
	"generic-api-key": true, "generic-password": true, "generic-username": true, "generic-credential-uri": true,
	"private-key": true, "gcp-service-account": true, "kubernetes-secret-yaml": true,
}

type keyword struct {
	text    string
	trigger trigger
}

var keywords = sync.OnceValue(func() *automaton {
	list := []keyword{
		{"bearer ", onScheme}, {"basic ", onScheme}, {"://", onURL},
		{"private key-----", onArmor}, {"private key block-----", onArmor}, {"private key ----", onArmor},
		{"private-lines:", onPuTTY},
	}
	for _, word := range nameKeywords {
		list = append(list, keyword{word, onName})
	}
	for i, e := range catalog.Entries() {
		if replaced[e.ID] {
			continue
		}
		for _, word := range e.Keywords {
			list = append(list, keyword{word, trigger(i)})
		}
	}
	return newAutomaton(list)
})

// followKeywords reads the text once and hands each keyword to its detector.
func (p *pass) followKeywords() {
	a := keywords()
	for at, state := 0, uint16(0); at < len(p.text); {
		at, state = a.advance(p.text, at, state)
		for _, t := range a.triggers[state] {
			p.follow(t, at)
		}
	}
	p.closeWindows()
}

func (p *pass) follow(t trigger, at int) {
	switch {
	case t >= 0:
		p.widen(int(t), at)
	case t == onArmor:
		p.armoredKey(at)
	case t == onPuTTY:
		p.puttyKey(at)
	case p.tokensOnly:
	case t == onName:
		p.assignment(at)
	case t == onScheme:
		p.authorization(at)
	case t == onURL:
		p.urlPassword(at)
	}
}

// automaton is an Aho-Corasick matcher, blind to ASCII case, with every
// transition in one table. It is built at each start, so it is built flat.
type automaton struct {
	class [256]uint8
	// next is indexed by state<<classBits | class.
	next []uint16
	// triggers is indexed by state.
	triggers [][]trigger
}

const (
	classBits = 6
	// accepting is set in a transition to a state that has triggers.
	accepting = 1 << 15
)

// advance reads from at to the end of the next keyword, or of the text.
func (a *automaton) advance(text []byte, at int, from uint16) (end int, state uint16) {
	next, s := a.next, uint(from)
	for i, b := range text[at:] {
		s = uint(next[s<<classBits|uint(a.class[b])])
		if s >= accepting {
			return at + i + 1, uint16(s - accepting)
		}
	}
	return len(text), 0
}

func newAutomaton(list []keyword) *automaton {
	a := &automaton{}
	// The trie, as first-child and next-sibling links.
	type node struct {
		child, sibling, fallback uint16
		class                    uint8
	}
	size := 1
	for _, k := range list {
		size += len(k.text)
	}
	trie, classes := make([]node, 1, size), uint8(0)
	a.triggers = make([][]trigger, size)
	for _, k := range list {
		state := uint16(0)
		for _, b := range []byte(k.text) {
			if a.class[b] == 0 {
				classes++
				a.class[b], a.class[upper(b)] = classes, classes
			}
			child := trie[state].child
			for child != 0 && trie[child].class != a.class[b] {
				child = trie[child].sibling
			}
			if child == 0 {
				child = uint16(len(trie))
				trie = append(trie, node{sibling: trie[state].child, class: a.class[b]})
				trie[state].child = child
			}
			state = child
		}
		a.triggers[state] = append(a.triggers[state], k.trigger)
	}
	if classes >= 1<<classBits || len(trie) > accepting {
		panic("the secret rules' keywords have outgrown the automaton")
	}

	// Breadth first, a state's row is its fallback's row and then its own edges.
	a.next = make([]uint16, len(trie)<<classBits)
	row := func(state uint16) []uint16 { return a.next[int(state)<<classBits:][:1<<classBits] }
	for queue := make([]uint16, 1, len(trie)); len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		edges := row(state)
		copy(edges, row(trie[state].fallback))
		for child := trie[state].child; child != 0; child = trie[child].sibling {
			n := &trie[child]
			n.fallback = edges[n.class] &^ accepting
			a.triggers[child] = append(a.triggers[child], a.triggers[n.fallback]...)
			if edges[n.class] = child; len(a.triggers[child]) > 0 {
				edges[n.class] |= accepting
			}
			queue = append(queue, child)
		}
	}
	return a
}
