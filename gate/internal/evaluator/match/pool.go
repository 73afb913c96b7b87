package match

import "github.com/diffledger/diffledger/gate/internal/evaluator/facts"

// keys returns the hashes by which an assertion finds its counterpart in one round.
type keys func(*facts.Assertion) []uint64

// pool hands out each entry of a list of assertions once, by any of its keys.
type pool struct {
	all     []*facts.Assertion
	taken   []bool
	waiting map[uint64][]int
}

func newPool(all []*facts.Assertion, keysOf keys) *pool {
	p := &pool{all: all, taken: make([]bool, len(all)), waiting: map[uint64][]int{}}
	for i, a := range all {
		for _, key := range keysOf(a) {
			p.waiting[key] = append(p.waiting[key], i)
		}
	}
	return p
}

func (p *pool) take(keys ...uint64) *facts.Assertion {
	return p.takeIf(func(*facts.Assertion) bool { return true }, keys...)
}

// takeIf tries only the first few entries of each key, which keeps it quick.
func (p *pool) takeIf(fits func(*facts.Assertion) bool, keys ...uint64) *facts.Assertion {
	const tries = 32
	for _, key := range keys {
		queue := p.waiting[key]
		for len(queue) > 0 && p.taken[queue[0]] {
			queue = queue[1:]
		}
		p.waiting[key] = queue
		for _, i := range queue[:min(len(queue), tries)] {
			if !p.taken[i] && fits(p.all[i]) {
				p.taken[i] = true
				return p.all[i]
			}
		}
	}
	return nil
}

func (p *pool) rest() []*facts.Assertion {
	var rest []*facts.Assertion
	for i, a := range p.all {
		if !p.taken[i] {
			rest = append(rest, a)
		}
	}
	return rest
}
