package omt

import (
	"fmt"
	"slices"
	"strings"
)

// extension indexes a datatype that more than one statement defines.
type extension struct {
	// meanings maps an enumerator to its values, or to the alternative that it selects.
	meanings map[string]string
	// names maps a value to its enumerator.
	names map[string]string
	// stated holds every meaning. One definition may give an enumerator several, and repeating any is no contradiction.
	stated map[meaning]bool
}

type meaning struct{ enumerator, text string }

func (b *builder) addDataType(t *DataType) {
	m := b.model
	old := m.dataTypes[t.Name]
	if old == nil {
		// Later modules may extend the model's datatype, and the module's own must not change.
		own := *t
		own.Enumerators = slices.Clip(t.Enumerators)
		own.Alternatives = slices.Clip(t.Alternatives)
		m.dataTypes[t.Name] = &own
		m.DataTypes = append(m.DataTypes, &own)
		return
	}
	if old.Place.BuiltIn() || b.err != nil {
		return
	}

	c := restatement{b: b, what: "datatype", name: t.Name, here: t.Place, before: old.Place}
	requireSame(c, "the kind", old.Kind, t.Kind)
	agree(c, "the size", &old.Bits, t.Bits)
	requireSame(c, "little-endian set to", old.LittleEndian, t.LittleEndian)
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
		requireSame(c, "a field count of", len(old.Fields), len(t.Fields))
		for i := range min(len(old.Fields), len(t.Fields)) {
			requireSame(c, fmt.Sprintf("as field %d", i+1), old.Fields[i].signature(), t.Fields[i].signature())
		}
	}
	b.extend(c, old, t)
}

// agreeButForBlanks is agree for free text, which editors wrap and indent as they like.
func agreeButForBlanks(c restatement, property string, earlier *string, later string) {
	if withoutBlanks(*earlier) != withoutBlanks(later) {
		agree(c, property, earlier, later)
	}
}

func withoutBlanks(text string) string { return strings.Join(strings.Fields(text), "") }

func (f Field) signature() string { return f.Name + " " + f.DataType }

// extend adds the enumerators and alternatives of t that old lacks.
func (b *builder) extend(c restatement, old, t *DataType) {
	index := b.extensions[t.Name]
	if index == nil {
		index = &extension{meanings: map[string]string{}, names: map[string]string{}, stated: map[meaning]bool{}}
		index.record(old.Enumerators, old.Alternatives)
		b.extensions[t.Name] = index
	}
	enumerators := index.newEnumerators(c, t)
	alternatives := index.newAlternatives(c, t)
	// A new alternative could change the padding of the others, and old readers could not skip it.
	if len(old.Alternatives) > 0 && len(alternatives) > 0 && old.Encoding == "HLAvariantRecord" {
		b.fail(t.Place, ErrInconsistent, "datatype %s gains the alternative %s, but at %s it is not an HLAextendableVariantRecord",
			t.Name, alternatives[0].Name, old.Place)
	}
	old.Enumerators = append(old.Enumerators, enumerators...)
	old.Alternatives = append(old.Alternatives, alternatives...)
	index.record(enumerators, alternatives)
}

// newEnumerators returns the enumerators of t that are not known yet, and checks the others.
func (x *extension) newEnumerators(c restatement, t *DataType) (added []Enumerator) {
	for _, e := range t.Enumerators {
		if values, ok := x.meanings[e.Name]; ok {
			x.checkRepeat(c, "the value", values, meaningOf(e))
			continue
		}
		for _, v := range e.Values {
			if name, ok := x.names[v]; ok {
				c.report("for the value "+v+" the name", e.Name, name)
			}
		}
		added = append(added, e)
	}
	return added
}

// newAlternatives returns the alternatives of t for the enumerators that select nothing yet, and checks the others.
func (x *extension) newAlternatives(c restatement, t *DataType) (added []Alternative) {
	for _, a := range t.Alternatives {
		arm := Alternative{Field: a.Field}
		for _, e := range a.Enumerators {
			if field, ok := x.meanings[e]; ok {
				x.checkRepeat(c, "the alternative", field, meaning{enumerator: e, text: a.signature()})
			} else {
				arm.Enumerators = append(arm.Enumerators, e)
			}
		}
		if len(arm.Enumerators) > 0 {
			added = append(added, arm)
		}
	}
	return added
}

func meaningOf(e Enumerator) meaning {
	return meaning{enumerator: e.Name, text: strings.Join(e.Values, ",")}
}

func (x *extension) checkRepeat(c restatement, property, earlier string, later meaning) {
	if !x.stated[later] {
		c.report("for "+later.enumerator+" "+property, later.text, earlier)
	}
}

func (x *extension) add(m meaning) {
	x.meanings[m.enumerator] = m.text
	x.stated[m] = true
}

func (x *extension) record(enumerators []Enumerator, alternatives []Alternative) {
	for _, e := range enumerators {
		x.add(meaningOf(e))
		for _, v := range e.Values {
			x.names[v] = e.Name
		}
	}
	for _, a := range alternatives {
		signature := a.signature()
		for _, e := range a.Enumerators {
			x.add(meaning{enumerator: e, text: signature})
		}
	}
}
