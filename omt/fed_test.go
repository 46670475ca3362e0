package omt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt"
)

func craneFED(attribute string) string {
	return "(FED (spaces (space Yard (dimension x))) (objects (class ObjectRoot (class Crane\n" + attribute + "))))"
}

// craneXML declares the class Crane with the given attribute elements.
func craneXML(attribute string) string {
	return objects(`<objectClass name="Crane">` + attribute + `</objectClass>`)
}

// otherRTIsForms each declare Crane.Load in a way that the grammar of CERTI, Open HLA, Portico or OpenRTI accepts.
// The field load gives the attribute's transportation, order and dimensions.
var otherRTIsForms = []struct{ name, text, load, warning string }{
	{
		name: "names of 1516",
		text: craneFED("(attribute Load HLAreliable TimeStamp)"),
		load: "HLAreliable TimeStamp []",
	},
	{
		name: "best effort of 1516",
		text: craneFED("(attribute Load HLAbestEffort Receive Yard)"),
		load: "HLAbestEffort Receive [Yard.x]",
	},
	{
		name:    "a transportation from the RTI's settings",
		text:    craneFED("(attribute Load minimum_rate receive) (attribute Boom minimum_rate receive)"),
		load:    "HLAreliable Receive []",
		warning: `m1:2: Load uses the unknown transportation "minimum_rate", which is taken as reliable`,
	},
	{
		name:    "an unknown order",
		text:    craneFED("(attribute Load reliable causal)"),
		load:    "HLAreliable TimeStamp []",
		warning: `m1:2: Load has the unknown order "causal"`,
	},
	{
		name:    "an undeclared space",
		text:    craneFED("(attribute Load reliable receive Sky)"),
		load:    "HLAreliable Receive []",
		warning: `m1:2: Load uses the routing space "Sky"`,
	},
	{
		name:    "an unknown form in a class",
		text:    craneFED("(property Boom reliable receive) (attribute Load)"),
		load:    "HLAreliable Receive []",
		warning: `m1:2: the form "property" is unknown`,
	},
	{
		name:    "an unknown form in an attribute",
		text:    craneFED("(attribute Load best_effort receive (units t))"),
		load:    "HLAbestEffort Receive []",
		warning: `m1:2: the form "units" is unknown`,
	},
	{
		name: "no blank before a quote",
		text: craneFED(`(Sec_Level"Public") (Attribute"Load"best_effort receive"Yard")`),
		load: "HLAbestEffort Receive [Yard.x]",
	},
	{
		name: "a form feed and an end-of-file mark",
		text: "\f" + craneFED("\f(attribute\fLoad)") + "\x1a\x00",
		load: "HLAreliable Receive []",
	},
	{
		name: "a comment in ISO-8859-1",
		text: craneFED("(attribute Load) ;; r\xe9serv\xe9\n"),
		load: "HLAreliable Receive []",
	},
	{
		name:    "a subclass that repeats an attribute",
		text:    craneFED("(attribute Load reliable receive)\n(class Gantry (attribute Load best_effort timestamp))"),
		load:    "HLAreliable Receive []",
		warning: "m1:3: Load has another transportation, order or space than on line 2, which stands",
	},
	{
		name:    "a class that is there twice",
		text:    craneFED("(attribute Load reliable timestamp))\n(class Crane (attribute Load reliable receive Yard)"),
		load:    "HLAreliable TimeStamp [Yard.x]",
		warning: "m1:3: Load has another",
	},
	{
		name: "a dot in a class's name",
		text: "(FED (objects (class Dock.Crane (attribute Load))))",
		load: "HLAreliable Receive []",
	},
	{
		name: "unknown header forms",
		text: `(Generator mk 2) (FED (Federation The Old Yard) (FEDversion v1.3 (build 7)) (Author "A
		B" 12") (Options (Bundling on)) (objects (class Crane (attribute Load)))) (Checksum 0)`,
		load: "HLAreliable Receive []",
	},
	{
		name:    "a misspelt section",
		text:    "(FED (objects (class Crane (attribute Load)))\n(interaction (class Lift)))",
		load:    "HLAreliable Receive []",
		warning: `m1:2: the form "interaction" is unknown`,
	},
	{
		name: "sections in any order and number",
		text: "(FED (objects (class Crane (attribute Load reliable receive Yard))) (spaces)) " +
			"(FED (spaces (space Yard (dimension x))))",
		load: "HLAreliable Receive [Yard.x]",
	},
	{
		name: "XML with the names of 1.3",
		text: craneXML(`<attribute name="Load" transportation="best_effort"/>`),
		load: "HLAbestEffort Receive []",
	},
	{
		name:    "XML with an undeclared transportation",
		text:    craneXML(`<attribute name="Load" transportation="state_consistent"/>`),
		load:    "HLAreliable Receive []",
		warning: `m1:1: Load uses the unknown transportation "state_consistent"`,
	},
	{
		name: "XML 1.1",
		text: `<?xml version="1.1"?>` + craneXML(`<attribute name="Load"/>`),
		load: "HLAreliable Receive []",
	},
	{
		name: "UTF-8 that is labelled UTF-16",
		text: `<?xml version="1.0" encoding="utf-16"?>` + craneXML(`<attribute name="Load"/>`),
		load: "HLAreliable Receive []",
	},
}

func TestFormsThatOtherRTIsLoad(t *testing.T) {
	for _, c := range otherRTIsForms {
		t.Run(c.name, func(t *testing.T) {
			m, err := load(c.text)
			if err != nil {
				t.Fatal(err)
			}
			a := must(must(m.ObjectClass("Crane")).Attribute("Load"))
			equal(t, "the attribute", fmt.Sprint(a.Transportation, a.Order, dimensionNames(m, a.Dimensions)), c.load)
			warnings := m.Warnings()
			if c.warning == "" {
				equal(t, "warnings", len(warnings), 0)
			} else if len(warnings) != 1 || !strings.HasPrefix(warnings[0], c.warning) {
				t.Errorf("got the warnings %q, want only %q", warnings, c.warning)
			}
		})
	}
}

func TestAnInteractionThatIsThereTwiceKeepsItsFirstOrder(t *testing.T) {
	m := must(load(`(FED (interactions (class Lift reliable timestamp)
		(class InteractionRoot reliable receive (class Lift reliable receive))))`))
	equal(t, "order", must(m.InteractionClass("Lift")).Order, omt.TimeStamp)
	equal(t, "warnings", len(m.Warnings()), 1)
}

func TestALaterModuleDeclaresWhatWasUnknown(t *testing.T) {
	m := must(load(
		fedObjects("(class Crane (attribute Load Fast receive Yard))"),
		xmlModel(`<transportations><transportation name="Fast" reliable="No"/></transportations>`),
		"(FED (spaces (space Yard (dimension x))))"))
	a := must(must(m.ObjectClass("Crane")).Attribute("Load"))
	equal(t, "the attribute", fmt.Sprint(a.Transportation, dimensionNames(m, a.Dimensions), m.Warnings()), "HLAbestEffort [Yard.x] []")
}

func TestWarningsAreBounded(t *testing.T) {
	m := must(load(craneFED(numbered("(attribute a%d t%[1]d) (other)", 1000))))
	equal(t, "warnings", len(m.Warnings()), 200)
}

func TestAnOMTFileIsRefusedByName(t *testing.T) {
	const model = "(ObjectModel (Name \"Yard\")\n(Purpose \"Two\nlines :-)\"))"
	for _, start := range []string{"(DIF HLA-OMT v1.3 (TYPE Single))\r\n", ";; exported\n(OMDT v1.3.5.17)\n", ""} {
		_, err := load(start + model)
		wantError(t, err, "m1:1: this is an HLA 1.3 OMT file", "the FED file")
	}
}
