package sim

import (
	"container/heap"
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

// clock fires timers by time, and at equal times in the order they were set.
type clock struct {
	now    time.Duration
	timers timerHeap
	// sets counts the timers that were ever set, and so orders those of equal time.
	sets uint64
}

// timer lives inside what it serves, so that setting it allocates nothing.
type timer struct {
	fire    func()
	at      time.Duration
	order   uint64
	index   int
	pending bool
}

// after returns the time d from now, or Forever if that would overflow.
func (c *clock) after(d time.Duration) time.Duration {
	return c.now + min(max(d, 0), host.Forever-c.now)
}

// finiteAfter is after for a timer that must count as pending, which one set for Forever does not.
func (c *clock) finiteAfter(d time.Duration) time.Duration { return min(c.after(d), host.Forever-1) }

func (c *clock) schedule(t *timer, at time.Duration) {
	c.unschedule(t)
	if at == host.Forever {
		return
	}
	c.sets++
	t.at = at
	t.order = c.sets
	t.pending = true
	heap.Push(&c.timers, t)
}

func (c *clock) unschedule(t *timer) {
	if t.pending {
		t.pending = false
		heap.Remove(&c.timers, t.index)
	}
}

// advance moves to the earliest timer and fires all that are due then.
func (c *clock) advance() {
	c.now = c.timers[0].at
	for len(c.timers) > 0 && c.timers[0].at == c.now {
		t := c.timers[0]
		c.unschedule(t)
		t.fire()
	}
}

type timerHeap []*timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	if h[i].at != h[j].at {
		return h[i].at < h[j].at
	}
	return h[i].order < h[j].order
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index = i
	h[j].index = j
}

func (h *timerHeap) Push(x any) {
	t := x.(*timer)
	t.index = len(*h)
	*h = append(*h, t)
}

func (h *timerHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// queue is first in, first out, and reuses its memory.
type queue[T any] struct {
	items []T
	head  int
}

func (q *queue[T]) len() int { return len(q.items) - q.head }

func (q *queue[T]) push(item T) { q.items = append(q.items, item) }

func (q *queue[T]) pop() T {
	item := q.items[q.head]
	q.head++
	// The items move to the front once at least half of the memory is spent.
	if q.head >= q.len() {
		left := copy(q.items, q.items[q.head:])
		q.items = q.items[:left]
		q.head = 0
	}
	return item
}
