package card_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
	"github.com/diffledger/diffledger/internal/cardtest"
)

// The files in testdata stand for cards that released versions stored. None is ever edited.
func TestStoredCardsOpenWhole(t *testing.T) {
	names, _ := filepath.Glob("testdata/version-*.json")
	if len(names) != card.Version {
		t.Fatalf("want a stored card of each of %d versions, have %v", card.Version, names)
	}
	for _, name := range names {
		stored, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var c card.Card
		var compact bytes.Buffer
		if err := errors.Join(cardtest.Validate(stored), json.Unmarshal(stored, &c), json.Compact(&compact, stored)); err != nil {
			t.Fatal(err)
		}
		if again, err := json.Marshal(c); err != nil || string(again) != compact.String() {
			t.Errorf("%s came back as\n%s", name, again)
		}
	}
}

type schemaNode struct {
	Properties map[string]schemaNode
	Items      *schemaNode
}

func TestSchemaHasEveryField(t *testing.T) {
	var root schemaNode
	if err := json.Unmarshal([]byte(card.Schema()), &root); err != nil {
		t.Fatal(err)
	}
	var compare func(reflect.Type, schemaNode)
	compare = func(typ reflect.Type, node schemaNode) {
		if node.Items != nil {
			node = *node.Items
		}
		if typ.Kind() == reflect.Slice || typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		if typ.Kind() != reflect.Struct {
			return
		}
		stored := slices.DeleteFunc(slices.Collect(typ.Fields()), func(f reflect.StructField) bool { return f.Tag.Get("json") == "-" })
		if len(stored) != len(node.Properties) {
			t.Errorf("%s has %d fields, and its schema %d", typ, len(stored), len(node.Properties))
		}
		for _, field := range stored {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if _, ok := node.Properties[name]; !ok {
				t.Errorf("the schema of %s lacks %q", typ, name)
			}
			compare(field.Type, node.Properties[name])
		}
	}
	compare(reflect.TypeFor[card.Card](), root)
}

func TestSchemaRefusesAPassThatIsNone(t *testing.T) {
	stored, err := os.ReadFile("testdata/version-1.json")
	if err != nil {
		t.Fatal(err)
	}
	for old, bad := range map[string]string{`"pass":false`: `"pass":true`, `"verdict":"fail"`: `"verdict":"pass"`, `"fix":"what to do"`: `"fix":""`} {
		if cardtest.Validate(bytes.Replace(stored, []byte(old), []byte(bad), 1)) == nil {
			t.Errorf("a card with %s is valid", bad)
		}
	}
}

func TestExitCode(t *testing.T) {
	aborted := card.Card{Verdict: card.Pass, Pass: true}
	aborted.Abort("upload", errors.New("no room"))
	drifted := card.Card{Verdict: card.Fail, Findings: []card.Finding{{Rule: "staged-drift"}}}
	for want, cards := range [][]card.Card{{{Verdict: card.Pass}}, {{}, aborted}, {{Verdict: card.Fail}}, {{Verdict: card.NeedsHuman}}, {drifted}} {
		for _, c := range cards {
			if got := c.ExitCode(); got != want {
				t.Errorf("%+v exits %d, want %d", c, got, want)
			}
		}
	}
}
