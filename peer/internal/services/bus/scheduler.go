package bus

import (
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

// Clock is the host's clock.
type Clock interface {
	Now() time.Duration
}

// Workers runs slow work without the core's lock, so that the peer goes on answering.
type Workers interface {
	// Offload runs work on another task. Unless the execution has ended by then, it runs the function that work
	// returns under the lock, and has the ledger try again whatever waited for it.
	Offload(work func() (finish func()))
}

// Scheduler runs the parts' deferred work and their timers.
//
// A part defers work that would be wasted if it were done for each record or call, such as looking for a time grant.
// It notes in its own state what has changed, and calls RequestReconcile. The core calls Reconcile before it lets go of the lock.
type Scheduler struct {
	clock    Clock
	workers  Workers
	roster   *Roster
	registry *Registry

	reconcileDue bool
	// alarm is the earliest time that a part has asked for since the last Tick.
	alarm time.Duration
}

// Now returns the time on the host's clock.
func (s *Scheduler) Now() time.Duration { return s.clock.Now() }

// Offload runs slow work without the lock. See Workers.
func (s *Scheduler) Offload(work func() (finish func())) { s.workers.Offload(work) }

// RequestReconcile asks that every part's Reconcile hook run.
func (s *Scheduler) RequestReconcile() { s.reconcileDue = true }

// ReconcileDue reports whether there is a request that no round of hooks has begun to serve.
func (s *Scheduler) ReconcileDue() bool { return s.reconcileDue }

// Reconcile runs the parts' Reconcile hooks in rounds, until none of them asks for another.
func (s *Scheduler) Reconcile() {
	for s.reconcileDue {
		s.reconcileDue = false
		for i := range s.registry.hooks {
			reconcile := s.registry.hooks[i].Reconcile
			if reconcile != nil && s.roster.self != nil {
				reconcile()
			}
		}
	}
}

// SetAlarm has the parts' Tick hooks run at the given time, if not before.
func (s *Scheduler) SetAlarm(at time.Duration) { s.alarm = min(s.alarm, at) }

// Deadline returns when Tick is next due.
func (s *Scheduler) Deadline() time.Duration { return s.alarm }

// Tick runs the parts' Tick hooks if the alarm is due.
func (s *Scheduler) Tick(now time.Duration) {
	if now >= s.alarm {
		s.runTickHooks(now)
	}
}

func (s *Scheduler) runTickHooks(now time.Duration) {
	s.alarm = host.Forever
	for i := range s.registry.hooks {
		tick := s.registry.hooks[i].Tick
		if tick != nil && s.roster.self != nil {
			tick(now)
		}
	}
}
