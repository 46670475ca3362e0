package timing

import (
	"hash/crc32"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// With delayed subscription evaluation every message goes to every federate, and stays
// in its queue however unwanted, since a subscription may come before its time does.

func (p *Part) delays() bool { return p.fom.Model().Switches.DelaySubscriptionEvaluation }

// skipLog holds the messages that the advance after a number of grants has looked past. The
// others count on when this federate may wake, so no later subscription lets those end the advance.
type skipLog struct {
	grants   uint64
	messages map[queuedMessage]bool
}

// queuedMessage tells apart the parts of an update by their records.
type queuedMessage struct {
	from     hla.FederateHandle
	serial   uint64
	checksum uint32
}

// nextEvent returns At the earliest queued message that can end an advance, or Never. It need not look beyond limit.
func (p *Part) nextEvent(limit lbts.Bound) lbts.Bound {
	queue := p.queue
	l := &p.skipped
	if !p.delays() {
		return queue.Next(p.isEvent)
	}
	if grants := p.counters.Grants; l.messages == nil || l.grants != grants {
		*l = skipLog{grants, map[queuedMessage]bool{}}
	}
	queue.Next(func(item *delivery.Item) bool { return item.InOrder || p.isEvent(item) })
	return queue.Earliest(limit, func(item *delivery.Item) bool { return item.InOrder && !p.skips(item) })
}

func (p *Part) skips(item *delivery.Item) bool {
	m := queuedMessage{item.From, p.SerialOf(item), crc32.ChecksumIEEE(item.Record)}
	skips := p.skipped.messages[m] || !p.Wanted(item)
	if skips && p.Advancing() {
		p.skipped.messages[m] = true
	}
	return skips
}

// Seen notes a timestamp-order message that causes a callback under delayed evaluation. Only such need be heard retracted.
func (p *Part) Seen(from hla.FederateHandle, serial uint64, t lbts.Time) {
	if f := p.roster.ByHandle(from); f != nil {
		p.note(f, serial, t)
	}
}

// withdrawnMessage is a retracted message of which a copy may wait in receive order, or was released.
type withdrawnMessage struct {
	from   hla.FederateHandle
	serial uint64
}

// withdraw has such copies dropped in their turn, since a search for them would take as long as the queue is.
func (p *Part) withdraw(from *bus.Federate, serial uint64) {
	if p.queue.InLine() == 0 {
		return
	}
	if p.withdrawn == nil {
		p.withdrawn = map[withdrawnMessage]bool{}
	}
	withdrawn := p.withdrawn
	m := withdrawnMessage{from.Handle, serial}
	withdrawn[m] = true
	// This has its turn after the last copy.
	p.queue.Add(delivery.Item{Handler: &delivery.Deferred{Turn: func() delivery.Notice {
		delete(withdrawn, m)
		return nil
	}}})
}

// Withdrawn reports whether a queued message was retracted, and so must cause no callback.
func (p *Part) Withdrawn(item *delivery.Item) bool {
	return len(p.withdrawn) > 0 && p.withdrawn[withdrawnMessage{item.From, p.SerialOf(item)}]
}
