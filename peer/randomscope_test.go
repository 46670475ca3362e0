package peer_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// This file models which attributes are in scope for whom, by comparing every region with every other.
// In each round all federates change their regions, subscriptions, objects and owners at once. When all is
// quiet, what each has been told must be what a comparison of all pairs of regions gives.

// scopeBox is a region, with the ranges that it was last given.
type scopeBox struct {
	handle peer.RegionHandle
	x, y   refSpan
}

// scopeUse is the regions of a subscription or of an attribute's updates.
type scopeUse struct {
	// plain says that there is also a subscription with no region.
	plain bool
	boxes map[*scopeBox]bool
}

// hears reports whether a subscription matches the regions of an attribute's updates.
func (u *scopeUse) hears(sent *scopeUse) bool {
	for a := range u.boxes {
		for b := range sent.boxes {
			if a.x.meets(b.x) && a.y.meets(b.y) {
				return true
			}
		}
	}
	inDefaultRegion := len(sent.boxes) == 0
	return u.plain || inDefaultRegion && len(u.boxes) > 0
}

type scopeUses map[peer.AttributeHandle]*scopeUse

func newScopeUses() scopeUses {
	return scopeUses{position: {boxes: map[*scopeBox]bool{}}, label: {boxes: map[*scopeBox]bool{}}}
}

// scopeObject is what one federate has done to an object.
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

// scopeFederate is a federate that makes random changes. It keeps what it has done, and what its callbacks have told it.
type scopeFederate struct {
	*actor
	*rand.Rand
	sensor        *farSensor
	boxes         []*scopeBox
	subscriptions scopeUses
	objects       []*scopeObject

	known              map[peer.ObjectInstanceHandle]bool
	inScope, reflected map[scopeKey]bool
}

func (s *scopeFederate) callbacks(c *peer.Config) {
	c.Callbacks = onlySaveCallbacks(c.Callbacks)
	c.Callbacks.RequestAttributeOwnershipRelease = s.release
	c.Callbacks.AttributeOwnershipAcquisitionNotification = s.acquired
	c.Callbacks.AttributesInScope = s.enterScope
	c.Callbacks.AttributesOutOfScope = s.leaveScope
	c.Callbacks.DiscoverObjectInstance = s.discover
	c.Callbacks.RemoveObjectInstance = func(m peer.Removal) { s.forget(m.Object) }
	c.Callbacks.ReflectAttributeValues = s.reflect
}

func (s *scopeFederate) enterScope(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) {
	for _, a := range attributes {
		key := scopeKey{o, a}
		if !s.known[o] || s.inScope[key] {
			s.rig.t.Fatalf("%s was told needlessly that %v is in scope", s.name, key)
		}
		s.inScope[key] = true
	}
}

func (s *scopeFederate) leaveScope(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) {
	for _, a := range attributes {
		key := scopeKey{o, a}
		if !s.known[o] || !s.inScope[key] {
			s.rig.t.Fatalf("%s was told needlessly that %v is out of scope", s.name, key)
		}
		delete(s.inScope, key)
	}
}

func (s *scopeFederate) discover(d peer.Discovery) {
	if s.known[d.Object] {
		s.rig.t.Fatalf("%s discovered %v twice", s.name, d.Object)
	}
	s.known[d.Object] = true
}

func (s *scopeFederate) reflect(m peer.Reflection) {
	for a := range m.Values.All() {
		key := scopeKey{m.Object, a}
		if s.reflected[key] {
			s.rig.t.Fatalf("%s reflected %v twice", s.name, key)
		}
		s.reflected[key] = true
	}
}

func (s *scopeFederate) forget(h peer.ObjectInstanceHandle) {
	delete(s.known, h)
	maps.DeleteFunc(s.inScope, func(key scopeKey, _ bool) bool { return key.object == h })
	s.objects = slices.DeleteFunc(s.objects, func(o *scopeObject) bool { return o.handle == h })
}

func (s *scopeFederate) start() {
	s.boxes = nil
	s.subscriptions = newScopeUses()
	s.objects = nil
	s.known = map[peer.ObjectInstanceHandle]bool{}
	s.inScope = map[scopeKey]bool{}
	s.reflected = map[scopeKey]bool{}
	s.handle = must(s.CreateAndJoin(s.rig.ctx, world, peer.Federate{Name: s.name}))
	s.rig.ok(s.EnableAttributeScopeAdvisorySwitch())
	s.rig.ok(s.PublishObjectClassAttributes(thing, positionAndLabel))
	s.rig.ok(s.PublishObjectClassAttributes(vehicle, positionAndLabel))
	for range 3 {
		box := &scopeBox{handle: must(s.CreateRegion(dimX, dimY))}
		s.boxes = append(s.boxes, box)
		s.place(box)
	}
}

// place moves a box at random.
func (s *scopeFederate) place(box *scopeBox) {
	for _, span := range []*refSpan{&box.x, &box.y} {
		span.lower = s.Uint64N(5) * 120
		span.upper = span.lower + (1+s.Uint64N(4))*120
	}
	s.rig.ok(s.SetRangeBounds(box.handle, box.x.inX()))
	s.rig.ok(s.SetRangeBounds(box.handle, peer.Range{Dimension: dimY, Lower: box.y.lower, Upper: box.y.upper}))
	s.rig.ok(s.CommitRegionModifications(box.handle))
}

// change makes one random change to a region, a subscription, an object or an owner.
func (s *scopeFederate) change() {
	r := s.rig
	box := pickOne(s.Rand, s.boxes...)
	a := pickOne(s.Rand, positionAndLabel...)
	one := []peer.AttributeHandle{a}
	pairs := attributesIn(one, box.handle)
	toggle := func(u *scopeUse, add, remove func() error) {
		if u.boxes[box] {
			delete(u.boxes, box)
			r.ok(remove())
		} else {
			u.boxes[box] = true
			r.ok(add())
		}
	}

	subscription := s.subscriptions[a]
	n := s.IntN(55)
	switch {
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
		class := pickOne(s.Rand, thing, vehicle)
		o := s.object(must(s.RegisterObjectInstanceWithRegions(r.ctx, class, "", pairs)))
		s.known[o.handle] = true
		o.uses[a].boxes[box] = true
		o.owns[position], o.owns[label] = true, true
		s.sensor.noteRegions(o)
	case n == 29 && s.objects[0].handle.Registrant() == s.handle:
		r.ok(errOf(s.DeleteObjectInstance(r.ctx, s.objects[0].handle)))
		s.forget(s.objects[0].handle)
	case n >= 40:
		s.trade(a)
	default:
		o := pickOne(s.Rand, s.objects...)
		toggle(o.uses[a], func() error { return s.AssociateRegionsForUpdates(o.handle, pairs) },
			func() error { return s.UnassociateRegionsForUpdates(o.handle, pairs) })
		s.sensor.noteRegions(o)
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

// compare requires that just what the model has in scope was advised and reflected. It returns how many attributes that is.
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
		sensor := newFarSensor(r, saveDir)
		actors := []*actor{sensor.actor}
		for i := range all {
			all[i] = &scopeFederate{Rand: random, sensor: sensor}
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
			sensor.takeCallbacks()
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
		transfers += sensor.transfers
	})
	if complete && (pairs == 0 || transfers == 0) {
		t.Errorf("%d pairs were in scope, and %d notifications came", pairs, transfers)
	}
}
