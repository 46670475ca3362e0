// Package random makes values of any layout, for tests.
package random

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/omt/encoding"
)

// Value is one value, described twice.
type Value struct {
	// JSON is exactly what Layout.ToJSON gives.
	JSON string
	// Leaves holds the value's numbers, booleans and texts in order, without those that are zero.
	Leaves []string
}

// anyCount asks for an array of any number of elements that fits its layout.
const anyCount = -1

// Of returns a random value of l.
func Of(rng *rand.Rand, l *encoding.Layout) Value {
	m := maker{Rand: rng}
	text := m.value(l, anyCount)
	isZero := func(s string) bool { return s == "0" || s == "false" || s == "" }
	return Value{JSON: text, Leaves: slices.DeleteFunc(m.leaves, isZero)}
}

type maker struct {
	*rand.Rand
	leaves []string
}

func (m *maker) leaf(s string) string {
	m.leaves = append(m.leaves, s)
	return s
}

func quote(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

func (m *maker) bits(l *encoding.Layout) uint64 {
	// Seven in eight values of an enumeration are enumerators.
	if l.Kind == encoding.Bool || (len(l.Enumerators) > 0 && m.IntN(8) > 0) {
		return l.Enumerators[m.IntN(len(l.Enumerators))].Bits
	}
	return m.Uint64() >> (64 - 8*l.Size)
}

func (m *maker) integer(l *encoding.Layout, bits uint64) string {
	if l.Kind == encoding.Bool {
		return m.leaf(fmt.Sprint(bits == 1))
	}
	number := m.leaf(l.Decimal(bits))
	if name := l.NameOf(bits); name != "" {
		return quote(name)
	}
	return number
}

// value returns a value as JSON. If it is an array, it has count elements.
func (m *maker) value(l *encoding.Layout, count int) string {
	if count < 0 {
		count = min(l.Length.Min+m.IntN(4), l.Length.Max)
	}
	switch l.Kind {
	case encoding.Unsigned, encoding.Signed, encoding.Bool:
		return m.integer(l, m.bits(l))
	case encoding.Float:
		return m.leaf(fmt.Sprint(float64(m.IntN(16000)-8000) / 8))
	case encoding.ASCII:
		return m.text(count, 50)
	case encoding.Unicode:
		return m.text(count, 0x2000)
	case encoding.Bytes:
		return m.octets(count)
	case encoding.Array:
		items := make([]string, count)
		for i := range items {
			items[i] = m.value(l.Element, anyCount)
		}
		return "[" + strings.Join(items, ",") + "]"
	case encoding.Record:
		return m.record(l)
	case encoding.Variant:
		return m.variant(l)
	case encoding.Padding:
	}
	return "null"
}

// text draws count characters from an alphabet of the given size that starts at A.
func (m *maker) text(count, alphabet int) string {
	characters := make([]rune, count)
	for i := range characters {
		characters[i] = rune('A' + m.IntN(alphabet))
	}
	return quote(m.leaf(string(characters)))
}

func (m *maker) octets(count int) string {
	octets := make([]byte, count)
	for i := range octets {
		octets[i] = byte(m.IntN(256))
		m.leaf(fmt.Sprint(octets[i]))
	}
	return fmt.Sprintf(`"%x"`, octets)
}

// record gives one small number to all the fields that an array's length is computed from.
func (m *maker) record(l *encoding.Layout) string {
	small := m.IntN(3)
	isFactor := map[int]bool{}
	counts := make([]int, len(l.Fields))
	for i, f := range l.Fields {
		if f.Layout.Formula == nil {
			counts[i] = anyCount
		}
		for _, term := range f.Layout.Formula {
			product := int(term.Constant)
			for _, factor := range term.Fields {
				isFactor[factor] = true
				product *= small
			}
			counts[i] += product
		}
	}
	var items []string
	for i, f := range l.Fields {
		if isFactor[i] {
			items = append(items, quote(f.Name)+":"+m.integer(f.Layout, uint64(small)))
		} else if f.Layout.Kind != encoding.Padding {
			items = append(items, quote(f.Name)+":"+m.value(f.Layout, counts[i]))
		}
	}
	return "{" + strings.Join(items, ",") + "}"
}

func (m *maker) variant(l *encoding.Layout) string {
	bits := m.bits(l.Discriminant.Layout)
	i := m.IntN(len(l.Alternatives) + 1)
	if i < len(l.Alternatives) && len(l.Alternatives[i].Values) > 0 {
		bits = l.Alternatives[i].Values[0]
	}
	text := `{"discriminant":` + m.integer(l.Discriminant.Layout, bits)
	if chosen := l.Select(bits); chosen.Layout != nil {
		text += `,"value":` + m.value(chosen.Layout, anyCount)
	}
	return text + "}"
}
