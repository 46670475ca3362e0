package flow

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

const (
	// starvedFactor multiplies the limit of a starved federate.
	starvedFactor = 16
	// A full queue has this fraction of its limit in reserve for the callbacks that no send causes.
	reserveDivisor = 4
	// An overfull federate repeats its level this often while its queue shrinks, to show that it runs callbacks.
	progressEvery = 250 * time.Millisecond
)

// SetStarved says whether this federate cannot make room in its queue by itself.
func (p *Part) SetStarved(starved bool) { p.starved = starved }

// Waited notes the end of a wait for callbacks. A federate that has room may now compute for long, and so is starved no more.
func (p *Part) Waited() {
	if p.queue.Bytes() < p.queue.Limit() {
		p.starved = false
	}
}

// Check tells the others if this federate's level has changed. The core calls it whenever the queue may have grown or shrunk.
func (p *Part) Check() {
	wasFull := !p.full.Empty() && p.full.Has(p.roster.Self().Slot)
	if wasFull || p.queue.Bytes() >= p.queue.Limit() {
		p.updateLevel()
	}
}

func (p *Part) updateLevel() {
	self := p.roster.Self().Slot
	size := p.queue.Bytes()
	former := p.levelOf(self)
	if former == hasRoom {
		p.unpacedWhenFilled = p.queue.Unpaced()
	}
	current := p.measure(size, former)

	var waitsOn members.Set
	if current != hasRoom && p.starved {
		waitsOn = p.awaited()
	}

	changed := current != former || waitsOn != p.waitsOn[self]
	draining := current == overfull && size < p.lastSize
	progressDue := draining && p.scheduler.Now()-p.heardAt[self] >= progressEvery
	p.lastSize = size
	if changed || progressDue {
		p.setLevel(self, current, waitsOn)
		p.sendLevel(p.roster.Others())
	}
}

// measure returns the level of this federate's queue. Between half the limit and the limit, a queue stays full or not as it was.
func (p *Part) measure(size int, former level) level {
	limit := p.queue.Limit()
	reserve := limit / reserveDivisor
	if p.starved {
		limit *= starvedFactor
	}

	switch {
	case size <= limit/2, size < limit && former == hasRoom:
		return hasRoom
	case p.queue.Unpaced()-p.unpacedWhenFilled < reserve:
		return full
	}
	return overfull
}

// awaited returns the federates that must act before this one can make room.
func (p *Part) awaited() members.Set {
	awaited := p.blockers
	for _, holder := range p.holders {
		awaited = awaited.Union(holder.Holders())
	}
	return awaited
}
