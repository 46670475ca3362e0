package omt

import (
	"cmp"
	"strconv"
	"strings"
)

var kindOfElement = map[string]Kind{
	"basicData":         Basic,
	"simpleData":        Simple,
	"referenceDataType": Reference,
	"enumeratedData":    Enumerated,
	"arrayData":         Array,
	"fixedRecordData":   FixedRecord,
	"variantRecordData": VariantRecord,
}

const lengthNote = "RPRlengthlessArrayLength="

// lengthNotes maps note labels to the length formulas that RPR gives in them.
func lengthNotes(root *node) map[string]string {
	formulas := map[string]string{}
	for n := range root.child("notes").all("note") {
		if formula, ok := strings.CutPrefix(n.get("semantics"), lengthNote); ok {
			formulas[cmp.Or(n.get("label"), n.get("name"))] = formula
		}
	}
	return formulas
}

func (r *reader) xmlDataTypes(section *node, lengths map[string]string) {
	for _, table := range section.children {
		for _, n := range table.children {
			if kind, ok := kindOfElement[n.name]; ok {
				r.module.dataTypes = append(r.module.dataTypes, r.xmlDataType(n, kind, lengths))
			}
		}
	}
}

func (r *reader) xmlDataType(n *node, kind Kind, lengths map[string]string) *DataType {
	t := &DataType{
		Name:           r.nameOf(n),
		Kind:           kind,
		Place:          r.at(n.line),
		Semantics:      cmp.Or(n.get("interpretation"), n.get("semantics")),
		Representation: r.word(n.stated("representation")),
		Encoding:       n.get("encoding"),
	}
	switch kind {
	case Basic:
		if bits, err := strconv.ParseUint(n.get("size"), 10, 16); err == nil {
			t.Bits = int(bits)
		}
		t.LittleEndian = strings.EqualFold(n.get("endian"), "Little")
	case Enumerated:
		for e := range n.all("enumerator") {
			values := r.list(e.line, e.get("values"))
			for v := range e.all("value") {
				values = append(values, r.list(v.line, v.text)...)
			}
			t.Enumerators = append(t.Enumerators, Enumerator{Name: r.nameOf(e), Values: values})
		}
	case Array:
		t.Element = r.word(n.stated("dataType"))
		t.Cardinality = n.get("cardinality")
	case FixedRecord:
		for f := range n.all("field") {
			t.Fields = append(t.Fields, r.xmlField(f, r.nameOf(f), lengths))
		}
	case VariantRecord:
		t.Discriminant = Field{Name: r.word(n.stated("discriminant")), DataType: r.word(n.stated("dataType"))}
		for a := range n.all("alternative") {
			field := r.xmlField(a, r.word(a.stated("name")), nil)
			enumerators := r.list(a.line, a.get("enumerator"))
			t.Alternatives = append(t.Alternatives, Alternative{Field: field, Enumerators: enumerators})
		}
	}
	return t
}

func (r *reader) xmlField(n *node, name string, lengths map[string]string) Field {
	f := Field{Name: name, DataType: r.word(n.stated("dataType")), Semantics: n.get("semantics")}
	for label := range strings.FieldsSeq(cmp.Or(n.get("notes"), n.get("noteReferences"), n.get("nameNotes"))) {
		f.Length = cmp.Or(f.Length, lengths[label])
	}
	return f
}

// list splits comma-separated text.
func (r *reader) list(line int, text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		item = strings.Join(strings.Fields(item), " ")
		if item == "" || r.err != nil {
			continue
		}
		// The first item was counted as the element that holds the list.
		if len(items) > 0 {
			r.admit(line, 0)
		}
		items = append(items, r.word(line, item))
	}
	return items
}
