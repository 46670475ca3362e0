package monitor

import (
	"context"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// MostListed bounds the objects that Objects lists, and the regions that Regions lists for each federate.
const MostListed = observe.MostListed

// Object is an object instance.
type Object struct {
	Name  string `json:"name"`
	Class string `json:"class"`
	// Owners holds each federate that owns an attribute.
	Owners []string `json:"owners"`
}

// Objects lists a federation's objects, except the RTI's own, and returns how many there are.
func (o *Observer) Objects(ctx context.Context, f *Federation) (list []Object, total int, err error) {
	model, err := o.Model(ctx, f)
	if err != nil {
		return nil, 0, err
	}
	answer, err := o.askAny(ctx, f.answering(), observe.TopicObjects, f.Execution)
	if err != nil {
		return nil, 0, err
	}
	r := wire.Read(answer)
	total = int(r.Uint())
	for r.More() {
		object := readObject(&r, f, model)
		list = append(list, object)
	}
	return list, total, r.Err()
}

func readObject(r *wire.Reader, f *Federation, model *Model) Object {
	var descriptor objects.Descriptor
	descriptor.Handle = peer.ObjectInstanceHandle(r.Uint())
	descriptor.Class = omt.ObjectClassHandle(r.Uint())
	descriptor.GivenName = r.Text()

	object := Object{Name: descriptor.Name(), Owners: []string{}}
	if class := byHandle(model.ObjectClasses, descriptor.Class); class != nil {
		object.Class = shortName(class.FullName)
	}
	attributes := r.Count()
	for range attributes {
		r.Uint() // The attribute's handle is not shown.
		handle := peer.FederateHandle(r.Uint())
		owner := f.byHandle[handle]
		if owner != nil && !slices.Contains(object.Owners, owner.Name) {
			object.Owners = append(object.Owners, owner.Name)
		}
	}
	return object
}

// Region is one federate's committed region.
type Region struct {
	Federate peer.FederateHandle
	// Subscribed says that the federate subscribes in it.
	Subscribed bool
	Extents    []peer.Extent
}

// Regions lists the regions of the federates that answer, and returns how many they have.
func (o *Observer) Regions(ctx context.Context, f *Federation) (list []Region, total int, err error) {
	members := slices.DeleteFunc(slices.Clone(f.Federates), func(m *Federate) bool { return m.Silent })
	inquiries, err := o.askEach(ctx, f.answering(), observe.TopicRegions, f.Execution, nil)
	if err != nil {
		return nil, 0, err
	}
	for i, q := range inquiries {
		r := wire.Read(q.Answer())
		total += int(r.Uint())
		for r.More() {
			region := Region{Federate: members[i].Handle}
			region.Subscribed = r.Bool()
			shape := regions.Decode(&r, nil)
			region.Extents = regions.Extents(shape)
			list = append(list, region)
		}
	}
	return list, total, nil
}
