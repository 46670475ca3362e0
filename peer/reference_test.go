package peer_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

// The reference models a central RTI that sees every call and message at once, and follows the standard's rules for
// time management, message order, retraction and interaction regions. It shares no code with the product.
//
// The players of a random game tell it of each call, and of each callback. It returns an error for any callback that
// the rules do not allow. Where nothing races, they allow just one sequence of timestamped deliveries and grants.
// Where a send races with a subscription, the message may come or not, and its copy is not sure.
//
// Logical time is counted in whole ticks.

// refEdge divides logical time into a past and a future. The future starts at from or, if open, just after it.
type refEdge struct {
	from int64
	open bool
}

var refNever = refEdge{from: math.MaxInt64, open: true}

// inFuture reports whether the time t lies beyond the edge.
func (e refEdge) inFuture(t int64) bool { return t > e.from || t == e.from && !e.open }

func (e refEdge) before(o refEdge) bool {
	return e.from < o.from || e.from == o.from && !e.open && o.open
}

func refEarlier(a, b refEdge) refEdge {
	if b.before(a) {
		return b
	}
	return a
}

func refLater(a, b refEdge) refEdge {
	if a.before(b) {
		return b
	}
	return a
}

// refService is a way to advance.
type refService struct {
	name string
	// available says that the granted time stays open for further messages.
	available bool
	// early says that a message may bring the grant forward.
	early bool
	// flush says that every queued message is delivered.
	flush bool
}

var (
	refTAR      = &refService{name: "TAR"}
	refTARA     = &refService{name: "TARA", available: true}
	refNMR      = &refService{name: "NMR", early: true}
	refNMRA     = &refService{name: "NMRA", early: true, available: true}
	refFQR      = &refService{name: "FQR", early: true, available: true, flush: true}
	refEnabling = &refService{name: "enabling regulation", available: true}
)

// edge is where the past ends after a grant of t.
func (s *refService) edge(t int64) refEdge { return refEdge{from: t, open: !s.available} }

// refSpan is a half-open range of one dimension.
type refSpan struct{ lower, upper uint64 }

func (s refSpan) meets(o refSpan) bool { return s.lower < o.upper && o.lower < s.upper }

// refMessage is one update or interaction. It is inOrder if it was sent in timestamp order.
type refMessage struct {
	id                  int
	sender              string
	time                int64
	inOrder, bestEffort bool
	// receiveOrder says that its class is never in timestamp order.
	receiveOrder, priority bool
	// receivedByAllAt is how many messages had been sent when all its receivers were known to have it, or 0.
	receivedByAllAt int
	// span is nil for the default region.
	span      *refSpan
	retracted bool
	// known is what its sender knew of subscriptions.
	known refKnowledge
}

// refKnowledge says which of each federate's spans is the latest to have come before an event, by way of any chain of messages.
type refKnowledge map[*refFederate]int

func (k refKnowledge) add(more refKnowledge) {
	for f, index := range more {
		k[f] = max(k[f], index)
	}
}

func (m *refMessage) String() string {
	return fmt.Sprintf("message %d of %s for %d", m.id, m.sender, m.time)
}

func (m *refMessage) reaches(s refSpan) bool { return m.span == nil || m.span.meets(s) }

// refCopy is a message for one receiver. It may be left out unless it is sure.
type refCopy struct {
	*refMessage
	sure, delivered, recalled bool
	// merges says that the receiver keeps only the latest value, which may take the place of an earlier one.
	merges bool
}

// owed reports whether the copy must still be delivered.
func (c *refCopy) owed() bool { return c.sure && !c.delivered && !c.retracted }

// refFederate is the state of one joined federate.
type refFederate struct {
	name                    string
	regulating, constrained bool
	now, lookahead          int64
	// position is where its past ends. It has promised to send nothing before promised.
	position, promised refEdge

	// service is the pending advance, or nil.
	service   *refService
	requested int64
	// batch is what the pending advance has delivered in timestamp order.
	batch []*refCopy
	// freed says that constraint ended during the pending advance.
	freed bool
	// dropped holds the times of the messages that it unsubscribed from during the pending advance.
	// Its grant may have been fixed by then.
	dropped []int64
	// asynchronous is the switch, and wasAsynchronous says that it was on since the last grant.
	asynchronous, wasAsynchronous bool

	// spans are its subscriptions, ending with the present one. The zero span is none.
	// Every sender knows the one at the index fenced, or a later one.
	spans  []refSpan
	fenced int
	known  refKnowledge
	// unfenced is what it has sent since its last fence.
	unfenced []*refMessage
	inbox    []*refCopy
}

type reference struct {
	federates []*refFederate
	messages  int
	// checked counts what was put to the test, by kind.
	checked map[string]int
}

func (r *reference) join(name string) *refFederate {
	f := &refFederate{name: name, spans: []refSpan{{}}, known: refKnowledge{}}
	r.federates = append(r.federates, f)
	return f
}

func (r *reference) resign(f *refFederate) {
	r.federates = slices.DeleteFunc(r.federates, func(o *refFederate) bool { return o == f })
}

// boundAt covers the timestamps that f may use once it is at a position.
func (f *refFederate) boundAt(position refEdge) refEdge {
	position = refLater(position, f.position)
	if f.lookahead > 0 {
		position = refEdge{from: position.from + f.lookahead}
	}
	return refLater(position, f.promised)
}

// sendBound covers the timestamps that f may use now.
func (f *refFederate) sendBound() refEdge {
	if f.service != nil {
		return f.boundAt(f.service.edge(f.requested))
	}
	return f.boundAt(f.position)
}

// galt is a federate's greatest available logical time, which covers all that the others may still send. It first assumes
// that no message brings a grant forward, and then lowers each bound until all are consistent.
func (r *reference) galt(of *refFederate) refEdge {
	bounds := map[*refFederate]refEdge{}
	others := func(f *refFederate) refEdge {
		least := refNever
		for o, bound := range bounds {
			if o != f {
				least = refEarlier(least, bound)
			}
		}
		return least
	}
	for changed := true; changed; {
		changed = false
		for _, f := range r.federates {
			if !f.regulating {
				continue
			}
			bound := f.sendBound()
			if f.constrained && f.service != nil && f.service.early {
				wake := others(f)
				wake.open = wake.open || !f.service.available
				bound = f.boundAt(refEarlier(wake, f.service.edge(f.nextEvent())))
			}
			old, known := bounds[f]
			if !known || bound.before(old) {
				bounds[f] = bound
				changed = true
			}
		}
	}
	return others(of)
}

// nextEvent is the requested time, or that of an earlier message which the advance has brought or must bring.
func (f *refFederate) nextEvent() int64 {
	next := f.requested
	for _, c := range f.inbox {
		if c.inOrder && c.owed() || slices.Contains(f.batch, c) {
			next = min(next, c.time)
		}
	}
	return max(next, f.now)
}

func (f *refFederate) setLookahead(lookahead int64) {
	f.promised = f.sendBound()
	f.lookahead = lookahead
}

func (f *refFederate) request(service *refService, t int64) {
	f.promised = f.sendBound()
	f.service = service
	f.requested = t
}

// subscribe takes effect at the senders at some moment before the next fence or word of it, and at f at once.
func (f *refFederate) subscribe(span refSpan) {
	f.spans = append(f.spans, span)
	f.known[f] = len(f.spans) - 1
	for _, c := range f.inbox {
		c.sure = c.sure && c.reaches(span)
		if f.service != nil && c.inOrder && !c.delivered && !c.reaches(span) {
			f.dropped = append(f.dropped, c.time)
		}
	}
}

// fence notes that every sender knows the present subscription of f.
func (f *refFederate) fence() { f.fenced = len(f.spans) - 1 }

// noteAllReceived is the end of a ledger request, by which all have what its federate has sent.
func (r *reference) noteAllReceived(f *refFederate) {
	for _, m := range f.unfenced {
		m.receivedByAllAt = r.messages
	}
	f.unfenced = nil
}

// send numbers a message, and gives a copy to each federate that may want it.
func (r *reference) send(from *refFederate, m *refMessage) error {
	r.messages++
	m.id = r.messages
	m.sender = from.name
	m.known = maps.Clone(from.known)
	from.unfenced = append(from.unfenced, m)
	for _, f := range r.federates {
		if f == from {
			continue
		}
		if m.inOrder && f.constrained && !f.position.inFuture(m.time) {
			return fmt.Errorf("%s was let pass %v, which is a lawful send", f.name, m)
		}
		some, all := f.mayWant(m)
		if some || m.bestEffort {
			f.inbox = append(f.inbox, &refCopy{refMessage: m, sure: all && !m.bestEffort})
		}
		if all && m.known[f] > f.fenced {
			r.checked["send after word of a subscription"]++
		}
	}
	return nil
}

// mayWant reports whether m is within some, and within all, of the subscriptions of f that its sender may know.
func (f *refFederate) mayWant(m *refMessage) (some, all bool) {
	all = true
	for _, span := range f.spans[max(f.fenced, m.known[f]):] {
		within := span != (refSpan{}) && m.reaches(span)
		some = some || within
		all = all && within
	}
	return some, all
}

// sent is the return of a send. If that had to wait, it may have met subscriptions that were made meanwhile.
func (r *reference) sent(from *refFederate, m *refMessage, waited bool) {
	for _, f := range r.federates {
		if waited && f != from && f.find(m.id) == nil {
			f.inbox = append(f.inbox, &refCopy{refMessage: m})
		}
	}
}

func (f *refFederate) find(id int) *refCopy {
	i := slices.IndexFunc(f.inbox, func(c *refCopy) bool { return c.id == id })
	if i >= 0 {
		return f.inbox[i]
	}
	return nil
}

// deliver checks that a message may reach f now, and in timestamp order or not.
func (r *reference) deliver(f *refFederate, id int, inOrder bool) error {
	c := f.find(id)
	if c == nil {
		return fmt.Errorf("message %d was not for it", id)
	}

	// A message may come in either order if constraint has ended during the advance.
	eitherOrder := f.freed && c.inOrder
	switch {
	case c.delivered || c.recalled:
		return fmt.Errorf("%v came twice, or after its retraction", c)
	case !c.bestEffort && !c.reaches(f.spans[len(f.spans)-1]):
		return fmt.Errorf("%v is outside its region", c)
	case inOrder != (c.inOrder && f.constrained) && !eitherOrder:
		return fmt.Errorf("%v came with timestamp order %v", c, inOrder)
	case f.service == nil && f.constrained && (inOrder || !f.wasAsynchronous):
		return fmt.Errorf("%v came between advances", c)
	}

	c.delivered = true
	f.known.add(c.known)
	err := r.checkOvertaking(f, c)
	if err != nil {
		return err
	}
	if !inOrder {
		r.checked["receive order"]++
		return nil
	}
	r.checked["timestamp order"]++
	return r.deliverInOrder(f, c)
}

// deliverInOrder adds c to what the pending advance has delivered, and checks that it is safe and in its place.
func (r *reference) deliverInOrder(f *refFederate, c *refCopy) error {
	for _, last := range f.batch {
		// Send order holds only among reliable messages.
		overtook := cmp.Or(cmp.Compare(last.time, c.time), cmp.Compare(last.sender, c.sender))
		sentLater := last.id > c.id && !last.bestEffort && !c.bestEffort
		if overtook > 0 || overtook == 0 && sentLater {
			return fmt.Errorf("%v came after %v", c, last)
		}
	}
	f.batch = append(f.batch, c)
	switch {
	case !f.position.inFuture(c.time):
		return fmt.Errorf("%v is in its past, %v", c, f.position)
	case f.service.flush:
		// A flush delivers what is not safe yet.
	case c.retracted:
		return fmt.Errorf("%v was retracted in time", c)
	case !f.freed && r.galt(f).before(refEdge{from: c.time}):
		return fmt.Errorf("%v came while GALT was %v", c, r.galt(f))
	}
	return nil
}

// checkOvertaking requires that c has left behind no message in receive order that came before it.
// Only a message with priority may overtake, and only its own sender's unfenced ones without priority.
func (r *reference) checkOvertaking(f *refFederate, c *refCopy) error {
	if c.merges {
		r.checked["keep latest"]++
		return nil
	}
	if c.priority {
		r.checked["priority"]++
	}
	for _, earlier := range f.inbox {
		if earlier.id > c.id || earlier.inOrder || !earlier.owed() {
			continue
		}
		wasAtAll := earlier.receivedByAllAt != 0 && c.id > earlier.receivedByAllAt
		mayOvertake := c.priority && !earlier.priority
		switch {
		case wasAtAll || earlier.sender == c.sender && !mayOvertake:
			return fmt.Errorf("%v overtook %v", c, earlier)
		case earlier.sender == c.sender:
			r.checked["priority overtaking"]++
		}
	}
	return nil
}

// recall is the request to retract a message.
func (r *reference) recall(f *refFederate, id int) error {
	c := f.find(id)
	if c == nil || !c.retracted || c.recalled || c.sure && !c.delivered {
		return fmt.Errorf("there is no cause to ask for the retraction of message %d", id)
	}
	c.recalled = true
	r.checked["request retraction"]++
	return nil
}

// grant checks that the pending advance of f may end at t.
func (r *reference) grant(f *refFederate, t int64) error {
	s := f.service
	if s == nil {
		return fmt.Errorf("a grant to %d was not asked for", t)
	}
	want := f.requested
	if s.early && (f.constrained || f.freed) {
		want = f.nextEvent()
	}
	switch {
	case t < f.now:
		return fmt.Errorf("%s went back from %d to %d", s.name, f.now, t)
	case s == refEnabling:
	// Any time will do here. The caller checks it against the others.
	case s.early && f.freed && t <= f.requested:
	// The grant may have been fixed before constraint ended.
	case s.early && t <= want && slices.Contains(f.dropped, t):
	// The grant may have been fixed by a message that was then unsubscribed from.
	case s.flush && f.constrained && t <= want:
		// The GALT that the federate knew may have been behind.
	case t != want:
		return fmt.Errorf("%s(%d) was granted %d, not %d", s.name, f.requested, t, want)
	}

	n := len(f.batch)
	if n > 0 && !s.flush && f.batch[n-1].time > t {
		return fmt.Errorf("%s was granted %d after %v", s.name, t, f.batch[n-1])
	}
	f.now = t
	f.position = refLater(f.position, s.edge(t))
	f.service = nil
	f.batch = nil
	f.dropped = nil
	f.freed = false
	f.wasAsynchronous = f.asynchronous
	r.checked[s.name]++
	return r.checkPast(f)
}

// checkPast requires that nothing can still come for the past of a constrained federate.
func (r *reference) checkPast(f *refFederate) error {
	if !f.constrained {
		return nil
	}
	galt := r.galt(f)
	if galt.before(f.position) {
		return fmt.Errorf("%s is at %v, and its GALT at %v", f.name, f.position, galt)
	}
	for _, c := range f.inbox {
		if c.inOrder && c.owed() && !f.position.inFuture(c.time) {
			return fmt.Errorf("%s is at %v without %v", f.name, f.position, c)
		}
	}
	return nil
}

// regulated checks that f may start to regulate at t.
func (r *reference) regulated(f *refFederate, t int64) error {
	err := r.grant(f, t)
	if err != nil {
		return err
	}
	// With no lookahead, its own time may be closed to it by where the others are.
	f.regulating = true
	f.promised = refEdge{from: t, open: true}
	for _, o := range r.federates {
		err := r.checkPast(o)
		if err != nil {
			return err
		}
	}
	return nil
}

// constrainedAt checks that f may become constrained at t.
func (r *reference) constrainedAt(f *refFederate, t int64) error {
	if t != f.now {
		return fmt.Errorf("constraint moved it from %d to %d", f.now, t)
	}
	f.promised = f.boundAt(f.position)
	f.constrained = true
	f.position = refEdge{from: t}
	r.checked["enabling constraint"]++
	return r.checkPast(f)
}

// finish requires that an unconstrained federate has all that it was owed, once all is quiet.
func (f *refFederate) finish() error {
	for _, c := range f.inbox {
		if c.owed() {
			return fmt.Errorf("%v never came", c)
		}
		if c.delivered && c.retracted && !c.recalled {
			return fmt.Errorf("it was never asked to retract %v", c)
		}
	}
	return nil
}
