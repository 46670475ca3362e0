package encoding_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/omt/internal/corpus"
)

// definer turns notation such as "HLAfixedArray(HLAoctet, 3)" into datatype definitions.
type definer struct {
	rest, xml string
	count     int
}

func (d *definer) word() string {
	end := strings.IndexAny(d.rest+")", "(),;:")
	word := strings.TrimSpace(d.rest[:end])
	d.rest = d.rest[end:]
	return word
}

func (d *definer) skip(mark string) (found bool) {
	d.rest, found = strings.CutPrefix(d.rest, mark)
	return found
}

// define returns the name of the next type.
func (d *definer) define() string {
	word := d.word()
	if !d.skip("(") {
		return word
	}
	defer d.skip(")")
	element := "arrayData"
	attributes := ""
	inside := ""
	first := d.define()
	switch word {
	case "HLAfixedRecord":
		element = "fixedRecordData"
		inside = fmt.Sprintf("<field name='0' dataType=%q/>", first)
		for i := 1; d.skip(","); i++ {
			inside += fmt.Sprintf("<field name='%d' dataType=%q/>", i, d.define())
		}
	case "HLAvariantRecord":
		element = "variantRecordData"
		attributes = fmt.Sprintf("dataType=%q", first)
		for d.skip(";") || d.skip(",") {
			label := d.word()
			d.skip(":")
			inside += fmt.Sprintf("<alternative enumerator=%q name='a' dataType=%q/>", label, d.define())
		}
	default:
		attributes = fmt.Sprintf("dataType=%q", first)
		if d.skip(",") {
			attributes += fmt.Sprintf(" cardinality=%q", d.word())
		}
	}
	d.count++
	d.xml += fmt.Sprintf("<%s name='T%d' encoding=%q %s>%s</%[1]s>", element, d.count, word, attributes, inside)
	return fmt.Sprint("T", d.count)
}

func layoutOf(notation string) *encoding.Layout {
	d := definer{rest: notation}
	name := d.define()
	return must(planOf(d.xml).Layout(name))
}

// reshape turns a vector's value, whose records and octets are lists, into our JSON.
func reshape(l *encoding.Layout, value json.RawMessage) string {
	var list []json.RawMessage
	if err := json.Unmarshal(value, &list); err != nil {
		return strings.NewReplacer(`, "value": null`, "", " ", "", ".0", "").Replace(string(value))
	}
	if l.Kind == encoding.Bytes {
		var octets []byte
		for _, item := range list {
			octets = append(octets, byte(must(json.Number(item).Int64())))
		}
		return fmt.Sprintf(`"%x"`, octets)
	}
	items := make([]string, len(list))
	for i, item := range list {
		if l.Kind == encoding.Record {
			items[i] = fmt.Sprintf(`"%d":%s`, i, reshape(l.Fields[i].Layout, item))
		} else {
			items[i] = reshape(l.Element, item)
		}
	}
	if l.Kind == encoding.Record {
		return "{" + strings.Join(items, ",") + "}"
	}
	return "[" + strings.Join(items, ",") + "]"
}

type vector struct {
	Type, Hex  string
	Value      json.RawMessage
	AlsoAccept []string
}

func TestVectorsOfOtherRTIs(t *testing.T) {
	for _, v := range corpus.List[vector](t, "encoding-vectors.json") {
		l := layoutOf(v.Type)
		both(t, l, reshape(l, v.Value), v.Hex)
		for _, other := range v.AlsoAccept {
			equal(t, v.Type, string(must(l.ToJSON(unhex(other)))), reshape(l, v.Value))
		}
	}
}

func plain[T any](c encoding.Codec[T]) func(*testing.T, vector) {
	return func(t *testing.T, v vector) {
		var want T
		if err := json.Unmarshal(v.Value, &want); err != nil {
			t.Fatal(err)
		}
		equal(t, v.Type, hex.EncodeToString(c.Encode(want)), v.Hex)
		equal(t, v.Type, fmt.Sprint(must(c.Decode(unhex(v.Hex)))), fmt.Sprint(want))
	}
}

func TestPlainCodecsOnTheVectors(t *testing.T) {
	vectors := corpus.List[vector](t, "encoding-vectors.json")
	for name, check := range map[string]func(*testing.T, vector){
		"HLAinteger16BE": plain(encoding.Integer16BE), "HLAinteger16LE": plain(encoding.Integer16LE),
		"HLAinteger32BE": plain(encoding.Integer32BE), "HLAinteger32LE": plain(encoding.Integer32LE),
		"HLAinteger64BE": plain(encoding.Integer64BE), "HLAinteger64LE": plain(encoding.Integer64LE),
		"HLAfloat32BE": plain(encoding.Float32BE), "HLAfloat32LE": plain(encoding.Float32LE),
		"HLAfloat64BE": plain(encoding.Float64BE), "HLAfloat64LE": plain(encoding.Float64LE),
		"HLAoctetPairBE": plain(encoding.UnsignedInteger16BE), "HLAoctetPairLE": plain(encoding.UnsignedInteger16LE),
		"HLAoctet": plain(encoding.Octet), "HLAboolean": plain(encoding.Boolean),
		"HLAunicodeString":               plain(encoding.UnicodeString),
		"HLAvariableArray(HLAfloat64BE)": plain(encoding.VariableArray(encoding.Float64BE)),
	} {
		found := false
		for _, v := range vectors {
			if v.Type == name {
				found = true
				check(t, v)
			}
		}
		equal(t, "a vector for "+name, found, true)
	}
}

func TestFieldCase22CompositesArePaddedAndFixedArraysUncounted(t *testing.T) {
	both(t, layoutOf("HLAfixedRecord(HLAoctet, HLAfloat64BE)"), `{"0":7,"1":1}`, "07 00000000000000 3ff0000000000000")
	both(t, layoutOf("HLAfixedArray(HLAinteger32BE, 3)"), `[1,2,3]`, "00000001 00000002 00000003")
}
