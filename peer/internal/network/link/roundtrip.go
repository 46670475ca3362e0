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
	// While nothing was lost for lossMemory, most timeouts are needless, so each waits calmDelay more.
	lossMemory = time.Second
	calmDelay  = time.Millisecond
	// A peer that only receives measures the round trip with an echo, at most this often.
	echoEvery = 100 * time.Millisecond
)

// roundTrip estimates how long an answer takes, as TCP does. The samples include
// the time that both peers wait for a processor, so a crowded host lengthens it.
type roundTrip struct {
	smooth, spread time.Duration
	// least holds the shortest sample of each of the last rounds, newest first. A round
	// ends when something sent during it is answered, so one stall spoils only one round.
	least      [3]time.Duration
	roundBegan time.Duration
}

// sustained is the delay that every recent sample has shown, and so is the path's own.
func (r *roundTrip) sustained() time.Duration { return slices.Min(r.least[:]) }

// ceiling is the longest time that an answer is expected to take.
func (r *roundTrip) ceiling() time.Duration {
	return min(2*r.sustained()+longestAckDelay, longestTimeout)
}

// sample learns from an answer that was given at once, to something sent at a known time.
func (r *roundTrip) sample(sent, now time.Duration) {
	if sent <= 0 || sent >= now {
		return
	}
	if sent >= r.roundBegan {
		copy(r.least[1:], r.least[:])
		r.least[0] = now - sent
		r.roundBegan = now
	}
	r.sampleDelayed(sent, now)
}

// sampleDelayed learns from an answer that may have waited for other traffic to ride on.
func (r *roundTrip) sampleDelayed(sent, now time.Duration) {
	if sent >= now {
		return
	}
	r.least[0] = min(r.least[0], now-sent)
	took := min(now-sent, r.ceiling())
	if r.smooth == 0 {
		r.smooth = took
		r.spread = took / 2
		return
	}
	r.smooth = max(r.smooth, r.sustained())
	r.spread += ((took - r.smooth).Abs() - r.spread) / 4
	r.smooth += (took - r.smooth) / 8
}

// timeout keeps a margin even on a steady path, where the spread falls to nothing.
func (r *roundTrip) timeout() time.Duration {
	margin := max(4*r.spread, r.smooth/4)
	return min(r.smooth+margin, r.ceiling())
}

// patience is how long to wait for p's answer after so many tries.
func (l *Link) patience(p *remote, tries int, now time.Duration) time.Duration {
	return l.backOff(p.rtt.timeout(), tries, now)
}

// repairPatience is patience for a repair, which never waits for other traffic. A peer that only
// receives has too few samples to outweigh old and slow ones, so the latest round bounds the wait.
func (l *Link) repairPatience(p *remote, tries int, now time.Duration) time.Duration {
	latest := p.rtt.least[0]
	return l.backOff(min(p.rtt.timeout(), latest*3/2), tries, now)
}

func (l *Link) backOff(timeout time.Duration, tries int, now time.Duration) time.Duration {
	least := max(shortestTimeout, l.processorWait)
	if now >= l.lossyUntil {
		least += calmDelay
	}
	wait := max(timeout, least)
	return min(wait<<min(tries, 12), max(wait, longestBackoff))
}

// echoes is the state of the echo requests to one member. They go by unicast.
type echoes struct {
	// asked is when the last request was sent, and answered when the last to be answered was.
	asked, answered time.Duration
}

func (l *Link) requestEcho(p *remote, now time.Duration) {
	p.echoes.asked = now
	l.sendStamp(kindEchoRequest, p, now)
}

func (l *Link) onEchoReply(p *remote, sent, now time.Duration) {
	p.echoes.answered = max(p.echoes.answered, sent)
	p.rtt.sample(sent, now)
}

// sendStamp sends a datagram that holds only a timestamp.
func (l *Link) sendStamp(kind byte, p *remote, stamp time.Duration) {
	w := l.startHeader(kind, Control, l.epoch, members.Of(p.Slot))
	writeStamp(w, stamp)
	l.sendTo(p, w.B)
}

// A timestamp is a reading of the asker's clock, which the answer gives back. Zero stands for none.
func writeStamp(w *wire.Buffer, stamp time.Duration) { w.Uint(uint64(stamp)) }

func readStamp(r *wire.Reader) time.Duration { return time.Duration(r.Uint()) }
