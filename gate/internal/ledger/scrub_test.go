package ledger

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/diffledger/diffledger/gate/card"
)

// plant writes a word into every text of a value, and one item into every list.
func plant(t *testing.T, v reflect.Value, word string) {
	t.Helper()
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(word)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if !isOurs(v.Type().Field(i).Name) {
				plant(t, v.Field(i), word)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		plant(t, v.Elem(), word)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		plant(t, v.Index(0), word)
	case reflect.Map, reflect.Interface, reflect.Array:
		t.Errorf("scrub does not look into a %s", v.Type())
	default:
	}
}

func TestEveryTextOfACardIsMasked(t *testing.T) {
	var c card.Card
	plant(t, reflect.ValueOf(&c).Elem(), "hunter2")
	original, hide := c, func(s string) string { return strings.ReplaceAll(s, "hunter2", "[masked]") }
	scrub(&c, Masks{Text: hide, Name: hide})
	if printed, err := json.Marshal(c); err != nil || strings.Contains(string(printed), "hunter2") {
		t.Errorf("%s, %v", printed, err)
	}
	if original.Findings[0].Accepted.Reason != "hunter2" {
		t.Error("the ledger's own findings were changed")
	}
}
