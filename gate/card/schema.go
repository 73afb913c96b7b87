package card

import _ "embed" // for the schema

//go:embed card.schema.json
var schema string

// Schema returns the JSON Schema of a card.
func Schema() string { return schema }
