package objects

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/named"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
)

// Root is the class of which every object is one.
const Root omt.ObjectClassHandle = 1

// table finds objects by handle, by given name and by class.
type table struct {
	byHandle paged.Table[hla.ObjectInstanceHandle, *Object]
	byName   named.Table[*Object]
	byClass  []classList
	// latest is what Find last returned.
	latest *Object
}

// classList is the objects of exactly one class, in order of arrival.
type classList struct {
	// objects is only appended to or replaced, since a caller may be going through it.
	objects []*Object
	// unlisted counts those that have left the table. They are taken out once they are more than half.
	unlisted int
}

func (t *table) insert(o *Object) {
	t.byHandle.Set(o.Handle, o)
	if o.GivenName != "" {
		t.byName.Set(o.GivenName, o)
	}
	for int(o.Class) >= len(t.byClass) {
		t.byClass = append(t.byClass, classList{})
	}
	list := &t.byClass[o.Class]
	list.objects = append(list.objects, o)
}

// findOrInsert returns the object that d describes, which it makes if the table has none with that handle.
func (t *table) findOrInsert(d Descriptor) *Object {
	o := t.Find(d.Handle)
	if o == nil {
		o = &Object{Descriptor: d}
		t.insert(o)
	}
	return o
}

// unlist takes an object out of the table.
func (t *table) unlist(o *Object) {
	if o.unlisted {
		return
	}
	o.unlisted = true
	t.latest = nil
	t.byHandle.Delete(o.Handle)
	if t.byName.Get(o.GivenName) == o {
		t.byName.Delete(o.GivenName)
	}

	list := &t.byClass[o.Class]
	list.unlisted++
	if list.unlisted > len(list.objects)/2 {
		kept := slices.Clone(list.objects)
		kept = slices.DeleteFunc(kept, func(o *Object) bool { return o.unlisted })
		*list = classList{objects: kept}
	}
}

// Find returns an object that exists or whose removal is pending, or nil.
func (t *table) Find(h hla.ObjectInstanceHandle) *Object {
	if t.latest == nil || t.latest.Handle != h {
		t.latest = t.byHandle.Get(h)
	}
	return t.latest
}

// ofClass returns the objects of exactly one class, and perhaps some that are unlisted.
func (t *table) ofClass(class omt.ObjectClassHandle) []*Object {
	if int(class) >= len(t.byClass) {
		return nil
	}
	return t.byClass[class].objects
}

// registeredBy yields one federate's objects in order of handle, without looking at any other.
func (t *table) registeredBy(f hla.FederateHandle) iter.Seq2[hla.ObjectInstanceHandle, *Object] {
	return t.byHandle.Between(handleOf(f, 0), handleOf(f, math.MaxUint32))
}

// nameInUse reports whether an object that is not deleted has a name.
func (t *table) nameInUse(name string) bool {
	o := t.byName.Get(name)
	return o != nil && !o.Deleted
}

// IsPast reports whether an object has been removed here. It is false of one whose registration has yet to come.
func (p *Part) IsPast(h hla.ObjectInstanceHandle) bool {
	o := p.Find(h)
	if o != nil {
		return o.removed
	}
	return !p.isJoined(h.Registrant()) || p.registrationHasCome(h)
}

// Known returns an object that the federate knows, or ObjectInstanceNotKnown.
func (p *Part) Known(h hla.ObjectInstanceHandle) (*Object, error) {
	o := p.Find(h)
	if o == nil || !o.Told {
		return nil, fmt.Errorf("%w: handle %d", hla.ErrObjectInstanceNotKnown, h)
	}
	return o, nil
}

// FindByName is Find by name.
func (p *Part) FindByName(name string) *Object {
	o := p.byName.Get(name)
	if o == nil && strings.HasPrefix(name, automaticPrefix) {
		o = p.Find(parseAutomaticName(name))
	}
	if o == nil || o.Name() != name {
		return nil
	}
	return o
}

// KnownByName is Known by name.
func (p *Part) KnownByName(name string) (*Object, error) {
	o := p.FindByName(name)
	if o == nil || !o.Told {
		return nil, fmt.Errorf("%w: %q", hla.ErrObjectInstanceNotKnown, name)
	}
	return o, nil
}

// KnownAttributes checks that the federate knows an object and that its known class has the attributes.
// It returns the object, and the attributes as a new sorted set.
func (p *Part) KnownAttributes(
	h hla.ObjectInstanceHandle, attributes []omt.AttributeHandle,
) (*Object, []omt.AttributeHandle, error) {
	o, err := p.Known(h)
	if err != nil {
		return nil, nil, err
	}
	_, set, err := p.fom.Attributes(o.Known, attributes)
	return o, set, err
}

// Each shows the objects of a class and its subclasses, in a fixed order. Visit may change the table.
func (p *Part) Each(class omt.ObjectClassHandle, visit func(*Object)) {
	for _, o := range p.ofClass(class) {
		if !o.unlisted {
			visit(o)
		}
	}
	for _, child := range p.fom.Model().ObjectClasses[class-1].Children {
		p.Each(child.Handle, visit)
	}
}

// appendSubclasses appends a class and all that descend from it, in the order of Each.
func (p *Part) appendSubclasses(list []omt.ObjectClassHandle, class omt.ObjectClassHandle) []omt.ObjectClassHandle {
	list = append(list, class)
	for _, child := range p.fom.Model().ObjectClasses[class-1].Children {
		list = p.appendSubclasses(list, child.Handle)
	}
	return list
}

// List returns up to most of the objects that federates registered, and how many there are.
func (p *Part) List(most int) (list []*Object, total int) {
	for class, ofClass := range p.byClass {
		if len(ofClass.objects) == 0 || p.isManagement(omt.ObjectClassHandle(class)) {
			continue
		}
		total += len(ofClass.objects) - ofClass.unlisted
		for _, o := range ofClass.objects {
			if len(list) == most {
				break
			}
			if !o.unlisted && !o.removed {
				list = append(list, o)
			}
		}
	}
	return list, total
}
