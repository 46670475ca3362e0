package omt

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// dimensions2000 gives the later names of the MOM dimensions, which 2000 files may use undeclared.
var dimensions2000 = map[string]string{"Federate": "HLAfederate", "ServiceGroup": "HLAserviceGroup"}

func (r *reader) readXML(text []byte, hadByteOrderMark bool) {
	root, namespace := r.parseXML(text, hadByteOrderMark)
	if r.err != nil {
		return
	}
	if root.name != "objectModel" {
		r.fail(root.line, "not an object model: the root element is %.40q, not objectModel", root.name)
		return
	}
	m := r.module
	m.Format = formatOf(root, namespace)
	lengths := lengthNotes(root)
	for _, section := range root.children {
		switch section.name {
		case "objects":
			m.objects = append(m.objects, r.xmlClasses(section, "objectClass", "attribute")...)
		case "interactions":
			m.interactions = append(m.interactions, r.xmlClasses(section, "interactionClass", "parameter")...)
		case "dimensions":
			for _, d := range r.xmlDimensions(section) {
				isBuiltIn := r.dimensionName(d.Name) != d.Name
				if !isBuiltIn {
					m.dimensions = append(m.dimensions, d)
				}
			}
		case "routingSpace":
			r.addSpace(r.nameOf(section), r.xmlDimensions(section))
		case "transportations":
			r.xmlTransportations(section)
		case "updateRates":
			r.xmlUpdateRates(section)
		case "switches":
			r.xmlSwitches(section)
		case "time":
			r.xmlTime(section)
		case "dataTypes":
			r.xmlDataTypes(section, lengths)
		}
	}
}

// formatOf tells the editions apart. That of 2000 states in attributes what the later ones state in elements.
func formatOf(root *node, namespace string) Format {
	if strings.HasSuffix(namespace, "IEEE1516-2025") {
		return XML2025
	}
	for _, mark := range []*node{
		root.child("DTDversion"),
		root.child("objects").child("objectClass").child("name"),
		root.child("interactions").child("interactionClass").child("name"),
	} {
		if mark != nil && mark.isAttribute {
			return XML2000
		}
	}
	return XML2010
}

func (r *reader) nameOf(n *node) string { return r.name(n.line, n.name, n.get("name")) }

// dimensionName gives the MOM dimensions of a 2000 file their later names.
func (r *reader) dimensionName(name string) string {
	if later, ok := dimensions2000[name]; ok && r.module.Format == XML2000 {
		return later
	}
	return name
}

func (r *reader) xmlClasses(parent *node, class, member string) (classes []*classDecl) {
	for n := range parent.all(class) {
		r.checkClassName(n)
		c := &classDecl{decl: r.xmlDecl(n)}
		c.children = r.xmlClasses(n, class, member)
		for m := range n.all(member) {
			c.members = append(c.members, r.xmlDecl(m))
		}
		for d := range n.all("directedInteraction") {
			c.directed = append(c.directed, r.xmlDecl(d))
		}
		classes = append(classes, c)
	}
	return classes
}

// checkClassName refuses dots, which IEEE 1516 forbids. Model.XML marks a class that has one from a FED file.
func (r *reader) checkClassName(class *node) {
	name := r.name(class.line, "class", class.get("name"))
	if strings.Contains(name, ".") && class.child("dottedName") == nil {
		r.fail(class.line, "class name %q holds a dot; nest the class inside its parent instead", name)
	}
}

func (r *reader) xmlDecl(n *node) decl {
	d := decl{
		name:           r.nameOf(n),
		place:          r.at(n.line),
		semantics:      n.get("semantics"),
		sharing:        r.sharing(n.stated("sharing")),
		dataType:       r.word(n.stated("dataType")),
		transportation: r.word(n.stated("transportation")),
		order:          r.order(n.stated("order")),
		space:          r.word(n.stated("space")),
	}
	space := n.child("space")
	if space != nil && !space.isAttribute {
		d.space = r.word(space.line, space.text) // Model.XML wrote it, so even "NA" is a name.
	}
	line, list := n.stated("dimensions")
	names := strings.Fields(list)
	for e := range n.child("dimensions").all("dimension") {
		names = append(names, e.text)
	}
	for _, name := range names {
		r.admit(line, 0)
		if r.err == nil && name != "" && name != "NA" {
			d.dimensions = append(d.dimensions, r.dimensionName(r.word(line, name)))
		}
	}
	return d
}

func (r *reader) order(line int, s string) Order {
	order, known := orderNamed(s)
	if !known {
		r.fail(line, "unknown order %.40q: want Receive or TimeStamp", s)
	}
	return order
}

func (r *reader) sharing(line int, s string) Sharing {
	for i, name := range sharingNames {
		if strings.EqualFold(s, name) {
			return Sharing(i)
		}
	}
	if s != "" {
		r.fail(line, "unknown sharing %.40q: want one of %s", s, strings.Join(sharingNames[:], ", "))
	}
	return Neither
}

// defaultRange matches "[0..3)", "[0)", "4" and "[0.0 .. 1.0)".
var defaultRange = regexp.MustCompile(`^\[?\s*(\d{1,19})(?:\.0+)?\s*(?:\.\.\s*(\d{1,19})(?:\.0+)?\s*)?([\])]?)$`)

func (r *reader) xmlDimensions(section *node) (dimensions []Dimension) {
	for n := range section.all("dimension") {
		d := Dimension{Name: r.nameOf(n), Space: r.word(n.line, n.get("space")), Place: r.at(n.line)}
		if line, bound := n.stated("upperBound"); bound != "" {
			var err error
			d.UpperBound, err = strconv.ParseUint(bound, 10, 64)
			if err != nil || d.UpperBound == 0 {
				r.fail(line, "dimension %s: upper bound %.40q is not a positive 64-bit integer", d.Name, bound)
			}
		}
		line, value := n.stated("value")
		if value != "" && !strings.EqualFold(value, "Excluded") {
			r.setDefault(&d, line, value)
		}
		dimensions = append(dimensions, d)
	}
	return dimensions
}

func (r *reader) setDefault(d *Dimension, line int, value string) {
	parts := defaultRange.FindStringSubmatch(value)
	if parts == nil {
		r.fail(line, "dimension %s: default %.40q is neither Excluded nor a range such as [0..3)", d.Name, value)
		return
	}
	lower := parts[1]
	upper := parts[2]
	bracket := parts[3]
	d.HasDefault = true
	d.DefaultLower, _ = strconv.ParseUint(lower, 10, 64) // The pattern's 19 digits always fit.
	d.DefaultUpper = d.DefaultLower + 1
	if upper != "" {
		d.DefaultUpper, _ = strconv.ParseUint(upper, 10, 64)
		if bracket == "]" {
			d.DefaultUpper++
		}
	}
	if d.DefaultLower >= d.DefaultUpper || d.DefaultUpper > d.bound() {
		r.fail(line, "dimension %s: default %.60q is empty or passes the upper bound %d", d.Name, value, d.bound())
	}
}

// bound returns the upper bound, or its default if none is stated.
func (d *Dimension) bound() uint64 {
	if d.UpperBound == 0 {
		return 1 << 32
	}
	return d.UpperBound
}

func (r *reader) xmlTransportations(section *node) {
	for n := range section.all("transportation") {
		t := setting[Transportation]{name: r.nameOf(n), value: Reliable, place: r.at(n.line)}
		line, stated := n.stated("reliable")
		if stated != "" {
			isReliable := r.boolean(line, stated)
			if !isReliable {
				t.value = BestEffort
			}
		}
		if t.name != Reliable.String() && t.name != BestEffort.String() {
			r.module.transportations = append(r.module.transportations, t)
		}
	}
}

func (r *reader) boolean(line int, s string) bool {
	switch strings.ToLower(s) {
	case "true", "1", "yes", "enabled":
		return true
	case "false", "0", "no", "disabled":
		return false
	}
	r.fail(line, "%.40q is none of true, false, Yes, No, Enabled and Disabled", s)
	return false
}

func (r *reader) xmlUpdateRates(section *node) {
	for n := range section.all("updateRate") {
		name := r.nameOf(n)
		line, text := n.stated("rate")
		rate, err := strconv.ParseFloat(text, 64)
		if err != nil || rate < 0 || math.IsNaN(rate) || math.IsInf(rate, 0) {
			r.fail(line, "update rate %s: %.40q is not a number of hertz", name, text)
		}
		r.module.updateRates = append(r.module.updateRates, setting[float64]{name: name, value: rate, place: r.at(n.line)})
	}
}

// flags maps the XML names of the switches to their fields.
func (s *Switches) flags() map[string]*bool {
	return map[string]*bool{
		"autoProvide":                  &s.AutoProvide,
		"conveyRegionDesignatorSets":   &s.ConveyRegionDesignatorSets,
		"conveyProducingFederate":      &s.ConveyProducingFederate,
		"attributeScopeAdvisory":       &s.AttributeScopeAdvisory,
		"attributeRelevanceAdvisory":   &s.AttributeRelevanceAdvisory,
		"objectClassRelevanceAdvisory": &s.ObjectClassRelevanceAdvisory,
		"interactionRelevanceAdvisory": &s.InteractionRelevanceAdvisory,
		"serviceReporting":             &s.ServiceReporting,
		"exceptionReporting":           &s.ExceptionReporting,
		"delaySubscriptionEvaluation":  &s.DelaySubscriptionEvaluation,
		"nonRegulatedGrant":            &s.NonRegulatedGrant,
		"allowRelaxedDDM":              &s.AllowRelaxedDDM,
		"advisoriesUseKnownClass":      &s.AdvisoriesUseKnownClass,
		"sendServiceReportsToFile":     &s.SendServiceReportsToFile,
	}
}

var resignActions = []string{
	"UnconditionallyDivestAttributes", "DeleteObjects", "CancelPendingOwnershipAcquisitions",
	"DeleteObjectsThenDivest", "CancelThenDeleteThenDivest", "NoAction",
}

func (r *reader) xmlSwitches(section *node) {
	m := r.module
	m.switches = map[string]bool{}
	known := new(Switches).flags()
	for _, n := range section.children {
		value := n.text + n.get("isEnabled") + n.get("resignAction") // Each format uses one of the three.
		switch {
		case value == "" || value == "NA":
		case known[n.name] != nil:
			m.switches[n.name] = r.boolean(n.line, value)
		case n.name == "automaticResignAction":
			m.resignAction = value
			if !slices.Contains(resignActions, value) {
				r.fail(n.line, "unknown resign action %.40q: want one of %s", value, strings.Join(resignActions, ", "))
			}
		}
	}
}

func (r *reader) xmlTime(section *node) {
	for _, n := range section.children {
		name := n.get("dataType")
		isTime := n.name == "timeStamp" || n.name == "logicalTime"
		isStandard := name == "HLAfloat64Time" || name == "HLAinteger64Time"
		if isTime && isStandard {
			// The setting's name shows only in the message about modules that disagree.
			r.module.timeType = setting[string]{name: "for the federation", value: name, place: r.at(n.line)}
		}
	}
}
