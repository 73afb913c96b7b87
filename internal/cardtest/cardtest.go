// Package cardtest checks cards in tests.
package cardtest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/diffledger/diffledger/gate/card"
)

var schema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(card.Schema()))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("card.json", document); err != nil {
		return nil, err
	}
	return compiler.Compile("card.json")
})

// Validate holds a card's JSON to the published schema.
func Validate(data []byte) error {
	s, err := schema()
	if err != nil {
		return err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return s.Validate(document)
}

// Want checks that a card is valid and has this verdict and exactly these
// findings, in any order, each written "rule" or "rule path".
func Want(t testing.TB, c card.Card, verdict card.Verdict, findings ...string) {
	t.Helper()
	data, err := json.MarshalIndent(c, "", " ")
	if err == nil {
		err = Validate(data)
	}
	var got []string
	for _, f := range c.Findings {
		got = append(got, strings.TrimSuffix(string(f.Rule)+" "+f.Path, " "))
	}
	slices.Sort(got)
	if err != nil || c.Verdict != verdict || !slices.Equal(got, slices.Sorted(slices.Values(findings))) {
		t.Fatalf("got %s %q, want %s %q; schema: %v\n%s", c.Verdict, got, verdict, findings, err, data)
	}
}
