package core

import (
	"context"
	"errors"
	"maps"
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

const (
	askAgain = 40 * time.Millisecond
	// mostBatchBytes bounds the tapped traffic that waits for TakeTraffic.
	mostBatchBytes = 16 << 20
)

// ErrNoAnswer means that a peer did not answer an observer.
var ErrNoAnswer = errors.New("it does not answer")

// Inquiry is an observer's question to one peer, and what came of it.
type Inquiry struct {
	Peer host.ID
	Addr netip.AddrPort
	observe.Question
	// ByMulticast sends the question to the probe group. Any peer there answers, but only Peer's answer counts.
	ByMulticast bool

	Answer []byte
	Err    error
	// RoundTrip is from the last asking to the whole answer.
	RoundTrip time.Duration

	done         bool
	asked, heard time.Duration
}

// Batch is a document of tapped traffic.
type Batch struct {
	From     host.ID
	Document []byte
	id       uint64
}

// asking is the state of a peer that observes.
type asking struct {
	open       map[uint64]*Inquiry
	partial    map[host.ID]*Batch
	whole      []Batch
	wholeBytes int
}

// Settle waits until the peers that were running at the start have been found, or it is clear that they cannot be.
func (c *Core) Settle(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.await(ctx, host.Forever, func() bool { return c.directory.Settled() || c.directory.Blind() != "" })
}

// Ask puts all the questions at once. It gives up on each that makes no progress for patience.
func (c *Core) Ask(ctx context.Context, patience time.Duration, inquiries []*Inquiry) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	o := c.config.observation
	if o.open == nil {
		o.open, o.partial = map[uint64]*Inquiry{}, map[host.ID]*Batch{}
	}
	for _, q := range inquiries {
		if c.book.Get(q.Peer) == nil {
			c.book.Meet(q.Peer, q.Addr)
		}
		c.book.Challenge(c.book.Get(q.Peer))
		q.ID, q.heard = c.host.Random(), c.host.Now()
		o.open[q.ID] = q
		defer delete(o.open, q.ID)
		o.ask(q)
	}
	for err = errDeadline; errors.Is(err, errDeadline); {
		err = c.await(ctx, c.host.Now()+askAgain/2, func() bool { return o.pursue(inquiries, patience) })
	}
	return err
}

// pursue repeats the questions that are due, and reports whether all are done.
func (o *observation) pursue(inquiries []*Inquiry, patience time.Duration) (done bool) {
	// Silence counts only up to when the sockets were last read.
	now := o.core.now
	done = true
	for _, q := range inquiries {
		switch {
		case q.done:
		case now-q.heard > patience:
			q.done = true
			q.Answer = nil
			q.Err = ErrNoAnswer
		case now-max(q.asked, q.heard) >= askAgain:
			o.ask(q)
		}
		done = done && q.done
	}
	return done
}

func (o *observation) ask(q *Inquiry) {
	q.Offset, q.asked = len(q.Answer), o.core.host.Now()
	if q.ByMulticast {
		o.core.book.Multicast(observe.ProbeGroup, wire.ForObserver, q.Encode())
	} else {
		o.core.book.Send(q.Addr, wire.ForObserver, q.Encode())
	}
}

func (o *observation) onPage(from *contacts.Contact, kind byte, page observe.Page) {
	if kind == observe.KindTraffic {
		o.onTraffic(from.ID, page)
		return
	}
	q := o.open[page.ID]
	if q == nil || q.done || q.Peer != from.ID || page.Offset != len(q.Answer) {
		return
	}
	q.heard, q.done = o.core.now, page.Extend(&q.Answer)
	if q.done {
		q.RoundTrip = o.core.host.Now() - q.asked
		q.Answer, q.Err = observe.Unpack(q.Answer)
	} else if len(q.Answer) >= q.Offset+observe.Burst {
		o.ask(q)
	}
}

func (o *observation) onTraffic(from host.ID, page observe.Page) {
	if page.Offset == 0 && o.partial != nil {
		o.partial[from] = &Batch{From: from, id: page.ID}
	}
	if b := o.partial[from]; b != nil && b.id == page.ID && page.Extend(&b.Document) {
		delete(o.partial, from)
		if o.wholeBytes < mostBatchBytes {
			o.whole = append(o.whole, *b)
			o.wholeBytes += len(b.Document)
		}
	}
}

// TakeTraffic returns the batches that have come from the taps which this peer has leased.
func (c *Core) TakeTraffic() (batches []Batch) {
	c.mu.Lock()
	defer c.mu.Unlock()
	o := c.config.observation
	maps.DeleteFunc(o.partial, func(from host.ID, _ *Batch) bool { return c.book.Get(from) == nil })
	batches = o.whole
	o.whole = nil
	o.wholeBytes = 0
	return batches
}

// JoinProbeGroup lets this peer hear the answers to TopicShout, from now on.
func (c *Core) JoinProbeGroup() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.config.observation.listensUntil = host.Forever
	return c.host.Join(observe.ProbeGroup)
}
