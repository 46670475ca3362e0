package flow

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// A request is a service call that causes callbacks elsewhere, but sends no update or interaction.
// Requests are counted in portions, and a federate has at most two portions under way. That bounds what piles up
// here while another peer is stopped, and what still comes to a queue after it has said that it is overfull.
const portionBytes = 256 << 10

// mostOpenEntries is how many of this federate's entries may wait for the ledger before every service must wait.
const mostOpenEntries = 1 << 15

// window is the portion that is being filled.
type window struct {
	used int
	// mark and proposed are how far this federate's records and entries had come at the end of the portion before.
	mark     link.Mark
	proposed uint64
}

// AdmitRequest counts a request whose arguments have size bytes. It returns a Wait if a federate has no room for its callback,
// or if earlier requests must arrive first.
func (p *Part) AdmitRequest(size int) error {
	const requestBytes = 256
	overfull := p.Overfull()
	if !overfull.Empty() {
		return p.WaitForAnswer(overfull)
	}

	admitted := p.admit(requestBytes + size)
	if !admitted {
		return p.WaitForAnswer(members.Set{})
	}
	return nil
}

// AdmitRegistration counts the registration of an object. It returns a Wait unless every other federate can take one more.
// Registrations take far more room at their receivers than on the wire, so the link's window would let too many be under way.
func (p *Part) AdmitRegistration(name string) error {
	const registrationBytes = 32
	blockers := p.Blocking(link.Data, p.roster.Others())
	if !blockers.Empty() {
		return p.WaitForRoom(blockers)
	}

	admitted := p.admit(registrationBytes + len(name))
	if !admitted {
		return p.WaitForAnswer(p.outbox.Owed())
	}
	return nil
}

// admit counts size bytes for a request or a registration. It reports false if that must wait for earlier ones to arrive.
func (p *Part) admit(size int) bool {
	if p.window.used >= portionBytes {
		if !p.previousPortionArrived() {
			return false
		}
		mark := p.outbox.MarkWritten()
		p.window = window{mark: mark, proposed: p.entries.Proposed()}
	}
	p.window.used += size
	return true
}

func (p *Part) previousPortionArrived() bool {
	applied := p.entries.Proposed() - uint64(p.entries.Open())
	return applied >= p.window.proposed && p.outbox.Acknowledged(p.window.mark)
}

// Overloaded reports whether so many of this federate's records or entries are waiting to leave that any service must wait.
func (p *Part) Overloaded() bool {
	return p.outbox.Overloaded() || p.entries.Open() > mostOpenEntries
}

// Overfull returns the other federates that have no room for the callback of a request.
func (p *Part) Overfull() members.Set { return p.overfull.Common(p.roster.Others()) }

// Progress returns the latest time by which each of some overfull federates is known to have still been running callbacks.
func (p *Part) Progress(of members.Set) time.Duration {
	earliest := p.scheduler.Now()
	for slot := range of.All() {
		earliest = min(earliest, p.heardAt[slot])
	}
	return earliest
}
