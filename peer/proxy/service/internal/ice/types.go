package ice

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Type appends an attribute's value as one Slice parameter.
type Type func(parameters, value []byte) ([]byte, error)

var numberWidths = map[string]int{"byte": 1, "short": 2, "int": 4, "long": 8, "float": 4, "double": 8}

var otherTypes = map[string]Type{
	"bool":           appendBool,
	"string":         appendUTF8,
	"string:ascii":   appendHLAASCII,
	"string:unicode": appendHLAUnicode,
}

// ParseTypes reads a list such as "string, double:le, sequence<int>".
func ParseTypes(list string) ([]Type, error) {
	var types []Type
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		t, ok := otherTypes[name]
		if !ok {
			t, ok = numberType(name)
		}
		if !ok {
			return nil, fmt.Errorf("unknown type %.100q: use bool, string, string:ascii, string:unicode, "+
				"or byte, short, int, long, float or double, alone or in sequence<>, with :le added for little-endian values", name)
		}
		types = append(types, t)
	}
	return types, nil
}

func numberType(name string) (Type, bool) {
	element, littleEndian := strings.CutSuffix(name, ":le")
	sequence := strings.HasPrefix(element, "sequence<") && strings.HasSuffix(element, ">")
	if sequence {
		element = element[len("sequence<") : len(element)-1]
	}
	width, ok := numberWidths[element]
	if !ok {
		return nil, false
	}
	return func(parameters, value []byte) ([]byte, error) {
		if len(value)%width != 0 || (!sequence && len(value) != width) {
			return nil, fmt.Errorf("%d bytes do not make a %s", len(value), name)
		}
		if sequence {
			parameters = appendSize(parameters, len(value)/width)
		}
		parameters = append(parameters, value...)
		if !littleEndian {
			appended := parameters[len(parameters)-len(value):]
			for number := range slices.Chunk(appended, width) { // Ice is little-endian.
				slices.Reverse(number)
			}
		}
		return parameters, nil
	}, true
}

// EncodeParameters encodes each value as its type. With no types, each goes as a byte sequence,
// which on the wire is also a string.
func EncodeParameters(types []Type, values [][]byte) (parameters []byte, err error) {
	if types == nil {
		for _, value := range values {
			parameters = AppendString(parameters, value)
		}
		return parameters, nil
	}
	if len(types) != len(values) {
		return nil, fmt.Errorf("%d types are declared for %d inputs", len(types), len(values))
	}
	for i, value := range values {
		parameters, err = types[i](parameters, value)
		if err != nil {
			return nil, fmt.Errorf("input %d: %w", i+1, err)
		}
	}
	return parameters, nil
}

// appendBool takes one byte or an HLAboolean's four.
func appendBool(parameters, value []byte) ([]byte, error) {
	switch string(value) {
	case "\x00", "\x01", "\x00\x00\x00\x00", "\x00\x00\x00\x01":
		return append(parameters, value[len(value)-1]), nil
	}
	return nil, errors.New("a bool must be 0 or 1, in one byte or as an HLAboolean")
}

func appendUTF8(parameters, value []byte) ([]byte, error) {
	if !utf8.Valid(value) {
		return nil, errors.New("a string must be UTF-8")
	}
	return AppendString(parameters, value), nil
}

func appendHLAASCII(parameters, value []byte) ([]byte, error) {
	if !countMatches(value, 1) {
		return nil, errors.New("it is not an HLAASCIIstring")
	}
	return appendUTF8(parameters, value[4:])
}

func appendHLAUnicode(parameters, value []byte) ([]byte, error) {
	if !countMatches(value, 2) {
		return nil, errors.New("it is not an HLAunicodeString")
	}
	var units []uint16
	for unit := range slices.Chunk(value[4:], 2) {
		units = append(units, binary.BigEndian.Uint16(unit))
	}
	return AppendString(parameters, string(utf16.Decode(units))), nil
}

// countMatches reports whether value is a 4-byte count and that many elements of the given width.
func countMatches(value []byte, width uint64) bool {
	return len(value) >= 4 && uint64(binary.BigEndian.Uint32(value))*width == uint64(len(value)-4)
}
