package market

import (
	"fmt"

	"github.com/meshrti/meshrti/omt/encoding"
)

var (
	intArray   = encoding.VariableArray(encoding.Integer32BE)
	floatArray = encoding.VariableArray(encoding.Float64BE)
)

func encodeInt(n int) []byte { return encoding.Integer32BE.Encode(int32(n)) }

func encodeFloat(x float64) []byte { return encoding.Float64BE.Encode(x) }

func encodeInts(list []int) []byte { return intArray.Encode(convert[int32](list)) }

func encodeFloats(list []float64) []byte { return floatArray.Encode(list) }

func convert[To, From int | int32](list []From) (converted []To) {
	for _, n := range list {
		converted = append(converted, To(n))
	}
	return converted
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

func next[T any](d *decoder, datatype string, codec encoding.Codec[T]) (zero T) {
	if d.err != nil {
		return zero
	}
	value, err := codec.Decode(d.values[d.read])
	d.read++
	if err != nil {
		d.err = fmt.Errorf("value %d is not %s: %w", d.read, datatype, err)
		return zero
	}
	return value
}

func (d *decoder) int() int { return int(next(d, "an HLAinteger32BE", encoding.Integer32BE)) }

func (d *decoder) float() float64 { return next(d, "an HLAfloat64BE", encoding.Float64BE) }

func (d *decoder) ints() []int { return convert[int](next(d, "an array of HLAinteger32BE", intArray)) }

func (d *decoder) floats() []float64 { return next(d, "an array of HLAfloat64BE", floatArray) }
