package layers

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/diffledger/diffledger/internal/lazy"
)

// stringsAt returns the strings at these dotted keys of a decoded manifest.
// Manifests allow a string, a list or a table in one place, hence no struct.
func stringsAt(manifest any, keys ...string) []string {
	var found []string
	for _, key := range keys {
		for _, value := range valuesAt(manifest, strings.Split(key, ".")) {
			if s, ok := value.(string); ok {
				found = append(found, s)
			}
		}
	}
	return found
}

// valuesAt follows keys through tables and lists. The key "*" is every key.
func valuesAt(value any, keys []string) []any {
	var found []any
	if list, ok := value.([]any); ok {
		for _, item := range list {
			found = append(found, valuesAt(item, keys)...)
		}
		return found
	}
	if len(keys) == 0 {
		return []any{value}
	}
	table, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if keys[0] == key || keys[0] == "*" {
			found = append(found, valuesAt(table[key], keys[1:])...)
		}
	}
	return found
}

const jsonString = `("(?:[^"\\]|\\.)*")`

var (
	jsonComment   = lazy.Compile(jsonString + `|//.*|/\*(?s:.*?)\*/`)
	trailingComma = lazy.Compile(jsonString + `|,\s*([}\]])`)
)

// decodeJSON reads JSON that may have comments and trailing commas. A field of
// another type than expected is left empty.
func decodeJSON[T any](f *files, name string) T {
	var into T
	f.decode(name, func(data []byte) error {
		if !json.Valid(data) {
			data = []byte(trailingComma.ReplaceAllString(jsonComment.ReplaceAllString(string(data), "$1"), "$1$2"))
		}
		err := json.Unmarshal(data, &into)
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
			return nil
		}
		return err
	})
	return into
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
