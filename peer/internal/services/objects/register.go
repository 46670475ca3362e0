package objects

import (
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// Association is attributes and the regions that they are to be sent in.
type Association struct {
	Attributes []omt.AttributeHandle
	Regions    []*regions.Region
}

// Register makes an object whose published attributes this federate owns. An empty name leaves the naming to the RTI.
func (p *Part) Register(class *omt.ObjectClass, name string, associations []Association) (*Object, error) {
	self := p.roster.Self().Handle
	published := p.declarations.Publication(class.Handle).Attributes
	if len(published) == 0 {
		return nil, fmt.Errorf("%w: %s", hla.ErrObjectClassNotPublished, class.Name)
	}
	for _, association := range associations {
		for _, a := range association.Attributes {
			if !p.declarations.Publishes(class.Handle, a) {
				return nil, fmt.Errorf("%w: %s of %s", hla.ErrAttributeNotPublished, p.fom.Model().Attributes[a-1].Name, class.Name)
			}
		}
	}
	t := p.tally(self)
	switch other := p.byName[name]; {
	case other != nil && !other.Deleted:
		return nil, fmt.Errorf("%w: %q", hla.ErrObjectInstanceNameInUse, name)
	case name != "" && !p.usable[name]:
		return nil, fmt.Errorf("%w: %q", hla.ErrObjectInstanceNameNotReserved, name)
	case t.serial == ^uint32(0):
		return nil, fmt.Errorf("the number of registrations by one federate is %w", hla.ErrTooLarge)
	}
	p.scratch = p.scratch[:0]
	for _, a := range published {
		p.scratch = append(p.scratch, Holding{a, self})
	}
	t.serial++
	handle := hla.ObjectInstanceHandle(self)<<32 | hla.ObjectInstanceHandle(t.serial)
	o := &Object{Descriptor: Descriptor{handle, class.Handle, name, p.intern(p.scratch)}, Known: class.Handle, Told: true}
	p.file(o)
	for _, association := range associations {
		p.associate(o, association)
	}
	p.markStale(o)
	p.noteDefaultRegion(o)
	for i := range o.Terms {
		o.Terms[i].regional = true // the registration says so
	}
	t.changes++
	p.announce(o, p.roster.Others(), true)
	for _, hear := range p.listeners.registered {
		hear(o)
	}
	return o, nil
}

// announce sends an object, with those of this federate's attributes that are sent in regions, or may soon be.
// If it is news, and not part of a greeting, it counts in the tally.
func (p *Part) announce(o *Object, to members.Set, news bool) {
	p.outbox.Send(to, bus.RecordRegistration, func(w *wire.Buffer) {
		w.Bool(news)
		w.Bool(o.Shared)
		o.Encode(w)
		for i := range o.Terms {
			if o.Terms[i].regional {
				w.Uint(uint64(o.Terms[i].Attribute))
			}
		}
		for _, a := range p.changingHands(o) {
			w.Uint(uint64(a))
		}
	})
}

func (p *Part) onRegistration(from *bus.Federate, r *wire.Reader) {
	news := r.Bool()
	shared := r.Bool()
	d := p.DecodeDescriptor(r)
	if !r.OK() {
		return
	}
	if t := p.tally(from.Handle); news {
		t.serial = uint32(d.Handle)
		t.changes++
	}
	if p.overtaken[d.Handle] {
		delete(p.overtaken, d.Handle)
		return
	}
	o := p.Find(d.Handle)
	switch {
	case o == nil && !shared:
		o = &Object{Descriptor: d}
		p.file(o)
	case o == nil:
		return
	case o.GivenName != "" && !o.Deleted: // it was filed early, and an older namesake may have come and gone since
		p.byName[o.GivenName] = o
	}
	p.readRegional(o, from, r)
}

func (p *Part) greet(f *bus.Federate) {
	self := p.roster.Self().Handle
	to := members.Of(f.Slot)
	p.Each(Root, func(o *Object) {
		// The newcomer has the shared ones from the ledger, and lacks only their regions.
		mine := o.Handle.Registrant() == self && !o.Shared
		regional := slices.ContainsFunc(o.Terms, func(t Terms) bool { return t.regional })
		if !o.Deleted && (mine || regional || len(p.changingHands(o)) > 0) {
			p.announce(o, to, false)
		}
	})
	t := p.tally(self)
	p.outbox.Send(to, bus.RecordTally, func(w *wire.Buffer) {
		w.Uint(uint64(t.serial))
		w.Uint(t.changes)
	})
}

// NoteDeletion records that a federate, perhaps this one, has deleted an object, which may be unknown.
func (p *Part) NoteDeletion(by hla.FederateHandle, h hla.ObjectInstanceHandle) *Object {
	p.tally(by).changes++
	o := p.Find(h)
	if o == nil || o.Deleted {
		return nil
	}
	o.Deleted = true
	o.deleter = by
	return o
}

// Revive undoes this federate's deletion of an object, which it has retracted.
func (p *Part) Revive(o *Object, known omt.ObjectClassHandle, terms ...Terms) {
	if o.unfiled {
		o = &Object{Descriptor: o.agreedDescriptor()}
		if shared := p.Find(o.Handle); shared != nil {
			o = shared
		} else {
			p.file(o)
		}
	}
	o.Known = known
	o.Told = true
	o.Deleted = false
	o.removed = false
	p.tally(p.roster.Self().Handle).changes++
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
	p.tally(from.Handle).changes++
	o := p.Find(d.Handle)
	if o == nil {
		o = &Object{Descriptor: d}
		p.file(o)
	}
	o.Deleted = false
	o.removed = false
	o.scopes = slices.DeleteFunc(o.scopes, func(s scope) bool { return o.Holdings.Owner(s.attribute) == from.Handle })
	// This federate's own regions are gone if it was told of the removal.
	if o.Holdings.Includes(p.roster.Self().Handle) {
		p.noteDefaultRegion(o)
		p.restate(o)
	}
	// If it has update regions, their scopes follow and decide.
	if !r.More() {
		p.Reconsider(o)
	}
	for r.More() {
		o.setScope(omt.AttributeHandle(r.Uint()), 0)
	}
}
