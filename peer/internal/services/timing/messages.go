package timing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// CheckSend says whether a regulating federate may send in timestamp order for t.
func (p *Part) CheckSend(t lbts.Time) error {
	bound := p.Clock.SendBound()
	if bound.Allows(t) {
		return nil
	}
	relation := "before"
	if t == bound.Time() {
		relation = "not after"
	}
	return fmt.Errorf("%w: %v is %s %v, the federate's time plus its lookahead", hla.ErrInvalidLogicalTime, p.fom.Time(t), relation, p.timeOf(bound))
}

// NextSerial numbers a timestamp-order message.
func (p *Part) NextSerial() uint64 {
	p.sent.last++
	return p.sent.last
}

// Sent notes who was sent a part of the latest message.
func (p *Part) Sent(t lbts.Time, to members.Set) {
	p.Clock.NoteSent(to)
	if t > p.Clock.Irrevocable() {
		p.sent.add(t, to)
	}
}

// Settlement says what to do with the latest message once it is retracted, or can no longer be.
func (p *Part) Settlement(t lbts.Time, settle func(retracted bool)) {
	if t <= p.Clock.Irrevocable() {
		settle(false)
		return
	}
	p.Reopen(p.sent.last, t, settle)
}

// Arrival is how a message came. The zero value is for a reliable one.
type Arrival struct {
	BestEffort bool
	// Overtaken says that a later reliable message of its sender came first.
	Overtaken bool
}

// Receive queues a message that was sent in timestamp order, and reports whether it waits for its time.
func (p *Part) Receive(from *bus.Federate, t lbts.Time, arrival Arrival, item delivery.Item) bool {
	switch c := p.Clock; {
	case !c.Constrained:
		p.queue.Add(item)
	case arrival.BestEffort && !c.Accepts(t, arrival.Overtaken, p.next()):
		item.Release()
	default:
		item.InOrder = true
		p.queue.AddStamped(t, from.Sender(), item)
		if c.Advancing() {
			p.scheduler.RequestReconcile()
		}
		return true
	}
	return false
}

// sentLog remembers the messages that can still be retracted.
type sentLog struct {
	last        uint64
	runs        []sentRun
	swept       int // how many runs the last sweep left
	retracted   map[uint64]lbts.Time
	settlements lbts.Queue[settlement]
}

// sentRun is consecutive messages for one time and one set of receivers.
type sentRun struct {
	first, last uint64
	time        lbts.Time
	to          members.Set
}

type settlement struct {
	serial uint64
	settle func(retracted bool)
}

func (l *sentLog) add(t lbts.Time, to members.Set) {
	if n := len(l.runs) - 1; n >= 0 && l.runs[n].last+1 == l.last && l.runs[n].time == t && l.runs[n].to == to {
		l.runs[n].last++
	} else {
		l.runs = append(l.runs, sentRun{l.last, l.last, t, to})
	}
}

func (l *sentLog) forget(slot members.Slot) {
	for i := range l.runs {
		l.runs[i].to = l.runs[i].to.Without(slot)
	}
}

// prune drops what bound has passed. It sweeps the runs only when they have doubled.
func (l *sentLog) prune(bound lbts.Bound) {
	passed := bound.Time()
	l.settlements.Release(lbts.After(passed), makeFinal)
	if len(l.runs) > 2*l.swept+16 {
		l.runs = slices.DeleteFunc(l.runs, func(r sentRun) bool { return r.time <= passed })
		l.swept = len(l.runs)
		maps.DeleteFunc(l.retracted, func(_ uint64, t lbts.Time) bool { return t <= passed })
	}
}

// close makes every message final.
func (l *sentLog) close() {
	l.settlements.Release(lbts.Never, makeFinal)
	*l = sentLog{last: l.last}
}

func makeFinal(settlements []settlement) {
	for _, s := range settlements {
		s.settle(false)
	}
}

// Retract takes a message back.
func (p *Part) Retract(h hla.RetractionHandle) error {
	switch {
	case p.regulation != on:
		return hla.ErrTimeRegulationIsNotEnabled
	case h.Federate != p.roster.Self().Handle || h.Serial == 0 || h.Serial > p.sent.last:
		return fmt.Errorf("%w: %v", hla.ErrInvalidMessageRetractionHandle, h)
	}
	var to members.Set
	var t lbts.Time
	first, _ := slices.BinarySearchFunc(p.sent.runs, h.Serial, func(r sentRun, serial uint64) int { return cmp.Compare(r.last, serial) })
	for _, r := range p.sent.runs[first:] {
		if r.first > h.Serial {
			break
		}
		to = to.Union(r.to)
		t = r.time
	}
	if _, again := p.sent.retracted[h.Serial]; again || t <= p.Clock.SendBound().Time() {
		return fmt.Errorf("%w: it was retracted already, or is not after %v", hla.ErrMessageCanNoLongerBeRetracted, p.timeOf(p.Clock.SendBound()))
	}
	if p.sent.retracted == nil {
		p.sent.retracted = map[uint64]lbts.Time{}
	}
	p.sent.retracted[h.Serial] = t
	p.outbox.FlushBestEffort()
	// A tool that has joined anew in a restore may have had the message before the save.
	p.outbox.Send(to.Union(p.roster.Tools()), bus.RecordRetraction, func(w *wire.Buffer) {
		w.Uint(h.Serial)
		w.Fixed(uint64(t))
	})
	for _, s := range p.sent.settlements.Remove(t, lbts.Sender{}, h.Serial, func(s *settlement) uint64 { return s.serial }) {
		s.settle(true)
	}
	return nil
}

func (p *Part) onRetraction(from *bus.Federate, r *wire.Reader) {
	serial := r.Uint()
	t := lbts.Time(r.Fixed())
	p.scheduler.RequestReconcile()
	_, unseen := p.unseen.times[unseenMessage{from, serial}]
	if p.delays() {
		p.withdraw(from, serial)
		unseen = !unseen && !p.roster.Self().IsTool()
	}
	if !r.OK() || p.queue.Retract(t, from.Sender(), serial, p.SerialOf) || unseen {
		return
	}
	p.queue.Add(delivery.Item{Handler: delivery.Notice(func(c *hla.Callbacks) {
		if c.RequestRetraction != nil {
			c.RequestRetraction(hla.RetractionHandle{Federate: from.Handle, Serial: serial})
		}
	})})
}
