package link

import (
	"cmp"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// gap is a run of missing fragments. Each has its own timer, since on a
// long path the repairs for many gaps are under way at once.
type gap struct {
	after, through uint64
	noticed        time.Duration
	asked          time.Duration // or 0
}

// due is when to ask for the gap.
func (g *gap) due(reorderWindow, timeout time.Duration) time.Duration {
	if g.asked == 0 {
		return g.noticed + reorderWindow
	}
	return g.asked + timeout + reorderWindow
}

// expect notes that the chain has reached seq, so that what has not come of it is missing.
func (c *receiveChain) expect(seq uint64, now time.Duration) {
	if seq <= c.known {
		return
	}
	if len(c.gaps) < mostEarly {
		c.gaps = append(c.gaps, gap{after: c.known, through: seq, noticed: now})
	} else {
		c.gaps[len(c.gaps)-1].through = seq
	}
	c.known = seq
	c.askAt = min(c.askAt, now)
}

// fill takes a fragment out of its gap, and returns when that gap was noticed.
func (c *receiveChain) fill(f *fragment) (noticed time.Duration, found bool) {
	i, _ := slices.BinarySearchFunc(c.gaps, f.seq, func(g gap, seq uint64) int { return cmp.Compare(g.through, seq) })
	if i == len(c.gaps) || f.seq <= c.gaps[i].after {
		return 0, false
	}
	// The sender repairs a window's worth at a time, so progress ends the backoff for every gap.
	if c.retries > 0 {
		c.retries = 0
		c.askAt = f.arrived
	}
	before := c.gaps[i]
	behind := c.gaps[i]
	before.through = f.previous
	behind.after = f.seq
	rest := make([]gap, 0, 2)
	if before.after < before.through {
		rest = append(rest, before)
	}
	if behind.after < behind.through {
		rest = append(rest, behind)
	}
	c.gaps = slices.Replace(c.gaps, i, i+1, rest...)
	return before.noticed, true
}

// report sends a status if the sender wants one or a gap is due, and sets the timer for the next gap.
func (l *Link) report(p *remote, lane Lane, wanted bool, now time.Duration) {
	c := &p.in[lane]
	if wanted || len(c.gaps) > 0 && now >= c.askAt {
		l.sendStatus(p, lane, wanted, now)
	}
	if len(c.gaps) > 0 {
		l.deadline = min(l.deadline, c.askAt)
	}
}

// sendStatus acknowledges, and asks for the gaps that are due.
func (l *Link) sendStatus(p *remote, lane Lane, evenIfWhole bool, now time.Duration) {
	c := &p.in[lane]
	w := l.startHeader(kindStatus, lane, l.epoch, members.Of(p.Slot))
	w.Uint(c.have)
	writeStamp(w, c.probeStamp)
	w.Uint(p.duplicateBytes)
	asks := l.writeDueGaps(w, p, c, now)
	if !asks && !evenIfWhole {
		return
	}
	c.acknowledged = c.have
	c.owesStatus = false
	c.probeStamp = 0
	l.sendTo(p, w.B)
	if !asks {
		return
	}
	l.Stats.NAKs++
	if now-p.echoes.asked >= echoEvery {
		l.requestEcho(p, now)
	}
}

// writeDueGaps adds the ranges to ask for, restarts their timers, and reports whether there were any.
func (l *Link) writeDueGaps(w *wire.Buffer, p *remote, c *receiveChain, now time.Duration) (asks bool) {
	// A status fits the narrowest path, so that it passes before the path's size is known.
	const longestRange = 20
	const full = smallestDatagram - wire.Overhead - longestRange
	c.gaps = slices.DeleteFunc(c.gaps, func(g gap) bool { return g.through <= c.have })
	window := p.reorderWindow(now)
	timeout := l.repairPatience(p, c.retries, now)
	base := c.have
	retried := false
	for i := range c.gaps {
		g := &c.gaps[i]
		if now < g.due(window, timeout) || len(w.B) > full {
			continue
		}
		after := max(g.after, base)
		w.Uint(after - base)
		w.Uint(g.through - after)
		base = g.through
		asks = true
		retried = retried || g.asked != 0
		g.asked = now
	}
	if asks {
		l.lossyUntil = now + lossMemory
	}
	if retried {
		c.retries++
	}
	c.askAt = c.firstDue(window, l.repairPatience(p, c.retries, now))
	return asks
}

func (c *receiveChain) firstDue(reorderWindow, timeout time.Duration) time.Duration {
	first := host.Forever
	for i := range c.gaps {
		first = min(first, c.gaps[i].due(reorderWindow, timeout))
	}
	return first
}
