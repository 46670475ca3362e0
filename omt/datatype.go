package omt

import "slices"

// Kind says which of the standard's tables a datatype comes from.
type Kind uint8

// These are the kinds of datatype, one for each of the standard's tables.
const (
	Basic Kind = iota
	Simple
	Reference
	Enumerated
	Array
	FixedRecord
	VariantRecord
)

var kindNames = [...]string{"basic", "simple", "reference", "enumerated", "array", "fixed record", "variant record"}

// String returns k in plain words.
func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return "invalid kind"
	}
	return kindNames[k]
}

// DataType is a datatype as the modules state it. Real models name types that they never
// define and encodings that nobody knows, so nothing here is resolved; package encoding does that.
type DataType struct {
	// Name is unique among the model's datatypes.
	Name string
	// Kind says which of the fields below apply.
	Kind Kind
	// Semantics is the module's description. For a Basic datatype it is the interpretation.
	Semantics string
	// Place is where the datatype is first defined.
	Place Place

	// Bits is the size of a Basic datatype, or 0 if that is not stated as a number.
	Bits int
	// LittleEndian is the byte order of a Basic datatype.
	LittleEndian bool

	// Representation names the datatype that encodes a Simple, Reference or Enumerated one.
	Representation string
	// Enumerators are the named values of an Enumerated datatype.
	Enumerators []Enumerator

	// Encoding names the encoding of an Array, a FixedRecord or a VariantRecord. For a Basic datatype it is free text.
	Encoding string
	// Element names the datatype of an Array's elements.
	Element string
	// Cardinality is the number of an Array's elements, such as "3", "Dynamic", "[1..8]" or "2,3".
	Cardinality string

	// Fields are the parts of a FixedRecord.
	Fields []Field
	// Discriminant is the field that selects the alternative of a VariantRecord.
	Discriminant Field
	// Alternatives are the arms of a VariantRecord.
	Alternatives []Alternative
}

// Enumerator is one name of an enumerated datatype.
type Enumerator struct {
	// Name is the enumerator's name.
	Name string
	// Values usually holds one decimal number.
	Values []string
}

// Field is a part of a record.
type Field struct {
	// Name is the field's name.
	Name string
	// DataType names the field's datatype, and is "" if none is stated.
	DataType string
	// Semantics is the module's description.
	Semantics string
	// Length is the formula over earlier fields that an RPRlengthlessArrayLength note gives, or "".
	Length string
}

// Alternative is one arm of a variant record.
type Alternative struct {
	Field
	// Enumerators selects the arm. Each is a name, a range such as "[First .. Last]", or "HLAother".
	Enumerators []string
}

// Uses returns the names of the datatypes that t is made of, in order.
func (t *DataType) Uses() []string {
	names := []string{t.Representation, t.Element, t.Discriminant.DataType}
	for _, f := range t.Fields {
		names = append(names, f.DataType)
	}
	for _, a := range t.Alternatives {
		names = append(names, a.DataType)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
