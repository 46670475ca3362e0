package calls

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/envelopes"
)

// owner is the calls that this federate's updates have made.
type owner struct {
	instances paged.Table[hla.ObjectInstanceHandle, *instance]
	open      map[uint64]*call
	openBytes int
	// resultBytes is the size of each address's recent results.
	resultBytes map[string]int
	// finished is the last serial up to which no call is open.
	finished uint64
	// held has the time of each open call in timestamp order, sorted.
	held []lbts.Time
}

func newOwner(finished uint64) owner {
	return owner{
		open:        map[uint64]*call{},
		resultBytes: map[string]int{},
		finished:    finished,
	}
}

// instance is a microservice object that this federate updates.
type instance struct {
	object hla.ObjectInstanceHandle
	// arguments holds the last address and inputs, with nil for one never given.
	arguments [][]byte
	// calls are open, oldest first. Only the first has left this federate.
	calls []*call
	// introduced is who got its last result, and so knows the object.
	introduced members.Set
}

// stage is how far a call has come. The package's documentation describes each.
type stage uint8

const (
	queued stage = iota
	atProxy
	inquiring
	relayed
	closed
)

// call is one call at its owner.
type call struct {
	envelopes.Envelope
	serial   uint64
	instance *instance
	address  string
	request  []byte
	// bytes is the size of the request and of the result that is expected.
	bytes int

	stage stage
	// lacking is who has yet to confirm the result, the owner included. Unanswered is who was asked for it.
	lacking, unanswered members.Set
	// outputs is the result's values as a record has them, once they are known.
	outputs []byte
}

// forget stops waiting for a federate that has left.
func (c *call) forget(slot members.Slot) {
	c.To = c.To.Without(slot)
	c.lacking = c.lacking.Without(slot)
	c.unanswered = c.unanswered.Without(slot)
}

// Begun implements ledger.Delegations.
func (p *Part) Begun() uint64 { return p.begun }

// Finished implements ledger.Delegations.
func (p *Part) Finished(count uint64) bool { return p.finished >= count }

// begin opens a call, and sends it unless the object has an earlier one open.
func (p *Part) begin(i *instance, c *call) {
	p.begun++
	c.serial = p.begun
	c.instance = i
	c.lacking = c.To.With(p.roster.Self().Slot)
	p.open[c.serial] = c
	p.openBytes += c.bytes
	if c.Retraction.Valid() {
		p.holdTime(c)
	}

	i.calls = append(i.calls, c)
	if len(i.calls) == 1 {
		p.dispatch(c)
	}
}

// dispatch sends a call to the proxy.
func (p *Part) dispatch(c *call) {
	proxy := p.proxy()
	i := c.instance
	if proxy == nil {
		p.fail(c, fmt.Errorf("%w: service %q: %w", hla.ErrMicroserviceFailed, c.address, hla.ErrNoProxy))
		return
	}

	// The result takes another path, and must not overtake what makes a subscriber discover the object.
	unaware := c.To.Minus(i.introduced).Without(proxy.Slot)
	if !unaware.Empty() {
		p.outbox.SendPending(unaware)
		p.outbox.Barrier(members.Of(proxy.Slot), unaware)
	}
	c.stage = atProxy
	i.introduced = c.To

	const labelAndReceivers = 64
	w := wire.Buffer{B: make([]byte, 0, labelAndReceivers+len(c.request))}
	p.labelOf(c).encode(&w)
	members.EncodeSet(&w, c.lacking)
	w.Raw(c.request)
	p.send(members.Of(proxy.Slot), recordCall, w.B)
}

func (p *Part) labelOf(c *call) label {
	return label{term: p.term, owner: p.roster.Self().Handle, serial: c.serial, object: c.instance.object}
}

// onOwnResult takes the outcome of one of this federate's calls.
func (p *Part) onOwnResult(m *result) {
	c := p.open[m.serial]
	if c == nil || !c.lacking.Has(p.roster.Self().Slot) {
		return
	}
	switch {
	case m.failure != "":
		p.fail(c, fmt.Errorf("%w: %s", hla.ErrMicroserviceFailed, m.failure))
	case len(m.values) == 0:
		p.close(c)
	default:
		p.noteResult(c.address, len(m.outputs))
		p.envelopes.Deliver(p.roster.Self(), c.serial, c.Form, m.values)
		c.lacking = c.lacking.Without(p.roster.Self().Slot)
		if !c.lacking.Empty() {
			c.outputs = bytes.Clone(m.outputs)
		}
		p.progress(c)
	}
}

func (p *Part) expectedResult(address string) int {
	return cmp.Or(p.resultBytes[address], firstResultBytes)
}

// noteResult raises what is expected of an address at once, and lowers it by an eighth at most.
func (p *Part) noteResult(address string, size int) {
	before := p.resultBytes[address]
	p.resultBytes[address] = max(size, before-before/8)
}

func (p *Part) onReceipt(from *bus.Federate, r *wire.Reader) {
	serial := r.Uint()
	c := p.open[serial]
	if c != nil {
		c.lacking = c.lacking.Without(from.Slot)
		p.progress(c)
	}
}

// inFlight returns the calls that have left this federate, oldest first.
func (p *Part) inFlight() (calls []*call) {
	for _, c := range p.open {
		if c.stage != queued {
			calls = append(calls, c)
		}
	}
	slices.SortFunc(calls, func(a, b *call) int { return cmp.Compare(a.serial, b.serial) })
	return calls
}

// progress takes a call's next step, if what it waited for has come.
func (p *Part) progress(c *call) {
	switch {
	case c.stage == closed:
	case c.lacking.Empty():
		p.close(c)
	case c.stage != inquiring || !c.unanswered.Empty():
		// It goes on waiting.
	case c.outputs == nil:
		// Nobody had the former proxy's result, so the call can safely be made again.
		p.dispatch(c)
	default:
		c.stage = relayed
		p.publish(c.lacking, &result{label: p.labelOf(c), form: c.Form, outputs: c.outputs})
	}
}

func (p *Part) fail(c *call, cause error) {
	object := c.instance.object
	p.callbacks.Notify(func(callbacks *hla.Callbacks) {
		if callbacks.MicroserviceFailed != nil {
			callbacks.MicroserviceFailed(object, cause)
		} else {
			p.logger.Error("a microservice call failed", "object", object, "cause", cause)
		}
	})
	p.close(c)
}

// close ends a call, and sends the next of its object.
func (p *Part) close(c *call) {
	delete(p.open, c.serial)
	c.stage = closed
	p.openBytes -= c.bytes
	p.scheduler.RequestReconcile()
	for p.finished < p.begun && p.open[p.finished+1] == nil {
		p.finished++
	}
	if c.Retraction.Valid() {
		p.releaseTime(c)
	}

	i := c.instance
	i.calls[0] = nil
	i.calls = i.calls[1:]
	if len(i.calls) > 0 {
		p.dispatch(i.calls[0])
	}
}

// holdTime keeps this federate's bound and grants from passing the time of a call.
func (p *Part) holdTime(c *call) {
	place, _ := slices.BinarySearch(p.held, c.Time)
	p.held = slices.Insert(p.held, place, c.Time)
	p.timing.HoldAt(lbts.At(p.held[0]))
}

// releaseTime lets time pass a call. The report that says so must count the result as the owner's
// message, or others would rely on what a subscriber promised before the result woke it.
func (p *Part) releaseTime(c *call) {
	p.timing.NoteSentOnBehalf(c.To)
	place, _ := slices.BinarySearch(p.held, c.Time)
	p.held = slices.Delete(p.held, place, place+1)
	limit := lbts.Never
	if len(p.held) > 0 {
		limit = lbts.At(p.held[0])
	}
	p.timing.HoldAt(limit)
}

// appendCallWaits appends, once each, the federates that open calls wait for.
func (p *Part) appendCallWaits(waits []hla.Wait) []hla.Wait {
	var named members.Set
	for _, c := range p.inFlight() {
		awaited := c.lacking
		if c.stage == inquiring {
			awaited = c.unanswered
		} else if c.lacking.Has(p.roster.Self().Slot) {
			awaited = members.Of(p.proxy().Slot)
		}
		for slot := range awaited.Minus(named).All() {
			waits = append(waits, p.roster.At(slot).Wait(hla.WaitMicroservice, c.address))
		}
		named = named.Union(awaited)
	}
	return waits
}
