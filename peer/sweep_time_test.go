package peer_test

import (
	"github.com/meshrti/meshrti/peer"
)

func init() {
	addSweep("messages for one time", 2000, sweepMessages(func(int, int) int { return 0 }))
	addSweep("messages for rising times", 2000, sweepMessages(func(i, _ int) int { return i }))
	addSweep("messages for falling times", 2000, sweepMessages(func(i, n int) int { return n - 1 - i }))
	addSweep("messages evaluated late", 1000, sweepDelayedEvaluation)
	addSweep("timestamped deletions", 1000, sweepDeletions)
}

// eventPair is a sender and a receiver of Events that keep time, and what the sender may retract.
type eventPair struct {
	*sweepRun
	a, b *counter
	sent []peer.RetractionHandle
}

func newEventPair(s *sweepRun, federation peer.Federation) *eventPair {
	p := &eventPair{
		sweepRun: s,
		a:        s.joinCounter(federation, "a"),
		b:        s.joinCounter(federation, "b"),
		sent:     make([]peer.RetractionHandle, s.n),
	}
	s.enableTimeManagement(p.a, p.b)
	s.ok(p.a.PublishInteractionClass(event))
	s.ok(p.b.SubscribeInteractionClass(event))
	s.drain()
	return p
}

// sendFor returns a call that sends message i for a time.
func (p *eventPair) sendFor(time func(i int) int) func(i int) error {
	return func(i int) (err error) {
		p.sent[i], err = p.a.SendInteraction(p.ctx, event, nil, at(float64(time(i))))
		return err
	}
}

func (p *eventPair) retract(i int) error { return p.a.Retract(p.sent[i]) }

// nothingWaits checks that the receiver has no message left in its queue.
func (p *eventPair) nothingWaits() {
	p.until("an empty queue", func() bool { return p.b.Status().Counters.QueuedBytes == 0 })
}

// sweepMessages takes the offset of each message's time, which is from 0 to n-1.
func sweepMessages(offset func(i, n int) int) func(*sweepRun) {
	return func(s *sweepRun) {
		p := newEventPair(s, world)
		a := p.a
		b := p.b
		send := p.sendFor(func(i int) int { return s.n + offset(i, s.n) })
		s.each("send", send)
		s.each("query LITS", func(int) error { return equals(peer.Float(1))(b.QueryLITS()) })

		s.constantCostSteps(a, b)
		s.saveAndRestore()
		s.each("retract", p.retract, p.nothingWaits)
		s.ok(s.repeat(send))
		s.each("retract, last first", func(i int) error { return p.retract(s.n - 1 - i) }, p.nothingWaits)

		s.ok(s.repeat(send))
		s.drain()
		s.once("flush", func() error { return b.FlushQueueRequest(peer.Float(float64(s.n))) }, b.awaits(s.n, "ReceiveInteraction"))
		s.each("retract after delivery", p.retract, b.awaits(s.n, "RequestRetraction"))
		s.ok(s.repeat(send))
		end := peer.Float(float64(2 * s.n))
		s.ok(a.TimeAdvanceRequest(end))
		s.step("advance from message to message", func() {
			for must(b.AdvanceToNextMessage(s.ctx, end)) != end {
			}
			b.await(s.n, "ReceiveInteraction")
		})
	}
}

func sweepDelayedEvaluation(s *sweepRun) {
	p := newEventPair(s, worldPlus("switches.xml"))
	a := p.a
	b := p.b
	send := p.sendFor(func(i int) int { return s.n + i })
	s.ok(b.UnsubscribeInteractionClass(event))
	s.each("send", send)
	s.step("next message requests beside them", func() {
		const messagesPerStep = 10
		for i := range s.n / messagesPerStep {
			t := peer.Float(float64(i + 1))
			s.ok(a.TimeAdvanceRequest(t))
			s.ok(equals(t)(b.AdvanceToNextMessage(s.ctx, t)))
			must(a.AwaitGrant(s.ctx))
		}
	})

	s.each("retract", p.retract, p.nothingWaits)
	s.ok(b.SubscribeInteractionClass(event))
	s.ok(b.DisableTimeConstrained())
	s.ok(b.DisableCallbacks())
	s.ok(s.repeat(send))
	s.each("retract while they wait", p.retract)

	b.resetCounts()
	s.ok(b.EnableCallbacks())
	p.nothingWaits()
	b.await(0, "ReceiveInteraction")
}

func sweepDeletions(s *sweepRun) {
	p := newEventPair(s, world)
	a := p.a.declareThings()
	b := p.b.declareThings()
	s.ok(a.ChangeDefaultAttributeOrderType(thing, justPrivilege, peer.TimeStamp))
	objects := a.registerThings()
	b.await(s.n, "DiscoverObjectInstance")
	remove := func(i int) (err error) {
		p.sent[i], err = a.DeleteObjectInstance(s.ctx, objects[i], at(float64(s.n+i)))
		return err
	}
	s.each("delete", remove)

	s.constantCostSteps(a, b)
	s.saveAndRestore()
	s.each("retract", p.retract, p.nothingWaits)
	s.ok(s.repeat(remove))
	s.step("advance past each", func() {
		for i := range s.n {
			s.advance(a, b, float64(s.n+i))
		}
		b.await(s.n, "RemoveObjectInstance")
	})
}
