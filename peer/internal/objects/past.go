package objects

import "github.com/meshrti/meshrti/peer/hla"

// IsPast reports whether an object has been removed here. It is false of one whose registration has yet to come.
func (p *Part) IsPast(h hla.ObjectInstanceHandle) bool {
	if o := p.Find(h); o != nil {
		return o.removed
	}
	return p.bus.ByHandle(h.Registrant()) == nil || uint32(h) <= p.tally(h.Registrant()).serial
}
