package encoding

import (
	"fmt"
	"strings"

	"github.com/meshrti/meshrti/omt"
)

func (p *Plan) record(t *omt.DataType) (*Layout, error) {
	if t.Encoding != "HLAfixedRecord" && t.Encoding != "" {
		return nil, unknownEncoding(t)
	}
	l := &Layout{Type: t, Kind: Record, Boundary: 1, parts: 1}
	index := map[string]int{}
	for i, f := range t.Fields {
		part, err := p.Layout(f.DataType)
		if err == nil && f.Length != "" && part.Length.Framing == Lengthless {
			part, err = withFormula(part, f.Length, l.Fields, index)
		}
		if err != nil {
			return nil, err
		}
		if _, twice := index[f.Name]; twice {
			return nil, fmt.Errorf("two of its fields are called %s", f.Name)
		}
		if l.greedy {
			return nil, fmt.Errorf("nothing says where the field %s ends and %s starts", t.Fields[i-1].Name, f.Name)
		}
		if err := l.add(part, 1); err != nil {
			return nil, err
		}
		index[f.Name] = i
		l.Fields = append(l.Fields, Field{Field: f, Layout: part})
		l.greedy = part.greedy
	}
	return l, nil
}

func (p *Plan) variant(t *omt.DataType) (*Layout, error) {
	l := &Layout{Type: t, Kind: Variant, AlternativeBoundary: 1, arms: map[uint64]int{}, other: -1, parts: 1}
	switch t.Encoding {
	case "HLAvariantRecord", "":
	case "RPRextendedVariantRecord":
		l.Sized = true
		l.Packed = true
		l.MinSize = countSize
	case "HLAextendableVariantRecord":
		l.Sized = true
		l.AlternativeBoundary = 8
		l.MinSize = countSize
	default:
		return nil, unknownEncoding(t)
	}
	discriminant, err := p.Layout(t.Discriminant.DataType)
	if err != nil {
		return nil, err
	}
	if !discriminant.isInteger() && discriminant.Kind != Bool {
		return nil, fmt.Errorf("its discriminant %s is not an enumeration", t.Discriminant.DataType)
	}
	l.Discriminant = Field{Field: t.Discriminant, Layout: discriminant}
	for _, a := range t.Alternatives {
		var part *Layout
		if a.DataType != "" {
			part, err = p.Layout(a.DataType)
			if err != nil {
				return nil, err
			}
			l.AlternativeBoundary = max(l.AlternativeBoundary, part.Boundary)
			if part.greedy && !l.Sized {
				l.greedy = true
			}
		}
		if err := p.addAlternative(l, Field{Field: a.Field, Layout: part}, a.Enumerators); err != nil {
			return nil, err
		}
	}
	l.Boundary = max(l.Boundary, l.AlternativeBoundary)
	err = l.add(discriminant, 1)
	return l, err
}

// addAlternative adds f to the variant l, to be selected by the discriminants that the labels stand for.
func (p *Plan) addAlternative(l *Layout, f Field, labels []string) error {
	a := Alternative{Field: f}
	index := len(l.Alternatives)
	for _, label := range labels {
		if label == "HLAother" && l.other < 0 {
			a.Other = true
			l.other = index
			continue
		}
		values, err := l.Discriminant.Layout.valuesOf(label)
		if err != nil {
			return err
		}
		p.selectors = min(p.selectors+len(values), MaxSelectors+1)
		if p.selectors > MaxSelectors {
			return fmt.Errorf("the model's variants list more than %d discriminant values", MaxSelectors)
		}
		for _, e := range values {
			if earlier, taken := l.arms[e.Bits]; !taken {
				l.arms[e.Bits] = index
				a.Values = append(a.Values, e.Bits)
			} else if earlier != index {
				return fmt.Errorf("%s selects both %s and %s", label, l.Alternatives[earlier].Name, f.Name)
			}
		}
	}
	if a.Other || len(a.Values) > 0 {
		l.Alternatives = append(l.Alternatives, a)
	}
	return nil
}

// valuesOf returns the discriminants that a label stands for. It is an enumerator,
// a range of them in declared order such as "[First .. Last]", or a number.
func (l *Layout) valuesOf(label string) ([]Enumerator, error) {
	first := label
	last := label
	if from, to, isRange := strings.Cut(label, ".."); isRange && label[0] == '[' {
		first = strings.Trim(from, "[ ")
		last = strings.Trim(to, "] ")
	}
	start := l.spans[first]
	end := l.spans[last]
	if start.end > 0 && start.start < end.end {
		return l.Enumerators[start.start:end.end], nil
	}
	bits, ok := l.parseEither(label)
	if ok && (l.Kind != Bool || bits <= 1) {
		return []Enumerator{{Name: label, Bits: bits}}, nil
	}
	return nil, fmt.Errorf("%s names no enumerator of %s", label, l.Type.Name)
}
