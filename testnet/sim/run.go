package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A run can fail with these errors.
var (
	// ErrDeadlock means that every task waits, and no timer is set.
	ErrDeadlock = errors.New("deadlock: every task waits and nothing is due")
	// ErrLivelock means that tasks have run a million times without simulated time passing.
	ErrLivelock = errors.New("livelock: tasks keep running and time does not pass")
	// ErrTimeLimit means that the main task had not returned by the limit given to Run.
	ErrTimeLimit = errors.New("time limit reached")
	// ErrPanic means that a task panicked.
	ErrPanic = errors.New("a task panicked")
)

// maxStepsPerInstant tells a busy instant from an endless one.
const maxStepsPerInstant = 1 << 20

// scheduler knows the tasks and which can run.
type scheduler struct {
	tasks    []*task
	runnable []*task
	current  *task
	// Conditions and contexts cannot announce a change, so their tasks are polled.
	conditional, cancellable []*task

	started, ended bool
	panicked       error
	// report collects where each task waited, if the run stalled.
	report *strings.Builder
}

// Run runs main as a task until it returns, then stops every host and unwinds the
// other tasks by a panic from where they wait. A network runs once.
//
// If main cannot return by the simulated time limit, the error gives the seed and
// where each task waited. A task's panic becomes an error with its stack, and
// [runtime.Goexit] in a task, as from t.Fatal, exits the goroutine that called Run.
// In those two cases nothing is unwound, since the task may have left a lock held.
func (n *Network) Run(limit time.Duration, main func()) error {
	if n.started {
		return errors.New("sim: a network runs only once")
	}
	n.started = true
	mainTask := n.spawn(nil, main)
	err := n.loop(limit, mainTask)
	if err != nil {
		n.report = &strings.Builder{}
	}
	n.unwind()
	if err != nil {
		err = fmt.Errorf("%w%s", err, n.report)
	}
	err = errors.Join(err, n.panicked)
	if err != nil {
		return fmt.Errorf("sim: seed %d, at %v: %w", n.seed, n.now, err)
	}
	return nil
}

// loop runs one task after another, and moves the clock on when none can run.
func (n *Network) loop(limit time.Duration, main *task) error {
	for steps := 0; !main.over && n.panicked == nil; steps++ {
		if steps > maxStepsPerInstant {
			return ErrLivelock
		}
		if t := n.satisfied(); t != nil {
			n.detach(t)
			n.step(t)
			continue
		}
		// Polling the contexts is slow, so while tasks can run it is done only at every 16th step.
		if len(n.runnable) == 0 || steps%16 == 15 {
			n.wakeCancelled()
		}
		switch {
		case len(n.runnable) > 0:
			t := n.takeRunnable()
			n.step(t)
		case len(n.timers) == 0:
			return ErrDeadlock
		case n.timers[0].at > limit:
			n.now = max(n.now, limit)
			return ErrTimeLimit
		default:
			n.advance()
			steps = 0
		}
	}
	return nil
}

// takeRunnable draws one of the tasks that can run.
func (n *Network) takeRunnable() *task {
	i := n.random.IntN(len(n.runnable))
	t := n.runnable[i]
	last := len(n.runnable) - 1
	n.runnable[i] = n.runnable[last]
	n.runnable = n.runnable[:last]
	return t
}

// satisfied returns a task whose condition holds, if there is one.
func (n *Network) satisfied() *task {
	for i := 0; i < len(n.conditional); i++ { //nolint:intrange // A condition that kills a host shortens the list.
		t := n.conditional[i]
		if t.pausedBy() == nil && t.cond() {
			return t
		}
	}
	return nil
}

func (n *Network) wakeCancelled() {
	for i := len(n.cancellable) - 1; i >= 0; i-- {
		if t := n.cancellable[i]; t.ctx.Err() != nil {
			n.wake(t)
		}
	}
}

// step runs t until it next waits.
func (n *Network) step(t *task) {
	if t.killed() {
		return
	}
	if h := t.pausedBy(); h != nil {
		h.held = append(h.held, t)
		return
	}
	n.current = t
	_, more := t.resume()
	n.current = nil
	if !more {
		t.over = true
		n.tasks = without(n.tasks, t)
	}
}

// unwind ends the tasks that are left, so that their deferred calls run.
func (n *Network) unwind() {
	n.ended = true
	for _, t := range n.tasks {
		if n.panicked != nil {
			break
		}
		n.current = t
		t.stop()
	}
	n.current = nil
	n.tasks = nil
}

// without removes t from list, whose order it may change.
func without(list []*task, t *task) []*task {
	i := slices.Index(list, t)
	last := len(list) - 1
	list[i] = list[last]
	return list[:last]
}
