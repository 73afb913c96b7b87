package secret

import (
	"cmp"
	"slices"

	"github.com/diffledger/diffledger/gate/internal/secret/detect"
)

// Limits on what is remembered, so that a change made of secrets has bounded
// memory. Past them the scan errs toward reporting.
const (
	maxSightings = 50_000
	maxRemovals  = 500_000
)

// ledger gathers observations and decides which secrets are new.
//
// A secret is old if it was in the base, and a removal is the evidence: one by
// the change as a whole, or one by a commit before any commit had added it. A
// commit's removal never excuses the change as a whole, nor an earlier commit.
type ledger struct {
	Options
	series    series
	sightings []sighting
	// These hold the least rank at which each secret is removed: by the change
	// as a whole, and by a commit.
	removedNet, removedByCommit map[fingerprint]int
	// movedBy holds each removal by a commit.
	movedBy map[removal]bool
	gaps    []gap
	// kept and dropped count sightings by class, so that no class crowds out another.
	kept, dropped [classes]int
}

// class is what a sighting would come to.
type class int

const (
	failing class = iota
	warning
	exempt
	classes
)

func newLedger(opts Options) *ledger {
	return &ledger{Options: opts, removedNet: map[fingerprint]int{}, removedByCommit: map[fingerprint]int{}, movedBy: map[removal]bool{}}
}

func (l *ledger) record(o observations) {
	for _, r := range o.removed {
		switch {
		case len(l.removedNet)+len(l.movedBy) >= maxRemovals:
		case r.commit == "":
			keepLeast(l.removedNet, r.secret, r.rank)
		default:
			keepLeast(l.removedByCommit, r.secret, r.rank)
			l.movedBy[r] = true
		}
	}
	for _, s := range o.added {
		if s.grade == detect.Shaped && !l.Strict {
			continue
		}
		if c := l.classOf(s); l.kept[c] < maxSightings {
			l.kept[c]++
			l.sightings = append(l.sightings, s)
		} else {
			l.dropped[c]++
		}
	}
	l.gaps = append(l.gaps, o.gaps...)
}

func keepLeast(ranks map[fingerprint]int, secret fingerprint, rank int) {
	if least, ok := ranks[secret]; !ok || rank < least {
		ranks[secret] = rank
	}
}

func (l *ledger) fails(s sighting) bool { return l.Strict || s.grade == detect.Certain }

func (l *ledger) classOf(s sighting) class {
	switch {
	case s.path != "" && l.Ignore.Match(s.path):
		return exempt
	case l.fails(s):
		return failing
	}
	return warning
}

// commitRank puts the change as a whole before its commits.
func (s sighting) commitRank() int {
	if s.commit == "" {
		return -1
	}
	return s.rank
}

// leak is a new secret in one file or message.
type leak struct {
	sighting
	// otherLines counts its further sightings there.
	otherLines int
	// commits are those that add it, oldest first.
	commits []string
}

// leaks lists the new secrets: each once for every file that holds it at the
// end or, if none does, for every file or message that held it on the way.
func (l *ledger) leaks() []*leak {
	type site struct {
		secret fingerprint
		path   string
		place  place
	}
	var leaks []*leak
	bySite := map[site]*leak{}
	// remaining has the leaks that the change ends with, unless their path is exempt.
	remaining := map[fingerprint]*leak{}
	fresh := l.newSightings()
	slices.SortStableFunc(fresh, func(a, b sighting) int { return cmp.Compare(a.commitRank(), b.commitRank()) })
	for _, wholeChange := range []bool{true, false} {
		for _, s := range fresh {
			if (s.commit == "") != wholeChange {
				continue
			}
			at := site{s.secret, s.path, s.place}
			known := bySite[at]
			if final := remaining[s.secret]; known == nil && !wholeChange && s.place != inMessage && final != nil && final.grade >= s.grade {
				known = final // The file has been renamed since.
			}
			switch {
			case known == nil:
				known = &leak{sighting: s}
				bySite[at], leaks = known, append(leaks, known)
			case s.grade > known.grade:
				known.sighting = s
			case s.commit == known.commit && s.line != known.line:
				known.otherLines++
			}
			if n := len(known.commits); !wholeChange && (n == 0 || known.commits[n-1] != s.commit) {
				known.commits = append(known.commits, s.commit)
			}
			if wholeChange && l.classOf(s) != exempt {
				remaining[s.secret] = known
			}
		}
	}
	return leaks
}

// newSightings leaves out those that are excused. A further removal can only excuse more.
func (l *ledger) newSightings() []sighting {
	firstAdded := map[fingerprint]int{}
	for _, s := range l.sightings {
		if s.commit != "" && s.place != inMessage {
			keepLeast(firstAdded, s.secret, s.rank)
		}
	}
	return slices.DeleteFunc(slices.Clone(l.sightings), func(s sighting) bool {
		rank, removed := l.removedNet[s.secret]
		switch {
		case s.place == inMessage: // A new place for it, even if the change takes it out of a file.
			return false
		case s.commit == "":
			return removed && (rank <= s.rank && l.series.inOrder() || !l.series.revisits(s.path, s.line))
		case removed || l.movedBy[removal{s.secret, s.commit, s.rank}]:
			return true
		}
		rank, removed = l.removedByCommit[s.secret]
		return removed && rank < firstAdded[s.secret]
	})
}
