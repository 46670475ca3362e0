package codegen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/meshrti/meshrti/omt/encoding"
)

// place says, in Go expressions, where a value is and what handles it.
type place struct {
	value string
	// stream is a pointer to the writer w or the reader r.
	stream string
	// length is the value's encoding.Length, if it is an array.
	length string
	// depth counts the loops around the value, so that each gets a variable of its own.
	depth int
}

// placeOf returns the place of a value that is outside any loop, and has the length that its layout gives.
func placeOf(value, stream string, l *encoding.Layout) place {
	return place{value: value, stream: stream, length: lengthOf(l)}
}

// lengthOf returns the Go expression of a layout's Length.
func lengthOf(l *encoding.Layout) string {
	limit := strconv.Itoa(l.Length.Max)
	if l.Length.Max == encoding.MaxCount {
		limit = "encoding.MaxCount"
	}
	return fmt.Sprintf("encoding.Length{Framing: encoding.%s, Min: %d, Max: %s}", l.Length.Framing, l.Length.Min, limit)
}

func (p place) element(value string, l *encoding.Layout) place {
	return place{value: value, stream: p.stream, length: lengthOf(l.Element), depth: p.depth + 1}
}

func (g *goFile) inByteOrder(l *encoding.Layout, bits string) string {
	if l.LittleEndian {
		return fmt.Sprintf("%sReverseBytes%d(%s)", g.qualifier("math/bits"), 8*l.Size, bits)
	}
	return bits
}

// write emits the statements that encode a value.
func (g *goFile) write(p place, l *encoding.Layout) {
	number := func(format string, args ...any) {
		g.line("w.Uint%d(%s)", 8*l.Size, g.inByteOrder(l, fmt.Sprintf(format, args...)))
	}
	switch l.Kind {
	case encoding.Unsigned, encoding.Signed:
		number("uint%d(%s)", 8*l.Size, p.value)
	case encoding.Float:
		number("%sFloat%dbits(%s)", g.qualifier("math"), 8*l.Size, p.value)
	case encoding.Bool:
		number("uint%d(encoding.Bit(%s))", 8*l.Size, p.value)
	case encoding.ASCII:
		g.line("w.ASCII(%s, %s)", p.length, p.value)
	case encoding.Unicode:
		g.line("w.Unicode(%s, %s)", p.length, p.value)
	case encoding.Bytes:
		g.line("w.Bytes(%s, %s[:])", p.length, p.value)
	case encoding.Array:
		g.line("for a%d := w.Array(%s, %d, len(%s)); a%[1]d.Next(); {", p.depth, p.length, l.Boundary, p.value)
		g.write(p.element(fmt.Sprintf("%s[a%d.Index]", p.value, p.depth), l), l.Element)
		g.line("}")
	case encoding.Record, encoding.Variant:
		g.line("%s.write(%s)", p.value, p.stream)
	case encoding.Padding:
		g.line("w.Align(%d)", l.Boundary)
	}
}

// read emits the statements that decode a value.
func (g *goFile) read(p place, l *encoding.Layout) {
	bits := func() string { return g.inByteOrder(l, fmt.Sprintf("r.Uint%d()", 8*l.Size)) }
	switch l.Kind {
	case encoding.Unsigned, encoding.Signed:
		g.line("%s = %s(%s)", p.value, g.typeOf(l), bits())
	case encoding.Float:
		g.line("%s = %sFloat%dfrombits(%s)", p.value, g.qualifier("math"), 8*l.Size, bits())
	case encoding.Bool:
		g.line("%s = %s != 0", p.value, bits())
	case encoding.ASCII:
		g.line("%s = r.ASCII(%s)", p.value, p.length)
	case encoding.Unicode:
		g.line("%s = r.Unicode(%s)", p.value, p.length)
	case encoding.Bytes:
		if isInline(l) {
			g.line("r.Bytes(%s, %s[:])", p.length, p.value)
		} else {
			g.line("%s = r.Bytes(%s, %[1]s)", p.value, p.length)
		}
	case encoding.Array:
		g.readArray(p, l)
	case encoding.Record, encoding.Variant:
		g.line("%s.read(%s)", p.value, p.stream)
	case encoding.Padding:
		g.line("r.Align(%d)", l.Boundary)
	}
}

func (g *goFile) readArray(p place, l *encoding.Layout) {
	if !isInline(l) {
		g.line("%s = %[1]s[:0]", p.value)
	}
	g.line("for a%d := r.Array(%s, %d, %d); a%[1]d.Next(); {", p.depth, p.length, l.Boundary, l.Element.MinSize)
	element := fmt.Sprintf("%s[a%d.Index]", p.value, p.depth)
	if !isInline(l) {
		g.line("encoding.Grow(&%s)", p.value)
	}
	g.read(p.element(element, l), l.Element)
	g.line("}")
}

// end emits the check of what follows a value that was sent by itself.
func (g *goFile) end(l *encoding.Layout) {
	if l.Exact() {
		g.line("r.End(%d)", l.Boundary)
	} else {
		g.line("r.EndPadded()")
	}
}

// direction is one of the two halves of a codec.
type direction struct {
	method, stream, streamType string
	emit                       func(place, *encoding.Layout)
}

func (g *goFile) directions() []direction {
	return []direction{
		{method: "write", stream: "w", streamType: "Writer", emit: g.write},
		{method: "read", stream: "r", streamType: "Reader", emit: g.read},
	}
}

// begin emits the start of a record's or a variant's write or read method.
func (g *goFile) begin(d direction, name string, l *encoding.Layout) {
	g.line("func (v *%s) %s(%s *encoding.%s) {\n%[3]s.Align(%[5]d)", name, d.method, d.stream, d.streamType, l.Boundary)
}

// field emits the statements that encode or decode one field, and that return if it fails.
func (g *goFile) field(d direction, f encoding.Field, name, length string) {
	d.emit(place{value: "v." + name, stream: d.stream, length: length}, f.Layout)
	g.line("if %s.Failed(%q) {\nreturn\n}", d.stream, f.Name)
}

var binaryMethods = []string{"AppendBinary", "UnmarshalBinary"}

func (g *goFile) record(name string, l *encoding.Layout) {
	names := g.structType(name, l.Fields, binaryMethods...)
	for _, d := range g.directions() {
		g.begin(d, name, l)
		for i, f := range l.Fields {
			g.field(d, f, names[i], lengthIn(f.Layout, names))
		}
		g.line("}\n")
	}
}

// lengthIn is lengthOf for a field of a record, whose length the other fields may give.
func lengthIn(l *encoding.Layout, fields []string) string {
	if l.Formula == nil {
		return lengthOf(l)
	}
	var terms []string
	for _, term := range l.Formula {
		product := fmt.Sprint(term.Constant)
		for _, i := range term.Fields {
			product += "*float64(v." + fields[i] + ")"
		}
		terms = append(terms, strings.TrimPrefix(product, "1*"))
	}
	return "encoding.Exactly(" + strings.Join(terms, "+") + ")"
}

func (g *goFile) variant(name string, l *encoding.Layout) {
	fields := []encoding.Field{l.Discriminant}
	for _, a := range l.Alternatives {
		fields = append(fields, a.Field)
	}
	g.line("//\n// Only the field that the first one selects is encoded or decoded.")
	names := g.structType(name, fields, binaryMethods...)
	for _, d := range g.directions() {
		g.begin(d, name, l)
		g.field(d, l.Discriminant, names[0], "")
		switch {
		case l.Packed:
			g.line("defer %s.EndPacked(%[1]s.BeginPacked())", d.stream)
		case l.Sized:
			g.line("defer %s.EndSized(%[1]s.BeginSized(%d))", d.stream, l.AlternativeBoundary)
		default:
			g.line("%s.Align(%d)", d.stream, l.AlternativeBoundary)
		}
		g.line("switch v.%s {", names[0])
		for i, a := range l.Alternatives {
			g.line("%s:", g.label(l.Discriminant.Layout, a))
			if a.Layout != nil {
				d.emit(placeOf("v."+names[i+1], d.stream, a.Layout), a.Layout)
				g.line("%s.Failed(%q)", d.stream, a.Name)
			}
		}
		g.line("}\n}\n")
	}
}

// label returns the case clause that selects an alternative.
func (g *goFile) label(discriminant *encoding.Layout, a encoding.Alternative) string {
	if a.Other {
		return "default"
	}
	var values []string
	for _, bits := range a.Values {
		constant := g.byValue[constantKey{enumeration: discriminant.Type.Name, bits: bits}]
		switch {
		case discriminant.Kind == encoding.Bool:
			values = append(values, strconv.FormatBool(bits == 1))
		case constant != "":
			values = append(values, constant)
		default:
			values = append(values, discriminant.Decimal(bits))
		}
	}
	return "case " + strings.Join(values, ", ")
}
