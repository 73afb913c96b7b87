package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tree"
	"github.com/diffledger/diffledger/internal/text"
)

const (
	// minKey is the length below which a key is a stand-in for a server that
	// needs none, and hiding it would only garble ordinary words.
	minKey = 4
	// minWord and maxWords bound the words that a masker remembers.
	minWord, maxWords = 8, 10_000
)

// masker keeps secrets out of the prompt, and out of what comes back.
type masker struct {
	masks tree.Masks
	key   string
	// words were masked in the change's files. A reviewer that read the files
	// themselves can repeat one in prose, where no rule would know it.
	words    map[string]bool
	replacer *strings.Replacer
}

// lines masks a version whole, since the line that marks a secret may lie
// outside the lines that are shown.
func (m *masker) lines(v *tree.Version) []string {
	if v == nil {
		return nil
	}
	masked := strings.Split(m.masks.MaskFile(v.Path, v.Text), "\n")[:len(v.Lines())]
	for i, line := range v.Lines() {
		if line != masked[i] {
			m.remember(line, masked[i])
		}
	}
	return masked
}

func (m *masker) remember(line, masked string) {
	kept := words(masked)
	for word := range words(line) {
		if !kept[word] && len(m.words) < maxWords {
			m.words[word], m.replacer = true, nil
		}
	}
}

func words(line string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`=:,;@()<>\\", r) }) {
		if len(word) >= minWord {
			set[word] = true
		}
	}
	return set
}

func (m *masker) nameOf(path string) string {
	return strings.ToValidUTF8(m.masks.MaskName(path), "\uFFFD")
}

// hide masks the key and every other secret in text from the reviewer's side.
func (m *masker) hide(foreign string) string {
	if len(m.key) >= minKey {
		foreign = strings.ReplaceAll(foreign, m.key, "[review key]")
	}
	if m.replacer == nil {
		var pairs []string
		// In reverse order, a word comes before any that is its prefix.
		for _, word := range slices.Backward(slices.Sorted(maps.Keys(m.words))) {
			pairs = append(pairs, word, "[masked]")
		}
		m.replacer = strings.NewReplacer(pairs...)
	}
	return m.replacer.Replace(m.masks.Mask(foreign))
}

// sentence makes such text fit for a message: masked, on one line and short.
func (m *masker) sentence(foreign string, limit int) string {
	return cmp.Or(text.Clip(squeeze(m.hide(foreign)), limit), "(no text)")
}

// quote marks the words as the reviewer's, since an agent acts on findings.
func (m *masker) quote(foreign string) string { return `"` + m.sentence(foreign, maxProse) + `"` }
