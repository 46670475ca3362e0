package timing

import (
	"hash/crc32"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// skippedMessages holds the unwanted messages that the pending advance has looked past, under delayed evaluation.
// The others count on when this federate may wake, so no later subscription lets those end the advance.
type skippedMessages struct {
	// grants is how many the federate had had when the advance began.
	grants  uint64
	records map[recordID]bool
}

// recordID tells apart the records of one update by their content.
type recordID struct {
	message  messageID
	checksum uint32
}

// next returns At the earliest queued message if that can end the pending advance, or else Never.
func (p *Part) next() lbts.Bound {
	if p.clock.Mode.WakesEarly() {
		return p.nextEvent(lbts.After(p.clock.Requested))
	}
	return lbts.Never
}

// nextEvent returns At the earliest queued message that can end an advance, or Never. It need not look beyond limit.
// It drops the unwanted messages before that one, unless evaluation is delayed.
func (p *Part) nextEvent(limit lbts.Bound) lbts.Bound {
	keepsUnwanted := p.delaysEvaluation()
	first := p.queue.Next(func(item *delivery.Item) bool {
		if !item.InOrder {
			p.moveToReceiveOrder(item)
			return false
		}
		return keepsUnwanted || p.filter.Wants(item)
	})
	if !keepsUnwanted {
		return first
	}

	grants := p.counters.Grants
	if p.skipped.records == nil || p.skipped.grants != grants {
		p.skipped = skippedMessages{grants: grants, records: map[recordID]bool{}}
	}
	return p.queue.Earliest(limit, func(item *delivery.Item) bool { return item.InOrder && !p.skips(item) })
}

// moveToReceiveOrder queues anew a receive-order message that is first in the timestamp queue, which then drops it.
// It was there only to follow others, and those have gone.
func (p *Part) moveToReceiveOrder(item *delivery.Item) {
	if item.Block != nil {
		item.Block.Hold()
	}
	p.queue.Add(*item)
	p.scheduler.RequestReconcile()
}

// skips reports whether the pending advance looks past a message, and remembers if it does.
func (p *Part) skips(item *delivery.Item) bool {
	id := recordID{message: idOf(item), checksum: crc32.ChecksumIEEE(item.Record)}
	if p.skipped.records[id] {
		return true
	}
	if p.filter.Wants(item) {
		return false
	}
	if p.Advancing() {
		p.skipped.records[id] = true
	}
	return true
}
