package secret

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"sort"

	"github.com/diffledger/diffledger/gate/internal/rule"
	"github.com/diffledger/diffledger/gate/internal/secret/detect"
)

// settingOf stands for a guessable secret in its finding's id, since a hash of
// the secret would confirm a guess. It is what leads up to the secret on its
// line, with every secret left out. hidden has those, merged.
func settingOf(text []byte, m detect.Match, hidden []span) fingerprint {
	const enough = 200
	start := max(0, m.Start-enough)
	start += bytes.LastIndexByte(text[start:m.Start], '\n') + 1
	first := sort.Search(len(hidden), func(i int) bool { return hidden[i].end > start })
	last := sort.Search(len(hidden), func(i int) bool { return hidden[i].start >= m.Start })
	lead := appendMasked(nil, text, span{start, m.Start}, hidden[first:max(first, last)])
	return fingerprintOf(append(bytes.Join(bytes.Fields(lead), nil), m.Kind...))
}

// namer gives each leak its finding's id. It counts the guessable secrets that
// have one setting in one file, so that an exemption of one is none of the next.
type namer map[string]int

func (n namer) finding(r rule.Rule, k *leak) rule.Finding {
	byValue := func(f fingerprint) string { return fmt.Sprint(k.place, hex.EncodeToString(f[:])) }
	h := rule.Hit{Path: k.path, Line: k.lineInFile(), Content: byValue(k.secret), Message: k.message(), Fix: k.fix()}
	h.Former = []string{h.Content, byValue(k.firstWord)}
	if k.setting != (fingerprint{}) {
		setting := byValue(k.setting)
		n[k.path+setting]++
		h.Content = fmt.Sprint("setting ", setting, " ", n[k.path+setting])
	}
	f := r.Finding(h)
	// An earlier release may have been more or less sure of the same secret.
	for _, content := range h.Former {
		for _, other := range []rule.Rule{rule.SecretPattern, rule.SecretSuspected} {
			if other.ID != r.ID {
				f.FormerIDs = append(f.FormerIDs, rule.FindingID(other.ID, h.Path, content))
			}
		}
	}
	return f
}
