package encoding

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/meshrti/meshrti/omt"
)

// A datatype that passes one of these limits gets no layout.
const (
	// MaxDepth limits the levels of datatypes within a datatype.
	MaxDepth = 64
	// MaxSize limits the bytes in a datatype's smallest value.
	MaxSize = 256 << 20
	// MaxSelectors limits the discriminant values that select an alternative, summed over a model.
	MaxSelectors = 1 << 20
)

// Plan holds the layouts of a model's datatypes. It is safe for concurrent use.
type Plan struct {
	model     *omt.Model
	planned   map[string]planned
	selectors int
}

// planned is the outcome for one datatype: its layout and its depth, or an error.
type planned struct {
	layout *Layout
	err    error
	depth  int
}

// NewPlan lays out every datatype of m. One that has no layout does not affect those that do not use it.
func NewPlan(m *omt.Model) *Plan {
	p := &Plan{model: m, planned: map[string]planned{}}
	// The search is depth first, with a stack of its own because chains of datatypes can be very long.
	// A datatype is seen twice: first to push those that it uses, and then to be planned.
	opened := map[string]bool{}
	for _, first := range m.DataTypes {
		for stack := []*omt.DataType{first}; len(stack) > 0; {
			t := stack[len(stack)-1]
			if opened[t.Name] {
				if _, done := p.planned[t.Name]; !done {
					p.planned[t.Name] = p.plan(t)
				}
				stack = stack[:len(stack)-1]
				continue
			}
			opened[t.Name] = true
			for _, name := range t.Uses() {
				if used, err := m.DataType(name); err == nil && !opened[name] {
					stack = append(stack, used)
				}
			}
		}
	}
	return p
}

// Layout returns the layout of the named datatype. Errors wrap ErrNoLayout.
func (p *Plan) Layout(name string) (*Layout, error) {
	if done, ok := p.planned[name]; ok {
		return done.layout, done.err
	}
	if t, err := p.model.DataType(name); err == nil {
		// A datatype that exists and has no outcome yet is being planned.
		return nil, noLayout(t, errors.New("it contains itself"))
	}
	if name == "" {
		return nil, fmt.Errorf("%w: no datatype is stated", ErrNoLayout)
	}
	return nil, fmt.Errorf("%w: no module defines the datatype %s", ErrNoLayout, name)
}

func noLayout(t *omt.DataType, cause error) error {
	if errors.Is(cause, ErrNoLayout) {
		return cause
	}
	return fmt.Errorf("%w for datatype %s (%s): %w", ErrNoLayout, t.Name, t.Place, cause)
}

func (p *Plan) plan(t *omt.DataType) planned {
	depth := 1
	for _, name := range t.Uses() {
		depth = max(depth, 1+p.planned[name].depth)
	}
	l, err := p.layOut(t)
	if err != nil {
		return planned{err: noLayout(t, err)}
	}
	if depth > MaxDepth {
		return planned{err: noLayout(t, fmt.Errorf("it is nested more than %d deep", MaxDepth))}
	}
	// This keeps the work of decoding in proportion to the input.
	if l.parts > MaxDepth*(int64(l.MinSize)+1) {
		return planned{err: noLayout(t, errors.New("it has too many parts that take no bytes"))}
	}
	return planned{layout: l, depth: depth}
}

func (p *Plan) layOut(t *omt.DataType) (*Layout, error) {
	switch t.Kind {
	case omt.Basic:
		return basic(t)
	case omt.Enumerated:
		return p.enumeration(t)
	case omt.Array:
		return p.array(t)
	case omt.FixedRecord:
		return p.record(t)
	case omt.VariantRecord:
		return p.variant(t)
	case omt.Simple, omt.Reference:
	}
	l, err := p.Layout(t.Representation)
	// A character keeps its own name, since that is what makes an array of it a text.
	if _, isCharacter := arrayKinds[t.Name]; isCharacter && err == nil {
		own := *l
		own.Type = t
		return &own, nil
	}
	return l, err
}

// Basic datatypes say only in words what their bits mean. Those that say nothing known are unsigned.
var (
	saysFloat  = regexp.MustCompile(`(?i)float|IEEE.?754`)
	saysSigned = regexp.MustCompile(`(?i)^HLAinteger|\bsigned|compl[ei]ment|range \[ ?-`)
)

func basic(t *omt.DataType) (*Layout, error) {
	size := t.Bits / 8
	l := &Layout{Type: t, Size: size, Boundary: size, MinSize: size, LittleEndian: t.LittleEndian && size > 1, parts: 1}
	if t.Bits != 8 && t.Bits != 16 && t.Bits != 32 && t.Bits != 64 {
		return nil, fmt.Errorf("its size is %d bits, not 8, 16, 32 or 64", t.Bits)
	}
	words := t.Name + " " + t.Semantics + " " + t.Encoding
	switch {
	case saysFloat.MatchString(words) && size >= 4:
		l.Kind = Float
	case saysSigned.MatchString(words):
		l.Kind = Signed
	}
	return l, nil
}

func (l *Layout) isInteger() bool { return l.Kind == Unsigned || l.Kind == Signed }

func (p *Plan) enumeration(t *omt.DataType) (*Layout, error) {
	number, err := p.Layout(t.Representation)
	if err != nil {
		return nil, err
	}
	if !number.isInteger() {
		return nil, fmt.Errorf("its representation %s is not an integer", t.Representation)
	}
	l := *number
	l.Type = t
	l.Enumerators = nil
	l.spans = map[string]span{}
	l.byValue = map[uint64]string{}
	for _, e := range t.Enumerators {
		for _, value := range e.Values {
			// A value that is no number, such as "Non-zero", names nothing.
			if bits, ok := l.parseEither(value); ok {
				l.addEnumerator(Enumerator{Name: e.Name, Bits: bits})
			}
		}
	}
	is := func(bits uint64, word string) bool {
		return strings.EqualFold(strings.TrimPrefix(l.byValue[bits], "HLA"), word)
	}
	if len(l.Enumerators) == 2 && is(0, "false") && is(1, "true") {
		l.Kind = Bool
	}
	return &l, nil
}

// parseEither is parse for model text, which often gives unsigned values to signed representations.
func (l *Layout) parseEither(decimal string) (bits uint64, ok bool) {
	bits, ok = l.parse(Signed, decimal)
	if ok {
		return bits, true
	}
	return l.parse(Unsigned, decimal)
}

func (l *Layout) addEnumerator(e Enumerator) {
	at := len(l.Enumerators)
	l.Enumerators = append(l.Enumerators, e)
	s, known := l.spans[e.Name]
	switch {
	case !known:
		l.spans[e.Name] = span{start: at, end: at + 1}
		// Only its first value is printed as a name, so that text always turns back into the same bytes.
		l.byValue[e.Bits] = cmp.Or(l.byValue[e.Bits], e.Name)
	case s.end == at:
		l.spans[e.Name] = span{start: s.start, end: at + 1}
	}
}

// add counts n values of part into the smallest value of l.
func (l *Layout) add(part *Layout, n int) error {
	size := int64(l.MinSize) + int64(n)*int64(part.MinSize)
	if size > MaxSize {
		return fmt.Errorf("its smallest value takes more than %d bytes", MaxSize)
	}
	l.Boundary = max(l.Boundary, part.Boundary)
	l.MinSize = int(size)
	l.parts += int64(n) * part.parts
	return nil
}

func unknownEncoding(t *omt.DataType) error {
	return fmt.Errorf("its encoding %.40q is unknown", t.Encoding)
}
