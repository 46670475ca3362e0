package market

import (
	"encoding/binary"
	"fmt"
	"math"
)

// Attribute values are HLAinteger32BE or HLAfloat64BE, alone or in an HLAvariableArray.

func encodeInt(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

func encodeFloat(x float64) []byte { return binary.BigEndian.AppendUint64(nil, math.Float64bits(x)) }

func encodeInts(list []int) []byte {
	encoded := encodeInt(len(list))
	for _, n := range list {
		encoded = append(encoded, encodeInt(n)...)
	}
	return encoded
}

func encodeFloats(list []float64) []byte {
	encoded := append(encodeInt(len(list)), 0, 0, 0, 0) // aligns the elements
	for _, x := range list {
		encoded = append(encoded, encodeFloat(x)...)
	}
	return encoded
}

// decoder reads a call's values in turn. After the first fault, all are zero.
type decoder struct {
	values [][]byte
	read   int
	err    error
}

func newDecoder(values [][]byte, count int) *decoder {
	if len(values) != count {
		return &decoder{err: fmt.Errorf("got %d values, not %d", len(values), count)}
	}
	return &decoder{values: values}
}

// next returns the next value if it fits, and else nil.
func (d *decoder) next(datatype string, fits func(value []byte) bool) []byte {
	if d.err != nil {
		return nil
	}
	value := d.values[d.read]
	d.read++
	if !fits(value) {
		d.err = fmt.Errorf("value %d is not %s", d.read, datatype)
		return nil
	}
	return value
}

func (d *decoder) int() int {
	if value := d.next("an HLAinteger32BE", func(v []byte) bool { return len(v) == 4 }); value != nil {
		return decodeInt(value)
	}
	return 0
}

func (d *decoder) float() float64 {
	if value := d.next("an HLAfloat64BE", func(v []byte) bool { return len(v) == 8 }); value != nil {
		return decodeFloat(value)
	}
	return 0
}

func (d *decoder) ints() []int { return decodeArray(d, "an array of HLAinteger32BE", 4, decodeInt) }

func (d *decoder) floats() []float64 {
	return decodeArray(d, "an array of HLAfloat64BE", 8, decodeFloat)
}

// decodeArray relies on the count, with its padding, being as wide as an element.
func decodeArray[T int | float64](d *decoder, datatype string, width int, decode func([]byte) T) (list []T) {
	value := d.next(datatype, func(v []byte) bool {
		unpaddedAndEmpty := len(v) == 4 && decodeInt(v) == 0
		return unpaddedAndEmpty || (len(v) >= width && len(v)%width == 0 && decodeInt(v) == len(v)/width-1)
	})
	for at := width; at < len(value); at += width {
		list = append(list, decode(value[at:]))
	}
	return list
}

func decodeInt(value []byte) int { return int(int32(binary.BigEndian.Uint32(value))) }

func decodeFloat(value []byte) float64 { return math.Float64frombits(binary.BigEndian.Uint64(value)) }
