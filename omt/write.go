package omt

import (
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// XML returns the whole model, the MIM included, as one IEEE 1516 module. It has what an RTI
// acts on: the semantics of classes and members, and the notes that give no array's length, are left out.
// What only HLA 1.3 has, such as routing spaces, is in elements of a namespace of our own, which other readers skip.
func (m *Model) XML() string {
	w := &xmlWriter{model: m}
	w.WriteString(xml.Header + `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025" xmlns:fed="urn:meshrti:fed">` + "\n")
	w.element("objects", func() { w.objectClass(m.ObjectClasses[0]) })
	w.element("interactions", func() { w.interactionClass(m.InteractionClasses[0]) })
	w.element("dimensions", func() {
		for _, d := range m.Dimensions {
			w.dimension(d)
		}
	})
	if m.TimeType != "" {
		w.element("time", func() { w.leaves("logicalTime", "dataType", m.TimeType) })
	}
	w.element("switches", w.switches)
	w.element("updateRates", func() {
		for _, r := range m.UpdateRates {
			w.leaves("updateRate", "name", r.Name, "rate", fmt.Sprint(r.Hertz))
		}
	})
	w.element("dataTypes", w.dataTypes)
	w.element("notes", w.lengthNotes)
	for _, s := range m.Spaces {
		w.leaves("fed:routingSpace", "fed:name", s.Name)
	}
	w.WriteString("</objectModel>\n")
	return w.String()
}

// xmlWriter writes a model as XML.
type xmlWriter struct {
	strings.Builder
	model *Model
	// lengths holds the formulas that fields have referred to so far.
	lengths []string
}

func (w *xmlWriter) element(name string, content func()) {
	w.WriteString("<" + name + ">")
	content()
	w.WriteString("</" + name + ">\n")
}

// texts writes an element for each pair of a name and a text that is not empty.
func (w *xmlWriter) texts(pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		name := pair[0]
		text := pair[1]
		if text != "" {
			w.WriteString("<" + name + ">")
			_ = xml.EscapeText(w, []byte(text)) // A Builder never fails.
			w.WriteString("</" + name + ">")
		}
	}
}

// leaves writes an element that holds nothing but texts.
func (w *xmlWriter) leaves(name string, pairs ...string) {
	w.element(name, func() { w.texts(pairs...) })
}

func (w *xmlWriter) dimensions(handles []DimensionHandle) {
	if len(handles) > 0 {
		w.element("dimensions", func() {
			for _, h := range handles {
				w.texts("dimension", w.model.Dimensions[h-1].Name)
			}
		})
	}
}

// fedClass writes what a FED file can say of a class and IEEE 1516 cannot.
func (w *xmlWriter) fedClass(name, space string) {
	w.texts("fed:space", space)
	if strings.Contains(name, ".") {
		w.leaves("fed:dottedName")
	}
}

func (w *xmlWriter) objectClass(c *ObjectClass) {
	w.element("objectClass", func() {
		w.texts("name", c.Name, "sharing", c.Sharing.String())
		directed := c.DirectedInteractions
		if c.Parent != nil {
			directed = added(c.Parent.DirectedInteractions, directed)
		}
		for _, h := range directed {
			w.leaves("directedInteraction", "name", w.model.InteractionClasses[h-1].FullName)
		}
		w.dimensions(c.Dimensions)
		ownAttributes := c.Attributes[len(c.Attributes)-len(c.declared):]
		for _, a := range ownAttributes {
			w.element("attribute", func() {
				w.texts("name", a.Name, "dataType", a.DataType, "sharing", a.Sharing.String())
				w.dimensions(a.Dimensions)
				w.texts("transportation", a.Transportation.String(), "order", a.Order.String(), "fed:space", a.space)
			})
		}
		for _, child := range c.Children {
			w.objectClass(child)
		}
		w.fedClass(c.Name, "")
	})
}

func (w *xmlWriter) interactionClass(c *InteractionClass) {
	w.element("interactionClass", func() {
		w.texts("name", c.Name, "sharing", c.Sharing.String())
		w.dimensions(c.Dimensions)
		w.texts("transportation", c.Transportation.String(), "order", c.Order.String())
		ownParameters := c.Parameters[len(c.Parameters)-len(c.declared):]
		for _, p := range ownParameters {
			w.leaves("parameter", "name", p.Name, "dataType", p.DataType)
		}
		for _, child := range c.Children {
			w.interactionClass(child)
		}
		w.fedClass(c.Name, c.space)
	})
}

func (w *xmlWriter) dimension(d *Dimension) {
	w.leaves("dimension", "name", d.Name, "upperBound", fmt.Sprint(d.UpperBound), "value", d.defaultText(), "fed:space", d.Space)
}

func (w *xmlWriter) switches() {
	flags := w.model.Switches.flags()
	if !w.model.statedSwitches["nonRegulatedGrant"] {
		delete(flags, "nonRegulatedGrant") // Leaving this switch out differs from turning it off.
	}
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		fmt.Fprintf(&w.Builder, `<%s isEnabled="%t"/>`, name, *flags[name])
	}
	if action := w.model.Switches.AutomaticResignAction; action != "" {
		fmt.Fprintf(&w.Builder, `<automaticResignAction resignAction="%s"/>`, action)
	}
}

// dataTypeTables names, by Kind, each table and its rows.
var dataTypeTables = [...]struct{ table, row string }{
	Basic:         {"basicDataRepresentations", "basicData"},
	Simple:        {"simpleDataTypes", "simpleData"},
	Reference:     {"referenceDataTypes", "referenceDataType"},
	Enumerated:    {"enumeratedDataTypes", "enumeratedData"},
	Array:         {"arrayDataTypes", "arrayData"},
	FixedRecord:   {"fixedRecordDataTypes", "fixedRecordData"},
	VariantRecord: {"variantRecordDataTypes", "variantRecordData"},
}

func (w *xmlWriter) dataTypes() {
	for kind, names := range dataTypeTables {
		w.element(names.table, func() {
			for _, t := range w.model.DataTypes {
				if t.Kind == Kind(kind) {
					w.element(names.row, func() { w.dataType(t) })
				}
			}
		})
	}
}

func (w *xmlWriter) dataType(t *DataType) {
	w.texts("name", t.Name)
	if t.Kind == Basic {
		endian := "Big"
		if t.LittleEndian {
			endian = "Little"
		}
		w.texts("size", fmt.Sprint(t.Bits), "interpretation", t.Semantics, "endian", endian)
	}
	w.texts("representation", t.Representation, "dataType", t.Element, "cardinality", t.Cardinality,
		"discriminant", t.Discriminant.Name, "dataType", t.Discriminant.DataType)
	for _, a := range t.Alternatives {
		w.leaves("alternative", "enumerator", strings.Join(a.Enumerators, ","), "name", a.Name, "dataType", a.DataType)
	}
	w.texts("encoding", t.Encoding)
	for _, e := range t.Enumerators {
		w.element("enumerator", func() {
			w.texts("name", e.Name)
			for _, v := range e.Values {
				w.texts("value", v)
			}
		})
	}
	for _, f := range t.Fields {
		w.field(f)
	}
}

func (w *xmlWriter) field(f Field) {
	if f.Length == "" {
		w.WriteString("<field>")
	} else {
		fmt.Fprintf(&w.Builder, `<field noteReferences="%s">`, lengthLabel(len(w.lengths)))
		w.lengths = append(w.lengths, f.Length)
	}
	w.texts("name", f.Name, "dataType", f.DataType)
	w.WriteString("</field>\n")
}

// lengthNotes writes the notes without which a lengthless array could not be decoded.
func (w *xmlWriter) lengthNotes() {
	for i, formula := range w.lengths {
		w.leaves("note", "label", lengthLabel(i), "semantics", lengthNote+formula)
	}
}

func lengthLabel(i int) string { return fmt.Sprint("Length", i+1) }
