package peer_test

import (
	"math/rand/v2"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

// The map is a square with sides of mapSize, on which units take unitSize.
const (
	mapSize  = 1_000_000
	unitSize = 100
)

const mapFOM = `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
	<objects><objectClass><name>HLAobjectRoot</name><objectClass><name>Unit</name>
		<attribute><name>Place</name><dataType>HLAopaqueData</dataType><transportation>HLAreliable</transportation><order>Receive</order>
			<dimensions><dimension>East</dimension><dimension>North</dimension></dimensions></attribute>
	</objectClass></objectClass></objects>
	<interactions><interactionClass><name>HLAinteractionRoot</name>
		<interactionClass><name>Call</name><transportation>HLAreliable</transportation><order>Receive</order>
			<dimensions><dimension>East</dimension><dimension>North</dimension></dimensions></interactionClass>
	</interactionClass></interactions>
	<dimensions>
		<dimension><name>East</name><upperBound>1000000</upperBound><value>Excluded</value></dimension>
		<dimension><name>North</name><upperBound>1000000</upperBound><value>Excluded</value></dimension>
	</dimensions></objectModel>`

// The federation of the map, and its handles.
var (
	mapModule = must(omt.Read("map", []byte(mapFOM)))
	mapWorld  = peer.Federation{Name: "map", Modules: []*omt.Module{mapModule}}
	mapModel  = must(omt.Standard().Merge(mapModule))

	unit      = must(mapModel.ObjectClass("Unit")).Handle
	unitPlace = must(mapModel.ObjectClasses[unit-1].Attribute("Place")).Handle
	mapCall   = must(mapModel.InteractionClass("Call")).Handle
	east      = must(mapModel.Dimension("East")).Handle
	north     = must(mapModel.Dimension("North")).Handle
)

func square(x, y, size uint64) peer.Extent {
	return peer.Extent{{Dimension: east, Lower: x, Upper: x + size}, {Dimension: north, Lower: y, Upper: y + size}}
}

// quarterAt is a quarter of the map, with its south-western corner at x and y.
func quarterAt(x, y uint64) peer.Extent { return square(x, y, mapSize/2) }

func somewhere(random *rand.Rand) peer.Extent {
	return square(random.Uint64N(mapSize-unitSize), random.Uint64N(mapSize-unitSize), unitSize)
}

const cellColumns, cellPitch = 50, 2 * unitSize

// southCell returns one of many small squares in the south of the map. No two of them overlap.
func southCell(i int) peer.Extent { return cellAbove(i, 0) }

// northCell is the same for the north.
func northCell(i int) peer.Extent { return cellAbove(i, mapSize/2) }

func cellAbove(i int, bottom uint64) peer.Extent {
	x := uint64(i % cellColumns * cellPitch)
	y := uint64(i / cellColumns * cellPitch)
	return square(x, bottom+y, unitSize)
}

var (
	southWest = quarterAt(0, 0)
	northWest = quarterAt(0, mapSize/2)
)

func placeIn(regions ...peer.RegionHandle) []peer.AttributeRegions {
	return []peer.AttributeRegions{{Attributes: attributeSet(unitPlace), Regions: regions}}
}

// mapUnit is an object with a small region of its own.
type mapUnit struct {
	object peer.ObjectInstanceHandle
	region peer.RegionHandle
	at     peer.Extent
}

// scatterUnits registers units at random places, which are the same in every run.
func (r *rig) scatterUnits(owner *peer.Peer, count int) []mapUnit {
	r.ok(owner.PublishObjectClassAttributes(unit, attributeSet(unitPlace)))
	random := rand.New(rand.NewPCG(1, 0))
	units := make([]mapUnit, count)
	for i := range units {
		u := &units[i]
		u.at = somewhere(random)
		u.region = must(owner.NewRegion(u.at...))
		u.object = must(owner.RegisterObjectInstanceWithRegions(r.ctx, unit, "", placeIn(u.region)))
	}
	return units
}
