package secret

import (
	"github.com/diffledger/diffledger/gate/internal/secret/detect"
)

// Limits on what is remembered, so that a change made of secrets has bounded
// memory. Past them the scan errs toward reporting.
const (
	maxSightings = 50_000
	maxRemovals  = 1_000_000
)

// ledger gathers observations and decides which secrets are new.
//
// A secret is old where the diff that adds it also removes it: it has moved.
// What the change as a whole removes was in the base, so that is old in every
// commit too. What one commit removes excuses nothing outside that commit, for
// an earlier commit of the change may have added it.
type ledger struct {
	Options
	sightings []sighting
	removed   map[removal]bool
	gaps      []gap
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
	return &ledger{Options: opts, removed: map[removal]bool{}}
}

func (l *ledger) record(o observations) {
	for _, r := range o.removed {
		if len(l.removed) < maxRemovals {
			l.removed[r] = true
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

// leak is a new secret in one file or message.
type leak struct {
	sighting
	// otherLines counts its further sightings there.
	otherLines int
	// commits are those that add it, in the order read.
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
	for _, wholeChange := range []bool{true, false} {
		for _, s := range l.sightings {
			if (s.commit == "") != wholeChange || l.isOld(s) {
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

func (l *ledger) isOld(s sighting) bool {
	// A message is a new place for a secret even if the change removes it from a file.
	return s.place != inMessage && (l.removed[removal{s.secret, ""}] || l.removed[removal{s.secret, s.commit}])
}
