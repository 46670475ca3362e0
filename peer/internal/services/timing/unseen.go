package timing

import (
	"maps"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// unseenLog remembers the messages that came but caused no callback, while they can be retracted.
// With delayed subscription evaluation that is the usual case, and it remembers the others instead.
type unseenLog struct {
	times map[unseenMessage]lbts.Time
	swept int // how many the last sweep left
}

type unseenMessage struct {
	from   *bus.Federate
	serial uint64
}

// Overlook notes a timestamp-order message that the federate will not see, and so need not hear retracted.
func (p *Part) Overlook(from *bus.Federate, serial uint64, t lbts.Time) {
	if !p.delays() {
		p.note(from, serial, t)
	}
}

func (p *Part) note(from *bus.Federate, serial uint64, t lbts.Time) {
	l := &p.unseen
	if l.times == nil {
		l.times = map[unseenMessage]lbts.Time{}
	}
	l.times[unseenMessage{from, serial}] = t
	if len(l.times) <= 2*l.swept+16 {
		return
	}
	maps.DeleteFunc(l.times, func(m unseenMessage, t lbts.Time) bool {
		place := m.from.Slot
		if m.from.Left || !p.Board.Regulates(place) {
			return true
		}
		report, _ := p.Board.Row(place)
		return t <= report.Bound.Time()
	})
	l.swept = len(l.times)
}

// isEvent reports whether the first message of the timestamp queue can end an advance. A receive-order
// one was there only to follow others, which are gone, so it moves on.
func (p *Part) isEvent(item *delivery.Item) bool {
	if item.InOrder {
		return p.Wanted(item)
	}
	if item.Block != nil {
		item.Block.Hold()
	}
	p.queue.Add(*item)
	p.scheduler.RequestReconcile()
	return false
}
