package timing

import (
	"maps"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/record"
)

// A retracted message that still waits for its time is simply dropped. Otherwise the federate
// gets RequestRetraction, but only if it has seen the message or is about to.

// messageID names a message that was sent in timestamp order.
type messageID struct {
	from   hla.FederateHandle
	serial uint64
}

func serialOf(item *delivery.Item) uint64 { return record.HeaderOf(item.Record).Serial }

func idOf(item *delivery.Item) messageID { return messageID{from: item.From, serial: serialOf(item)} }

// notedMessages remembers the exceptions among the messages that came, while those can be retracted. Usually a message
// is seen, so it holds those that caused no callback. With delayed evaluation most are not seen, so it holds those that did.
type notedMessages struct {
	times map[notedMessage]lbts.Time
	// swept is how many the last sweep left.
	swept int
}

type notedMessage struct {
	from   *bus.Federate
	serial uint64
}

// NoteUnseen notes a timestamp-order message that the federate will not see, and so need not hear retracted.
func (p *Part) NoteUnseen(from *bus.Federate, serial uint64, t lbts.Time) {
	if !p.delaysEvaluation() {
		p.note(from, serial, t)
	}
}

// NoteSeen notes a timestamp-order message that causes a callback. It is called only under delayed evaluation.
func (p *Part) NoteSeen(from hla.FederateHandle, serial uint64, t lbts.Time) {
	sender := p.roster.ByHandle(from)
	if sender != nil {
		p.note(sender, serial, t)
	}
}

func (p *Part) note(from *bus.Federate, serial uint64, t lbts.Time) {
	noted := &p.noted
	if noted.times == nil {
		noted.times = map[notedMessage]lbts.Time{}
	}
	noted.times[notedMessage{from: from, serial: serial}] = t
	if sweepIsDue(len(noted.times), noted.swept) {
		maps.DeleteFunc(noted.times, func(m notedMessage, t lbts.Time) bool {
			return m.from.Left || !p.board.Regulates(m.from.Slot) || p.IsFinal(m.from, t)
		})
		noted.swept = len(noted.times)
	}
}

// IsFinal reports whether a regulator has reported a bound after which it cannot retract a message for t.
func (p *Part) IsFinal(from *bus.Federate, t lbts.Time) bool {
	return p.board.Regulates(from.Slot) && t <= p.board.Reported(from.Slot).Time()
}

// hasSeen reports whether a message that is not in the timestamp queue has caused a callback, or will.
func (p *Part) hasSeen(from *bus.Federate, serial uint64) bool {
	_, noted := p.noted.times[notedMessage{from: from, serial: serial}]
	if p.delaysEvaluation() {
		// A tool may have seen the message before a restore, of which it keeps no notes.
		return noted || p.roster.Self().IsTool()
	}
	return !noted
}

func (p *Part) onRetraction(from *bus.Federate, r *wire.Reader) {
	serial := r.Uint()
	t := lbts.Time(r.Fixed())
	if !r.OK() {
		return
	}
	p.scheduler.RequestReconcile()
	if p.delaysEvaluation() {
		p.dropInTurn(messageID{from: from.Handle, serial: serial})
	}

	wasWaiting := p.queue.Retract(t, from.Rank(), serial, serialOf)
	if wasWaiting || !p.hasSeen(from, serial) {
		return
	}
	p.queue.Add(delivery.Item{Handler: delivery.Notice(func(c *hla.Callbacks) {
		if c.RequestRetraction != nil {
			c.RequestRetraction(hla.RetractionHandle{Federate: from.Handle, Serial: serial})
		}
	})})
}

// dropInTurn has the copies of a retracted message that wait in receive order, or were released, dropped in their turn.
// A search for them would take as long as the queue is.
func (p *Part) dropInTurn(id messageID) {
	if p.queue.InLine() == 0 {
		return
	}
	if p.retracted == nil {
		p.retracted = map[messageID]bool{}
	}
	retracted := p.retracted
	retracted[id] = true
	// This has its turn after the last copy.
	p.queue.Add(delivery.Item{Handler: &delivery.Deferred{Turn: func() delivery.Notice {
		delete(retracted, id)
		return nil
	}}})
}

// WasRetracted reports whether a queued message was retracted, and so must cause no callback.
func (p *Part) WasRetracted(item *delivery.Item) bool {
	// With the search apart, this check is inlined.
	return len(p.retracted) > 0 && p.findRetracted(item)
}

func (p *Part) findRetracted(item *delivery.Item) bool { return p.retracted[idOf(item)] }
