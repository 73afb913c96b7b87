package report

import (
	"encoding/xml"
	"fmt"
	"io"
)

// NewXMLDecoder reads the XML that a test run wrote, and refuses elements that nest more than MaxDepth deep.
// The text must already be UTF-8, whatever encoding it declares.
func NewXMLDecoder(decoded io.Reader) *xml.Decoder {
	raw := xml.NewDecoder(decoded)
	raw.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return xml.NewTokenDecoder(&shallow{decoder: raw})
}

// shallow refuses a document that nests too deeply.
type shallow struct {
	decoder *xml.Decoder
	depth   int
}

func (s *shallow) Token() (xml.Token, error) {
	token, err := s.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		if s.depth++; s.depth > MaxDepth {
			return nil, fmt.Errorf("its elements nest more than %d deep", MaxDepth)
		}
	case xml.EndElement:
		s.depth--
	}
	return token, err
}
