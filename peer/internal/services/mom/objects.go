package mom

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// sampleTime is how often a watched federate looks for values that have changed.
// Sampling keeps the MOM off the paths of updates and time steps.
const sampleTime = 100 * time.Millisecond

// subject is an object that this peer speaks for.
type subject struct {
	handle hla.ObjectInstanceHandle
	class  *omt.ObjectClass
	values map[string]value
	// sent holds the latest values that are not periodic, and asked the attributes that were requested.
	sent  map[omt.AttributeHandle][]byte
	asked []omt.AttributeHandle
}

// InterestChanged implements declaration.InterestListener.
func (p *Part) InterestChanged(f *bus.Federate, kind declaration.Kind, class uint32, _ []uint32) {
	if h := omt.ObjectClassHandle(class); kind != declaration.Attribute || h != federateClass.Handle && h != federationClass.Handle {
		return
	}
	p.newcomers = p.newcomers.With(f.Slot)
	p.pending = true
	if f == p.roster.Self() && !p.filed {
		p.filed = true
		p.in.Objects.AddRTIObject(p.federation.handle, p.fom.Model().ObjectClasses[federationClass.Handle-1], "HLAfederation")
		for _, f := range p.roster.Federates() {
			p.file(f)
		}
	}
}

// file makes the object for a federate. That waits while the queue is full, since nothing slows those who join and resign.
func (p *Part) file(f *bus.Federate) {
	if p.filed && p.in.Messages.Congested(members.Of(p.roster.Self().Slot)).Empty() {
		p.in.Objects.AddRTIObject(objects.Describing(f.Handle), p.fom.Model().ObjectClasses[federateClass.Handle-1], fmt.Sprint("HLAfederate", f.Handle))
	}
}

// fileMissed makes the objects that had to wait, and asks for the values that may have come too soon.
func (p *Part) fileMissed() {
	for _, f := range p.roster.Federates() {
		handle := objects.Describing(f.Handle)
		if !p.filed || p.in.Objects.Find(handle) != nil {
			continue
		}
		p.file(f)
		o := p.in.Objects.Find(handle)
		if o != nil && o.Known != 0 {
			_ = p.in.Messages.RequestObject(o, p.in.Objects.InScope(o), nil) // only a tag can be refused
		}
	}
}

// ValuesRequested hears of a request for the values of an object or, if that is 0, of a class.
func (p *Part) ValuesRequested(object hla.ObjectInstanceHandle, class omt.ObjectClassHandle, attributes []omt.AttributeHandle) {
	for _, s := range []*subject{&p.federate, &p.federation} {
		if object == s.handle || object == 0 && class == s.class.Handle {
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
		due := p.period > 0 && now >= p.reportAt
		if due {
			p.reportAt = max(p.reportAt+p.period, now)
		}
		p.publish(due)
	}
	p.scheduler.SetAlarm(p.sampledAt + sampleTime)
}

// publish sends what has changed or was requested, with the periodic values if they are due, and all values to newcomers.
// A subscriber without room is sent nothing. It counts as a newcomer instead, so that values cannot pile up.
func (p *Part) publish(periodic bool) {
	now := p.scheduler.Now()
	if p.saves.Progress().Draining {
		p.sampledAt = now
		return
	}
	if p.watched && p.in.Timing.Advancing() {
		p.advanced += now - p.sampledAt
	} else if p.watched {
		p.granted += now - p.sampledAt
	}
	p.sampledAt = now
	p.watched = false
	p.fileMissed()
	everyone := p.roster.Others().With(p.roster.Self().Slot)
	congested := p.in.Messages.Congested(everyone)
	missed := p.publishSubject(&p.federate, everyone, congested, periodic)
	missed = missed.Union(p.publishSubject(&p.federation, members.Of(p.roster.Self().Slot), congested, periodic))
	p.newcomers = missed
	p.pending = false
	if p.watched {
		p.scheduler.SetAlarm(now + sampleTime)
	}
}

// publishSubject returns those of congested that have missed a value.
func (p *Part) publishSubject(s *subject, within, congested members.Set, periodic bool) (missed members.Set) {
	if s.sent == nil {
		s.sent = map[omt.AttributeHandle][]byte{}
	}
	var all, news []hla.Value[omt.AttributeHandle]
	var toAll, toNews members.Set
	for _, a := range s.class.Attributes {
		v, known := s.values[a.Name]
		to := p.audience(declaration.AttributeTopic(s.class.Handle, a.Handle)).Common(within)
		if !known || to.Empty() {
			continue
		}
		p.watched = true
		due := slices.Contains(s.asked, a.Handle) || v.periodic && periodic
		if !due && !to.Meets(p.newcomers) && v.periodic {
			continue
		}
		current := hla.Value[omt.AttributeHandle]{Handle: a.Handle, Data: v.get(p)}
		if !v.periodic {
			due = due || !bytes.Equal(current.Data, s.sent[a.Handle])
			s.sent[a.Handle] = current.Data
		}
		all, toAll = append(all, current), toAll.Union(to.Common(p.newcomers))
		if due {
			news, toNews = append(news, current), toNews.Union(to.Minus(p.newcomers))
		}
	}
	missed = toAll.Union(toNews).Common(congested)
	s.asked, toAll, toNews = nil, toAll.Minus(congested), toNews.Minus(congested)
	if !toAll.Empty() {
		p.in.Messages.UpdateAsRTI(toAll, s.handle, all)
	}
	if !toNews.Empty() {
		p.in.Messages.UpdateAsRTI(toNews, s.handle, news)
	}
	return missed
}

// ObjectRegistered implements objects.RegistrationListener.
func (p *Part) ObjectRegistered(*objects.Object) { p.registered++ }

// ObjectDiscovered implements objects.DiscoveryListener.
func (p *Part) ObjectDiscovered(*objects.Object) { p.discovered++ }
