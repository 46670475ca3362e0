package encoding

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"strconv"
)

// ToJSON converts the bytes of a value to JSON. Errors wrap ErrMalformed.
//
// A record is an object, a variant is {"discriminant": …, "value": …}, text is a string and
// octets are a string of hexadecimal digits. An enumeration is its name, or the number if it has none.
// Floats that are not finite are "NaN", "Infinity" and "-Infinity".
func (l *Layout) ToJSON(data []byte) ([]byte, error) {
	d := decoder{Reader: NewReader(data)}
	d.value(l, l.Length)
	d.endValue(l.Exact())
	if d.err != nil {
		return nil, d.Err(l.Type.Name)
	}
	return d.out, nil
}

// decoder prints the bytes of a value as JSON.
type decoder struct {
	Reader
	out []byte
}

func (d *decoder) print(s string) { d.out = append(d.out, s...) }

func (d *decoder) quote(s string) {
	quoted, _ := json.Marshal(s) // A string cannot fail.
	d.out = append(d.out, quoted...)
}

// separate puts a comma between the items of an object or array.
func (d *decoder) separate() {
	if last := d.out[len(d.out)-1]; last != '{' && last != '[' {
		d.print(",")
	}
}

// value prints one value, and returns its bits if it is a number.
func (d *decoder) value(l *Layout, length Length) (bits uint64) {
	d.Align(l.Boundary)
	switch l.Kind {
	case Unsigned, Signed, Float, Bool:
		return d.scalar(l)
	case ASCII:
		d.quote(d.ASCII(length))
	case Unicode:
		d.quote(d.Unicode(length))
	case Bytes:
		d.print(`"`)
		d.out = hex.AppendEncode(d.out, d.view(length, 1))
		d.print(`"`)
	case Array:
		d.print("[")
		array := d.Array(length, l.Boundary, l.Element.MinSize)
		for array.Next() {
			d.separate()
			d.value(l.Element, l.Element.Length)
		}
		d.print("]")
	case Record:
		d.record(l)
	case Variant:
		d.variant(l)
	case Padding:
		d.print("null")
	}
	return 0
}

func (d *decoder) scalar(l *Layout) uint64 {
	bits := d.number(l.Size, l.LittleEndian)
	name := l.NameOf(bits)
	switch {
	case l.Kind == Bool:
		bits = min(bits, 1)
		d.out = strconv.AppendBool(d.out, bits == 1)
	case name != "":
		d.quote(name)
	case l.Kind != Float:
		d.print(l.Decimal(bits))
	case l.Size == 4:
		d.float(float64(math.Float32frombits(uint32(bits))), 32)
	default:
		d.float(math.Float64frombits(bits), 64)
	}
	return bits
}

func (d *decoder) float(f float64, bitSize int) {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		d.quote("NaN")
	case math.IsInf(f, 1):
		d.quote("Infinity")
	case math.IsInf(f, -1):
		d.quote("-Infinity")
	case size == 0 || (size >= 1e-6 && size < 1e21): // In this range encoding/json writes no exponent either.
		d.out = strconv.AppendFloat(d.out, f, 'f', -1, bitSize)
	default:
		d.out = strconv.AppendFloat(d.out, f, 'e', -1, bitSize)
	}
}

func (d *decoder) record(l *Layout) {
	d.print("{")
	bits := make([]uint64, len(l.Fields))
	for i, f := range l.Fields {
		if f.Layout.Kind == Padding {
			d.Align(f.Layout.Boundary)
			continue
		}
		d.separate()
		d.quote(f.Name)
		d.print(":")
		bits[i] = d.value(f.Layout, f.Layout.lengthIn(l, bits))
		if d.Failed(f.Name) {
			return
		}
	}
	d.print("}")
}

func (d *decoder) variant(l *Layout) {
	d.print(`{"discriminant":`)
	discriminant := d.scalar(l.Discriminant.Layout)
	chosen := l.Select(discriminant)
	if d.Failed(l.Discriminant.Name) {
		return
	}
	if l.Packed {
		outer := d.BeginPacked()
		defer d.EndPacked(outer)
	} else if l.Sized {
		outer := d.BeginSized(l.AlternativeBoundary)
		defer d.EndSized(outer)
	}
	d.Align(l.AlternativeBoundary)
	if chosen.Layout != nil {
		d.print(`,"value":`)
		d.value(chosen.Layout, chosen.Layout.Length)
		d.Failed(chosen.Name) // This names the alternative in the error, if there is one.
	}
	d.print("}")
}
