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

// In each round all federates change their regions, subscriptions and objects at once. When all is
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
	uses   scopeUses
}

type scopeKey struct {
	object    peer.ObjectInstanceHandle
	attribute peer.AttributeHandle
}

type scoper struct {
	*actor
	*rand.Rand
	boxes         []*scopeBox
	subscriptions scopeUses
	objects       []*scopeObject

	known              map[peer.ObjectInstanceHandle]bool
	inScope, reflected map[scopeKey]bool
}

func (s *scoper) callbacks(c *peer.Config) {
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
		AttributesInScope: advise(true), AttributesOutOfScope: advise(false),
		DiscoverObjectInstance: func(d peer.Discovery) {
			if s.known[d.Object] {
				s.rig.t.Fatalf("%s discovered %v twice", s.name, d.Object)
			}
			s.known[d.Object] = true
		},
		RemoveObjectInstance: func(m peer.Removal) {
			delete(s.known, m.Object)
			maps.DeleteFunc(s.inScope, func(key scopeKey, _ bool) bool { return key.object == m.Object })
		},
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

func (s *scoper) start() {
	s.boxes, s.subscriptions, s.objects = nil, newScopeUses(), nil
	s.known, s.inScope, s.reflected = map[peer.ObjectInstanceHandle]bool{}, map[scopeKey]bool{}, map[scopeKey]bool{}
	s.rig.ok(errOf(s.CreateAndJoin(s.rig.ctx, world, peer.Federate{Name: s.name})))
	s.rig.ok(errors.Join(s.EnableAttributeScopeAdvisorySwitch(),
		s.PublishObjectClassAttributes(thing, labelAndPlace), s.PublishObjectClassAttributes(vehicle, labelAndPlace)))
	for range 3 {
		box := &scopeBox{handle: must(s.CreateRegion(dimX, dimY))}
		s.boxes = append(s.boxes, box)
		s.place(box)
	}
}

func (s *scoper) place(box *scopeBox) {
	for _, span := range []*refSpan{&box.x, &box.y} {
		span.lower = s.Uint64N(5) * 125
		span.upper = span.lower + (1+s.Uint64N(4))*125
	}
	s.rig.ok(errors.Join(s.SetRangeBounds(box.handle, box.x.inX()),
		s.SetRangeBounds(box.handle, peer.Range{Dimension: dimY, Lower: box.y.lower, Upper: box.y.upper}), s.CommitRegionModifications(box.handle)))
}

func (s *scoper) change() {
	r, box, a := s.rig, drawn(s.Rand, s.boxes...), drawn(s.Rand, labelAndPlace...)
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
	switch n, subscription := s.IntN(40), s.subscriptions[a]; {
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
		r.ok(s.ResignFederationExecution(r.ctx, peer.DeleteObjects))
		s.start()
	case n < 29 || len(s.objects) == 0:
		o := &scopeObject{must(s.RegisterObjectInstanceWithRegions(r.ctx, drawn(s.Rand, thing, vehicle), "", pairs)), newScopeUses()}
		o.uses[a].boxes[box], s.objects = true, append(s.objects, o)
	case n == 29:
		r.ok(errOf(s.DeleteObjectInstance(r.ctx, s.objects[0].handle)))
		s.objects = s.objects[1:]
	default:
		o := drawn(s.Rand, s.objects...)
		toggle(o.uses[a], func() error { return s.AssociateRegionsForUpdates(o.handle, pairs) },
			func() error { return s.UnassociateRegionsForUpdates(o.handle, pairs) })
	}
}

func (s *scoper) compare(all []*scoper) (pairs int) {
	want, exists := map[scopeKey]bool{}, map[peer.ObjectInstanceHandle]bool{}
	for _, owner := range slices.DeleteFunc(slices.Clone(all), func(o *scoper) bool { return o == s }) {
		for _, o := range owner.objects {
			exists[o.handle] = true
			for a, use := range o.uses {
				if s.subscriptions[a].hears(use) {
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
	complete := eachSeed(t, 45, func(r *rig, random *rand.Rand) {
		all := make([]*scoper, 2+random.IntN(7))
		for i := range all {
			all[i] = &scoper{Rand: random}
			all[i].actor = r.connect(fmt.Sprint("f", i), all[i].callbacks)
		}
		everyone := func(do func(*scoper)) { r.Together(len(all), func(i int) { do(all[i]) }) }
		quiet := func(s *scoper) { r.ok(errOf(s.EvokeMultipleCallbacks(r.ctx, 3*time.Second, time.Hour))) }
		everyone((*scoper).start)
		for range 6 {
			everyone(func(s *scoper) {
				for range random.IntN(12) {
					s.change()
					r.ok(errOf(s.EvokeMultipleCallbacks(r.ctx, time.Duration(random.IntN(200))*time.Microsecond, time.Hour)))
				}
			})
			everyone(quiet)
			everyone(func(s *scoper) {
				for _, o := range s.objects {
					r.ok(errOf(s.UpdateAttributeValues(r.ctx, o.handle, []peer.AttributeValue{{Handle: position}, {Handle: label}})))
				}
				quiet(s)
			})
			everyone(func(s *scoper) { pairs += s.compare(all) })
		}
	})
	if complete && pairs == 0 {
		t.Error("nothing was ever in scope")
	}
}
