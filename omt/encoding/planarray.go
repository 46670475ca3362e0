package encoding

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/meshrti/meshrti/omt"
)

var (
	// arrayKinds gives the kind of an array by its element, for the elements that make text or bytes.
	arrayKinds = map[string]Kind{"HLAASCIIchar": ASCII, "HLAunicodeChar": Unicode, "HLAoctet": Bytes}
	framings   = map[string]Framing{
		"HLAfixedArray":          Fixed,
		"HLAvariableArray":       Counted,
		"RPRlengthlessArray":     Lengthless,
		"RPRnullTerminatedArray": Terminated,
	}
	// paddings gives the boundary of each of RPR's padding encodings.
	paddings = map[string]int{"RPRpaddingTo32Array": 4, "RPRpaddingTo64Array": 8}
)

func (p *Plan) array(t *omt.DataType) (*Layout, error) {
	if boundary, ok := paddings[t.Encoding]; ok {
		return &Layout{Type: t, Kind: Padding, Boundary: boundary, parts: 1}, nil
	}
	framing, ok := framings[t.Encoding]
	if !ok {
		return nil, unknownEncoding(t)
	}
	element, err := p.Layout(t.Element)
	if err != nil {
		return nil, err
	}
	length, ok := parseCardinality(framing, strings.Join(strings.Fields(t.Cardinality), ""))
	l := &Layout{Type: t, Kind: Array, Element: element, Length: length, greedy: framing == Lengthless, parts: 1}
	if kind, special := arrayKinds[element.Type.Name]; special {
		l.Kind = kind
	}
	switch {
	case !ok:
		return nil, fmt.Errorf("%s cannot have the cardinality %.40q", t.Encoding, t.Cardinality)
	case element.greedy:
		return nil, errors.New("nothing says where one element ends and the next starts")
	case element.MinSize == 0:
		return nil, errors.New("its elements can take no bytes")
	case framing == Terminated && element.Size != 1:
		return nil, errors.New("it ends with a zero, but its elements are not characters of one byte")
	case framing == Terminated:
		l.Kind = ASCII
		l.MinSize = 1
	case framing == Counted:
		l.Boundary = countSize
		l.MinSize = countSize
	}
	err = l.add(element, length.Min)
	return l, err
}

// parseCardinality reads "3", "Dynamic" or "[1..8]". The sizes of a fixed
// array of several dimensions, "2,3", are multiplied: the bytes are the same.
func parseCardinality(framing Framing, text string) (l Length, ok bool) {
	l.Framing = framing
	from, to, isRange := strings.Cut(strings.Trim(text, "[]"), "..")
	switch {
	case isRange:
		var minOK, maxOK bool
		l.Min, minOK = parseCount(from)
		l.Max, maxOK = parseCount(to)
		ok = minOK && maxOK
	case text == "" || strings.EqualFold(text, "Dynamic"):
		l.Max = MaxCount
		ok = true
	case framing == Fixed:
		l.Min, ok = parseProduct(text)
		l.Max = l.Min
	default:
		l.Min, ok = parseCount(text)
		l.Max = l.Min
	}
	if framing == Fixed {
		return l, ok && l.Min == l.Max
	}
	return l, ok && l.Min <= l.Max
}

// parseCount reads a number of elements, and caps it at MaxCount.
func parseCount(text string) (count int, ok bool) {
	n, err := strconv.ParseUint(text, 10, 64)
	return int(min(n, MaxCount)), err == nil
}

// parseProduct multiplies counts that commas separate, and caps the result at MaxCount.
func parseProduct(text string) (count int, ok bool) {
	product := int64(1)
	for factor := range strings.SplitSeq(text, ",") {
		n, ok := parseCount(factor)
		if !ok {
			return 0, false
		}
		product = min(product*int64(n), MaxCount)
	}
	return int(product), true
}

// withFormula returns a copy of a lengthless array whose count is
// a sum of products, such as "Order*Order+2*Order+1", of earlier fields.
func withFormula(array *Layout, formula string, earlier []Field, index map[string]int) (*Layout, error) {
	const maxFactors = 16 // This keeps the products finite.
	if strings.Count(formula, "*")+strings.Count(formula, "+") >= maxFactors {
		return nil, fmt.Errorf("the length %.40q has more than %d factors", formula, maxFactors)
	}
	l := *array
	l.Length = Length{Framing: Computed, Max: MaxCount}
	l.MinSize = 0
	l.greedy = false
	l.parts = 1
	for product := range strings.SplitSeq(formula, "+") {
		term := Term{Constant: 1}
		for factor := range strings.SplitSeq(product, "*") {
			factor = strings.TrimSpace(factor)
			if i, ok := index[factor]; ok && earlier[i].Layout.isInteger() {
				term.Fields = append(term.Fields, i)
				continue
			}
			n, err := strconv.ParseUint(factor, 10, 32)
			if err != nil {
				return nil, fmt.Errorf("in the length %.40q, %.40q is neither a number nor an earlier integer field", formula, factor)
			}
			term.Constant *= float64(n)
		}
		l.Formula = append(l.Formula, term)
	}
	return &l, nil
}
