package calls

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/exchange"
)

// owner is the calls that this federate's updates have made.
type owner struct {
	instances map[hla.ObjectInstanceHandle]*instance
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
	return owner{instances: map[hla.ObjectInstanceHandle]*instance{}, open: map[uint64]*call{}, resultBytes: map[string]int{}, finished: finished}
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

type stage uint8

const (
	queued stage = iota
	// atProxy waits for the result and the receipts.
	atProxy
	// inquiring waits for the subscribers to say whether a former proxy's result reached them.
	inquiring
	// relayed waits for the receipts of a result that the owner sent itself.
	relayed
	closed
)

type call struct {
	exchange.Envelope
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

func (c *call) forget(slot members.Slot) {
	c.To, c.lacking, c.unanswered = c.To.Without(slot), c.lacking.Without(slot), c.unanswered.Without(slot)
}

// Begun implements ledger.Errands.
func (p *Part) Begun() uint64 { return p.begun }

// Finished implements ledger.Errands.
func (p *Part) Finished(count uint64) bool { return p.finished >= count }

func (p *Part) begin(i *instance, c *call) {
	p.begun++
	c.serial, c.instance, c.lacking = p.begun, i, c.To.With(p.roster.Self().Slot)
	p.open[c.serial] = c
	p.openBytes += c.bytes
	if c.Retraction.Valid() {
		place, _ := slices.BinarySearch(p.held, c.Time)
		p.held = slices.Insert(p.held, place, c.Time)
		p.timing.Clock.Cap = lbts.At(p.held[0])
	}
	i.calls = append(i.calls, c)
	if len(i.calls) == 1 {
		p.dispatch(c)
	}
}

func (p *Part) dispatch(c *call) {
	proxy := p.proxy()
	i := c.instance
	if proxy == nil {
		p.fail(c, fmt.Errorf("%w: service %q: %w", ErrFailed, c.address, ErrNoProxy))
		return
	}
	// The result takes another path, and must not overtake what makes a subscriber discover the object.
	if unaware := c.To.Minus(i.introduced).Without(proxy.Slot); !unaware.Empty() {
		p.outbox.SendPending(unaware)
		p.outbox.Barrier(members.Of(proxy.Slot), unaware)
	}
	c.stage = atProxy
	i.introduced = c.To
	w := wire.Buffer{B: make([]byte, 0, len(c.request)+64)}
	p.labelOf(c).encode(&w)
	members.EncodeSet(&w, c.lacking)
	w.Raw(c.request)
	p.post(members.Of(proxy.Slot), recordCall, w.B)
}

func (p *Part) labelOf(c *call) label {
	return label{p.term, p.roster.Self().Handle, c.serial, c.instance.object}
}

// onOwnResult takes the outcome of one of this federate's calls.
func (p *Part) onOwnResult(m *result) {
	c := p.open[m.serial]
	switch {
	case c == nil || !c.lacking.Has(p.roster.Self().Slot):
	case m.failure != "":
		p.fail(c, fmt.Errorf("%w: %s", ErrFailed, m.failure))
	case len(m.values) == 0:
		p.close(c)
	default:
		p.noteResult(c.address, len(m.outputs))
		p.exchange.QueueResult(p.roster.Self(), c.serial, c.Form, m.values)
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
	if c := p.open[r.Uint()]; c != nil {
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

// recoverCalls starts on the calls that were with the proxy when its term ended. A service may
// answer a repeat differently, so a result that reached anybody is the one that all must get.
func (p *Part) recoverCalls() {
	for _, c := range p.inFlight() {
		if c.stage != atProxy {
			continue
		}
		// An answer comes after its sender's receipt, if there is one.
		c.stage = inquiring
		c.unanswered = c.To
		var w wire.Buffer
		p.labelOf(c).encode(&w)
		p.post(c.To, recordInquiry, w.B)
		p.progress(c)
	}
}

func (p *Part) onAnswer(from *bus.Federate, r *wire.Reader) {
	if c, outputs := p.open[r.Uint()], r.Bytes(); c != nil && r.OK() {
		c.unanswered = c.unanswered.Without(from.Slot)
		if len(outputs) > 0 {
			c.outputs = bytes.Clone(outputs)
		}
		p.progress(c)
	}
}

// progress takes a call's next step, if what it waited for has come.
func (p *Part) progress(c *call) {
	switch {
	case c.stage == closed:
	case c.lacking.Empty():
		p.close(c)
	case c.stage != inquiring || !c.unanswered.Empty():
	case c.outputs == nil:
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

func (p *Part) close(c *call) {
	delete(p.open, c.serial)
	c.stage = closed
	p.openBytes -= c.bytes
	p.scheduler.RequestReconcile()
	for p.finished < p.begun && p.open[p.finished+1] == nil {
		p.finished++
	}
	if c.Retraction.Valid() {
		p.release(c)
	}
	i := c.instance
	i.calls[0], i.calls = nil, i.calls[1:]
	if len(i.calls) > 0 {
		p.dispatch(i.calls[0])
	}
}

// release lets time pass a call. The report that says so must count the result as the owner's
// message, or others would rely on what a subscriber promised before the result woke it.
func (p *Part) release(c *call) {
	const beyondRetraction = 0
	p.timing.Sent(beyondRetraction, c.To)
	place, _ := slices.BinarySearch(p.held, c.Time)
	p.held = slices.Delete(p.held, place, place+1)
	p.timing.Clock.Cap = lbts.Never
	if len(p.held) > 0 {
		p.timing.Clock.Cap = lbts.At(p.held[0])
	}
}

// status names, once each, the federates that open calls wait for.
func (p *Part) status(s *hla.Status) {
	var named members.Set
	for _, c := range p.inFlight() {
		awaited := c.lacking
		if c.stage == inquiring {
			awaited = c.unanswered
		} else if c.lacking.Has(p.roster.Self().Slot) {
			awaited = members.Of(p.proxy().Slot)
		}
		for slot := range awaited.Minus(named).All() {
			s.Waits = append(s.Waits, p.roster.At(slot).Wait(WaitCall, c.address))
		}
		named = named.Union(awaited)
	}
}
