package lifecycle

import (
	"container/list"

	"github.com/meshrti/meshrti/peer/host"
)

// mostEvidence bounds the events that are kept. The oldest goes first.
const mostEvidence = 4096

// evidence is the latest notes, resets and aborts of other peers. A peer may be a member before
// this one has heard of that, so they are kept for the ledger that meets it later. The zero value is empty.
type evidence struct {
	// events holds each host.Event, the oldest first.
	events list.List
	bySort map[eventSort]*list.Element
}

// eventSort is what two events have in common if the later one makes the earlier one worthless.
type eventSort struct {
	peer      host.ID
	kind      host.EventKind
	execution uint64
	notice    bool
}

func sortOf(e host.Event) eventSort {
	return eventSort{peer: e.ID, kind: e.Kind, execution: e.Note.Execution, notice: e.Note.Notice}
}

// add keeps an event in place of any earlier one of its sort.
func (v *evidence) add(e host.Event) {
	if v.bySort == nil {
		v.bySort = map[eventSort]*list.Element{}
	}
	if earlier := v.bySort[sortOf(e)]; earlier != nil {
		v.drop(earlier)
	}
	if v.events.Len() == mostEvidence {
		v.drop(v.events.Front())
	}
	v.bySort[sortOf(e)] = v.events.PushBack(e)
}

func (v *evidence) drop(element *list.Element) {
	e := v.events.Remove(element).(host.Event)
	delete(v.bySort, sortOf(e))
}

// of returns the events about one peer, the oldest first.
func (v *evidence) of(peer host.ID) (events []host.Event) {
	for element := v.events.Front(); element != nil; element = element.Next() {
		e := element.Value.(host.Event)
		if e.ID == peer {
			events = append(events, e)
		}
	}
	return events
}
