// Package coverage reads which lines the tests ran. Its input is untrusted, and
// takes time and memory in proportion to its size, whatever it holds.
package coverage

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/document"
	"github.com/diffledger/diffledger/gate/internal/policy"
)

// MaxSize is the most bytes of coverage that are read, once decoded.
const MaxSize = 128 << 20

// Record is what a tool says of one file.
type Record struct {
	// Path is as the tool spells it, and Roots are the folders that it may start from.
	Path  string
	Roots []string
	// ByPackage marks a path that is made from the package that the file declares, whatever its folder.
	ByPackage bool
	spans     []span
}

// span is the lines first to last.
type span struct {
	first, last int32
	ran         bool
}

// Parse reads one report of a format, or several that were joined.
func Parse(data []byte, format policy.CoverageFormat) ([]*Record, error) {
	decoded, err := document.ReadReport(data, MaxSize)
	if err != nil {
		return nil, err
	}
	var records []*Record
	switch format {
	case policy.LCOV:
		records, err = parseTrace(decoded)
	case policy.GoProfile:
		records, err = parseProfile(decoded)
	case policy.Cobertura, policy.JaCoCo:
		records, err = parseXML(decoded, format)
	}
	if err == nil && len(records) == 0 {
		err = errors.New("it names no source file")
	}
	return records, err
}

var errNumber = errors.New("a line or a count is no number")

// add notes some lines from the texts of their numbers. Tools write counts as 1.2e+06, and let them overflow below zero.
func (r *Record) add(first, last, count string) error {
	from, err1 := strconv.ParseInt(strings.TrimSpace(first), 10, 32)
	to, err2 := strconv.ParseInt(strings.TrimSpace(last), 10, 32)
	times, err3 := strconv.ParseFloat(strings.TrimSpace(count), 64)
	if err1 != nil || err2 != nil || err3 != nil {
		return errNumber
	}
	if 0 < from && from <= to && !math.IsNaN(times) {
		r.spans = append(r.spans, span{int32(from), int32(to), times != 0})
	}
	return nil
}

// State is what is known of one line.
type State uint8

// The states. A line is Unlisted where the tool sees nothing to run on it.
const (
	Unlisted State = iota
	Missed
	Ran
)

// Lines has a file's states by the number of the line. It is nil for a file that was not measured.
type Lines []State

// At returns the state of a line.
func (l Lines) At(line int) State {
	if line < 0 || line >= len(l) {
		return Unlisted
	}
	return l[line]
}

// linesOf joins the records of a file of some lines. A line ran if any part of it did, in any of them.
func linesOf(records []*Record, count int) Lines {
	// furthest has, for each state and line, the last line of the spans that start there.
	var furthest [Ran + 1][]int32
	furthest[Missed], furthest[Ran] = make([]int32, count+1), make([]int32, count+1)
	for _, r := range records {
		for _, s := range r.spans {
			ends := furthest[Missed]
			if s.ran {
				ends = furthest[Ran]
			}
			if int(s.first) <= count {
				ends[s.first] = max(ends[s.first], s.last)
			}
		}
	}
	lines := make(Lines, count+1)
	for _, state := range []State{Missed, Ran} {
		for line, end := 1, int32(0); line <= count; line++ {
			if end = max(end, furthest[state][line]); line <= int(end) {
				lines[line] = state
			}
		}
	}
	return lines
}
