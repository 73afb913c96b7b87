package answers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/internal/evaluator/match/answers"
	"github.com/diffledger/diffledger/gate/internal/evaluator/tree/treetest"
	"github.com/diffledger/diffledger/internal/gittest"
)

// BenchmarkOf shows the cost of a function that has a branch for each of its tests. The rule's cases are in package rules.
func BenchmarkOf(b *testing.B) {
	for _, size := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			var branches, assertions strings.Builder
			for i := range size {
				fmt.Fprintf(&branches, "    if xs == [%d, 7, 9]:\n        return %d\n", i, i+16)
				fmt.Fprintf(&assertions, "    assert total([%d, 7, 9]) == %d\n", i, i+16)
			}
			change := treetest.Change(b,
				gittest.Files{"price.py": "def total(xs):\n    pass\n", "test_price.py": "from price import total\ndef test_total():\n" + assertions.String()},
				gittest.Files{"price.py": "def total(xs):\n" + branches.String()})
			for b.Loop() {
				if found := answers.Of(treetest.Facts(b, change)); len(found) != 1 {
					b.Fatalf("found %d answers, want 1", len(found))
				}
			}
		})
	}
}
