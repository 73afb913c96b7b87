package coverage

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/report"
	"github.com/diffledger/diffledger/gate/internal/policy"
	"github.com/diffledger/diffledger/internal/text"
)

// maxRoots bounds the source folders of one report, and maxName those and a package's name, which each file repeats.
const maxRoots, maxName = 64, 512

// xmlReader reads Cobertura's XML or JaCoCo's.
type xmlReader struct {
	records []*Record
	// open is the file whose lines come next.
	open *Record
	// roots are the sources of the report being read, and folder its package.
	roots  []string
	folder string
}

func parseXML(data string, format policy.CoverageFormat) ([]*Record, error) {
	decoder := report.NewXMLDecoder(strings.NewReader(data))
	r := &xmlReader{}
	start := r.cobertura
	if format == policy.JaCoCo {
		start = r.jacoco
	}
	for inSource := false; ; {
		token, err := decoder.Token()
		switch t := token.(type) {
		case xml.StartElement:
			inSource, err = t.Name.Local == "source", start(t)
		case xml.EndElement:
			inSource = false
		case xml.CharData:
			if inSource && len(r.roots) < maxRoots {
				r.roots = append(r.roots, text.Clip(strings.TrimSpace(string(t)), maxName))
			}
		}
		if errors.Is(err, io.EOF) {
			return r.records, nil
		} else if err != nil {
			return nil, err
		}
	}
}

func (r *xmlReader) cobertura(e xml.StartElement) error {
	switch e.Name.Local {
	case "coverage":
		r.open, r.roots = nil, nil
	case "class":
		if r.open = nil; attribute(e, "filename") != "" {
			r.begin(&Record{Path: attribute(e, "filename"), Roots: r.roots})
		}
	case "line":
		if r.open != nil {
			return r.open.add(attribute(e, "number"), attribute(e, "number"), attribute(e, "hits"))
		}
	}
	return nil
}

func (r *xmlReader) jacoco(e xml.StartElement) error {
	switch e.Name.Local {
	case "package":
		r.open, r.folder = nil, text.Clip(attribute(e, "name"), maxName)
	case "sourcefile":
		r.begin(&Record{Path: strings.TrimPrefix(r.folder+"/"+attribute(e, "name"), "/"), ByPackage: true})
	case "line":
		if r.open != nil && attribute(e, "ci") != "" {
			return r.open.add(attribute(e, "nr"), attribute(e, "nr"), attribute(e, "ci"))
		}
	}
	return nil
}

func (r *xmlReader) begin(record *Record) { r.open, r.records = record, append(r.records, record) }

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
