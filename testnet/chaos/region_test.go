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

// regions is a federate's two regions: it subscribes in one, and sends its updates in the other.
type regions struct {
	subscribeRegion, updateRegion peer.RegionHandle
	strip                         int
	// movedAt is, for each stream, the first message sent since it came to that strip.
	movedAt [len(streams)]int
}

// receivedUpdates is what has come of one sender's updates in the strip that a federate listens to.
type receivedUpdates struct {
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

func (f *federate) createRegions() error {
	var firstErr, secondErr error
	f.strip = f.world.random.IntN(strips)
	f.subscribeRegion, firstErr = f.NewRegion(rangeOf(f.strip))
	f.updateRegion, secondErr = f.NewRegion(rangeOf(0))
	subscribeErr := f.SubscribeObjectClassAttributesWithRegions(thing.Handle, positionIn(f.subscribeRegion))
	return errors.Join(firstErr, secondErr, subscribeErr)
}

func (f *federate) moveToStrip() error {
	w := f.world
	w.reach(atMove, f.process)
	w.tally["region moves"]++
	f.strip = (f.strip + 1 + w.random.IntN(strips-1)) % strips
	w.logf("%v moves to strip %d", f, f.strip)
	clear(f.updatesFrom)
	for stream := range streams {
		f.movedAt[stream] = len(f.sent[stream])
	}
	return f.MoveRegion(f.subscribeRegion, peer.Extent{rangeOf(f.strip)})
}

// updatePosition sends the sender's index, a strip, and the number of the update in that strip.
func (f *federate) updatePosition() error {
	if len(f.mine) == 0 {
		return f.register()
	}
	w := f.world
	strip := w.random.IntN(strips)
	if err := f.MoveRegion(f.updateRegion, peer.Extent{rangeOf(strip)}); err != nil {
		return err
	}

	object := pick(w, f.mine...)
	w.logf("%v sends update %d in strip %d, of %x", f, f.updatesSent[strip], strip, object)
	fields := [3]uint32{uint32(f.index), uint32(strip), uint32(f.updatesSent[strip])}
	data := must(binary.Append(nil, binary.BigEndian, fields))
	f.updatesSent[strip]++
	_, err := f.UpdateAttributeValues(ctx, object, []peer.AttributeValue{{Handle: position, Data: data}})
	return err
}

// expectUpdatesFrom notes that f is owed every update that sender sends in its strip from now on.
// The sender knows of the strip, because it has had a message that f sent after it moved there.
func (f *federate) expectUpdatesFrom(sender *federate) {
	got := f.updatesFrom[sender.index]
	if !got.owed {
		got.owed = true
		got.owedFrom = sender.updatesSent[f.strip]
		f.updatesFrom[sender.index] = got
	}
}

// onUpdate checks that a federate gets nothing from outside its region, and all that it is owed from inside, in order.
func (f *federate) onUpdate(m peer.Reflection) {
	w := f.world
	var fields [3]uint32
	must(binary.Decode(m.Values.Clone()[0].Data, binary.BigEndian, &fields))
	sender := w.federates[fields[0]]
	strip := int(fields[1])
	number := int(fields[2])

	got := f.updatesFrom[sender.index]
	isRepeat := number < got.next
	followsGap := got.owed && number > max(got.next, got.owedFrom)
	if strip != f.strip || !f.known[m.Object] || isRepeat || followsGap {
		w.fail("%v, in strip %d with %+v, received update %d of %v in strip %d; it knows the object: %v",
			f, f.strip, got, number, sender, strip, f.known[m.Object])
	}
	w.tally["updates in regions"]++
	got.next = number + 1
	f.updatesFrom[sender.index] = got
}

// checkHasOwedUpdates fails if the last updates that f is owed have not come.
func (f *federate) checkHasOwedUpdates(sender *federate) {
	got := f.updatesFrom[sender.index]
	count := sender.updatesSent[f.strip]
	if got.owed && max(got.next, got.owedFrom) < count {
		f.world.fail("%v has %+v of the %d updates of %v in strip %d", f, got, count, sender, f.strip)
	}
}
