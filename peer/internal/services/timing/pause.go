package timing

import "github.com/meshrti/meshrti/lbts"

// Pause is how a save holds this federate's time back. The zero value does not.
type Pause struct {
	// Timed stops a constrained federate, within an advance, once it has every message up to At.
	Timed bool
	At    lbts.Time
	// Frozen lets no timestamped message and no grant out.
	Frozen bool
}

// SetPause replaces the pause.
func (p *Part) SetPause(pause Pause) {
	if pause != p.grant.pause {
		p.grant.pause = pause
		p.scheduler.RequestReconcile()
	}
}

// HoldGrants holds every grant back, or lets them go on, as an entry has said.
func (p *Part) HoldGrants(held bool) { p.grantsHeld = held }

// GrantsHeld reports whether the federation is paused.
func (p *Part) GrantsHeld() bool { return p.grantsHeld }

// stopsFor reports whether a grant to t must come after the timed save.
func (p *Part) stopsFor(t lbts.Time) bool {
	c := p.Clock
	pause := &p.grant.pause
	return pause.Timed && c.Constrained && (t > pause.At || t == pause.At && (c.Mode == lbts.Advance || c.Mode == lbts.NextMessage))
}

// releaseGrant finishes an advance whose grant was withheld.
func (p *Part) releaseGrant() {
	c := p.Clock
	rest := lbts.Never
	if c.Mode != lbts.Flush {
		rest = lbts.After(c.Grant)
	}
	p.grant.withheld = false
	p.queue.Hold(false)
	c.NoteReleased(p.queue.Release(rest, true))
	p.queue.Notify(p.grant)
}

// Paused reports whether a timed save may start as far as this federate goes, or is missed because it is past the time.
func (p *Part) Paused() (ready, missed bool) {
	c := p.Clock
	at := p.grant.pause.At
	switch {
	case !c.Constrained:
		return true, false
	case c.Now > at || c.Released > lbts.After(at) || c.Decided && !p.grant.withheld && c.Grant > at:
		return false, true
	}
	return p.grant.withheld || c.Advancing() && !p.grantsHeld && p.stopsFor(c.Target(p.next())) && c.Limit() >= lbts.After(at), false
}
