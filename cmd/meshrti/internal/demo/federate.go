package demo

import (
	"context"
	"errors"

	"github.com/meshrti/meshrti/cmd/meshrti/internal/plane"
	"github.com/meshrti/meshrti/peer"
)

// Federate plays the part of one index. It calls progress after each step.
func (w World) Federate(ctx context.Context, index int, progress func(step int)) (_ Report, err error) {
	seen := newHistory()
	names := map[peer.ObjectInstanceHandle]string{}
	f, err := plane.Join(ctx, "demo", federateName(index), w.Peers, peer.Callbacks{
		DiscoverObjectInstance: func(d peer.Discovery) { names[d.Object] = d.Name },
		ReflectAttributeValues: func(r peer.Reflection) {
			for _, value := range r.Values.All() {
				seen.deliver(r.Time.Int(), names[r.Object], value.Clone())
			}
		},
		TimeAdvanceGrant: func(t peer.Time) { seen.grant(t.Int()) },
	})
	if err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	entities, err := w.populate(ctx, f, index)
	if err != nil {
		return Report{}, err
	}
	for step := 1; step <= w.Steps; step++ {
		if err := w.step(ctx, f, index, entities, step); err != nil {
			return Report{}, err
		}
		progress(step)
	}
	err = f.Synchronize(ctx, "stop")
	counters := f.Status().Counters
	report := Report{
		Sent:      counters.UpdatesSent,
		Delivered: seen.delivered,
		Filtered:  counters.Filtered,
		Repairs:   counters.Repairs,
		Digest:    seen.digest(),
	}
	return report, err
}

// populate subscribes and registers, and waits until every federate has.
func (w World) populate(ctx context.Context, f *plane.Federate, index int) (entities []plane.Entity, err error) {
	if _, err := f.Watch(w.area(index)); err != nil {
		return nil, err
	}
	names := make([]string, Entities)
	for i := range names {
		names[i] = entityName(index, i)
	}
	if err := f.ReserveNames(ctx, names...); err != nil {
		return nil, err
	}
	entities = make([]plane.Entity, Entities)
	for i, name := range names {
		entities[i], err = f.Place(ctx, name, w.position(index, i, 0))
		if err != nil {
			return nil, err
		}
	}
	return entities, f.Synchronize(ctx, "start")
}

func (w World) step(ctx context.Context, f *plane.Federate, index int, entities []plane.Entity, step int) error {
	for i, e := range entities {
		at := w.position(index, i, step)
		if err := f.Move(e.Region, at); err != nil {
			return err
		}
		if err := f.Update(ctx, e, state(at), step); err != nil {
			return err
		}
	}
	return f.Advance(ctx, step)
}
