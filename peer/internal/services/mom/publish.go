package mom

import (
	"bytes"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
)

// sampleTime is how often a watched federate looks for values that have changed.
// Sampling keeps the MOM off the paths of updates and time steps.
const sampleTime = 100 * time.Millisecond

// subject is an object that this peer speaks for.
type subject struct {
	handle hla.ObjectInstanceHandle
	class  *omt.ObjectClass
	values map[string]value
	// sent holds the latest values that are not periodic.
	sent map[omt.AttributeHandle][]byte
	// asked holds the attributes that were requested since values were last sent.
	asked []omt.AttributeHandle
}

// selection says which values are sent without being asked for.
type selection uint8

const (
	changedValues selection = iota
	changedAndPeriodicValues
)

// ValuesRequested hears of a request for the values of an object or, if that is 0, of a class.
func (p *Part) ValuesRequested(object hla.ObjectInstanceHandle, class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	for _, s := range []*subject{&p.federate, &p.federation} {
		isOfItsClass := object == 0 && class == s.class.Handle
		if object == s.handle || isOfItsClass {
			s.asked = append(s.asked, attributes...)
			p.pending = true
			p.scheduler.RequestReconcile()
		}
	}
}

func (p *Part) tick(now time.Duration) {
	p.resumeOrders()
	if !p.watched {
		return
	}
	if now >= p.sampledAt+sampleTime {
		selected := changedValues
		if p.period > 0 && now >= p.reportAt {
			selected = changedAndPeriodicValues
			p.reportAt = max(p.reportAt+p.period, now)
		}
		p.publish(selected)
	}
	p.scheduler.SetAlarm(p.sampledAt + sampleTime)
}

// publish sends the values that are selected or were requested, and all values to newcomers.
// A subscriber without room is sent nothing. It counts as a newcomer instead, so that values cannot pile up.
func (p *Part) publish(selected selection) {
	now := p.scheduler.Now()
	elapsed := now - p.sampledAt
	p.sampledAt = now
	if p.saves.Progress().Draining {
		return
	}
	if p.watched && p.in.Timing.Advancing() {
		p.advanced += elapsed
	} else if p.watched {
		p.granted += elapsed
	}
	p.addMissedObjects()

	congested := p.in.Messages.Congested(p.everyone())
	ofFederate := p.sample(&p.federate, p.everyone(), selected)
	missedFederate := p.sendSample(ofFederate, congested)
	ofFederation := p.sample(&p.federation, p.onlySelf(), selected)
	missedFederation := p.sendSample(ofFederation, congested)

	p.newcomers = missedFederate.Union(missedFederation)
	p.pending = false
	p.watched = ofFederate.watched || ofFederation.watched
	if p.watched {
		p.scheduler.SetAlarm(now + sampleTime)
	}
}

// sample is what is to be sent of one object.
type sample struct {
	object hla.ObjectInstanceHandle
	// watched says that somebody subscribes to the object.
	watched bool
	// full goes to newcomers, and news to the other subscribers.
	full, news update
}

// update is some values, and the federates that subscribe to any of them.
type update struct {
	values []hla.Value[omt.AttributeHandle]
	to     members.Set
}

func (u *update) add(v hla.Value[omt.AttributeHandle], to members.Set) {
	u.values = append(u.values, v)
	u.to = u.to.Union(to)
}

// sample reads the values of an object for its subscribers within a set of federates.
func (p *Part) sample(s *subject, within members.Set, selected selection) sample {
	if s.sent == nil {
		s.sent = map[omt.AttributeHandle][]byte{}
	}
	taken := sample{object: s.handle}
	for _, attribute := range s.class.Attributes {
		source, hasValue := s.values[attribute.Name]
		to := p.audience(declaration.AttributeTopic(s.class.Handle, attribute.Handle)).Common(within)
		if !hasValue || to.Empty() {
			continue
		}
		taken.watched = true

		isPeriodDue := source.periodic && selected == changedAndPeriodicValues
		due := isPeriodDue || slices.Contains(s.asked, attribute.Handle)
		if source.periodic && !due && !to.Meets(p.newcomers) {
			continue // Reading a periodic value may start its count afresh, so it is read only to be sent.
		}
		current := hla.Value[omt.AttributeHandle]{Handle: attribute.Handle, Data: source.get(p)}
		if !source.periodic {
			due = due || !bytes.Equal(current.Data, s.sent[attribute.Handle])
			s.sent[attribute.Handle] = current.Data
		}

		taken.full.add(current, to.Common(p.newcomers))
		if due {
			taken.news.add(current, to.Minus(p.newcomers))
		}
	}
	s.asked = nil
	return taken
}

// sendSample returns those of the congested federates that have missed a value.
func (p *Part) sendSample(taken sample, congested members.Set) (missed members.Set) {
	for _, u := range []update{taken.full, taken.news} {
		missed = missed.Union(u.to.Common(congested))
		to := u.to.Minus(congested)
		if !to.Empty() {
			p.in.Messages.UpdateAsRTI(to, taken.object, u.values)
		}
	}
	return missed
}
