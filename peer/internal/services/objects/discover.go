package objects

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// everywhere is the levels of an attribute that is sent in the default region.
const everywhere = ^uint64(0)

// scope is what an attribute's owner has said of its regions. Bit i of levels is set if they
// overlap this federate's for the class i steps above the object's.
type scope struct {
	attribute omt.AttributeHandle
	levels    uint64
}

func (o *Object) searchScopes(a omt.AttributeHandle) (int, bool) {
	return slices.BinarySearchFunc(o.scopes, a, func(s scope, a omt.AttributeHandle) int { return cmp.Compare(s.attribute, a) })
}

func (o *Object) levels(a omt.AttributeHandle) uint64 {
	i, found := o.searchScopes(a)
	if !found {
		return everywhere
	}
	return o.scopes[i].levels
}

// setScope keeps the scopes sorted by attribute.
func (o *Object) setScope(a omt.AttributeHandle, levels uint64) {
	if o.scopes == nil {
		o.scopes = o.scopeRoom[:0]
	}
	i, found := o.searchScopes(a)
	switch {
	case found && levels == everywhere:
		o.scopes = sorted.DeleteAt(o.scopes, i)
	case found:
		o.scopes[i].levels = levels
	case levels != everywhere:
		o.scopes = slices.Insert(o.scopes, i, scope{a, levels})
	}
}

func (p *Part) onScope(from *bus.Federate, r *wire.Reader) {
	o := p.Find(hla.ObjectInstanceHandle(r.Uint()))
	if o == nil {
		return
	}
	for r.More() {
		// A former owner's word no longer counts.
		if a, levels := omt.AttributeHandle(r.Uint()), r.Uint(); r.OK() && o.Holdings.Owner(a) == from.Handle {
			o.setScope(a, levels)
		}
	}
	p.Reconsider(o)
}

// interestChanged discovers objects. The advisories see to the scope of those that are known.
func (p *Part) interestChanged(f *bus.Federate, kind declaration.Kind, class uint32) {
	if f == p.roster.Self() && kind == declaration.Attribute {
		p.Each(omt.ObjectClassHandle(class), func(o *Object) {
			if o.Known == 0 {
				p.Reconsider(o)
			}
		})
	}
}

// Reconsider discovers an object, or advises of its scope, if what has changed calls for that.
func (p *Part) Reconsider(o *Object) {
	if o.Deleted || p.roster.Self() == nil {
		return
	}
	if o.Known == 0 {
		class := p.declarations.NearestClass(p.roster.Self(), p.fom.Model().ObjectClasses[o.Class-1])
		if class == 0 || !slices.ContainsFunc(o.Holdings, func(h Holding) bool { return p.isInScope(o, class, h) }) {
			return
		}
		p.discover(o, class)
	}
	if p.switches.AttributeScopeAdvisory {
		before := o.inScope
		o.inScope = p.InScope(o)
		p.scopeAdviser.Advise(p.queue, o, scopeChanges(before, o.inScope))
	}
}

// ReconsiderSome is Reconsider after a change that concerns only some attributes, which are a sorted set.
func (p *Part) ReconsiderSome(o *Object, attributes []omt.AttributeHandle) {
	if o.Known == 0 {
		p.Reconsider(o)
		return
	}
	if o.Deleted || p.roster.Self() == nil || !p.switches.AttributeScopeAdvisory {
		return
	}
	var left, entered []omt.AttributeHandle
	for _, a := range attributes {
		was := sorted.Has(o.inScope, a)
		is := p.HasInScope(o, a)
		if was && !is {
			left = append(left, a)
		} else if is && !was {
			entered = append(entered, a)
		}
	}
	o.inScope = sorted.Remove(o.inScope, left)
	o.inScope = sorted.Add(o.inScope, entered)
	p.scopeAdviser.Advise(p.queue, o, scopeChanges(left, entered))
}

// HasInScope reports whether an attribute of a known object is in scope for this federate.
func (p *Part) HasInScope(o *Object, a omt.AttributeHandle) bool {
	owner := o.Holdings.Owner(a)
	return owner != 0 && p.isInScope(o, o.Known, Holding{a, owner})
}

func (p *Part) isInScope(o *Object, known omt.ObjectClassHandle, h Holding) bool {
	if h.Owner == p.roster.Self().Handle {
		return false
	}
	interest := p.declarations.Audience(declaration.AttributeTopic(known, h.Attribute)).Own
	if interest == nil || interest.Plain {
		return interest != nil
	}
	levels := o.levels(h.Attribute)
	for class := p.fom.Model().ObjectClasses[o.Class-1]; class.Handle != known; class = class.Parent {
		levels >>= 1
	}
	return levels&1 != 0
}

// InScope returns the attributes of a known object that are in scope for this federate.
func (p *Part) InScope(o *Object) (attributes []omt.AttributeHandle) {
	for _, h := range o.Holdings {
		if p.isInScope(o, o.Known, h) {
			attributes = append(attributes, h.Attribute)
		}
	}
	return attributes
}

// scopeChanges lists the attributes that went out of scope, and then those that came in.
func scopeChanges(before, after []omt.AttributeHandle) (changes []delivery.Change[bool]) {
	for _, a := range before {
		if _, stays := slices.BinarySearch(after, a); !stays {
			changes = append(changes, delivery.Change[bool]{Attribute: a, From: true})
		}
	}
	for _, a := range after {
		if _, was := slices.BinarySearch(before, a); !was {
			changes = append(changes, delivery.Change[bool]{Attribute: a, To: true})
		}
	}
	return changes
}

// discovery is a DiscoverObjectInstance callback.
type discovery struct {
	object *Object
	class  omt.ObjectClassHandle
}

func (d *discovery) Prepare(*delivery.Item) bool {
	d.object.Told = d.object.Known == d.class
	return d.object.Told
}

// Invoke needs no lock, since the fields that it reads never change.
func (d *discovery) Invoke(c *hla.Callbacks) {
	if o := d.object; c.DiscoverObjectInstance != nil {
		c.DiscoverObjectInstance(hla.Discovery{Object: o.Handle, Class: d.class, Name: o.Name(), Producer: o.Handle.Registrant()})
	}
}

func (p *Part) discover(o *Object, class omt.ObjectClassHandle) {
	o.Known = class
	const discoverySize = 16
	p.queue.NotifyOfObject(&discovery{o, class}, discoverySize)
	p.scopeAdviser.Separate(o)
	for _, hear := range p.listeners.discovered {
		hear(o)
	}
}

func tellScope(o *Object, attributes []omt.AttributeHandle, in bool) delivery.Notice {
	if !o.Told {
		return nil
	}
	return func(c *hla.Callbacks) {
		if in && c.AttributesInScope != nil {
			c.AttributesInScope(o.Handle, attributes)
		} else if !in && c.AttributesOutOfScope != nil {
			c.AttributesOutOfScope(o.Handle, attributes)
		}
	}
}

// SetScopeAdvisory turns the scope advisories on or off. Those missed while off are not made up for.
func (p *Part) SetScopeAdvisory(on bool) {
	p.switches.AttributeScopeAdvisory = on
	p.Each(Root, func(o *Object) {
		o.inScope = nil
		if on && o.Known != 0 {
			o.inScope = p.InScope(o)
		}
	})
}

// Forget makes a known object unknown to this federate, which may then discover it afresh.
func (p *Part) Forget(o *Object) {
	o.Known = 0
	o.Told = false
	o.inScope = nil
	p.dropAllTerms(o)
	p.Reconsider(o)
}
