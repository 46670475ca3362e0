package flow

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// A request is a service call that causes callbacks elsewhere, but sends no update or interaction.
// Requests count in portions, and a federate has at most two of those under way. That bounds what
// piles up here while a peer is stopped, and what still comes to a queue after it has said that it is overfull.
const portionBytes = 256 << 10

// window is the portion that is being filled, and the end of the one before it.
type window struct {
	used int
	// mark and proposed are how far this federate's records and entries had come at that end.
	mark     link.Mark
	proposed uint64
}

// Overloaded reports whether so many of this federate's records or entries are waiting to leave that any service must wait.
func (p *Part) Overloaded() bool {
	const mostEntries = 1 << 15
	return p.outbox.Overloaded() || p.entries.Open() > mostEntries
}

// Overfull returns the other federates that have no room for the callback of a request.
func (p *Part) Overfull() members.Set { return p.overfull.Common(p.roster.Others()) }

// Progress returns the earliest of the times when each of some overfull federates was last known to run a callback.
func (p *Part) Progress(of members.Set) time.Duration {
	earliest := p.scheduler.Now()
	for slot := range of.All() {
		earliest = min(earliest, p.heard[slot])
	}
	return earliest
}

// Admit counts size bytes for a request or a registration, unless that must wait for earlier ones to arrive.
func (p *Part) Admit(size int) bool {
	w := &p.window
	if w.used >= portionBytes {
		applied := p.entries.Proposed() - uint64(p.entries.Open())
		if applied < w.proposed || !p.outbox.Acknowledged(w.mark) {
			return false
		}
		*w = window{mark: p.outbox.MarkWritten(), proposed: p.entries.Proposed()}
	}
	w.used += size
	return true
}
