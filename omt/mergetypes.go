package omt

import (
	"fmt"
	"slices"
	"strings"
)

// extension indexes a datatype that more than one statement defines.
type extension struct {
	meanings map[string]string // enumerator to its values, or to the alternative that it selects
	names    map[string]string // value to its enumerator
	// stated holds every meaning. One definition may give an enumerator several, and repeating any is no contradiction.
	stated map[meaning]bool
}

type meaning struct{ enumerator, text string }

func (b *builder) addDataType(t *DataType) {
	m := b.model
	old := m.dataTypes[t.Name]
	if old == nil {
		own := *t // later modules may extend it; theirs must not change
		own.Enumerators, own.Alternatives = slices.Clip(t.Enumerators), slices.Clip(t.Alternatives)
		m.dataTypes[t.Name] = &own
		m.DataTypes = append(m.DataTypes, &own)
		return
	}
	if old.Place.BuiltIn() || b.err != nil {
		return
	}
	c := clash{b, "datatype", t.Name, t.Place, old.Place}
	same(c, "the kind", old.Kind, t.Kind)
	agree(c, "the size", &old.Bits, t.Bits)
	same(c, "little-endian set to", old.LittleEndian, t.LittleEndian)
	agree(c, "the representation", &old.Representation, t.Representation)
	agree(c, "the element type", &old.Element, t.Element)
	agreeButForBlanks(c, "the cardinality", &old.Cardinality, t.Cardinality)
	agree(c, "the discriminant", &old.Discriminant.Name, t.Discriminant.Name)
	agree(c, "the discriminant type", &old.Discriminant.DataType, t.Discriminant.DataType)
	if t.Kind != Basic {
		agreeButForBlanks(c, "the encoding", &old.Encoding, t.Encoding)
	}
	if len(old.Fields) == 0 {
		old.Fields = t.Fields
	} else if len(t.Fields) > 0 {
		same(c, "a field count of", len(old.Fields), len(t.Fields))
		for i := range min(len(old.Fields), len(t.Fields)) {
			same(c, fmt.Sprintf("as field %d", i+1), old.Fields[i].signature(), t.Fields[i].signature())
		}
	}
	b.extend(c, old, t)
}

// agreeButForBlanks is agree for free text, which editors wrap and indent as they like.
func agreeButForBlanks(c clash, property string, then *string, now string) {
	if withoutBlanks(*then) != withoutBlanks(now) {
		agree(c, property, then, now)
	}
}

func withoutBlanks(text string) string { return strings.Join(strings.Fields(text), "") }

func (f Field) signature() string { return f.Name + " " + f.DataType }

// extend adds the enumerators and alternatives of t that old lacks.
func (b *builder) extend(c clash, old, t *DataType) {
	x := b.extensions[t.Name]
	if x == nil {
		x = &extension{meanings: map[string]string{}, names: map[string]string{}, stated: map[meaning]bool{}}
		x.record(old.Enumerators, old.Alternatives)
		b.extensions[t.Name] = x
	}
	enumerators := len(old.Enumerators)
	alternatives := len(old.Alternatives)
	for _, e := range t.Enumerators {
		if values, ok := x.meanings[e.Name]; ok {
			x.checkRepeat(c, "the value", values, meaning{e.Name, strings.Join(e.Values, ",")})
			continue
		}
		for _, v := range e.Values {
			if name, ok := x.names[v]; ok {
				c.report("for the value "+v+" the name", e.Name, name)
			}
		}
		old.Enumerators = append(old.Enumerators, e)
	}
	for _, a := range t.Alternatives {
		added := Alternative{Field: a.Field}
		for _, e := range a.Enumerators {
			if field, ok := x.meanings[e]; ok {
				x.checkRepeat(c, "the alternative", field, meaning{e, a.signature()})
			} else {
				added.Enumerators = append(added.Enumerators, e)
			}
		}
		if len(added.Enumerators) > 0 {
			old.Alternatives = append(old.Alternatives, added)
		}
	}
	// A new alternative could change the padding of the others, and old readers could not skip it.
	if alternatives > 0 && len(old.Alternatives) > alternatives && old.Encoding == "HLAvariantRecord" {
		b.fail(t.Place, ErrInconsistent, "datatype %s gains the alternative %s, but at %s it is not an HLAextendableVariantRecord",
			t.Name, old.Alternatives[alternatives].Name, old.Place)
	}
	x.record(old.Enumerators[enumerators:], old.Alternatives[alternatives:])
}

func (x *extension) checkRepeat(c clash, property, then string, now meaning) {
	if !x.stated[now] {
		c.report("for "+now.enumerator+" "+property, now.text, then)
	}
}

func (x *extension) add(m meaning) {
	x.meanings[m.enumerator] = m.text
	x.stated[m] = true
}

func (x *extension) record(enumerators []Enumerator, alternatives []Alternative) {
	for _, e := range enumerators {
		x.add(meaning{e.Name, strings.Join(e.Values, ",")})
		for _, v := range e.Values {
			x.names[v] = e.Name
		}
	}
	for _, a := range alternatives {
		signature := a.signature()
		for _, e := range a.Enumerators {
			x.add(meaning{e, signature})
		}
	}
}
