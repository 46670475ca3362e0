package link

import (
	"math"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// This file is the sender's side of acknowledgement. A receiver acknowledges in a fragment of its own, if it has one
// to send, and otherwise in a status when it is asked. A probe tells a receiver where its chain ends, and may ask for a status.

// Drain flushes every lane, and asks for prompt acknowledgement.
func (l *Link) Drain() {
	for lane := range reliableLanes {
		l.flushAndRequestAcks(lane)
	}
}

// DrainControl is Drain for the control lane alone.
func (l *Link) DrainControl() { l.flushAndRequestAcks(Control) }

// flushAndRequestAcks flushes a lane, and asks for acknowledgement of all that is on it. It returns the number of the last message.
func (l *Link) flushAndRequestAcks(lane Lane) uint64 {
	out := &l.lanes[lane]
	out.wantAckThrough = math.MaxUint64 // The messages that the flush makes have no numbers yet.
	l.flushLane(lane)
	if lane == Data {
		l.flushLane(BestEffort)
		l.flushBundle()
	}
	out.wantAckThrough = out.lastMessage
	if out.live.Len() == 0 {
		return out.lastMessage
	}

	var notAsked members.Set
	for slot := range l.present.All() {
		chain := &l.peers[slot].out[lane]
		if chain.unacked.Len() > 0 && chain.sinceAckRequest > 0 {
			notAsked = notAsked.With(slot)
		}
	}
	now := l.Network.Now()
	l.probe(lane, notAsked, flagWantAck, now)

	// A sibling that has been asked has no longer to answer than any other member.
	for slot := range notAsked.Common(l.siblings).All() {
		p := l.peers[slot]
		if p.out[lane].timeouts == 0 {
			l.scheduleProbe(p, &p.out[lane], now)
		}
	}
	return out.lastMessage
}

// scheduleProbe restarts the retransmission timer of a chain.
func (l *Link) scheduleProbe(p *remote, chain *sendChain, now time.Duration) {
	timeout := l.retransmissionTimeout(p, chain.timeouts, now)
	chain.probeAt = max(now+timeout, l.earliestProbe(p, chain, now))
	l.tickBy(chain.probeAt)
}

// tickProbe probes a receiver whose retransmission timeout has expired. On the first timeout
// in a row it only reports true, so that the caller can send one probe to all such receivers.
func (l *Link) tickProbe(p *remote, lane Lane, now time.Duration) (isFirstTimeout bool) {
	chain := &p.out[lane]
	if chain.unacked.Len() == 0 {
		return false
	}
	if now < chain.probeAt {
		l.tickBy(chain.probeAt)
		return false
	}

	isFirstTimeout = chain.timeouts == 0
	if !isFirstTimeout {
		l.probeAgain(p, lane, now)
		if p.unanswered == 0 {
			p.unanswered = now
		}
	}
	chain.timeouts++
	l.scheduleProbe(p, chain, now)
	return isFirstTimeout
}

// probe tells receivers where their chains end. The flags are flagWantAck or noFlags.
func (l *Link) probe(lane Lane, to members.Set, flags byte, now time.Duration) {
	if to.Empty() {
		return
	}
	to, rest := l.splitForHeader(to)
	l.probe(lane, rest, flags, now)
	l.routeFastest(lane, to)
	l.sendProbe(lane, to, flags, now)
}

// probeAgain asks a receiver for a status after more than one timeout in a row.
func (l *Link) probeAgain(p *remote, lane Lane, now time.Duration) {
	to := members.Of(p.Slot)
	if p.out[lane].timeouts < mostSharedProbes {
		l.routeFastest(lane, to)
	} else {
		l.route(lane, to)
	}
	l.sendProbe(lane, to, flagWantAck, now)
}

// sendProbe sends one probe on the route that was chosen.
func (l *Link) sendProbe(lane Lane, to members.Set, flags byte, now time.Duration) {
	next := l.lanes[lane].lastSeq + 1
	w := l.startHeader(kindProbe, lane, l.epoch, to)
	flagsAt := reserveFlags(w)
	w.Fixed(next)
	flags |= l.writeDistances(w, lane, to, next)
	writeStamp(w, now)
	w.B[flagsAt] = flags

	l.emit(w.B, nil)
	l.flushBundle()
	l.Stats.Probes++

	if flags&flagWantAck != 0 {
		for slot := range to.All() {
			l.peers[slot].out[lane].sinceAckRequest = 0
		}
	}
}

// onStatus handles a receiver's acknowledgement, and the NAK that may follow it.
func (l *Link) onStatus(p *remote, lane Lane, r *wire.Reader, now time.Duration) {
	taken := r.Uint()
	probeStamp := readStamp(r)
	duplicateBytes := r.Uint()
	if !r.OK() {
		return
	}
	p.noteAnswer(now)
	p.undoShrinking(duplicateBytes)

	// The repairs go out before the new messages that the acknowledgement makes room for.
	isNAK := r.More()
	if isNAK {
		l.onNAK(p, lane, taken, r, now)
	}

	sent, isSample := l.acknowledge(p, lane, taken, now)
	switch {
	case probeStamp != noStamp:
		p.rtt.sample(probeStamp, now)
	case isSample && !isNAK:
		p.rtt.sample(sent, now)
	}
}

// onPiggybackedAcks handles the acknowledgements that a fragment carries.
func (l *Link) onPiggybackedAcks(p *remote, lane Lane, r *wire.Reader, now time.Duration) {
	acked := members.DecodeSet(r)
	taken := readOwn(r, acked, l.Self.Slot)
	if !r.OK() || !acked.Has(l.Self.Slot) {
		return
	}
	sent, isSample := l.acknowledge(p, lane, taken, now)

	// The delay of such an acknowledgement says when to expect the next. Under loss it is ignored,
	// because it has waited for repairs, and each timeout would then make the next one longer.
	if isSample && !l.hasRecentLoss(now) {
		p.rtt.sampleDelayed(sent, now)
	}
}

// acknowledge releases the bursts up to seq, and sends what that makes room for. It returns when the last of them was
// sent, and whether that gives a sample of the round trip. It does not if one of them was repaired (Karn's algorithm).
func (l *Link) acknowledge(p *remote, lane Lane, seq uint64, now time.Duration) (sent time.Duration, isSample bool) {
	chain := &p.out[lane]
	out := &l.lanes[lane]
	freed := 0
	repaired := false
	for chain.unacked.Len() > 0 {
		b := chain.unacked.At(0)
		if b.lastSeq() > seq {
			break
		}
		freed += b.cost
		sent = b.sent
		repaired = repaired || b.repaired != 0
		out.release(b.message)
		chain.unacked.Drop()
	}
	if freed == 0 {
		return 0, false
	}

	chain.inFlight -= freed
	chain.sinceAckRequest = min(chain.sinceAckRequest, chain.inFlight)
	p.growWindow(freed / windowGain)
	p.noteAnswer(now)
	chain.timeouts = 0
	l.scheduleProbe(p, chain, now)

	if len(out.queue) > 0 {
		l.resume(lane)
	}
	return sent, !repaired
}
