package link

import (
	"cmp"
	"slices"
	"time"
)

// lossyChain is the best-effort traffic from one sender.
type lossyChain struct {
	last    uint64
	waiting []fragment // to be put in order
	partial assembly
	// heldUntil is when to stop waiting for what is missing before the first of waiting, or 0.
	heldUntil time.Duration
	// passed is the highest fragment that has left waiting. Skipped is when
	// the last one came that left it with something perhaps missing before it.
	passed  uint64
	skipped time.Duration
}

// keepLossy keeps a best-effort fragment until FinishReceive has put it in order.
func (l *Link) keepLossy(p *remote, f *fragment, now time.Duration) {
	c := &p.lossy
	if f.seq < c.passed {
		p.reordering.observe(now-c.skipped, now)
	}
	if len(c.waiting) < mostEarly {
		c.waiting = append(c.waiting, f.kept())
	}
	p.in[Data].expect(f.previous, now)
	l.unsettled = l.unsettled.With(p.Slot)
}

// follows reports whether nothing can be missing between the fragments that were passed and f.
func (c *lossyChain) follows(f *fragment) bool {
	nextMessage := (c.passed>>lossyIndexBits + 1) << lossyIndexBits
	return f.seq <= c.passed+1 || f.seq == nextMessage && c.partial.block == nil
}

// settleLossy delivers what it can, and waits out the reordering window for what may yet come.
func (l *Link) settleLossy(p *remote, now time.Duration) {
	c := &p.lossy
	window := p.reorderWindow(now)
	c.heldUntil = 0
	held := l.takeLossy(p, now-window)
	if held != nil {
		c.heldUntil = held.arrived + window
		l.deadline = min(l.deadline, c.heldUntil)
		l.unsettled = l.unsettled.With(p.Slot)
	}
}

// takeLossy delivers the best-effort messages whose place in the data lane is reached. It stops
// at a fragment that came after cutoff and may have overtaken another, and returns that one.
func (l *Link) takeLossy(p *remote, cutoff time.Duration) (held *fragment) {
	c := &p.lossy
	have := p.in[Data].have
	slices.SortFunc(c.waiting, func(a, b fragment) int { return cmp.Compare(a.seq, b.seq) })
	taken := 0
	holds := false
	for ; taken < len(c.waiting) && c.waiting[taken].previous <= have; taken++ {
		f := &c.waiting[taken]
		if p.overtook(BestEffort, f) {
			break
		}
		if !c.follows(f) {
			holds = f.arrived > cutoff
			if holds {
				break
			}
			c.skipped = f.arrived
		}
		c.passed = max(c.passed, f.seq)
		l.assembleLossy(p, f, f.previous < have)
		f.block.Release()
	}
	c.waiting = slices.Delete(c.waiting, 0, taken)
	if holds {
		return &c.waiting[0]
	}
	return nil
}

// assembleLossy adds a fragment to its message, unless it is stale or an earlier part is missing.
func (l *Link) assembleLossy(p *remote, f *fragment, overtaken bool) {
	c := &p.lossy
	starts := f.flags&flagFirst != 0
	continues := f.seq == c.last+1 && c.partial.block != nil
	if f.seq <= c.last || !starts && !continues {
		return
	}
	c.last = f.seq
	whole := l.assemble(&c.partial, f)
	if whole {
		l.deliver(p, BestEffort, &c.partial, overtaken)
	}
}
