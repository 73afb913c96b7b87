package text

import (
	"fmt"
	"strings"
)

// Unknown words the error for a word that is not among the valid ones. It
// names the nearest, and lists them all if they are few.
func Unknown[Word ~string](what string, got Word, valid []Word) string {
	message := fmt.Sprintf("unknown %s %q", what, Clip(string(got), 80))
	if len(valid) == 0 {
		return message + "; there are none"
	}
	typed := strings.ToLower(Clip(string(got), 80))
	nearest, words := valid[0], make([]string, len(valid))
	for i, w := range valid {
		if words[i] = string(w); gap(typed, string(w)) < gap(typed, string(nearest)) {
			nearest = w
		}
	}
	message += fmt.Sprintf("; did you mean %q?", nearest)
	if len(valid) <= 20 {
		message += " (valid: " + strings.Join(words, ", ") + ")"
	}
	return message
}

// gap takes a word that was cut short for as near as one typing mistake.
func gap(typed, valid string) int {
	if strings.HasPrefix(valid, typed) {
		return 1
	}
	return distance(typed, valid)
}

// distance is the least number of bytes to insert, delete or replace.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
