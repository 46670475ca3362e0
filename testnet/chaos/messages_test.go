package chaos_test

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/meshrti/meshrti/peer"
)

// unbounded is later than any message.
const unbounded = 1 << 40

// observations is what one federate has sent and seen.
type observations struct {
	// sent holds the timestamp of each message of each stream.
	sent [len(streams)][]int64
	// updatesSent counts the updates sent in each strip.
	updatesSent [strips]int
	// updatesFrom has the updates received in this federate's strip, by the sender's index.
	updatesFrom map[int]receivedUpdates
	// from has the messages received, by the sender's index.
	from      map[int]*channel
	lastEvent int64
	// known is true from an object's discovery or registration, and false from its removal.
	known  map[peer.ObjectInstanceHandle]bool
	owners map[peer.ObjectInstanceHandle]peer.FederateHandle
}

func newObservations() observations {
	return observations{
		from:        map[int]*channel{},
		updatesFrom: map[int]receivedUpdates{},
		known:       map[peer.ObjectInstanceHandle]bool{},
		owners:      map[peer.ObjectInstanceHandle]peer.FederateHandle{},
	}
}

func (o observations) clone() observations {
	for stream := range o.sent {
		o.sent[stream] = slices.Clone(o.sent[stream])
	}
	o.from = maps.Clone(o.from)
	o.updatesFrom = maps.Clone(o.updatesFrom)
	o.known = maps.Clone(o.known)
	o.owners = maps.Clone(o.owners)
	for index, c := range o.from {
		o.from[index] = new(*c)
	}
	return o
}

// channel is the streams from one federate to another.
type channel [len(streams)]received

// received is what has come of one stream.
type received struct {
	// first and next are the numbers of the first message received and of the one after the last.
	first, next int
	// owed says that the sender knew of the subscription from message owedFrom on.
	owed     bool
	owedFrom int
}

func (f *federate) channelFrom(sender *federate) *channel {
	if f.from[sender.index] == nil {
		f.from[sender.index] = &channel{}
	}
	return f.from[sender.index]
}

// whileAlive drops the callbacks that a process runs between being killed and its next wait.
func whileAlive[T any](p *process, check func(*federate, T)) func(T) {
	return func(argument T) {
		if !p.dead {
			check(p.federate, argument)
		}
	}
}

func (p *process) callbacks() peer.Callbacks {
	c := peer.Callbacks{
		ConnectionLost:         func(cause error) { p.federate.onConnectionLost(cause) },
		ReceiveInteraction:     whileAlive(p, (*federate).onInteraction),
		ReflectAttributeValues: whileAlive(p, (*federate).onUpdate),
		TimeAdvanceGrant:       func(t peer.Time) { p.federate.onGrant(t.Int()) },
		DiscoverObjectInstance: whileAlive(p, func(f *federate, d peer.Discovery) { f.onDiscovery(d.Object) }),
		RemoveObjectInstance:   whileAlive(p, func(f *federate, m peer.Removal) { f.onRemoval(m.Object) }),
	}
	p.addOwnershipCallbacks(&c)
	p.addSaveCallbacks(&c)
	p.addRestoreCallbacks(&c)
	return c
}

// onInteraction checks that a message is whole, and comes once and in order.
func (f *federate) onInteraction(m peer.Interaction) {
	w := f.world
	stream := notes
	if m.Class == streams[events].Handle {
		stream = events
	}
	text := m.Values.Clone()[0].Data
	isWhole := len(text) >= messageHeader && bytes.Equal(text[messageHeader:], text[:len(text)-messageHeader])
	if !isWhole {
		w.fail("%v received a damaged message", f)
		return
	}

	sender := w.federates[binary.BigEndian.Uint32(text)]
	number := int(binary.BigEndian.Uint32(text[4:]))
	got := &f.channelFrom(sender)[stream]
	if got.next == 0 {
		got.first = number
	} else if number != got.next {
		w.fail("%v received %s %d of %v when %d was next", f, streams[stream].Name, number, sender, got.next)
	}
	got.next = number + 1

	// The message shows f the sender's subscriptions, so from now on the sender must get all that f sends.
	sender.expectMessagesFrom(f)
	if number >= sender.movedAt[stream] {
		sender.expectUpdatesFrom(f)
	}
	if stream == events && f.constrained {
		f.checkTimestampOrder(m, sender)
	}
}

// expectMessagesFrom notes that f is owed every message that sender sends from now on.
func (f *federate) expectMessagesFrom(sender *federate) {
	for stream := range streams {
		got := &f.channelFrom(sender)[stream]
		if !got.owed {
			got.owed = true
			got.owedFrom = len(sender.sent[stream])
		}
	}
}

// checkTimestampOrder fails if an event is in a constrained federate's past, out of order, or later than it asked for.
func (f *federate) checkTimestampOrder(m peer.Interaction, sender *federate) {
	stamp := m.Time.Int()
	isInPast := stamp < f.now || stamp <= f.granted
	isOutOfOrder := m.ReceivedOrder != peer.TimeStamp || stamp < f.lastEvent
	if isInPast || isOutOfOrder || stamp > f.requested {
		f.world.fail("%v, between %d and %d and after an event at %d, received one of %v at %d in %v order",
			f, f.now, f.requested, f.lastEvent, sender, stamp, m.ReceivedOrder)
	}
	f.lastEvent = stamp
}

func (f *federate) onGrant(t int64) {
	f.advancing = false
	f.now = t
	f.granted = t
}

func (f *federate) onDiscovery(object peer.ObjectInstanceHandle) {
	if _, before := f.known[object]; before {
		f.world.fail("%v discovered object %x again", f, object)
	}
	f.known[object] = true
	f.world.logf("%v discovers %x", f, object)
}

func (f *federate) onRemoval(object peer.ObjectInstanceHandle) {
	if !f.known[object] {
		f.world.fail("%v was told to remove object %x, which it does not know", f, object)
	}
	f.known[object] = false
	f.world.logf("%v removes %x", f, object)
}
