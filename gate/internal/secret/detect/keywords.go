package detect

import (
	"strings"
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
	onDataSource
	onNetrc
	onJWK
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
	own := []keyword{
		{"bearer ", onScheme}, {"basic ", onScheme}, {"://", onURL}, {"@tcp(", onDataSource}, {"machine ", onNetrc}, {"kty", onJWK},
		{"private key-----", onArmor}, {"private key block-----", onArmor}, {"private key ----", onArmor},
		{"private-lines:", onPuTTY},
	}
	list := append(make([]keyword, 0, 2*len(catalog.Entries())), own...)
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

// Prepare builds the automaton ahead of the first search.
func Prepare() { keywords() }

// followKeywords reads the text once and hands each keyword to its detector.
func (p *pass) followKeywords() {
	a := keywords()
	for at, state := 0, uint16(0); at < len(p.text); {
		at, state = a.advance(p.text, at, state)
		for _, index := range a.ending[state] {
			k := &a.keywords[index]
			rest := k.text[min(len(k.text), stem):]
			if end := at + len(rest); end <= len(p.text) && strings.EqualFold(string(p.text[at:end]), rest) {
				p.follow(k.trigger, at, end)
			}
		}
	}
	p.closeWindows()
}

// follow takes a keyword that ends at `at`. Those of one rule come in the order of their stems' ends.
func (p *pass) follow(t trigger, stemEnd, at int) {
	switch {
	case t >= 0:
		p.widen(int(t), stemEnd)
	case t == onArmor:
		p.armoredKey(at)
	case t == onPuTTY:
		p.puttyKey(at)
	case p.tokensOnly:
	case t == onName:
		p.named(at)
	case t == onScheme:
		p.authorization(at)
	case t == onURL:
		p.urlPassword(at)
	case t == onDataSource:
		p.dataSource(at)
	case t == onNetrc:
		p.strayNetrc(at)
	case t == onJWK:
		p.webKey(at)
	}
}

// automaton is an Aho-Corasick matcher, blind to ASCII case, with every
// transition in one table. It is built at each start, so it is kept small: it
// finds only the stem of each keyword, and the rest is compared on a hit.
type automaton struct {
	class [256]uint8
	// next is indexed by state<<classBits | class.
	next []uint16
	// ending lists for each state the keywords whose stem ends there.
	ending   [][]uint16
	keywords []keyword
}

const (
	stem      = 5
	classBits = 6
	// accepting is set in a transition to a state in which a stem ends.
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
	a := &automaton{keywords: list}
	// The trie, as first-child and next-sibling links.
	type node struct {
		child, sibling, fallback uint16
		class                    uint8
	}
	size := 1 + stem*len(list)
	trie, classes := make([]node, 1, size), uint8(0)
	a.ending = make([][]uint16, size)
	for i, k := range list {
		state := uint16(0)
		for _, b := range []byte(k.text[:min(len(k.text), stem)]) {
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
		a.ending[state] = append(a.ending[state], uint16(i))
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
			a.ending[child] = append(a.ending[child], a.ending[n.fallback]...)
			if edges[n.class] = child; len(a.ending[child]) > 0 {
				edges[n.class] |= accepting
			}
			queue = append(queue, child)
		}
	}
	return a
}
