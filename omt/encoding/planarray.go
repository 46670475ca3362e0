package encoding

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/meshrti/meshrti/omt"
)

var (
	arrayKinds = map[string]Kind{"HLAASCIIchar": ASCII, "HLAunicodeChar": Unicode, "HLAoctet": Bytes}
	framings   = map[string]Framing{
		"HLAfixedArray": Fixed, "HLAvariableArray": Counted, "RPRlengthlessArray": Lengthless, "RPRnullTerminatedArray": Terminated,
	}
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
		l.Boundary = 4
		l.MinSize = 4
	}
	return l, l.add(element, length.Min)
}

// parseCardinality reads "3", "Dynamic" or "[1..8]". The sizes of a fixed
// array of several dimensions, "2,3", are multiplied: the bytes are the same.
func parseCardinality(framing Framing, text string) (l Length, ok bool) {
	ok = true
	count := func(s string) int64 {
		n, err := strconv.ParseUint(s, 10, 64)
		ok = ok && err == nil
		return int64(min(n, MaxCount))
	}
	var low, high int64
	switch from, to, isRange := strings.Cut(strings.Trim(text, "[]"), ".."); {
	case isRange:
		low, high = count(from), count(to)
	case text == "" || strings.EqualFold(text, "Dynamic"):
		high = MaxCount
	case framing == Fixed:
		low = 1
		for size := range strings.SplitSeq(text, ",") {
			low = min(low*count(size), MaxCount)
		}
		high = low
	default:
		low, high = count(text), count(text)
	}
	return Length{framing, int(low), int(high)}, ok && (low == high || low < high && framing != Fixed)
}

// withFormula returns a copy of a lengthless array whose count is
// a sum of products, such as "Order*Order+2*Order+1", of earlier fields.
func withFormula(array *Layout, formula string, earlier []Field, index map[string]int) (*Layout, error) {
	const maxFactors = 16 // keeps the products finite
	if strings.Count(formula, "*")+strings.Count(formula, "+") >= maxFactors {
		return nil, fmt.Errorf("the length %.40q has more than %d factors", formula, maxFactors)
	}
	l := *array
	l.Length = Length{Computed, 0, MaxCount}
	l.MinSize = 0
	l.greedy = false
	l.parts = 1
	for product := range strings.SplitSeq(formula, "+") {
		term := Term{Constant: 1}
		for factor := range strings.SplitSeq(product, "*") {
			factor = strings.TrimSpace(factor)
			if i, ok := index[factor]; ok && earlier[i].Layout.isInteger() {
				term.Fields = append(term.Fields, i)
			} else if n, err := strconv.ParseUint(factor, 10, 32); err == nil {
				term.Constant *= float64(n)
			} else {
				return nil, fmt.Errorf("in the length %.40q, %.40q is neither a number nor an earlier integer field", formula, factor)
			}
		}
		l.Formula = append(l.Formula, term)
	}
	return &l, nil
}
