// Package builtin decodes the data files that are built into the program.
package builtin

import (
	"bytes"

	"go.yaml.in/yaml/v3"
)

// Decode reads YAML into a value, and refuses a key that its type lacks. The
// policy's library would copy the whole file for each value that decodes itself.
func Decode[T any](data []byte, into *T) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	return decoder.Decode(into)
}
