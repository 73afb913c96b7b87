package detect

import (
	"bytes"
	"math"
	"slices"
	"strings"
)

// entropy is Shannon's, in bits a byte.
func entropy(s []byte) float64 {
	var counts [256]int
	for _, b := range s {
		counts[b]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			share := float64(n) / float64(len(s))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// pairRates says how often each letter is followed by each of a to z in English:
// 6 is as often as by chance, and each step doubles that. They were counted in
// the 5,055 words that the comments of at least two of Go's standard packages use.
var pairRates = [26]string{
	"07870461725979071989564462", // a
	"63237000631701610564621030", // b
	"80608128707722912748710050", // c
	"61259231830521611562641130", // d
	"84997764532879576998465842", // e
	"60007610800620700544601050", // f
	"50207156600436500652610032", // g
	"70018000700243710535501030", // h
	"76877771113789962788170507", // i
	"20004000000000300020400000", // j
	"30007020601204100060302020", // k
	"83369322903812840166641081", // l
	"85038100800362680053600010", // m
	"83888693825546743489563041", // n
	"56774561515789670977767321", // o
	"81338205702720870867611030", // p
	"00000000000100000111700000", // q
	"94669553905576840787655060", // r
	"72709417815542773189804060", // s
	"81539317900642730886603261", // t
	"66646550600768460777000202", // u
	"60008000700000500000200010", // v
	"60015005601204500541000200", // w
	"40505002500000260205210010", // x
	"02304000500245350253003002", // y
	"40017000400100300000001022", // z
}

// pairRate is below zero for two letters that follow each other less often than by chance.
func pairRate(a, b byte) int { return int(pairRates[upper(a)-'A'][upper(b)-'A']) - '6' }

// ReadsAsWords reports whether s is made of words, as identifiers and
// placeholders are.
func ReadsAsWords(s []byte) bool { return wordliness(s) >= 72 }

// isWorded is ReadsAsWords for where a mistake would excuse a provider's token.
func isWorded(s []byte) bool {
	share := wordliness(s)
	return share >= 88 || share >= 60 && (isPlaceholder(string(s)) || containsAny(strings.ToLower(string(s)), "token", "secret", "invalid"))
}

// wordliness is the percentage of common pairs among the neighbours in s. It
// is a third at most in a random token, and over four fifths in words.
func wordliness(s []byte) int {
	pairs, common := 0, 0
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		wordStarts := isLower(a) && isUpper(b) && i >= 3 && isLower(s[i-2]) && i+2 < len(s) && isLower(s[i+1]) && isLower(s[i+2])
		if wordStarts || !isLetter(a) && !isDigit(a) || !isLetter(b) && !isDigit(b) {
			continue
		}
		pairs++
		if isLetter(a) && isLetter(b) && (isUpper(a) || isLower(b)) && pairRate(a, b) >= -1 {
			common++
		}
	}
	return common * 100 / max(pairs, 1)
}

// isFiller reports whether most of s is one character repeated, or s spells out the alphabet.
func isFiller(s []byte) bool {
	return 2*stepped(s, 0) > len(s) || bytes.Contains(bytes.ToLower(s), []byte("abcdefghijklmnopqrstuvwxyz"))
}

// isCounting reports whether most of s counts up, as in "1234567890abcdef", or repeats.
func isCounting(s []byte) bool { return 2*(stepped(s, 1)+stepped(s, 0)) > len(s) }

// stepped counts the bytes in runs of four or more that rise by step.
func stepped(s []byte, step byte) int {
	total := 0
	for start := 0; start < len(s); {
		end := start + 1
		for end < len(s) && upper(s[end]) == upper(s[end-1])+step {
			end++
		}
		if end-start >= 4 {
			total += end - start
		}
		start = end
	}
	return total
}

// LooksRandom reports whether s could have come from a generator of tokens:
// enough of it is left when its words and numbers are taken out.
func LooksRandom(s []byte) bool {
	const enough = 12
	if len(s) < enough || tokenChars.skip(s, 0) < len(s) {
		return false
	}
	random := 0
	for at := 0; at < len(s); at++ {
		part := s[at:base64Chars.skip(s, at)]
		if slices.ContainsFunc(part, isLetter) && (slices.ContainsFunc(part, isDigit) || len(part) >= 2*enough) && wordliness(part) < 60 {
			random += len(part)
		}
		at += len(part)
	}
	return random >= enough && entropy(s) >= 3 && !isCounting(s)
}

// noise counts the letters and digits of s that no word, abbreviation or plain number accounts for.
func noise(s []byte) int {
	total := 0
	for at := 0; at < len(s); at++ {
		end := alphanumeric.skip(s, at)
		part := s[at:end]
		// What stands between separators may be an abbreviation or a number. Between other punctuation it is noise.
		separated := (at == 0 || separatorChars[s[at-1]]) && (end == len(s) || separatorChars[s[end]])
		if at = end; separated && (len(part) <= 3 || !slices.ContainsFunc(part, isLetter)) {
			continue
		}
		total += noiseOfPart(part)
	}
	return total
}

// noiseOfPart is noise for a run of letters and digits. Among many scraps of one or two letters, a word is an accident.
func noiseOfPart(part []byte) int {
	inWords, words, scraps := 0, 0, 0
	for at := 0; at < len(part); {
		if !isLetter(part[at]) {
			at++
			continue
		}
		end := wordEnd(part, at)
		if isWord(part[at:end]) {
			inWords, words = inWords+end-at, words+1
		} else if end-at <= 2 {
			scraps++
		}
		at = end
	}
	if scraps > words+1 || scraps > words && 3*inWords < 2*len(part) {
		return len(part)
	}
	return len(part) - inWords
}

// isForeignWord recognises a capitalised word of any language that is written with these letters, as a translated label is.
func isForeignWord(s []byte) bool {
	vowels := 0
	for _, b := range s {
		if strings.IndexByte("aeiouy", b|0x20) >= 0 {
			vowels++
		}
	}
	return isUpper(s[0]) && isLower(s[len(s)-1]) && wordEnd(s, 0) == len(s) && 4*vowels >= len(s)
}

// isWord judges a run of letters by its pairs. It takes 99% of words of eight letters, and 6% of random ones.
func isWord(run []byte) bool {
	sum := 0
	for i := 1; i < len(run); i++ {
		sum += pairRate(run[i-1], run[i])
	}
	return len(run) >= 3 && 2*sum >= 1-len(run)
}

// isNoisy reports whether most of s is noise. Unlike LooksRandom it takes short values and punctuation.
func isNoisy(s []byte) bool {
	if !isPrintable(s) || bytes.ContainsAny(s, " \t") || !slices.ContainsFunc(s, isLetter) || isForeignWord(s) {
		return false
	}
	n, marks := noise(s), 0
	for _, b := range s {
		if !alphanumeric[b] && !separatorChars[b] {
			marks++
		}
	}
	return n >= 5 && n+marks >= 6 && 100*(n+marks) >= 58*len(s) && 2*marks <= len(s) && entropy(s) >= 2.2
}

// mixesClasses reports whether s has letters with digits or symbols, and is no identifier of several words.
func mixesClasses(s []byte) bool {
	symbols := bytes.ContainsAny(s, "!@#$%^&*")
	return slices.ContainsFunc(s, isLetter) && (symbols || slices.ContainsFunc(s, isDigit)) &&
		(alphanumeric.skip(s, 0) == len(s) || slices.ContainsFunc(s, isUpper) && slices.ContainsFunc(s, isLower) && !bytes.ContainsAny(s, "./:<{"))
}
