package chaos_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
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
	// placed counts the updates sent in each strip, and sightings has those received in this federate's, by the sender's index.
	placed    [strips]int
	sightings map[int]sighting
	// from is by the sender's index.
	from      map[int]*channel
	lastEvent int64
	// known is true from an object's discovery or registration, and false from its removal.
	known  map[peer.ObjectInstanceHandle]bool
	owners map[peer.ObjectInstanceHandle]peer.FederateHandle
}

func newObservations() observations {
	return observations{
		from: map[int]*channel{}, sightings: map[int]sighting{},
		known: map[peer.ObjectInstanceHandle]bool{}, owners: map[peer.ObjectInstanceHandle]peer.FederateHandle{},
	}
}

func (o observations) clone() observations {
	for stream := range o.sent {
		o.sent[stream] = slices.Clone(o.sent[stream])
	}
	o.from, o.sightings, o.known, o.owners = maps.Clone(o.from), maps.Clone(o.sightings), maps.Clone(o.known), maps.Clone(o.owners)
	for index, c := range o.from {
		o.from[index] = new(*c)
	}
	return o
}

// channel is the streams from one federate to another.
type channel [len(streams)]struct {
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

func (f *federate) onConnectionLost(cause error) {
	w := f.world
	f.left = true
	switch {
	case f.dead:
	case errors.Is(cause, peer.ErrFederationExecutionAlreadyExists):
		w.tally["executions that gave way"]++
		if w.joins[f.execution] > 1 && !w.federation.CarryOnAlone {
			w.fail("%v had company, and yet its execution gave way", f)
		}
	case !f.exposed:
		w.fail("%v was ended though it was healthy: %v", f, cause)
	}
}

// checkCreation holds that a machine never has a split.
func (f *federate) checkCreation() {
	for _, other := range f.world.federates {
		if other.machine == f.machine && other.process != f.process && other.member() && other.Status().Execution != 0 {
			f.world.fail("%v created an execution beside %v on its machine", f, other)
		}
	}
}

// mustYield reports whether there are two executions, of which that of f never had a second federate.
func (f *federate) mustYield() bool {
	w := f.world
	return w.joins[f.execution] < 2 && len(f.Status().Clashes) == 0 && slices.ContainsFunc(w.federates, func(other *federate) bool {
		return other.member() && other.execution != f.execution
	})
}

func (f *federate) onInteraction(m peer.Interaction) {
	w := f.world
	stream := notes
	if m.Class == streams[events].Handle {
		stream = events
	}
	text := m.Values.Clone()[0].Data
	if len(text) < 8 || !bytes.Equal(text[8:], text[:len(text)-8]) {
		w.fail("%v received a damaged message", f)
		return
	}
	sender := w.federates[binary.BigEndian.Uint32(text)]
	number := int(binary.BigEndian.Uint32(text[4:]))
	c := &f.channelFrom(sender)[stream]
	if c.next == 0 {
		c.first = number
	} else if number != c.next {
		w.fail("%v received %s %d of %v when %d was next", f, streams[stream].Name, number, sender, c.next)
	}
	c.next = number + 1
	for s := range streams {
		if back := &sender.channelFrom(f)[s]; !back.owed {
			back.owed = true
			back.owedFrom = len(f.sent[s])
		}
	}
	if number >= sender.movedAt[stream] {
		sender.oweUpdates(f)
	}
	if stream == events && f.constrained {
		t := m.Time.Int()
		if m.ReceivedOrder != peer.TimeStamp || t < f.now || t <= f.granted || t < f.lastEvent || t > f.requested {
			w.fail("%v, between %d and %d and after an event at %d, received one of %v at %d in %v order",
				f, f.now, f.requested, f.lastEvent, sender, t, m.ReceivedOrder)
		}
		f.lastEvent = t
	}
}

func (f *federate) onGrant(t int64) {
	f.advancing = false
	f.now = t
	f.granted = t
}

func (f *federate) onDiscovery(o peer.ObjectInstanceHandle) {
	if _, before := f.known[o]; before {
		f.world.fail("%v discovered object %x again", f, o)
	}
	f.known[o] = true
	f.world.tell("%v discovers %x", f, o)
}

func (f *federate) onRemoval(o peer.ObjectInstanceHandle) {
	if !f.known[o] {
		f.world.fail("%v was told to remove object %x, which it does not know", f, o)
	}
	f.known[o] = false
	f.world.tell("%v removes %x", f, o)
}

// loss is the removal of a federate, and the time before which all have its events.
type loss struct {
	name     string
	complete peer.Time
}

// lossLog reads the losses from a peer's log, which has them at once and in order.
type lossLog struct{ *process }

func (lossLog) Enabled(context.Context, slog.Level) bool { return true }
func (l lossLog) WithAttrs([]slog.Attr) slog.Handler     { return l }
func (l lossLog) WithGroup(string) slog.Handler          { return l }

func (l lossLog) Handle(_ context.Context, r slog.Record) error {
	var lost loss
	for a := range r.Attrs {
		switch v := a.Value.Any().(type) {
		case peer.Time:
			lost.complete = v
		case string:
			if a.Key == "federate" {
				lost.name = v
			}
		}
	}
	if r.Message == "a federate was lost" && !l.dead {
		l.federate.onLoss(lost)
	}
	return nil
}

// onLoss holds that an execution has one history, so that two sides never both carry on.
func (f *federate) onLoss(lost loss) {
	w := f.world
	w.tell("%v sees %v lost", f, lost)
	victim := w.federates[slices.IndexFunc(w.federates, func(o *federate) bool { return o.name == lost.name })]
	victim.expelled = victim.expelled || victim.execution == f.execution || f.execution == 0
	victim.lostWhileJoining = victim.lostWhileJoining || victim.handle == 0
	// Where every side carries on, one that was removed takes the others for lost in its turn.
	// So may one whose join was under way land on the other side.
	onOtherSide := w.federation.CarryOnAlone && (f.exposed || victim.member() && !victim.lists(f))
	if victim.member() && victim.execution == f.execution && !victim.exposed && !onOtherSide {
		w.fail("%v was removed though it was healthy", victim)
	}
	if w.federation.CarryOnAlone || f.execution == 0 {
		return
	}
	history := w.losses[f.execution]
	at := slices.IndexFunc(history[f.lastLoss:], func(l loss) bool {
		// A join that starts over can be lost twice under one name.
		return l == lost || l.name == lost.name && !victim.lostWhileJoining
	})
	if at >= 0 {
		at += f.lastLoss
	}
	switch {
	case at < 0 && f.expelled:
		w.fail("two sides carry on: %v was removed, and yet removes %s", f, lost.name)
	case at < 0:
		at = len(history)
		w.losses[f.execution] = append(history, lost)
	case history[at] != lost:
		w.fail("%v sees the loss %v, and another saw %v", f, lost, history[at])
	}
	if f.lastLoss != 0 && at != f.lastLoss {
		w.fail("%v sees the loss of %s out of the order %v", f, lost.name, history)
	}
	// A name that was lost twice does not show a newcomer where in the history it is.
	if f.lastLoss != 0 || !victim.lostWhileJoining {
		f.lastLoss = at + 1
	}
}

// checkSurvivors runs once every federate has finished.
func (w *world) checkSurvivors() {
	for _, f := range w.federates {
		if !f.member() {
			continue
		}
		roster := f.roster()
		for _, other := range w.federates {
			listed := slices.Contains(roster, other.name)
			together := other.member() && other.execution == f.execution
			if listed && !together || !listed && together && !w.federation.CarryOnAlone {
				w.fail("%v lists %v, which is wrong about %v", f, roster, other)
			} else if listed && other != f {
				f.checkAgainst(other)
			}
		}
		for _, lost := range w.losses[f.execution] {
			sender := w.federates[slices.IndexFunc(w.federates, func(o *federate) bool { return o.name == lost.name })]
			if lost.complete.IsSet() {
				count, _ := slices.BinarySearch(sender.sent[events], lost.complete.Int())
				f.checkReceived(sender, events, count)
			}
		}
	}
}

func (f *federate) roster() (names []string) {
	for _, s := range f.Status().Federates {
		names = append(names, s.Name)
	}
	return names
}

func (f *federate) objects() []peer.ObjectInstanceHandle {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.known)), func(o peer.ObjectInstanceHandle) bool { return !f.known[o] })
}

func (f *federate) checkAgainst(other *federate) {
	if ours, theirs := f.roster(), other.roster(); !slices.Equal(ours, theirs) {
		f.world.fail("%v lists %v, and %v lists %v", f, ours, other, theirs)
	}
	for _, o := range f.objects() {
		// An object is discovered only while somebody owns a part of it.
		if known, ever := other.known[o]; !known && (ever || f.ownsLabel(o)) {
			f.world.fail("%v knows object %x, and %v does not", f, o, other)
		}
	}
	f.checkOwners(other)
	f.checkSightings(other)
	for stream := range streams {
		f.checkReceived(other, stream, len(other.sent[stream]))
	}
}

// checkReceived holds that f has what it was owed of the first count messages of a stream.
func (f *federate) checkReceived(sender *federate, stream, count int) {
	c := f.channelFrom(sender)[stream]
	if c.owed && c.owedFrom < count && (c.first > c.owedFrom || c.next < count) {
		f.world.fail("%v has %s %d to before %d of %v, but was owed %d to before %d", f, streams[stream].Name, c.first, c.next, sender, c.owedFrom, count)
	}
}
