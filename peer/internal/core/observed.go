package core

import (
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

const (
	// lease is how long a peer keeps anything for an observer that has stopped asking.
	lease = 2 * time.Second
	// A peer keeps mostAnswers, and sends its traffic to mostTappers.
	mostAnswers = 64
	mostTappers = 8
	// The tap copies up to tapRoom bytes in each tapPeriod.
	tapRoom   = 1 << 20
	tapPeriod = 100 * time.Millisecond
)

// observation is this peer's dealings with observers, and its own questions if it is one.
type observation struct {
	core *Core
	// busy says that tick has something to look after.
	busy    bool
	answers []*keptAnswer

	tap      observe.Tap
	tappers  []tapper
	refilled time.Duration
	batches  uint64
	// sentAtLapse is how many messages had been sent when the tap was last on.
	sentAtLapse uint64

	listensUntil time.Duration // 0 unless it has joined the probe group
	asking
}

type keptAnswer struct {
	to       *contacts.Contact
	id       uint64
	document []byte
	until    time.Duration
}

type tapper struct {
	*contacts.Contact
	until time.Duration
}

func (o *observation) receive(from *contacts.Contact, content []byte) {
	r := wire.Read(content)
	if kind := r.Byte(); kind == observe.KindQuestion {
		if q := observe.DecodeQuestion(&r); r.OK() {
			o.onQuestion(from, q)
		}
	} else if page := observe.DecodePage(&r); r.OK() {
		o.onPage(from, kind, page)
	}
}

func (o *observation) onQuestion(from *contacts.Contact, q observe.Question) {
	c := o.core
	// An observer keeps no execution, so no search need wait for it.
	c.book.Doubt(from.ID)
	i := slices.IndexFunc(o.answers, func(a *keptAnswer) bool { return a.to == from && a.id == q.ID })
	if i < 0 {
		if q.Offset > 0 {
			return
		}
		if len(o.answers) == mostAnswers {
			o.answers = slices.Delete(o.answers, 0, 1)
		}
		i, o.answers = len(o.answers), append(o.answers, &keptAnswer{to: from, id: q.ID, document: observe.Pack(o.answer(from, q))})
	}
	o.answers[i].until = c.now + lease
	o.busy = true
	observe.Pages(observe.KindAnswer, q.ID, o.answers[i].document, q.Offset, q.Offset+observe.Burst, c.host.Info().DatagramSize, func(page []byte) {
		if q.Topic == observe.TopicShout {
			c.book.Multicast(observe.ProbeGroup, wire.ForObserver, page)
		} else {
			c.book.Send(from.Addr, wire.ForObserver, page)
		}
	})
}

// tick sends what the tap has, and ends the leases that have run out.
func (o *observation) tick() {
	now := o.core.now
	o.sendCopies()
	o.answers = slices.DeleteFunc(o.answers, func(a *keptAnswer) bool { return a.until < now })
	o.tappers = slices.DeleteFunc(o.tappers, func(t tapper) bool { return t.until < now })
	if o.tap.On && len(o.tappers) == 0 {
		o.tap.On, o.tap.Copies.B, o.sentAtLapse = false, nil, o.sent()
	} else if now-o.refilled >= tapPeriod {
		o.tap.Room = tapRoom
		o.refilled = now
	}
	if o.listensUntil != 0 && o.listensUntil < now {
		o.listensUntil = 0
		o.core.host.Leave(observe.ProbeGroup)
	}
	o.busy = o.tap.On || len(o.answers) > 0 || o.listensUntil != 0
}

func (o *observation) sent() uint64 {
	return o.core.counters.UpdatesSent + o.core.counters.InteractionsSent
}

// sendCopies sends a batch: its execution, its federate's name and then the copies.
func (o *observation) sendCopies() {
	c := o.core
	if len(o.tap.Copies.B) == 0 {
		return
	}
	var w wire.Buffer
	for _, x := range c.executions {
		if x.Roster.Self() != nil {
			w.Fixed(x.ID)
			w.Text(x.Roster.Self().Name)
			w.Raw(o.tap.Copies.B)
			break
		}
	}
	o.tap.Copies.B = o.tap.Copies.B[:0]
	o.batches++
	document := observe.Pack(w.B, nil)
	observe.Pages(observe.KindTraffic, o.batches, document, 0, len(document), c.host.Info().DatagramSize, func(page []byte) {
		for _, t := range o.tappers {
			c.book.Send(t.Addr, wire.ForObserver, page)
		}
	})
}
