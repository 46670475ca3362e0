package omt_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// author writes random modules. It draws on few names, so that modules repeat and extend themselves and each other.
type author struct{ *rand.Rand }

func (a author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a author) upTo(n int, part func() string) string {
	parts := make([]string, a.IntN(n+1))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, "\n")
}

func (a author) module() string {
	if a.IntN(2) == 0 {
		return a.fed()
	}
	return a.xml()
}

func (a author) className() string {
	return a.pick("Ship", "Crane", "Bâteau", "Tug", "Buoy", "Manager", "RTIprivate", "NA")
}

func (a author) memberName() string { return fmt.Sprint("m", a.IntN(12)) }

func (a author) fed() string {
	space := func() string {
		dimension := func() string { return "(dimension " + a.pick("x", "y", `"sea level"`) + ")" }
		return "(space " + a.pick("Sea", "Air", "NA") + " " + a.upTo(3, dimension) + ")"
	}
	return fmt.Sprintf("(FED (spaces %s)\n(objects %s)\n(interactions %s))",
		a.upTo(3, space), a.fedClasses("attribute", 3), a.fedClasses("parameter", 2))
}

func (a author) fedClasses(member string, depth int) string {
	travel := func(wanted bool) string {
		if !wanted {
			return ""
		}
		transportation := a.pick(" reliable", " best_effort", " HLAreliable", " Fast")
		order := a.pick(" receive", " timestamp")
		space := a.pick("", "", " Sea", " Air", " NA")
		return transportation + order + space
	}
	return a.upTo(depth, func() string {
		members := a.upTo(3, func() string { return "(" + member + " " + a.memberName() + travel(member == "attribute") + ")" })
		name := a.className() + a.pick("", "", "", ".Mk2")
		return fmt.Sprintf("(class %s%s\n%s\n%s)", name, travel(member == "parameter"), members, a.fedClasses(member, depth-1))
	})
}

func (a author) xml() string {
	return fmt.Sprintf(`<objectModel><objects>%s</objects>
<interactions><interactionClass name="Hail"/>%s</interactions>
<dimensions><dimension name="x" upperBound="9" value="[1..3]"/><dimension name="y"/><dimension name="Sea.x"/></dimensions>
<transportations>%s</transportations>
<updateRates>%s</updateRates>
<switches %s/>
<dataTypes><all>%s</all></dataTypes>
<notes><note name="1" semantics="RPRlengthlessArrayLength=Count*2"/></notes></objectModel>`,
		a.xmlClasses("objectClass", "attribute", 3), a.xmlClasses("interactionClass", "parameter", 2),
		a.pick("", `<transportation name="Fast" reliable="No"/>`), a.pick("", `<updateRate name="Slow" rate="0.10"/>`),
		a.pick("", `autoProvide="Enabled"`, `nonRegulatedGrant="Disabled"`), a.upTo(4, a.dataType))
}

func (a author) xmlClasses(class, member string, depth int) string {
	properties := func() string {
		return a.pick("", "", ` transportation="Fast"`, ` transportation="HLAbestEffort"`) + a.pick("", ` order="TimeStamp"`) +
			a.pick("", "", ` dimensions="x y x"`, ` dimensions="Sea.x"`) + a.pick("", ` sharing="Publish"`)
	}
	return a.upTo(depth, func() string {
		members := a.upTo(3, func() string {
			return fmt.Sprintf(`<%s name="%s"%s%s/>`, member, a.memberName(), a.pick("", ` dataType="Cargo"`), properties())
		})
		return fmt.Sprintf("<%s name=\"%s\"%s>\n%s%s\n%s</%[1]s>", class, a.className(), properties(), members,
			a.pick("", `<directedInteraction name="Hail"/>`), a.xmlClasses(class, member, depth-1))
	})
}

func (a author) dataType() string {
	enumerator := func() string {
		return fmt.Sprintf(`<enumerator name="%s" values="%s"/>`, a.pick("Coal", "Ore", "Oil"), a.pick("1", "2", "3, 4", ""))
	}
	alternative := func() string {
		enumerators := a.pick("Coal", "Ore, Oil", "[Coal .. Oil]")
		name := a.pick("Mass", "Volume", "NA")
		return fmt.Sprintf(`<alternative enumerator="%s" name="%s" dataType="HLAoctet"/>`, enumerators, name)
	}
	return a.pick(
		`<enumeratedData name="Cargo" representation="HLAoctet">`+a.upTo(4, enumerator)+`</enumeratedData>`,
		`<variantRecordData name="Load" discriminant="Kind" dataType="Cargo" encoding="HLAvariantRecord">`+
			a.upTo(3, alternative)+`</variantRecordData>`,
		`<fixedRecordData name="Hold"><field name="Count" dataType="HLAoctet"/>`+
			`<field name="Bays" nameNotes="1" dataType="Bays"/></fixedRecordData>`,
		`<arrayData name="Bays" dataType="HLAoctet">`+
			"<cardinality>2,\n3</cardinality><encoding>In rows,\nfrom the bow</encoding></arrayData>",
		`<basicData name="Tiny" size="8" endian="Little" interpretation="signed"/>`)
}
