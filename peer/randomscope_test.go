package peer_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// In each round all federates change their regions, subscriptions, objects and owners at once. When all is
// quiet, what each has been told must be what a comparison of all pairs of regions gives.

type scopeBox struct {
	handle peer.RegionHandle
	x, y   refSpan
}

// scopeUse is the regions of a subscription or of an attribute's updates.
type scopeUse struct {
	plain bool
	boxes map[*scopeBox]bool
}

func (u *scopeUse) hears(sent *scopeUse) bool {
	for a := range u.boxes {
		for b := range sent.boxes {
			if a.x.meets(b.x) && a.y.meets(b.y) {
				return true
			}
		}
	}
	return u.plain || len(u.boxes) > 0 && len(sent.boxes) == 0
}

type scopeUses map[peer.AttributeHandle]*scopeUse

func newScopeUses() scopeUses {
	return scopeUses{position: {boxes: map[*scopeBox]bool{}}, label: {boxes: map[*scopeBox]bool{}}}
}

type scopeObject struct {
	handle peer.ObjectInstanceHandle
	// uses also holds the regions of attributes that the federate does not own yet.
	uses scopeUses
	owns map[peer.AttributeHandle]bool
}

type scopeKey struct {
	object    peer.ObjectInstanceHandle
	attribute peer.AttributeHandle
}

type scopeFederate struct {
	*actor
	*rand.Rand
	horizon       *horizon
	boxes         []*scopeBox
	subscriptions scopeUses
	objects       []*scopeObject

	known              map[peer.ObjectInstanceHandle]bool
	inScope, reflected map[scopeKey]bool
}

func (s *scopeFederate) callbacks(c *peer.Config) {
	advise := func(in bool) func(peer.ObjectInstanceHandle, []peer.AttributeHandle) {
		return func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) {
			for _, a := range attributes {
				if key := (scopeKey{o, a}); !s.known[o] || s.inScope[key] == in {
					s.rig.t.Fatalf("%s was told needlessly that the scope of %v is %v", s.name, key, in)
				} else if delete(s.inScope, key); in {
					s.inScope[key] = true
				}
			}
		}
	}
	c.Callbacks = peer.Callbacks{
		InitiateFederateSave: c.Callbacks.InitiateFederateSave, FederationSaved: c.Callbacks.FederationSaved,
		RequestFederationRestoreSucceeded: c.Callbacks.RequestFederationRestoreSucceeded,
		InitiateFederateRestore:           c.Callbacks.InitiateFederateRestore, FederationRestored: c.Callbacks.FederationRestored,
		RequestAttributeOwnershipRelease: s.release, AttributeOwnershipAcquisitionNotification: s.acquired,
		AttributesInScope: advise(true), AttributesOutOfScope: advise(false),
		DiscoverObjectInstance: func(d peer.Discovery) {
			if s.known[d.Object] {
				s.rig.t.Fatalf("%s discovered %v twice", s.name, d.Object)
			}
			s.known[d.Object] = true
		},
		RemoveObjectInstance: func(m peer.Removal) { s.forget(m.Object) },
		ReflectAttributeValues: func(m peer.Reflection) {
			for a := range m.Values.All() {
				if key := (scopeKey{m.Object, a}); s.reflected[key] {
					s.rig.t.Fatalf("%s reflected %v twice", s.name, key)
				}
				s.reflected[scopeKey{m.Object, a}] = true
			}
		},
	}
}

func (s *scopeFederate) forget(h peer.ObjectInstanceHandle) {
	delete(s.known, h)
	maps.DeleteFunc(s.inScope, func(key scopeKey, _ bool) bool { return key.object == h })
	s.objects = slices.DeleteFunc(s.objects, func(o *scopeObject) bool { return o.handle == h })
}

func (s *scopeFederate) start() {
	s.boxes, s.subscriptions, s.objects = nil, newScopeUses(), nil
	s.known = map[peer.ObjectInstanceHandle]bool{}
	s.inScope = map[scopeKey]bool{}
	s.reflected = map[scopeKey]bool{}
	s.handle = must(s.CreateAndJoin(s.rig.ctx, world, peer.Federate{Name: s.name}))
	s.rig.ok(errors.Join(s.EnableAttributeScopeAdvisorySwitch(),
		s.PublishObjectClassAttributes(thing, positionAndLabel), s.PublishObjectClassAttributes(vehicle, positionAndLabel)))
	for range 3 {
		box := &scopeBox{handle: must(s.CreateRegion(dimX, dimY))}
		s.boxes = append(s.boxes, box)
		s.place(box)
	}
}

func (s *scopeFederate) place(box *scopeBox) {
	for _, span := range []*refSpan{&box.x, &box.y} {
		span.lower = s.Uint64N(5) * 120
		span.upper = span.lower + (1+s.Uint64N(4))*120
	}
	s.rig.ok(errors.Join(s.SetRangeBounds(box.handle, box.x.inX()),
		s.SetRangeBounds(box.handle, peer.Range{Dimension: dimY, Lower: box.y.lower, Upper: box.y.upper}), s.CommitRegionModifications(box.handle)))
}

func (s *scopeFederate) change() {
	r := s.rig
	box := pickOne(s.Rand, s.boxes...)
	a := pickOne(s.Rand, positionAndLabel...)
	one := []peer.AttributeHandle{a}
	pairs := []peer.AttributeRegions{{Attributes: one, Regions: []peer.RegionHandle{box.handle}}}
	toggle := func(u *scopeUse, add, remove func() error) {
		if u.boxes[box] {
			delete(u.boxes, box)
			r.ok(remove())
		} else {
			u.boxes[box] = true
			r.ok(add())
		}
	}
	switch n, subscription := s.IntN(55), s.subscriptions[a]; {
	case n < 12:
		s.place(box)
	case n < 20:
		toggle(subscription, func() error { return s.SubscribeObjectClassAttributesWithRegions(thing, pairs) },
			func() error { return s.UnsubscribeObjectClassAttributesWithRegions(thing, pairs) })
	case n < 23 && subscription.plain:
		subscription.plain = false
		r.ok(s.UnsubscribeObjectClassAttributes(thing, one))
	case n < 21:
		subscription.plain = true
		r.ok(s.SubscribeObjectClassAttributes(thing, one))
	case n == 23:
		r.ok(s.ResignFederationExecution(r.ctx, peer.CancelThenDeleteThenDivest))
		s.start()
	case n < 29 || len(s.objects) == 0:
		o := s.object(must(s.RegisterObjectInstanceWithRegions(r.ctx, pickOne(s.Rand, thing, vehicle), "", pairs)))
		s.known[o.handle] = true
		o.uses[a].boxes[box] = true
		o.owns[position], o.owns[label] = true, true
		s.horizon.noteRegions(o)
	case n == 29 && s.objects[0].handle.Registrant() == s.handle:
		r.ok(errOf(s.DeleteObjectInstance(r.ctx, s.objects[0].handle)))
		s.forget(s.objects[0].handle)
	case n >= 40:
		s.trade(a)
	default:
		o := pickOne(s.Rand, s.objects...)
		toggle(o.uses[a], func() error { return s.AssociateRegionsForUpdates(o.handle, pairs) },
			func() error { return s.UnassociateRegionsForUpdates(o.handle, pairs) })
		s.horizon.noteRegions(o)
	}
}

func (s *scopeFederate) updateOwned(o *scopeObject) {
	var values []peer.AttributeValue
	for _, a := range positionAndLabel {
		if o.owns[a] {
			values = append(values, peer.AttributeValue{Handle: a})
		}
	}
	s.rig.ok(errOf(s.UpdateAttributeValues(s.rig.ctx, o.handle, values)))
}

func (s *scopeFederate) compare(all []*scopeFederate) (pairs int) {
	want := map[scopeKey]bool{}
	exists := map[peer.ObjectInstanceHandle]bool{}
	for _, owner := range all {
		for _, o := range owner.objects {
			exists[o.handle] = exists[o.handle] || o.handle.Registrant() == owner.handle
			// A registrant knows a vehicle as that, and subscribes only to things.
			class, _ := s.GetKnownObjectClassHandle(o.handle)
			for a, use := range o.uses {
				if owner != s && class != vehicle && o.owns[a] && s.subscriptions[a].hears(use) {
					want[scopeKey{o.handle, a}] = true
				}
			}
		}
	}
	if !maps.Equal(s.inScope, want) || !maps.Equal(s.reflected, want) {
		s.rig.t.Fatalf("%s has in scope %v\nand reflected %v,\nwant %v", s.name, s.inScope, s.reflected, want)
	}
	for o := range s.known {
		if !exists[o] {
			s.rig.t.Fatalf("%s still knows %v", s.name, o)
		}
	}
	clear(s.reflected)
	return len(want)
}

func TestRandomRegionsAgreeWithAllPairs(t *testing.T) {
	pairs := 0
	transfers := 0
	complete := eachSeed(t, 45, func(r *rig, random *rand.Rand) {
		all := make([]*scopeFederate, 2+random.IntN(7))
		saveDir := r.t.TempDir()
		horizon := newHorizon(r, saveDir)
		actors := []*actor{horizon.actor}
		for i := range all {
			all[i] = &scopeFederate{Rand: random, horizon: horizon}
			all[i].actor = r.connect(fmt.Sprint("f", i), all[i].callbacks, savingIn(saveDir))
			actors = append(actors, all[i].actor)
		}
		everyone := func(do func(*scopeFederate)) { r.Together(len(all), func(i int) { do(all[i]) }) }
		quiet := func(s *scopeFederate) { r.ok(errOf(s.EvokeMultipleCallbacks(r.ctx, 3*time.Second, time.Hour))) }
		everyone((*scopeFederate).start)
		for round := range 6 {
			everyone(func(s *scopeFederate) {
				for range random.IntN(12) {
					s.change()
					r.ok(errOf(s.EvokeMultipleCallbacks(r.ctx, time.Duration(random.IntN(200))*time.Microsecond, time.Hour)))
				}
			})
			everyone(quiet)
			horizon.takeCallbacks()
			if round == 3 {
				r.saveAll("noon", actors...)
				r.restoreAll("noon", actors...)
			}
			everyone(func(s *scopeFederate) {
				for _, o := range s.objects {
					s.updateOwned(o)
				}
				quiet(s)
			})
			everyone(func(s *scopeFederate) { pairs += s.compare(all) })
		}
		transfers += horizon.transfers
	})
	if complete && (pairs == 0 || transfers == 0) {
		t.Errorf("%d pairs were in scope, and %d notifications came", pairs, transfers)
	}
}
