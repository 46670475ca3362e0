package peer_test

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/meshrti/meshrti/peer"
)

// listen takes the callbacks about beacons and points, and passes the others on.
func (s *policyGame) listen(p *player, config *peer.Config) {
	c := &config.Callbacks
	others := config.Callbacks
	c.DiscoverObjectInstance = func(d peer.Discovery) {
		b := s.beacons[d.Object]
		if b != nil {
			p.record("discovers", d.Object)
			s.players[p].known = append(s.players[p].known, b)
		} else if others.DiscoverObjectInstance != nil {
			others.DiscoverObjectInstance(d)
		}
	}

	c.ReflectAttributeValues = func(m peer.Reflection) {
		if s.beacons[m.Object] == nil {
			others.ReflectAttributeValues(m)
			return
		}
		for _, value := range m.Values.All() {
			s.reflect(p, s.values[must(strconv.Atoi(value.String()))])
		}
	}

	c.RemoveObjectInstance = func(m peer.Removal) {
		b := s.beacons[m.Object]
		if b != nil {
			s.remove(p, b)
		}
	}

	c.RequestAttributeOwnershipRelease = func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, tag []byte) {
		if s.beacons[o] == nil {
			others.RequestAttributeOwnershipRelease(o, attributes, tag)
			return
		}
		for _, a := range attributes {
			s.release(p, s.beacons[o].attributes[a])
		}
	}

	c.AttributeOwnershipAcquisitionNotification = func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, tag []byte) {
		if s.beacons[o] == nil {
			others.AttributeOwnershipAcquisitionNotification(o, attributes, tag)
			return
		}
		for _, a := range attributes {
			s.acquire(p, s.beacons[o].attributes[a])
		}
	}

	c.TimeConstrainedEnabled = func(t peer.Time) {
		s.players[p].wasConstrained = true
		others.TimeConstrainedEnabled(t)
	}
	c.AnnounceSynchronizationPoint = func(label string, _ []byte) { s.announce(p, s.points[label]) }
}

func (s *policyGame) reflect(p *player, v *beaconValue) {
	u := s.players[p]
	c := p.find(v.id)
	p.record("reflects", v.id)
	switch {
	case !slices.Contains(u.known, v.attribute.of):
		p.check(fmt.Errorf("%v came before the discovery", v))
	case v.id < u.seen[v.attribute]:
		p.check(fmt.Errorf("%v came after the later value %d", v, u.seen[v.attribute]))
	case c != nil && !c.delivered:
		c.merges = u.policies[v.attribute.handle].KeepLatest
		p.check(s.deliver(p.refFederate, v.id, false))
	case !v.repeats:
		p.check(fmt.Errorf("%v came twice, or was not for it", v))
	case v.replacedAt != 0 && v.replacedAt < u.joinedAt:
		p.check(fmt.Errorf("%v was no longer the last value", v))
	case !v.reaches(p.spans[len(p.spans)-1]):
		p.check(fmt.Errorf("the last value %v is outside its region", v))
	default:
		s.checked["last value"]++
	}
	u.seen[v.attribute] = v.id
}

func (s *policyGame) remove(p *player, b *beacon) {
	for _, c := range p.inbox {
		v := s.values[c.id]
		if v != nil && v.attribute.of == b && c.owed() {
			p.check(fmt.Errorf("the removal came before %v", c))
		}
	}
	s.checked["beacon removal"]++
}

// release updates an attribute and hands it on, so that the update is in flight during the transfer.
func (s *policyGame) release(p *player, a *beaconAttribute) {
	if a.owner != p || a.of.deleted {
		return
	}
	s.update(p, a)
	if a.of.deleted {
		return
	}
	divested, err := p.AttributeOwnershipDivestitureIfWanted(a.of.handle, attributeSet(a.handle), nil)
	p.check(err)
	if len(divested) > 0 {
		p.record("hands on", a.of.handle, a.handle)
		a.disown()
	}
}

func (s *policyGame) acquire(p *player, a *beaconAttribute) {
	p.record("acquires", a.of.handle, a.handle)
	a.owner = p
	s.checked["beacon transfer"]++
	if !a.of.deleted && s.IntN(2) == 0 {
		s.update(p, a)
	}
}

func (s *policyGame) announce(p *player, point registeredPoint) {
	if s.players[p].wasConstrained {
		return
	}
	for _, c := range p.inbox {
		if c.sender == point.by && c.id <= point.after && c.owed() && !c.inOrder {
			p.check(fmt.Errorf("a point was announced before %v", c))
		}
	}
	s.checked["announcement"]++
}

// checkLastValues requires, once all is quiet, that a player has the last values within its region. A
// value that it dropped by leaving and coming back before the owner noticed is not sent again.
func (s *policyGame) checkLastValues(p *player) {
	u := s.players[p]
	present := len(p.spans) - 1
	for id := range s.messages + 1 {
		v := s.values[id]
		if v == nil || !v.kept || v != v.attribute.latest || v.attribute.of.deleted || v.sender == p.name {
			continue
		}
		excused := u.policies[v.attribute.handle].Lifespan == shortLife || present-v.knownSpans[p.refFederate] > 1
		if !excused && v.reaches(p.spans[present]) && u.seen[v.attribute] != id {
			p.check(fmt.Errorf("the last value %v never came", v))
		}
	}
}
