package omt

import "slices"

// Kind says which of the standard's tables a datatype comes from.
type Kind uint8

// The kinds of datatype.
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
	Name      string
	Kind      Kind
	Semantics string // for Basic, the interpretation
	Place     Place

	Bits         int  // Basic; 0 if not stated as a number
	LittleEndian bool // Basic

	Representation string       // Simple, Reference, Enumerated: the type that encodes it
	Enumerators    []Enumerator // Enumerated

	Encoding    string // Basic (free text), Array, FixedRecord, VariantRecord
	Element     string // Array
	Cardinality string // Array, such as "3", "Dynamic", "[1..8]" or "2,3"

	Fields       []Field       // FixedRecord
	Discriminant Field         // VariantRecord
	Alternatives []Alternative // VariantRecord
}

// Enumerator is one name of an enumerated datatype.
type Enumerator struct {
	Name   string
	Values []string // usually one decimal number
}

// Field is a part of a record.
type Field struct {
	Name      string
	DataType  string // "" if not stated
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
