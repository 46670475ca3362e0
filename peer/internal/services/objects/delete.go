package objects

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// NoteDeletion records that a federate, perhaps this one, has deleted an object.
// It returns the object, or nil if that is unknown or was deleted before.
func (p *Part) NoteDeletion(by hla.FederateHandle, h hla.ObjectInstanceHandle) *Object {
	p.tallyOf(by).changes++
	o := p.Find(h)
	if o == nil || o.Deleted {
		return nil
	}
	o.Deleted = true
	o.deleter = by
	return o
}

// Drop ends this federate's dealings with a deleted object.
func (p *Part) Drop(o *Object) {
	if o.removed {
		return
	}
	for _, listener := range p.listeners.Removal {
		listener.ObjectRemoved(o)
	}
	p.dropAllTerms(o)
	p.introduced.Delete(o.Handle)
	o.Known = 0
	o.Told = false
	o.Deleted = true
	o.removed = true
	o.inScope = nil

	// A shared object keeps its scopes, since its other owners may send theirs before a revival has come.
	if !o.Shared {
		o.scopes = nil
		p.unlist(o)
	}
}

// Revive undoes this federate's deletion of an object, which it has retracted. It is given the class and the terms that the object had.
func (p *Part) Revive(o *Object, known omt.ObjectClassHandle, terms ...Terms) {
	if o.unlisted {
		o = p.findOrInsert(o.agreedDescriptor())
	}
	o.Known = known
	o.Told = true
	o.Deleted = false
	o.removed = false
	p.tallyOf(p.roster.Self().Handle).changes++
	p.restoreTerms(o, terms)

	p.outbox.Send(p.roster.Others(), bus.RecordRevival, func(w *wire.Buffer) {
		o.Encode(w)
		for _, t := range o.Terms {
			if len(t.Regions) > 0 && p.owns(o, t.Attribute) {
				w.Uint(uint64(t.Attribute))
			}
		}
	})
}

func (p *Part) onRevival(from *bus.Federate, r *wire.Reader) {
	d := p.DecodeDescriptor(r)
	if !r.OK() {
		return
	}
	p.tallyOf(from.Handle).changes++
	o := p.findOrInsert(d)
	o.Deleted = false
	o.removed = false
	o.scopes = slices.DeleteFunc(o.scopes, func(s scope) bool { return o.Holdings.Owner(s.attribute) == from.Handle })

	// If this federate was told of the removal, its own update regions went with that.
	if o.Holdings.Includes(p.roster.Self().Handle) {
		p.noteDefaultRegion(o)
		p.restate(o)
	}

	hasRegions := r.More()
	for r.More() {
		a := omt.AttributeHandle(r.Uint())
		o.setScope(a, nowhere)
	}
	// The scopes of update regions follow in a record of their own, and it is they that decide.
	if !hasRegions {
		p.Reconsider(o)
	}
}
