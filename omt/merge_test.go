package omt_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/internal/corpus"
)

const (
	baseModule = `<objectModel>
<objects><objectClass name="Vessel" sharing="Publish"><attribute name="Speed" dataType="Knots" order="Receive"/>
  <objectClass name="Tug"><attribute name="Pull"/></objectClass></objectClass></objects>
<interactions><interactionClass name="Hail" transportation="HLAreliable"><parameter name="Text"/></interactionClass></interactions>
<dimensions><dimension name="x" upperBound="10"/></dimensions>
<time><timeStamp dataType="HLAfloat64Time"/></time>
<dataTypes><all>
  <simpleData name="Knots" representation="HLAfloat32BE"/>
  <enumeratedData name="Job" representation="HLAoctet"><enumerator name="Idle" values="0"/></enumeratedData>
  <fixedRecordData name="Spot"><field name="X" dataType="Knots"/></fixedRecordData>
  <variantRecordData name="Task" discriminant="Job" dataType="Job" encoding="HLAextendableVariantRecord">
    <alternative enumerator="Idle" name="Rest" dataType="Spot"/></variantRecordData>
  <variantRecordData name="Closed" discriminant="Job" dataType="Job" encoding="HLAvariantRecord">
    <alternative enumerator="Idle" name="Rest" dataType="Spot"/></variantRecordData>
</all></dataTypes></objectModel>`

	extendingModule = `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
<objects><objectClass name="HLAobjectRoot"><attribute name="Id"/>
  <objectClass name="Vessel" sharing="Subscribe" dimensions="y"><attribute name="Flag"/>
    <directedInteraction name="HLAinteractionRoot.Hail"/></objectClass></objectClass></objects>
<interactions><interactionClass name="Hail" dimensions="y"><parameter name="Channel"/></interactionClass></interactions>
<dimensions><dimension name="y"/></dimensions>
<dataTypes><all>
  <enumeratedData name="Job"><enumerator name="Tow" values="1"/></enumeratedData>
  <variantRecordData name="Task"><alternative enumerator="Tow" name="Speed" dataType="Knots"/></variantRecordData>
</all></dataTypes></objectModel>`
)

// handles lists the names of each kind in handle order.
func handles(m *omt.Model) (lists [5]string) {
	var text [5]strings.Builder
	for _, c := range m.ObjectClasses {
		fmt.Fprintln(&text[0], c.Handle, c.FullName)
	}
	for _, a := range m.Attributes {
		fmt.Fprintln(&text[1], a.Handle, a.Class, a.Name)
	}
	for _, c := range m.InteractionClasses {
		fmt.Fprintln(&text[2], c.Handle, c.FullName)
	}
	for _, p := range m.Parameters {
		fmt.Fprintln(&text[3], p.Handle, p.Class, p.Name)
	}
	for _, d := range m.Dimensions {
		fmt.Fprintln(&text[4], d.Handle, d.Name, d.UpperBound)
	}
	for i := range text {
		lists[i] = text[i].String()
	}
	return lists
}

func sameHandles(t *testing.T, before, after *omt.Model) {
	t.Helper()
	old := handles(before)
	for i, list := range handles(after) {
		if !strings.HasPrefix(list, old[i]) {
			t.Errorf("handles changed from\n%s\nto\n%s", old[i], list)
		}
	}
}

func TestLaterModulesExtendEarlierOnes(t *testing.T) {
	base := must(load(baseModule))
	m := must(base.Merge(must(omt.Read("more", []byte(extendingModule)))))
	sameHandles(t, base, m)
	equal(t, "the model merged into", base, must(load(baseModule)))

	tug := must(m.ObjectClass("Tug"))
	hail := must(m.InteractionClass("Hail"))
	var names []string
	for _, a := range tug.Attributes {
		names = append(names, a.Name)
	}
	equal(t, "attributes", names, []string{"HLAprivilegeToDeleteObject", "Id", "Speed", "Flag", "Pull"})
	equal(t, "parameters", len(hail.Parameters), 2)
	equal(t, "sharing", tug.Parent.Sharing, omt.PublishSubscribe)
	equal(t, "class dimensions", dimensionNames(m, tug.Parent.Dimensions), []string{"y"})
	equal(t, "interaction dimensions", dimensionNames(m, hail.Dimensions), []string{"y"})
	equal(t, "directed", tug.DirectedInteractions, []omt.InteractionClassHandle{hail.Handle})
	equal(t, "enumerators", fmt.Sprint(must(m.DataType("Job")).Enumerators), "[{Idle [0]} {Tow [1]}]")
	equal(t, "alternatives", len(must(m.DataType("Task")).Alternatives), 2)
}

func TestContradictionsNameBothPlaces(t *testing.T) {
	for cause, text := range map[string]string{
		`the order "TimeStamp"`: objects(`<objectClass name="Vessel"><attribute name="Speed" order="TimeStamp"/></objectClass>`),
		`the datatype "Mach"`:   objects(`<objectClass name="Vessel"><attribute name="Speed" dataType="Mach"/></objectClass>`),
		"its subclass":          objects(`<objectClass name="Vessel"><attribute name="Pull"/></objectClass>`),
		"the transportation":    xmlModel(`<interactions><interactionClass name="Hail" transportation="HLAbestEffort"/></interactions>`),
		"the upper bound":       xmlModel(`<dimensions><dimension name="x" upperBound="11"/></dimensions>`),
		"the time type":         xmlModel(`<time><timeStamp dataType="HLAinteger64Time"/></time>`),
		"the kind":              dataTypes(`<arrayData name="Knots"/>`),
		"the representation":    dataTypes(`<simpleData name="Knots" representation="HLAfloat64BE"/>`),
		"for Idle the value":    dataTypes(`<enumeratedData name="Job"><enumerator name="Idle" values="7"/></enumeratedData>`),
		"for the value 0":       dataTypes(`<enumeratedData name="Job"><enumerator name="Moored" values="0"/></enumeratedData>`),
		"as field 1":            dataTypes(`<fixedRecordData name="Spot"><field name="Y" dataType="Knots"/></fixedRecordData>`),
		"for Idle the alternative": dataTypes(`<variantRecordData name="Task">` +
			`<alternative enumerator="Idle" name="Rest" dataType="Knots"/></variantRecordData>`),
		"not an HLAextendable": dataTypes(`<variantRecordData name="Closed">` +
			`<alternative enumerator="Tow" name="Speed" dataType="Knots"/></variantRecordData>`),
	} {
		_, err := load(baseModule, text)
		wantError(t, err, "m2:1", "m1:", cause)
		equal(t, cause+" is ErrInconsistent", errors.Is(err, omt.ErrInconsistent), true)
	}
}

func TestShortNames(t *testing.T) {
	m := must(load(fedObjects("(class Sea (class Drone)) (class Air (class Drone) (class Kite))")))
	for _, name := range []string{"Kite", "Air.Kite", "ObjectRoot.Air.Kite", "HLAobjectRoot.Air.Kite"} {
		equal(t, name, must(m.ObjectClass(name)).FullName, "HLAobjectRoot.Air.Kite")
	}
	_, err := m.ObjectClass("Drone")
	wantError(t, err, "HLAobjectRoot.Sea.Drone or HLAobjectRoot.Air.Drone")
	_, err = m.ObjectClass("ite")
	equal(t, "part of a name is ErrNotFound", errors.Is(err, omt.ErrNotFound), true)
}

func TestMicroserviceClasses(t *testing.T) {
	class := func(attributes string) *omt.Model {
		text := "(class S_microService"
		for name := range strings.FieldsSeq(attributes) {
			text += "(attribute " + name + ")"
		}
		return must(load(fedObjects(text + ")")))
	}
	s := must(must(class("in_b out_c addr_a in_a other").ObjectClass("S_microService")).Microservice())
	parts := []string{s.Address.Name, s.Inputs[0].Name, s.Inputs[1].Name, s.Outputs[0].Name}
	equal(t, "parts", parts, []string{"addr_a", "in_b", "in_a", "out_c"})
	for attributes, cause := range map[string]string{
		"in_a out_a": "no addr_", "addr_a out_a": "no in_", "addr_a in_a": "no out_", "addr_a addr_b in_a out_a": "two addresses",
	} {
		wantError(t, class(attributes).Check(), "m1:1", "S_microService", cause)
	}
}

// One federate brings X and Y, the next Y and X, and a third adds Z.
func TestFieldCase20ModulesNeverRenumberHandles(t *testing.T) {
	module := func(text string) *omt.Module { return must(omt.Read("module", []byte(text))) }
	y := fedObjects("(class Buoy (attribute Light))")
	first := must(omt.Standard().Merge(module(baseModule), module(y)))
	second := must(first.Merge(module(y+"\n"), module(baseModule)))
	equal(t, "handles", handles(second), handles(first))
	sameHandles(t, first, must(second.Merge(module(extendingModule))))
}

func TestFieldCase21PrivilegeResolvesOnEveryClass(t *testing.T) {
	published := corpus.Load(t, "ieee-mim-2010/HLAstandardMIM.xml", "rpr2-merged/RPR_FOM_v2.0_1516-2010.xml")
	m := must(must(load(objects(`<objectClass name="HLAobjectRoot"/>`))).Merge(published.Modules...))
	must(must(m.ObjectClass("Aircraft")).Attribute("Spatial"))
	for _, c := range m.ObjectClasses {
		equal(t, c.FullName, must(c.Attribute("HLAprivilegeToDeleteObject")).Handle, omt.PrivilegeToDelete)
	}
}

func TestCovers(t *testing.T) {
	som := func(text string) *omt.Module { return must(omt.Read("som", []byte(text))) }
	base := must(load(baseModule))
	extended := must(load(baseModule, extendingModule))
	equal(t, "a part of the FOM", base.Covers(som(fedObjects("(class RTIprivate) (class Vessel (class Tug (attribute Speed)))"))), nil)
	equal(t, "a module of the FOM", extended.Covers(som(extendingModule+"\n")), nil)
	wantError(t, base.Covers(som(extendingModule)),
		"som:2: inconsistent object model: the FOM has no attribute Id in HLAobjectRoot", "attribute Flag", "parameter Channel",
		"dimension y on HLAobjectRoot.Vessel", "dimension y on HLAinteractionRoot.Hail", "directed interaction HLAinteractionRoot.Hail",
		"enumerator Tow in Job", "alternative Speed in Task")
	wantError(t, base.Covers(som("(FED (objects (class Buoy)) (interactions (class Wave)))")),
		"object class HLAobjectRoot.Buoy", "interaction class HLAinteractionRoot.Wave")
	contradicting := som(objects(`<objectClass name="Vessel"><attribute name="Speed" dataType="Mach"/></objectClass>`))
	wantError(t, base.Covers(contradicting), "Mach", "Knots")
}
