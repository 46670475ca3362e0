package objects

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
)

// AppendWithin appends the objects of a class and its subclasses of which this federate updates
// one of some attributes within a shape. It may append others too, and some more than once.
func (p *Part) AppendWithin(
	list []*Object, class omt.ObjectClassHandle, attributes []omt.AttributeHandle, shape ddm.Region,
) []*Object {
	add := func(objects []*Object) {
		for _, o := range objects {
			if !o.unlisted && bus.IsA(p.classOf(o), class) {
				list = append(list, o)
			}
		}
	}

	// In order of handle the regions are also in order in memory, and their objects are nearly sorted.
	found := p.updateIndex.Overlapping(shape, nil)
	paged.Sort(found)
	for _, h := range found {
		add(p.updateRegions.Get(h).objects)
	}
	for _, a := range attributes {
		add(p.inDefaultRegion(class, a))
	}
	return list
}

// inDefaultRegion returns at least the objects whose attribute this federate updates in no region.
func (p *Part) inDefaultRegion(class omt.ObjectClassHandle, a omt.AttributeHandle) []*Object {
	topic := declaration.AttributeTopic(class, a)
	objects, cached := p.withoutRegions[topic]
	if cached {
		return objects
	}
	p.Each(class, func(o *Object) {
		if p.isInDefaultRegion(o, a) {
			objects = append(objects, o)
		}
	})
	p.withoutRegions[topic] = objects
	return objects
}

func (p *Part) isInDefaultRegion(o *Object, a omt.AttributeHandle) bool {
	return p.owns(o, a) && len(o.RegionsOf(a)) == 0
}

// noteDefaultRegion must be called when an attribute of an object may have entered the default region.
// It drops the cached lists that may lack the object.
func (p *Part) noteDefaultRegion(o *Object) {
	for topic := range p.withoutRegions {
		if p.isInDefaultRegion(o, omt.AttributeHandle(topic.Member)) {
			delete(p.withoutRegions, topic)
		}
	}
}
