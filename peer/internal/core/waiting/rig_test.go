package waiting

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/testnet/sim"
)

// rig is a Loop on a simulated host. It is also the Loop's Peer, with one batch and one timer, and notes when it is driven.
type rig struct {
	*Loop
	t       *testing.T
	network *sim.Network

	pumps       []time.Duration
	batchIsOpen bool
	flushedAt   time.Duration
	timer       time.Duration
	firedAt     time.Duration
	queued      int
}

// simulate runs body once the background task has come to rest.
func simulate(t *testing.T, body func(*rig)) {
	t.Helper()
	r := &rig{t: t, network: sim.New(1, sim.Faults{}), timer: host.Forever}
	err := r.network.Run(time.Hour, func() {
		r.Loop = New(r.network.NewHost(), r)
		r.Start()
		r.network.Sleep(time.Minute)
		r.pumps = nil
		body(r)
	})
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) Poll(now time.Duration) {
	r.pumps = append(r.pumps, now)
	for more := true; more; {
		_, more = r.host.(host.Host).NextEvent()
	}
	if now >= r.timer {
		r.timer = host.Forever
		r.firedAt = now
	}
}

func (r *rig) Flush() {
	if r.batchIsOpen {
		r.batchIsOpen = false
		r.flushedAt = r.now()
	}
}

func (r *rig) Reconcile() bool           { return false }
func (r *rig) Deadline() time.Duration   { return r.timer }
func (r *rig) QueuedBytes() int          { return r.queued }
func (r *rig) Explain(cause error) error { return fmt.Errorf("explained: %w", cause) }

func (r *rig) now() time.Duration { return r.host.Now() }

// call does what a service call does.
func (r *rig) call(service func()) {
	r.Lock()
	defer r.Unlock()
	service()
	r.NoteCall()
}

// send opens the batch, and returns how long that then stays open. It lets a further microsecond pass.
func (r *rig) send() time.Duration {
	sentAt := r.now()
	r.call(func() {
		r.batchIsOpen = true
		if r.NoteSend() {
			r.Flush()
		}
	})
	r.network.Wait(func() bool { return !r.batchIsOpen })
	r.network.Sleep(time.Microsecond)
	return r.flushedAt - sentAt
}

// caller is a task that waits in the Loop.
type caller struct {
	released bool
	returned bool
	err      error
}

// startCaller has a task wait until it is released, and returns once that task has parked.
func (r *rig) startCaller(ctx context.Context) *caller {
	c := &caller{}
	r.network.Go(func() {
		r.Lock()
		defer r.Unlock()
		c.err = r.Await(ctx, host.Forever, func() bool { return c.released })
		c.returned = true
	})
	r.network.Sleep(time.Microsecond)
	return c
}

func (r *rig) release(c *caller) {
	r.call(func() {
		c.released = true
		r.WakeCallers()
	})
	r.network.Wait(func() bool { return c.returned })
}

func expect[T comparable](r *rig, what string, got, want T) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
