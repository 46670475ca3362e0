package omt

import (
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns the module's source in UTF-8, without a byte-order mark.
// An XML declaration in it still names the encoding of the source.
func (m *Module) Text() string {
	decoder := unicode.UTF8.NewDecoder()
	if m.encoding != nil {
		decoder = m.encoding.NewDecoder()
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(decoder), m.Source) // Decoders replace what they cannot read.
	return string(text)
}

// declareEncoding decodes what follows an XML declaration, and keeps the encoding for Text.
func (m *Module) declareEncoding(label string, in io.Reader) (io.Reader, error) {
	encoding, name := charset.Lookup(label)
	// Text in which the declaration could be read is not UTF-16. Programs that save a string leave that label in.
	if strings.HasPrefix(name, "utf-16") {
		return in, nil
	}
	m.encoding = encoding
	return charset.NewReaderLabel(label, in)
}
