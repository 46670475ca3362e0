package peer_test

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// These are the moves of a random game. Each tells the reference what it does, and makes the calls.

// join joins, declares, and most often enables regulation and constraint.
func (p *player) join() {
	g := p.game
	p.reach(stageJoining)
	p.check(errOf(p.CreateAndJoin(g.ctx, g.federation, peer.Federate{Name: p.name})))
	p.record("has joined")
	p.refFederate = g.reference.join(p.name)
	p.retractable = nil
	p.reach(stageJoined)
	span := p.randomSpan(600)
	p.listening = must(p.NewRegion(span.inX()))
	p.from = must(p.NewRegion(span.inX()))
	p.subscribe(span)
	p.check(p.PublishInteractionClass(event))
	p.check(p.SubscribeInteractionClassWithRegions(event, []peer.RegionHandle{p.listening}))
	p.check(p.PublishObjectClassAttributes(thing, []peer.AttributeHandle{noise}))
	p.check(p.SubscribeObjectClassAttributes(thing, []peer.AttributeHandle{noise}))
	p.reach(stageSubscribed)
	p.object = must(p.RegisterObjectInstance(g.ctx, thing, ""))
	if g.IntN(4) > 0 {
		p.fence()
	}

	// Both requests may be pending at once.
	regulate := g.IntN(6) > 0
	constrain := g.IntN(6) > 0
	if regulate {
		p.enableRegulation()
	}
	if constrain {
		p.check(p.EnableTimeConstrained())
	}
	p.await(func() bool { return p.regulating == regulate && p.constrained == constrain })
}

func (p *player) resign() {
	p.reach(stageResigning)
	p.record("resigns")
	p.game.resign(p.refFederate)
	p.check(p.ResignFederationExecution(p.game.ctx, peer.CancelThenDeleteThenDivest))
	p.game.noteAllReceived(p.refFederate)
	p.reach(stageResigned)
}

// rejoin resigns, perhaps with an advance pending, and joins again.
func (p *player) rejoin() {
	if p.game.IntN(2) == 0 {
		p.ask(refNMR, p.now+20)
	}
	p.resign()
	p.join()
}

// advanceToTheEnd takes every message up to a far time, and then leaves time management.
func (p *player) advanceToTheEnd() {
	for far := int64(1e9); p.now < far; {
		p.ask(refNMR, far)
		p.await(func() bool { return p.service == nil })
	}
	if p.regulating {
		p.switchRegulationOff()
	}
	if p.constrained {
		p.switchConstraintOff()
	}
}

// ask requests an advance to t, and does not wait for the grant.
func (p *player) ask(s *refService, t int64) {
	p.record(s.name, t)
	p.request(s, t)
	calls := map[*refService]func(peer.Time) error{
		refTAR:  p.TimeAdvanceRequest,
		refTARA: p.TimeAdvanceRequestAvailable,
		refNMR:  p.NextMessageRequest,
		refNMRA: p.NextMessageRequestAvailable,
		refFQR:  p.FlushQueueRequest,
	}
	p.check(calls[s](p.game.time(t)))
}

func (p *player) advance() {
	g := p.game
	s := pickOne(g.Rand, g.services...)
	step := pickOne[int64](g.Rand, 0, 1, 1, 2, 3, 5)
	if s.early && p.constrained {
		step *= pickOne[int64](g.Rand, 1, 2, 6)
	}
	p.ask(s, p.now+step)

	// These are allowed while the advance is pending.
	n := g.IntN(60)
	switch {
	case n < 6:
		p.sendEvent()
	case n < 8:
		p.retract()
	case n < 10:
		p.moveRegion()
	case n == 10 && p.regulating:
		p.switchRegulationOff()
	case n == 11 && p.constrained:
		p.switchConstraintOff()
	}
	p.await(func() bool { return p.service == nil })
}

func (p *player) randomSpan(widest int) refSpan {
	lower := uint64(p.game.IntN(5) * 100)
	width := uint64(100 + p.game.IntN(widest/100+1)*100)
	return refSpan{lower: lower, upper: min(1000, lower+width)}
}

func (s refSpan) inX() peer.Range { return alongX(s.lower, s.upper) }

// emit sends m, often for the earliest time allowed, with its number as the tag.
func (p *player) emit(
	m *refMessage, send func(...peer.SendOption) (peer.RetractionHandle, error), options ...peer.SendOption,
) peer.RetractionHandle {
	g := p.game
	bound := p.sendBound()
	m.inOrder = p.regulating && !m.receiveOrder
	m.time = bound.from + pickOne[int64](g.Rand, 0, 0, 0, 1, 2, 4, 9)
	if !bound.inFuture(m.time) {
		m.time++
	}
	p.check(g.send(p.refFederate, m))
	p.record("sends", m.id, "for", m.time, m.span, "best effort:", m.bestEffort, "priority:", m.priority)
	start := g.Sim.Now()
	h, err := send(append(options, peer.At(g.time(m.time)), peer.Tag([]byte(strconv.Itoa(m.id))))...)
	p.check(err)
	g.sent(p.refFederate, m, g.Sim.Now() > start)
	g.byHandle[h] = m.id
	return h
}

func (p *player) interact(options ...peer.SendOption) (peer.RetractionHandle, error) {
	return p.SendInteraction(p.game.ctx, event, nil, options...)
}

func (p *player) sendEvent() {
	m := &refMessage{}
	var options []peer.SendOption
	if p.game.IntN(3) > 0 {
		m.span = new(p.randomSpan(100))
		options = []peer.SendOption{peer.InRegions(p.from)}
		p.check(p.MoveRegion(p.from, peer.Extent{m.span.inX()}))
	}
	h := p.emit(m, p.interact, options...)
	if m.inOrder {
		p.retractable = append(p.retractable, sentEvent{m, h})
	}
}

func (p *player) sendNoise() {
	p.emit(&refMessage{bestEffort: true}, func(options ...peer.SendOption) (peer.RetractionHandle, error) {
		return p.UpdateAttributeValues(p.game.ctx, p.object, []peer.AttributeValue{{Handle: noise}}, options...)
	})
}

func (p *player) refused(err, want error) {
	if !errors.Is(err, want) {
		p.check(fmt.Errorf("got the error %v, want %v", err, want)) //nolint:errorlint // either may be nil
	}
}

// sendTooEarly requires that the last time before the player's bound is refused.
func (p *player) sendTooEarly() {
	t := p.sendBound().from - 1
	if p.lookahead == 0 && p.position.open {
		t = max(t, p.now)
	}
	if p.regulating {
		p.refused(errOf(p.interact(peer.At(p.game.time(t)))), peer.ErrInvalidLogicalTime)
	}
}

// retract retracts one of the latest messages, or requires that this is refused if it is too late.
func (p *player) retract() {
	n := len(p.retractable)
	if n == 0 {
		return
	}
	m := p.retractable[n-1-p.game.IntN(min(n, 3))]
	p.record("retracts", m.id)
	if m.retracted || m.time <= p.sendBound().from {
		p.refused(p.Retract(m.handle), peer.ErrMessageCanNoLongerBeRetracted)
	} else {
		m.retracted = true
		p.check(p.Retract(m.handle))
	}
}

func (p *player) moveRegion() {
	span := p.randomSpan(600)
	p.record("listens to", span)
	p.subscribe(span)
	p.check(p.MoveRegion(p.listening, peer.Extent{span.inX()}))
}

// fence returns once all have this federate's subscriptions, as any ledger request does.
func (p *player) fence() {
	p.game.names++
	p.check(p.ReserveNames(p.game.ctx, fmt.Sprint("name", p.game.names)))
	p.record("has fenced")
	p.refFederate.fence()
	p.game.noteAllReceived(p.refFederate)
}

func (p *player) modifyLookahead() {
	if p.regulating {
		p.setLookahead(pickOne(p.game.Rand, p.game.lookaheads...))
		p.record("has lookahead", p.lookahead)
		p.check(p.ModifyLookahead(p.game.time(p.lookahead)))
	}
}

func (p *player) enableRegulation() {
	p.service = refEnabling
	p.requested = p.now
	p.lookahead = pickOne(p.game.Rand, p.game.lookaheads...)
	p.record("enables regulation with", p.lookahead)
	p.check(p.EnableTimeRegulation(p.game.time(p.lookahead)))
}

func (p *player) switchRegulationOff() {
	p.record("disables regulation")
	p.regulating = false
	p.retractable = nil
	p.check(p.DisableTimeRegulation())
}

func (p *player) switchRegulation() {
	if p.regulating {
		p.switchRegulationOff()
		if p.game.IntN(2) == 0 {
			return
		}
	}
	p.enableRegulation()
	p.await(func() bool { return p.regulating })
}

func (p *player) switchConstraintOff() {
	p.record("disables constraint")
	p.constrained = false
	p.freed = p.service != nil
	p.check(p.DisableTimeConstrained())
}

func (p *player) switchConstraint() {
	if p.constrained {
		p.switchConstraintOff()
		if p.game.IntN(2) == 0 {
			return
		}
	}
	p.record("enables constraint")
	p.check(p.EnableTimeConstrained())
	p.await(func() bool { return p.constrained })
}

func (p *player) switchAsynchronous() {
	p.asynchronous = !p.asynchronous
	p.wasAsynchronous = true
	if p.asynchronous {
		p.check(p.EnableAsynchronousDelivery())
	} else {
		p.check(p.DisableAsynchronousDelivery())
	}
}

// idle lets the others run ahead, with or without taking callbacks.
func (p *player) idle() {
	d := time.Duration(p.game.IntN(2000)) * time.Microsecond
	takesCallbacks := p.game.IntN(2) != 0
	if !takesCallbacks {
		p.game.Sleep(d)
	} else {
		p.check(errOf(p.EvokeMultipleCallbacks(p.game.ctx, d, time.Hour)))
		p.reach(stageEvoked)
	}
}
