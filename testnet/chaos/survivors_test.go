package chaos_test

import (
	"maps"
	"slices"

	"github.com/meshrti/meshrti/peer"
)

// checkSurvivorsAgree runs once every federate has finished.
func (w *world) checkSurvivorsAgree() {
	for _, f := range w.federates {
		if f.isMember() {
			f.checkAgreesWithOthers()
			f.checkHasEventsBeforeLosses()
		}
	}
}

// checkAgreesWithOthers fails unless f lists just the members of its execution, and has seen the same as each of them.
func (f *federate) checkAgreesWithOthers() {
	w := f.world
	roster := f.roster()
	for _, other := range w.federates {
		isListed := slices.Contains(roster, other.name)
		isFellow := other.isMember() && other.execution == f.execution
		isExtra := isListed && !isFellow
		isMissing := !isListed && isFellow && !w.federation.CarryOnAlone
		switch {
		case isExtra || isMissing:
			w.fail("%v lists %v, which is wrong about %v", f, roster, other)
		case isListed && other != f:
			f.checkSameRoster(other)
			f.checkSameObjects(other)
			f.checkSameOwners(other)
			f.checkHasOwedUpdates(other)
			for stream := range streams {
				f.checkHasOwedMessages(other, stream, len(other.sent[stream]))
			}
		}
	}
}

// checkHasEventsBeforeLosses fails if f lacks an event that a lost federate sent for a time before its loss time.
func (f *federate) checkHasEventsBeforeLosses() {
	for _, lost := range f.world.losses[f.execution] {
		if lost.complete.IsSet() {
			sender := f.world.federateNamed(lost.name)
			count, _ := slices.BinarySearch(sender.sent[events], lost.complete.Int())
			f.checkHasOwedMessages(sender, events, count)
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
	everKnown := slices.Sorted(maps.Keys(f.known))
	return slices.DeleteFunc(everKnown, func(object peer.ObjectInstanceHandle) bool { return !f.known[object] })
}

func (f *federate) checkSameRoster(other *federate) {
	ours := f.roster()
	theirs := other.roster()
	if !slices.Equal(ours, theirs) {
		f.world.fail("%v lists %v, and %v lists %v", f, ours, other, theirs)
	}
}

func (f *federate) checkSameObjects(other *federate) {
	for _, object := range f.objects() {
		knows, everKnew := other.known[object]
		// An object is discovered only while somebody owns a part of it.
		if !knows && (everKnew || f.ownsLabel(object)) {
			f.world.fail("%v knows object %x, and %v does not", f, object, other)
		}
	}
}

// checkHasOwedMessages fails unless f has what it was owed of the first count messages of a stream.
func (f *federate) checkHasOwedMessages(sender *federate, stream, count int) {
	got := f.channelFrom(sender)[stream]
	isOwedAny := got.owed && got.owedFrom < count
	hasAll := got.first <= got.owedFrom && got.next >= count
	if isOwedAny && !hasAll {
		f.world.fail("%v has %s %d to before %d of %v, but was owed %d to before %d",
			f, streams[stream].Name, got.first, got.next, sender, got.owedFrom, count)
	}
}
