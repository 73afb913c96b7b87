package secret

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/gate/internal/change"
	"github.com/diffledger/diffledger/gate/internal/secret/detect"
	"github.com/diffledger/diffledger/internal/text"
)

// unit is a piece, with what it shares with its neighbours. Where it is of the
// change as a whole, its Rank is its place among the pieces.
type unit struct {
	change.Piece
	// A secret that starts in the first head or the last tail bytes of Data is a neighbour's.
	head, tail int
}

// fingerprint stands for a secret, which is not kept.
type fingerprint [16]byte

func fingerprintOf(value []byte) fingerprint {
	sum := sha256.Sum256(value)
	return fingerprint(sum[:len(fingerprint{})])
}

// place says what holds a secret.
type place int

const (
	inContent place = iota
	inMessage
	inName
)

// sighting is one secret at one place. Commit is empty for the change as a whole.
type sighting struct {
	secret         fingerprint
	commit, path   string
	line, rank     int
	place          place
	grade          detect.Grade
	kind, encoding string
	// setting is zero unless the secret is guessable. firstWord is what release 1 may have taken for it.
	setting, firstWord fingerprint
}

// removal is a secret that a commit, or the change as a whole, takes away.
type removal struct {
	secret fingerprint
	commit string
	rank   int
}

// gap is content that could not be scanned.
type gap struct {
	commit, path, cause string
	// withheld marks content that the change holds, and that its size or its packing kept from being scanned.
	withheld bool
}

// observations are what a batch of pieces showed.
type observations struct {
	added   []sighting
	removed []removal
	gaps    []gap
}

// count leaves out the removals.
func (o *observations) count() int { return len(o.added) + len(o.gaps) }

// scan searches what a unit brings. It overwrites a hunk.
func (o *observations) scan(u *unit) {
	if u.Commit != "" && u.Line == 1 && (u.Kind == change.Blob && len(u.Data) > 0 || u.Kind == change.Hunk && !hasMark(u.Data, '-') && !hasMark(u.Data, ' ')) {
		o.addName(u) // A commit may have added this file, and another renamed it.
	}
	switch u.Kind {
	case change.Hunk:
		o.scanHunk(u)
	case change.Blob:
		o.scanBlob(u)
	case change.Message:
		o.scanWhole(u, inMessage)
	case change.Unread:
		o.gaps = append(o.gaps, gap{u.Commit, u.Path, string(u.Data), bytes.Contains(u.Data, []byte("larger than"))})
	}
}

func (o *observations) scanHunk(u *unit) {
	if !hasMark(u.Data, '+') {
		return
	}
	head, _ := measure(u.Data[:u.head], '+')
	tail, _ := measure(u.Data[len(u.Data)-u.tail:], '+')
	now := sideOf(u.Data[:0], u.Data, '+')
	if bytes.HasPrefix(now.text, []byte("version https://git-lfs.")) {
		o.gaps = append(o.gaps, gap{u.Commit, u.Path, "its content is in Git LFS", false})
	}
	matches := detect.Find(u.Path, now.text)
	if u.Line > 1 && u.head == 0 && u.tail == 0 {
		detect.PlaceKeyBody(u.Path, now.text, matches)
	}
	o.addAll(u, now, span{head, len(now.text) - tail}, matches, inContent)
}

// scanWhole scans a piece all of which is new.
func (o *observations) scanWhole(u *unit, where place) {
	all := side{text: u.Data, changed: []span{{0, len(u.Data)}}}
	o.addAll(u, all, span{u.head, len(u.Data) - u.tail}, detect.Find(u.Path, u.Data), where)
}

// addAll records the matches that start in own and touch a changed line.
func (o *observations) addAll(u *unit, s side, own span, matches []detect.Match, where place) {
	hidden := make([]span, len(matches))
	for i, m := range matches {
		hidden[i] = span{m.Start, m.End}
	}
	hidden = merge(hidden)
	matches = slices.DeleteFunc(matches, func(m detect.Match) bool {
		_, changed := s.firstChange(m.Start, m.End)
		return !changed || m.Grade == detect.Unplaced
	})
	lines := lineCounter{text: s.text, line: u.Line}
	for _, m := range detect.Distinct(matches) {
		if m.Start < own.start || m.Start >= own.end {
			continue
		}
		at, _ := s.firstChange(m.Start-m.Lead, m.End)
		seen := sighting{
			secret: fingerprintOf([]byte(m.Value)), commit: u.Commit, rank: u.Rank, path: u.Path, line: lines.lineOf(at),
			place: where, grade: m.Grade, kind: m.Kind, encoding: m.Encoding, firstWord: fingerprintOf([]byte(m.FirstWord())),
		}
		if m.Guessable() {
			seen.setting = settingOf(s.text, m, hidden)
		}
		o.added = append(o.added, seen)
	}
}

func (o *observations) scanBlob(u *unit) {
	o.scanWhole(u, inContent)
	if u.Continues {
		return
	}
	if detect.IsKeyStore(u.Path, u.Data) {
		o.added = append(o.added, sighting{
			secret: fingerprintOf(u.Data), commit: u.Commit, rank: u.Rank, path: u.Path, grade: detect.Certain, kind: "a store of private keys",
		})
	}
	o.scanArchives(u)
}

// scanArchives searches the files inside a blob.
func (o *observations) scanArchives(u *unit) {
	crowded := false
	err := unpack(u.Path, u.Data, func(name string, content []byte) {
		first, all := len(o.added), span{0, len(content)}
		if crowded = first > maxSightings; crowded {
			return
		}
		o.addAll(u, side{text: content, changed: []span{all}}, all, detect.Find(name, content), inContent)
		for i := first; i < len(o.added); i++ {
			o.added[i].line, o.added[i].encoding = 0, "the packed file "+text.Clip(Mask(name), 200)
		}
	})
	if crowded {
		o.gaps = append(o.gaps, gap{u.Commit, u.Path, "it holds more values that look like credentials than can be told apart", true})
	} else if err != nil {
		o.gaps = append(o.gaps, gap{u.Commit, u.Path, err.Error(), true})
	}
}

// scanNames looks for tokens in the names that the change brings.
func scanNames(files []change.File) observations {
	var o observations
	for _, f := range files {
		oldName := f.OldPath
		if f.Status == card.Deleted || f.Status == card.Modified {
			oldName = f.Path
		} else {
			o.addName(&unit{Piece: change.Piece{Path: f.Path}})
		}
		for _, m := range detect.FindTokens([]byte(oldName)) {
			o.removed = append(o.removed, removal{secret: fingerprintOf([]byte(m.Value))})
		}
	}
	return o
}

func (o *observations) addName(u *unit) {
	for _, m := range detect.Distinct(detect.FindTokens([]byte(u.Path))) {
		if m.Grade == detect.Certain {
			o.added = append(o.added, sighting{
				secret: fingerprintOf([]byte(m.Value)), commit: u.Commit, rank: u.Rank, path: u.Path,
				place: inName, grade: m.Grade, kind: m.Kind, encoding: m.Encoding,
			})
		}
	}
}
