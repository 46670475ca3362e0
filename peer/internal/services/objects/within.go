package objects

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
)

// AppendWithin appends the objects of a class and its subclasses of which this federate updates
// one of some attributes within a shape. It may append others too, and some more than once.
func (p *Part) AppendWithin(list []*Object, class omt.ObjectClassHandle, attributes []omt.AttributeHandle, shape ddm.Region) []*Object {
	add := func(objects []*Object) {
		for _, o := range objects {
			if !o.unfiled && bus.IsA(p.fom.Model().ObjectClasses[o.Class-1], class) {
				list = append(list, o)
			}
		}
	}
	for _, a := range p.updateIndex.Overlapping(shape, nil) {
		add(a.objects)
	}
	for _, a := range attributes {
		add(p.inDefaultRegion(class, a))
	}
	return list
}

// inDefaultRegion returns at least the objects whose attribute this federate updates in no region.
func (p *Part) inDefaultRegion(class omt.ObjectClassHandle, a omt.AttributeHandle) []*Object {
	topic := declaration.AttributeTopic(class, a)
	objects, known := p.withoutRegions[topic]
	if known {
		return objects
	}
	p.Each(class, func(o *Object) {
		if p.isInDefaultRegion(o, a) {
			objects = append(objects, o)
		}
	})
	if p.withoutRegions == nil {
		p.withoutRegions = map[declaration.Topic][]*Object{}
	}
	p.withoutRegions[topic] = objects
	return objects
}

func (p *Part) isInDefaultRegion(o *Object, a omt.AttributeHandle) bool {
	t := o.FindTerms(a)
	return p.owns(o, a) && (t == nil || len(t.Regions) == 0)
}

// noteDefaultRegion is for an object of which an attribute may have entered the default region.
func (p *Part) noteDefaultRegion(o *Object) {
	for topic := range p.withoutRegions {
		if p.isInDefaultRegion(o, omt.AttributeHandle(topic.Member)) {
			delete(p.withoutRegions, topic)
		}
	}
}
