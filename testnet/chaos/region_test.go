package chaos_test

import (
	"encoding/binary"
	"errors"

	"github.com/meshrti/meshrti/peer"
)

// The dimension X is cut into strips. A federate listens to one at a time, and numbers its updates in each.
const strips, stripWidth = 3, 300

var (
	position = must(thing.Attribute("Position")).Handle
	alongX   = must(model.Dimension("X")).Handle
)

// whereabouts is a federate's regions.
type whereabouts struct {
	listensIn, speaksIn peer.RegionHandle
	strip               int
	// movedAt is, for each stream, the first message sent since it came to that strip.
	movedAt [len(streams)]int
}

// sighting is the updates of one sender in the strip that a federate listens to.
type sighting struct {
	next int
	// owed says that the sender knew of the region from update owedFrom on.
	owed     bool
	owedFrom int
}

func rangeOf(strip int) peer.Range {
	return peer.Range{Dimension: alongX, Lower: uint64(strip * stripWidth), Upper: uint64((strip + 1) * stripWidth)}
}

func positionIn(region peer.RegionHandle) []peer.AttributeRegions {
	return []peer.AttributeRegions{{Attributes: []peer.AttributeHandle{position}, Regions: []peer.RegionHandle{region}}}
}

func (f *federate) settleInStrip() error {
	var listenErr, speakErr error
	f.strip = f.world.random.IntN(strips)
	f.listensIn, listenErr = f.NewRegion(rangeOf(f.strip))
	f.speaksIn, speakErr = f.NewRegion(rangeOf(0))
	return errors.Join(listenErr, speakErr, f.SubscribeObjectClassAttributesWithRegions(thing.Handle, positionIn(f.listensIn)))
}

func (f *federate) moveToStrip() error {
	w := f.world
	w.reach(atMove, f.process)
	w.tally["region moves"]++
	f.strip = (f.strip + 1 + w.random.IntN(strips-1)) % strips
	w.tell("%v moves to strip %d", f, f.strip)
	clear(f.sightings)
	for stream := range streams {
		f.movedAt[stream] = len(f.sent[stream])
	}
	return f.MoveRegion(f.listensIn, peer.Extent{rangeOf(f.strip)})
}

// updatePosition sends the sender's index, a strip, and the number of the update in that strip.
func (f *federate) updatePosition() error {
	if len(f.mine) == 0 {
		return f.register()
	}
	w := f.world
	strip := w.random.IntN(strips)
	if err := f.MoveRegion(f.speaksIn, peer.Extent{rangeOf(strip)}); err != nil {
		return err
	}
	object := pick(w, f.mine...)
	w.tell("%v sends update %d in strip %d, of %x", f, f.placed[strip], strip, object)
	data := must(binary.Append(nil, binary.BigEndian, [3]uint32{uint32(f.index), uint32(strip), uint32(f.placed[strip])}))
	f.placed[strip]++
	_, err := f.UpdateAttributeValues(ctx, object, []peer.AttributeValue{{Handle: position, Data: data}})
	return err
}

// oweUpdates notes that sender has had a message which f sent from its present strip.
func (f *federate) oweUpdates(sender *federate) {
	if s := f.sightings[sender.index]; !s.owed {
		f.sightings[sender.index] = sighting{s.next, true, sender.placed[f.strip]}
	}
}

// onUpdate holds that a federate gets nothing from outside its region, and all that it is owed from inside.
func (f *federate) onUpdate(m peer.Reflection) {
	w := f.world
	var fields [3]uint32
	must(binary.Decode(m.Values.Clone()[0].Data, binary.BigEndian, &fields))
	sender := w.federates[fields[0]]
	strip := int(fields[1])
	number := int(fields[2])
	s := f.sightings[sender.index]
	if strip != f.strip || !f.known[m.Object] || number < s.next || s.owed && number > max(s.next, s.owedFrom) {
		w.fail("%v, in strip %d with %+v, received update %d of %v in strip %d; it knows the object: %v", f, f.strip, s, number, sender, strip, f.known[m.Object])
	}
	w.tally["updates in regions"]++
	s.next = number + 1
	f.sightings[sender.index] = s
}

func (f *federate) checkSightings(sender *federate) {
	if s, count := f.sightings[sender.index], sender.placed[f.strip]; s.owed && max(s.next, s.owedFrom) < count {
		f.world.fail("%v has %+v of the %d updates of %v in strip %d", f, s, count, sender, f.strip)
	}
}
