package link

import (
	"testing"
	"time"
)

// timeRepair loses the first of two records, and returns how long they took to arrive.
func timeRepair(r *rig, a, b *node) time.Duration {
	r.t.Helper()
	r.onPacket = loseAll
	began := r.now
	a.send(Data, 0, 100)
	r.onPacket = nil
	a.send(Data, 1, 100)
	r.run(time.Second)
	b.expect(0, 2)
	return b.gotAt - began
}

func TestOnlyRecentReorderingDelaysARepair(t *testing.T) {
	const delay, jitter = 5 * time.Millisecond, 200 * time.Microsecond
	r := newRig(t, 2, delay)
	a := r.nodes[0]
	b := r.nodes[1]
	took := timeRepair(r, a, b)
	if took != 3*delay {
		t.Errorf("on a path that keeps order, a repair took %v", took)
	}

	r.onPacket = r.jitter(jitter)
	a.stream(Data, 0, 10, 20_000, time.Millisecond)
	r.run(100 * time.Millisecond)
	learning := a.Stats.Repairs
	a.stream(Data, 10, 500, 20_000, time.Millisecond)
	r.run(100 * time.Millisecond)
	b.expect(0, 500)
	if a.Stats.Repairs != learning {
		t.Errorf("reordering caused %d repairs once it was known", a.Stats.Repairs-learning)
	}
	took = timeRepair(r, a, b)
	if took <= 3*delay || took > 3*delay+2*jitter {
		t.Errorf("on a path that reorders, a repair took %v", took)
	}

	r.run(reorderMemory)
	took = timeRepair(r, a, b)
	if took != 3*delay {
		t.Errorf("long after the reordering, a repair took %v", took)
	}
}

func TestOnlyRealLossShrinksTheWindow(t *testing.T) {
	for _, lost := range []bool{false, true} {
		r := newRig(t, 2, 5*time.Millisecond)
		a := r.nodes[0]
		b := r.nodes[1]
		r.onPacket = func(p *packet) {
			if p.isOriginal() && p.flags&flagLast == 0 {
				p.arrival += time.Millisecond
				p.lost = lost
			}
		}
		a.send(Data, 0, 50_000)
		r.run(time.Second)
		b.expect(0, 1)
		window := a.Health(b.Self.Slot).Window
		if a.Stats.Repairs == 0 || (window < initialWindow) != lost {
			t.Errorf("with loss %v, %d repairs took the window from %d to %d", lost, a.Stats.Repairs, initialWindow, window)
		}
	}
}

func TestReorderingLosesNoBestEffortMessageOnceItIsKnown(t *testing.T) {
	for _, size := range []int{100, 5000} {
		r := newRig(t, 2, 5*time.Millisecond)
		a := r.nodes[0]
		b := r.nodes[1]
		r.onPacket = r.jitter(200 * time.Microsecond)
		a.stream(BestEffort, 0, 200, size, 50*time.Microsecond)
		r.run(100 * time.Millisecond)
		b.got = nil
		a.stream(BestEffort, 0, 1000, size, 50*time.Microsecond)
		r.run(100 * time.Millisecond)
		b.expect(0, 1000)

		// What follows a real loss waits only for the reordering window.
		r.onPacket = loseAll
		a.send(BestEffort, 0, size)
		r.onPacket = nil
		a.send(BestEffort, 1, size)
		r.run(r.delay + 400*time.Microsecond)
		b.expect(1, 2)
	}
}
