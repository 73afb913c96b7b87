package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
)

// object is a JSON object that keeps its order, and its values as they were written.
type object []member

type member struct {
	key   string
	value json.RawMessage
}

func (o *object) UnmarshalJSON(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return errors.New("it is not a JSON object")
	}
	for dec.More() {
		token, err := dec.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if o.index(key) >= 0 {
			return errors.New("the key " + string(encode(key)) + " is there twice")
		}
		m := member{key: key}
		if err := dec.Decode(&m.value); err != nil {
			return err
		}
		*o = append(*o, m)
	}
	return nil
}

func (o object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, m := range o {
		members[i] = slices.Concat(encode(m.key), []byte(":"), m.value)
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

func (o object) index(key string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.key == key })
}

// get decodes a key's value, and leaves into alone if there is none.
func get[T any](o object, key string, into *T) error {
	i := o.index(key)
	if i < 0 || string(o[i].value) == "null" {
		return nil
	}
	if json.Unmarshal(o[i].value, into) != nil {
		return errors.New(string(encode(key)) + " does not have the form that the agent documents")
	}
	return nil
}

func (o *object) set(key string, value json.RawMessage) {
	if i := o.index(key); i >= 0 {
		(*o)[i].value = value
	} else {
		*o = append(*o, member{key, value})
	}
}

// encode leaves & < > as they are, since commands hold them.
func encode[T any](value T) json.RawMessage {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // This package's types all encode.
	return bytes.TrimSpace(b.Bytes())
}
