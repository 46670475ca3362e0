package peer_test

import (
	"maps"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// These moves have the federates of TestRandomRegionsAgreeWithAllPairs take attributes from each other.

// object returns what the federate has done to a known object.
func (s *scopeFederate) object(h peer.ObjectInstanceHandle) *scopeObject {
	i := slices.IndexFunc(s.objects, func(o *scopeObject) bool { return o.handle == h })
	if i >= 0 {
		return s.objects[i]
	}
	o := &scopeObject{handle: h, uses: newScopeUses(), owns: map[peer.AttributeHandle]bool{}}
	s.objects = append(s.objects, o)
	return o
}

// trade gives up or asks for an attribute of a known object.
func (s *scopeFederate) trade(a peer.AttributeHandle) {
	if len(s.known) == 0 {
		return
	}
	r := s.rig
	one := attributeSet(a)
	o := s.object(pickOne(s.Rand, slices.Sorted(maps.Keys(s.known))...))
	if o.owns[a] {
		o.giveUp(a)
		r.ok(s.UnconditionalAttributeOwnershipDivestiture(r.ctx, o.handle, one, nil))
		return
	}

	if s.IntN(2) == 0 {
		s.associate(o, a, pickOne(s.Rand, s.boxes...))
	}
	r.ok(s.AttributeOwnershipAcquisition(o.handle, one, nil))
}

func (o *scopeObject) giveUp(a peer.AttributeHandle) {
	delete(o.owns, a)
	clear(o.uses[a].boxes)
}

func (s *scopeFederate) associate(o *scopeObject, a peer.AttributeHandle, box *scopeBox) {
	o.uses[a].boxes[box] = true
	pairs := attributesIn(attributeSet(a), box.handle)
	s.rig.ok(s.AssociateRegionsForUpdates(o.handle, pairs))
}

func (s *scopeFederate) release(h peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, _ []byte) {
	for _, a := range must(s.AttributeOwnershipDivestitureIfWanted(h, attributes, nil)) {
		s.object(h).giveUp(a)
	}
}

func (s *scopeFederate) acquired(h peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, _ []byte) {
	o := s.object(h)
	s.rig.Sleep(time.Duration(s.IntN(500)) * time.Microsecond)
	for _, a := range attributes {
		o.owns[a] = true
		if s.IntN(4) > 0 {
			s.associate(o, a, pickOne(s.Rand, s.boxes...))
		}
	}
	s.sensor.noteRegions(o)
	s.sensor.transfers++
}

// farSensor is a sensor of Position that lies beyond every box, and so may discover only what was in the default region.
type farSensor struct {
	*actor
	wasEverywhere map[peer.ObjectInstanceHandle]bool
	transfers     int
}

func newFarSensor(r *rig, saveDir string) *farSensor {
	h := &farSensor{wasEverywhere: map[peer.ObjectInstanceHandle]bool{}}
	h.actor = r.join("horizon", savingIn(saveDir), func(c *peer.Config) {
		c.Callbacks.DiscoverObjectInstance = func(d peer.Discovery) {
			if !h.wasEverywhere[d.Object] {
				r.t.Errorf("%v was discovered far from all its regions", d.Object)
			}
		}
	})
	h.subscribeIn(h.newStrip(990, 1000))
	return h
}

func (h *farSensor) noteRegions(o *scopeObject) {
	if o.owns[position] && len(o.uses[position].boxes) == 0 {
		h.wasEverywhere[o.handle] = true
	}
}
