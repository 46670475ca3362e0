package core

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

var errEvicted = errors.New("it was evicted with `meshrti evict`")

func (o *observation) answer(from *contacts.Contact, q observe.Question) ([]byte, error) {
	c := o.core
	switch q.Topic {
	case observe.TopicReport:
		return json.Marshal(o.report())
	case observe.TopicTap:
		return o.leaseTap(from)
	case observe.TopicEcho, observe.TopicShout:
		return q.Argument, nil
	case observe.TopicListen:
		o.listensUntil = max(o.listensUntil, c.now+lease)
		return nil, c.host.Join(observe.ProbeGroup)
	}
	if x := c.byID(q.Execution); x != nil && x.Ledger.Running() && (x.Roster.Self() != nil || q.Topic == observe.TopicModules) {
		return x.answer(q)
	}
	return nil, hla.ErrFederateNotExecutionMember
}

func (o *observation) report() observe.Report {
	r := observe.Report{Status: o.core.status()}
	for l := range o.core.held("") {
		r.Held = append(r.Held, observe.Held{Name: l.Name, ID: l.ID, TimeType: hla.TimeType(l.Scale.String())})
	}
	if x := o.core.byID(r.Execution); x != nil {
		r.Paused = x.Timing.GrantsHeld()
		r.Modules = len(x.FOM.Model().Modules)
		if offers := x.Calls.Offers(); len(offers) > 0 {
			r.Proxy = offers[0]
		}
		x.Points.Each(func(label string, _, awaited []hla.FederateHandle) {
			r.Points = append(r.Points, observe.Point{Label: label, Awaited: awaited})
		})
	}
	return r
}

func (o *observation) leaseTap(from *contacts.Contact) ([]byte, error) {
	o.sendCopies()
	o.tappers = slices.DeleteFunc(o.tappers, func(t tapper) bool { return t.Contact == from })
	if len(o.tappers) == mostTappers {
		return nil, fmt.Errorf("%d observers are watching this peer's traffic already, which is the limit", mostTappers)
	}
	o.tappers = append(o.tappers, tapper{from, o.core.now + lease})
	if !o.tap.On { // an observer that was frozen learns from the count what it missed
		o.tap.On, o.tap.Room, o.tap.Count = true, tapRoom, o.tap.Count+o.sent()-min(o.sentAtLapse, o.sent())
	}
	var w wire.Buffer
	w.Uint(o.tap.Count)
	return w.B, nil
}

func (x *Execution) answer(q observe.Question) ([]byte, error) {
	var w wire.Buffer
	switch q.Topic {
	case observe.TopicModules:
		observe.WriteModules(&w, x.FOM.Model().Modules)
	case observe.TopicObjects:
		list, total := x.Objects.List(observe.MostListed)
		w.Len(total)
		for _, o := range list {
			o.Encode(&w)
		}
	case observe.TopicRegions:
		list, total := x.Regions.List(observe.MostListed)
		w.Len(total)
		for _, r := range list {
			w.Bool(x.Declarations.SubscribesIn(r.Handle))
			regions.Encode(&w, r.Shape)
		}
	case observe.TopicPause, observe.TopicResume:
		x.Entries.Propose(entryPause, func(w *wire.Buffer) { w.Bool(q.Topic == observe.TopicPause) })
	case observe.TopicEvict, observe.TopicDeclareDead:
		r := wire.Read(q.Argument)
		return nil, x.evict(hla.FederateHandle(r.Uint()), q.Topic == observe.TopicDeclareDead)
	default:
		return nil, wire.ErrMalformed
	}
	return w.B, nil
}

// evict ends a federate's membership. One that does so itself counts as gone, and takes no quorum with it.
func (x *Execution) evict(h hla.FederateHandle, dead bool) error {
	switch f := x.Roster.ByHandle(h); {
	case f == nil:
	case f == x.Roster.Self():
		x.Ledger.End(errEvicted)
	case dead:
		x.Ledger.DeclareDead(f.Member)
	case !x.Ledger.Evict(f.Member):
		return errors.New("its host does not answer, and the others are no quorum without it; if you know that the host is dead, add --force")
	}
	return nil
}
