package peer_test

import (
	"fmt"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

// The federation of most tests, and its handles.
var (
	worldModule = must(omt.ReadFile("testdata/world.xml"))
	world       = peer.Federation{Name: "world", Modules: []*omt.Module{worldModule}}
	worldModel  = must(omt.Standard().Merge(worldModule))

	thing    = must(worldModel.ObjectClass("Thing")).Handle
	vehicle  = must(worldModel.ObjectClass("Vehicle")).Handle
	position = must(worldModel.ObjectClasses[thing-1].Attribute("Position")).Handle // reliable, timestamp order
	label    = must(worldModel.ObjectClasses[thing-1].Attribute("Label")).Handle    // reliable, receive order
	noise    = must(worldModel.ObjectClasses[thing-1].Attribute("Noise")).Handle    // best effort, timestamp order
	fuel     = must(worldModel.ObjectClasses[vehicle-1].Attribute("Fuel")).Handle

	event     = must(worldModel.InteractionClass("Event")).Handle // timestamp order
	blast     = must(worldModel.InteractionClass("Blast")).Handle
	note      = must(worldModel.InteractionClass("Note")).Handle // receive order
	eventText = must(worldModel.InteractionClasses[event-1].Parameter("Text")).Handle
	force     = must(worldModel.InteractionClasses[blast-1].Parameter("Force")).Handle
	noteText  = must(worldModel.InteractionClasses[note-1].Parameter("Text")).Handle

	dimX = must(worldModel.Dimension("X")).Handle
	dimY = must(worldModel.Dimension("Y")).Handle
)

// Sets of its attributes.
var (
	justPosition     = attributeSet(position)
	justLabel        = attributeSet(label)
	justFuel         = attributeSet(fuel)
	justPrivilege    = attributeSet(peer.PrivilegeToDelete)
	positionAndLabel = attributeSet(position, label)
)

func attributeSet(handles ...peer.AttributeHandle) []peer.AttributeHandle { return handles }

// worldPlus is the world with one more module of testdata.
func worldPlus(file string) peer.Federation {
	return worldWith(must(omt.ReadFile("testdata/" + file)))
}

// worldWith is the world with more modules.
func worldWith(modules ...*omt.Module) peer.Federation {
	return peer.Federation{Name: "world", Modules: append([]*omt.Module{worldModule}, modules...)}
}

// worldPlusText is the world with one more module, of which the source is given.
func worldPlusText(source string) peer.Federation {
	return worldWith(must(omt.Read("more", []byte(source))))
}

// worldWithSwitch is the world with one switch stated as "true" or "false".
func worldWithSwitch(name, isEnabled string) peer.Federation {
	text := `<objectModel><switches><` + name + ` isEnabled="` + isEnabled + `"/></switches></objectModel>`
	return worldWith(must(omt.Read("switch.xml", []byte(text))))
}

// moduleOf returns a module with the given XML for the subclasses of the two roots.
func moduleOf(name, objectClasses, interactionClasses string) *omt.Module {
	return must(omt.Read(name, fmt.Appendf(nil, `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
		<objects><objectClass><name>HLAobjectRoot</name>%s</objectClass></objects>
		<interactions><interactionClass><name>HLAinteractionRoot</name>%s</interactionClass></interactions>
		</objectModel>`, objectClasses, interactionClasses)))
}

// The XML of the parts of a module, each with a place for its name.
const (
	reliableXML    = "<transportation>HLAreliable</transportation><order>Receive</order>"
	attributeXML   = "<attribute><name>%s</name>" + reliableXML + "</attribute>"
	parameterXML   = "<parameter><name>%s</name></parameter>"
	objectClassXML = "<objectClass><name>%s</name><attribute><name>Value</name>" + reliableXML + "</attribute></objectClass>"
	interactionXML = "<interactionClass><name>%s</name>" + reliableXML + "</interactionClass>"
)

func alongX(lower, upper uint64) peer.Range {
	return peer.Range{Dimension: dimX, Lower: lower, Upper: upper}
}

// positionIn pairs the attribute Position with regions.
func positionIn(regions ...peer.RegionHandle) []peer.AttributeRegions {
	return attributesIn(justPosition, regions...)
}

// at gives a message a timestamp.
func at(t float64) peer.SendOption { return peer.At(peer.Float(t)) }

// attributesIn pairs attributes with regions.
func attributesIn(attributes []peer.AttributeHandle, regions ...peer.RegionHandle) []peer.AttributeRegions {
	return []peer.AttributeRegions{{Attributes: attributes, Regions: regions}}
}

// These say how a synchronization point was achieved.
const (
	successfully   = true
	unsuccessfully = false
)

// A subscription to directed interactions is for those at any object, or only for those at an object of which it owns a part.
const (
	universally = true
	byOwnership = false
)
