// Package secret finds the credentials that a change brings, and masks
// credentials in whatever is shown or stored.
package secret

import (
	"bytes"
	"runtime"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/glob"
	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/secret/detect"
)

// Options are the policy's say in a scan.
type Options struct {
	// Strict fails anything shaped like a credential, placeholders too.
	Strict bool
	// Ignore holds patterns of paths and ids of findings.
	Ignore glob.Set
}

// Scanner scans one change. Add and Finish are called from one goroutine.
type Scanner struct {
	ledger *ledger
	pieces int
	// batch gathers small units into work worth a goroutine. Its last is kept
	// until the next piece shows whether it goes on.
	batch *batch
	// spare has the batches that have been scanned, whose memory is used again.
	spare []*batch
	// running has the batches in flight, oldest first. Their results are taken
	// in that order, so the card does not depend on which ends first.
	running []chan *batch
	noted   map[string]bool
	// postponed has what the batches so far replace. Once that has grown past
	// maxPostponed, it is searched as it comes.
	postponed     [][]former
	postponedSize int
	// netDone says that every piece of the change as a whole has been scanned.
	netDone bool
	err     error
}

const (
	batchBytes = 64 << 10
	// unitOverhead is what a unit weighs in a batch besides its content.
	unitOverhead = 128
	// margin is how much of its neighbours a piece is scanned with, so that a
	// secret is found whole wherever the reader cut.
	margin = 8 << 10
	// maxWorkers bounds memory. One reader cannot feed more.
	maxWorkers = 32
	// maxPostponed is how many bytes are kept in the hope that they need no search.
	maxPostponed = 8 << 20
)

// NewScanner starts a scan. It loads nothing until there is text to scan.
func NewScanner(opts Options) *Scanner {
	return &Scanner{ledger: newLedger(opts), batch: new(batch), noted: map[string]bool{}}
}

// Add takes the next piece of the change. It is a change.Sink, and blocks
// while every core is busy.
func (s *Scanner) Add(p change.Piece) {
	s.ledger.series.follow(p)
	if s.pieces++; p.Commit == "" {
		p.Rank = s.pieces
	}
	next := unit{Piece: p}
	if p.Kind != change.Hunk && !p.Continues {
		next.Line = 1
	}
	if units := s.batch.units; len(units) > 0 && p.Continues && p.Kind == units[len(units)-1].Kind && p.Kind != change.Unread {
		overlap(&units[len(units)-1], &next)
	}
	if s.batch.size >= batchBytes {
		s.dispatch()
	}
	s.batch.add(next)
}

// overlap repeats the end of one piece at the start of the next. Secrets that
// start in the last margin become the next piece's to report.
func overlap(last, next *unit) {
	cut := func(back int) int {
		if last.Kind == change.Hunk {
			return lineAfter(last.Data, len(last.Data)-back)
		}
		return max(0, len(last.Data)-back)
	}
	from, handover := cut(2*margin), max(cut(margin), last.head)
	last.tail, next.head = len(last.Data)-handover, handover-from
	if last.Kind == change.Hunk {
		_, repeated := measure(last.Data[from:], '+')
		next.Line -= repeated
	} else {
		next.Line = last.Line + bytes.Count(last.Data[:from], newline)
	}
	next.Data = slices.Concat(last.Data[from:], next.Data)
}

// dispatch starts the scan of the batch, and begins another.
func (s *Scanner) dispatch() {
	inFlight := min(2*runtime.GOMAXPROCS(0), maxWorkers)
	if s.batch.size > 16*change.PieceSize {
		inFlight = 0 // One enormous line at a time.
	}
	full, done := s.batch, make(chan *batch, 1)
	full.postpone = s.mayPostpone()
	go func() {
		full.scan()
		done <- full
	}()
	s.running = append(s.running, done)
	s.await(inFlight)
	s.begin()
}

func (s *Scanner) mayPostpone() bool { return max(s.postponedSize, s.batch.size) <= maxPostponed }

func (s *Scanner) begin() {
	if last := len(s.spare) - 1; last >= 0 {
		s.batch, s.spare = s.spare[last], s.spare[:last]
	} else {
		s.batch = new(batch)
	}
}

// await takes results until no more than n batches are in flight.
func (s *Scanner) await(n int) {
	for ; len(s.running) > n; s.running = s.running[1:] {
		s.take(<-s.running[0])
	}
}

func (s *Scanner) take(b *batch) {
	if s.err == nil {
		s.err = b.err
	}
	for _, f := range b.postponed {
		s.postponedSize += len(f.text) + unitOverhead
	}
	s.postponed = append(s.postponed, slices.Clone(b.postponed))
	if s.postponedSize > maxPostponed {
		s.catchUp(anyPath)
		s.postponed = nil
	}
	s.ledger.record(b.seen)
	for _, path := range b.noted {
		s.noted[path] = true
	}
	b.reset()
	s.spare = append(s.spare, b)
}

// catchUp searches what has been postponed in the paths that are wanted.
func (s *Scanner) catchUp(wanted func(path string) bool) {
	defer contain(&s.err)
	for i, formers := range s.postponed {
		var late observations
		s.postponed[i] = slices.DeleteFunc(formers, func(f former) bool {
			if wanted(f.path) {
				late.scanFormer(&f)
			}
			return wanted(f.path)
		})
		s.ledger.record(late)
	}
}

func anyPath(string) bool { return true }

// findExcuses searches as much of what was postponed as the sightings need. An
// old secret has nearly always been removed from the file that it is seen in.
func (s *Scanner) findExcuses() {
	sighted := map[string]bool{}
	for _, seen := range s.ledger.sightings {
		sighted[seen.path] = true
	}
	s.catchUp(func(path string) bool { return sighted[path] })
	if len(s.ledger.newSightings()) > 0 {
		s.catchUp(anyPath)
	}
}

// drain scans all that has been added.
func (s *Scanner) drain() {
	s.batch.postpone = s.mayPostpone()
	s.batch.scan()
	s.await(0)
	s.take(s.batch)
	s.begin()
}

// IsClean reports whether the change as a whole, all of which has been added,
// has nothing of note in what it adds to a file or in the file's name. What it
// removes needs no second reading, since that excuses a secret in every commit.
func (s *Scanner) IsClean(path string) bool {
	if !s.netDone {
		s.drain()
		s.netDone = true
	}
	return !s.noted[path] && len(detect.FindTokens([]byte(path))) == 0
}

// Finish waits for the scan and reports what is new. It must be called even
// if the change could not be read to its end.
func (s *Scanner) Finish(c change.Change) (rule.Result, error) {
	s.drain()
	if len(s.ledger.sightings) > 0 {
		s.ledger.series.finish(c.Files)
	}
	s.ledger.record(scanNames(c.Files))
	if s.findExcuses(); s.err != nil {
		return rule.Result{}, s.err
	}
	return s.ledger.report(c.Subject), nil
}
