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

// Objects lists a federation's objects, but for the RTI's own, and returns how many there are.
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
	for total = int(r.Uint()); r.More(); {
		d := objects.Descriptor{Handle: peer.ObjectInstanceHandle(r.Uint()), Class: omt.ObjectClassHandle(r.Uint()), GivenName: r.Text()}
		object := Object{Name: d.Name(), Owners: []string{}}
		if class := at(model.ObjectClasses, d.Class); class != nil {
			object.Class = shortName(class.FullName)
		}
		for range r.Count() {
			_, owner := r.Uint(), peer.FederateHandle(r.Uint())
			if m := f.byHandle[owner]; m != nil && !slices.Contains(object.Owners, m.Name) {
				object.Owners = append(object.Owners, m.Name)
			}
		}
		list = append(list, object)
	}
	return list, total, r.Err()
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
		r := wire.Read(q.Answer)
		for total += int(r.Uint()); r.More(); {
			list = append(list, Region{members[i].Handle, r.Bool(), regions.Extents(regions.Decode(&r, nil))})
		}
	}
	return list, total, nil
}
