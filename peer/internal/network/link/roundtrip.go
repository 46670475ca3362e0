package link

import (
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

const (
	shortestTimeout = 100 * time.Microsecond
	longestTimeout  = 3 * time.Second
	// longestBackoff bounds the doubling of a timeout, unless the timeout is longer to begin with.
	longestBackoff = 250 * time.Millisecond
	// longestAckDelay bounds what a slow or stopped peer adds to a timeout, beyond the path's own delay.
	longestAckDelay = 50 * time.Millisecond
	// When nothing has been lost for lossMemory, most timeouts are spurious. The shortest one is then lossFreeDelay longer.
	lossMemory    = time.Second
	lossFreeDelay = time.Millisecond
	// echoInterval is the least time between the echo requests that go with NAKs.
	echoInterval = 100 * time.Millisecond
)

// roundTrip estimates how long an answer takes, as TCP does (RFC 6298). The samples include
// the time that both peers wait for a processor, so a crowded host lengthens the estimate.
type roundTrip struct {
	// smoothed and variation are TCP's SRTT and RTTVAR.
	smoothed, variation time.Duration
	// minima holds the shortest sample of each of the last rounds, newest first. A round
	// ends when something sent during it is answered, so one stall spoils only one round.
	minima     [3]time.Duration
	roundBegan time.Duration
}

// pathDelay returns the delay that every recent sample has shown, which is therefore the path's own.
func (r *roundTrip) pathDelay() time.Duration { return slices.Min(r.minima[:]) }

// ceiling returns the longest time that an answer is expected to take.
func (r *roundTrip) ceiling() time.Duration {
	return min(2*r.pathDelay()+longestAckDelay, longestTimeout)
}

// sample learns from an answer that was given at once, to something sent at a known time.
func (r *roundTrip) sample(sent, now time.Duration) {
	if sent <= 0 || sent >= now {
		return
	}
	if sent >= r.roundBegan {
		copy(r.minima[1:], r.minima[:])
		r.minima[0] = now - sent
		r.roundBegan = now
	}
	r.sampleDelayed(sent, now)
}

// sampleDelayed learns from an answer that may have waited for other traffic to carry it.
func (r *roundTrip) sampleDelayed(sent, now time.Duration) {
	if sent >= now {
		return
	}
	r.minima[0] = min(r.minima[0], now-sent)
	took := min(now-sent, r.ceiling())
	if r.smoothed == 0 {
		r.smoothed = took
		r.variation = took / 2
		return
	}

	r.smoothed = max(r.smoothed, r.pathDelay())
	deviation := took - r.smoothed
	r.variation += (deviation.Abs() - r.variation) / 4
	r.smoothed += deviation / 8
}

// timeout keeps a margin even on a steady path, where the variation falls to nothing.
func (r *roundTrip) timeout() time.Duration {
	margin := max(4*r.variation, r.smoothed/4)
	return min(r.smoothed+margin, r.ceiling())
}

// retransmissionTimeout returns how long to wait for an answer from p, after so many tries without one.
func (l *Link) retransmissionTimeout(p *remote, tries int, now time.Duration) time.Duration {
	return l.withBackoff(p.rtt.timeout(), tries, now)
}

// earliestProbe returns until when a chain needs no probe, however short its timeout. Shared memory loses data only if
// a reader falls far behind. So a sibling is given time to acknowledge with its own data, and a paced one is not woken for that.
func (l *Link) earliestProbe(p *remote, chain *sendChain, now time.Duration) time.Duration {
	isSiblingsData := p.isSibling && chain == &p.out[Data] && chain.unacked.Len() > 0
	wasAsked := chain.sinceAckRequest < chain.inFlight
	if !isSiblingsData || wasAsked || l.hasRecentLoss(now) {
		return 0
	}
	return chain.unacked.At(0).sent + longestAckDelay
}

// repairTimeout is retransmissionTimeout for the answer to a NAK, which never waits for other traffic.
// A member that only receives has too few samples to outweigh old and slow ones, so the latest round bounds the wait.
func (l *Link) repairTimeout(p *remote, tries int, now time.Duration) time.Duration {
	latest := p.rtt.minima[0]
	return l.withBackoff(min(p.rtt.timeout(), latest*3/2), tries, now)
}

// withBackoff raises a timeout to the shortest that is allowed, and doubles it for each try.
func (l *Link) withBackoff(timeout time.Duration, tries int, now time.Duration) time.Duration {
	const mostDoublings = 12 // That takes even the shortest timeout beyond longestBackoff.
	shortest := max(shortestTimeout, l.processorWait)
	if !l.hasRecentLoss(now) {
		shortest += lossFreeDelay
	}
	timeout = max(timeout, shortest)
	doubled := timeout << min(tries, mostDoublings)
	return min(doubled, max(timeout, longestBackoff))
}

func (l *Link) hasRecentLoss(now time.Duration) bool { return now < l.recentLossUntil }

// echoes is the state of the echo requests to one member. They go by unicast.
type echoes struct {
	// asked is when the last request was sent, and answered is when the last one that got a reply was sent.
	asked, answered time.Duration
}

func (l *Link) requestEcho(p *remote, now time.Duration) {
	p.echoes.asked = now
	l.sendStamp(kindEchoRequest, p, now)
}

func (p *remote) onEchoReply(r *wire.Reader, now time.Duration) {
	sent := readStamp(r)
	p.echoes.answered = max(p.echoes.answered, sent)
	p.rtt.sample(sent, now)
}

// returnStamp answers a ping or an echo request with a datagram of the given kind.
func (l *Link) returnStamp(kind byte, p *remote, r *wire.Reader) {
	stamp := readStamp(r)
	l.sendStamp(kind, p, stamp)
}

// sendStamp sends a datagram that holds only a timestamp.
func (l *Link) sendStamp(kind byte, p *remote, stamp time.Duration) {
	w := l.startHeader(kind, Control, l.epoch, members.Of(p.Slot))
	writeStamp(w, stamp)
	l.sendTo(p, w.B)
}
