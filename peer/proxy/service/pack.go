package service

import (
	"encoding/binary"
	"fmt"
	"strings"
)

const (
	// MaxValues is the most values that a pack may hold.
	MaxValues = 1 << 16

	lengthSize = 4
)

// ByteOrder is the order of the count and the lengths in a pack. The values are never changed.
type ByteOrder uint8

// The byte orders. The zero value is big-endian.
const (
	BigEndian ByteOrder = iota
	LittleEndian
)

// String returns "big" or "little".
func (o ByteOrder) String() string {
	if o == LittleEndian {
		return "little"
	}
	return "big"
}

// UnmarshalText reads "big" or "little".
func (o *ByteOrder) UnmarshalText(text []byte) error {
	for _, order := range []ByteOrder{BigEndian, LittleEndian} {
		if strings.EqualFold(string(text), order.String()) {
			*o = order
			return nil
		}
	}
	return fmt.Errorf(`byte order %s must be "big" or "little"`, excerpt(string(text)))
}

// Pack returns a 4-byte count, then for each value a 4-byte length and its bytes.
func (o ByteOrder) Pack(values [][]byte) []byte {
	packed := make([]byte, 0, packedSize(values))
	packed = o.appendLength(packed, len(values))
	for _, value := range values {
		packed = o.appendLength(packed, len(value))
		packed = append(packed, value...)
	}
	return packed
}

// Unpack reverses [ByteOrder.Pack] and refuses anything more or less. The values share packed's memory.
func (o ByteOrder) Unpack(packed []byte) ([][]byte, error) {
	if len(packed) < lengthSize {
		return nil, fmt.Errorf("%d bytes are too few for a count", len(packed))
	}
	count, rest := o.cutLength(packed)
	if count > uint64(len(rest)/lengthSize) {
		return nil, fmt.Errorf("a count of %d, read as %v-endian, does not fit in %d bytes", count, o, len(packed))
	}
	if count > MaxValues {
		return nil, fmt.Errorf("%d values are over the limit of %d", count, MaxValues)
	}
	values := make([][]byte, count)
	for i := range values {
		if len(rest) < lengthSize {
			return nil, fmt.Errorf("value %d of %d is missing", i+1, count)
		}
		var length uint64
		length, rest = o.cutLength(rest)
		if length > uint64(len(rest)) {
			return nil, fmt.Errorf("value %d claims %d bytes but only %d follow", i+1, length, len(rest))
		}
		values[i] = rest[:length:length]
		rest = rest[length:]
	}
	if len(rest) > 0 {
		return nil, fmt.Errorf("%d bytes are left over after %d values", len(rest), count)
	}
	return values, nil
}

func packedSize(values [][]byte) int {
	size := lengthSize
	for _, value := range values {
		size += lengthSize + len(value)
	}
	return size
}

func (o ByteOrder) appendLength(b []byte, n int) []byte {
	if o == LittleEndian {
		return binary.LittleEndian.AppendUint32(b, uint32(n))
	}
	return binary.BigEndian.AppendUint32(b, uint32(n))
}

func (o ByteOrder) cutLength(b []byte) (uint64, []byte) {
	if o == LittleEndian {
		return uint64(binary.LittleEndian.Uint32(b)), b[lengthSize:]
	}
	return uint64(binary.BigEndian.Uint32(b)), b[lengthSize:]
}
