//go:build !plainsockets

package sockets

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

const (
	// The kernel is asked for a free core at most once in freeCoreEvery, and its answers are averaged over freeCoreMemory.
	freeCoreEvery  = time.Millisecond / 2
	freeCoreMemory = 8 * time.Millisecond
	// A core counts as free if it was for this share of the time. One that is only free between another task's turns would not pay.
	leastFreeShare = 0.6
	// helperLinger is how long the helper polls for more work before it ends. That spans the pauses within a large update.
	helperLinger = 4 * spinTime
	// The helper offers its processor to other goroutines after helperTurn bundles, which take about a millisecond.
	helperTurn = 64
	// fewestOverlapped is the count from which the helper is used.
	fewestOverlapped = 3
)

// helper is a goroutine that shares a caller's work, and exists only while there is some.
//
// Both take indexes from one queue. So the caller never waits for the helper to start, and at worst does everything itself.
type helper struct {
	// inUse is held by the one caller that is being helped.
	inUse sync.Mutex
	// todo has the indexes that nobody has taken yet, and done those that the helper has prepared.
	todo, done chan int
	// prepare is set before todo is filled.
	prepare   func(index int)
	isRunning atomic.Bool
}

// processHelper serves every peer of the process, so that they never take more than one further core between them.
var processHelper = helper{todo: make(chan int, wire.MostOverlapped), done: make(chan int, wire.MostOverlapped)}

// freeCore is what a Network has found out about the machine.
type freeCore struct {
	// share is how often a core has lately been free, as of askedAt.
	share   float64
	askedAt time.Duration
}

// HasFreeCore implements wire.Helper.
func (n *Network) HasFreeCore() bool {
	free := &n.driver.freeCore
	now := n.Now()
	age := now - free.askedAt
	if age >= freeCoreEvery {
		weight := min(float64(age)/float64(freeCoreMemory), 1)
		free.share *= 1 - weight
		if findsFreeCore() {
			free.share += weight
		}
		free.askedAt = now
	}
	return free.share >= leastFreeShare
}

// findsFreeCore counts the tasks of the whole machine against the processors that this process may use, and so errs towards false.
func findsFreeCore() bool {
	if runtime.GOMAXPROCS(0) < 2 || process.needsAllProcessors.Load() {
		return false
	}
	tasks := machineQueue().runnableNow()
	if tasks == 0 {
		return false
	}
	if !processHelper.isRunning.Load() {
		tasks++
	}
	return tasks <= runtime.NumCPU()
}

// Overlap implements wire.Helper. The caller works alone if there is little to do, or if the helper is in use.
func (*Network) Overlap(count int, prepare, finish func(index int)) {
	h := &processHelper
	isHelped := count >= fewestOverlapped && h.inUse.TryLock()
	if isHelped {
		h.overlap(count, prepare, finish)
		// This is not deferred. A panic leaves indexes in the queues, which a later caller would take for its own.
		h.inUse.Unlock()
		return
	}
	for index := range count {
		prepare(index)
		finish(index)
	}
}

func (h *helper) overlap(count int, prepare, finish func(index int)) {
	h.prepare = prepare
	for index := range count {
		h.todo <- index
	}
	wasRunning := h.isRunning.Swap(true)
	if !wasRunning {
		go runHelper()
	}

	var isPrepared [wire.MostOverlapped]bool
	for index := range count {
		for !isPrepared[index] {
			isPrepared[h.nextPrepared()] = true
		}
		finish(index)
	}
	h.prepare = nil // It would keep a closed peer's memory.
}

// nextPrepared returns an index that the helper has prepared, or else prepares one. If none is left, it waits for the helper's.
func (h *helper) nextPrepared() int {
	index, isDone := takeIndex(h.done)
	if isDone {
		return index
	}
	index, isLeft := takeIndex(h.todo)
	if isLeft {
		h.prepare(index)
		return index
	}
	index, isDone = pollIndex(h.done, spinTime)
	if isDone {
		return index
	}
	return <-h.done // The helper has lost its core, and may need this one.
}

// runHelper takes no argument, so that starting it allocates nothing.
func runHelper() {
	h := &processHelper
	defer h.isRunning.Store(false)
	for prepared := 1; ; prepared++ {
		index, found := pollIndex(h.todo, helperLinger)
		if !found {
			return
		}
		h.prepare(index)
		h.done <- index
		if prepared%helperTurn == 0 {
			runtime.Gosched()
		}
	}
}

func takeIndex(queue <-chan int) (index int, found bool) {
	select {
	case index = <-queue:
		return index, true
	default:
		return 0, false
	}
}

// pollIndex tries takeIndex for a while. It leaves its core to any other task that wants it.
func pollIndex(queue <-chan int, patience time.Duration) (index int, found bool) {
	index, found = takeIndex(queue)
	start := time.Now()
	for !found && time.Since(start) < patience {
		_, _ = unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0)
		index, found = takeIndex(queue)
	}
	return index, found
}
