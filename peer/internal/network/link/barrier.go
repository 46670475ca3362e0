package link

import "github.com/meshrti/meshrti/peer/internal/base/members"

// Marks and barriers let a caller order events across receivers, by waiting for acknowledgements.

// Mark stands for the messages of the urgent and data lanes that were written before some moment.
type Mark struct{ urgent, data uint64 }

// Mark flushes the urgent and data lanes, asks for prompt acknowledgement, and returns a mark for all that is on them.
func (l *Link) Mark() Mark {
	urgent := l.flushAndRequestAcks(Urgent)
	data := l.flushAndRequestAcks(Data)
	return Mark{urgent: urgent, data: data}
}

// Acknowledged reports whether every receiver has all that mark stands for.
func (l *Link) Acknowledged(mark Mark) bool {
	return l.lanes[Urgent].doneThrough() >= mark.urgent && l.lanes[Data].doneThrough() >= mark.data
}

// Lacking returns those of among that have yet to acknowledge a message of the data lane that mark stands for.
func (l *Link) Lacking(mark Mark, among members.Set) members.Set {
	queued := l.lanes[Data].queuedFor(mark.data, among)
	return queued.Union(l.unacknowledged(mark.data, among))
}

// unacknowledged returns those of among for whom a data message with a number up to last is in flight.
func (l *Link) unacknowledged(last uint64, among members.Set) (receivers members.Set) {
	for slot := range among.Common(l.present).All() {
		unacked := &l.peers[slot].out[Data].unacked
		if unacked.Len() > 0 && unacked.At(0).message.number <= last {
			receivers = receivers.With(slot)
		}
	}
	return receivers
}

// barrier holds back the data messages for the members in held until those in awaited have acknowledged the ones up to last.
type barrier struct {
	last          uint64
	held, awaited members.Set
}

// Barrier holds back later data messages for held until awaited have acknowledged all earlier ones.
// If the previous barrier has not been passed yet, the two are merged.
func (l *Link) Barrier(held, awaited members.Set) {
	b := &l.barrier
	// A run of microservice calls repeats one barrier, and must not search the queue each time.
	repeated := b.held == held && b.awaited == awaited
	if !repeated && l.Lacking(Mark{data: b.last}, b.awaited).Empty() {
		*b = barrier{}
	}
	b.last = l.flushAndRequestAcks(Data)
	b.held = b.held.Union(held)
	b.awaited = b.awaited.Union(awaited)
}
