package sockets

import (
	"bytes"
	"path/filepath"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// crowdingEvery keeps the cost of a reading, a few microseconds, out of sight.
	crowdingEvery = 8 * time.Millisecond
	// With more tasks than overloadedCrowd for each processor, the machine counts as overloaded for crowdingMemory.
	overloadedCrowd = 24
	crowdingMemory  = 2 * time.Second
	// An overloaded machine leaves datagrams to queue for about as long as it takes until every other task has had a turn.
	delayPerTask, longestDelay = 2500 * time.Microsecond, 200 * time.Millisecond
	// That delay must be short beside a time step, whose cost grows with the pairs of partners.
	// With fewer than fewestPartners, steps are too quick for any delay.
	delayPerPair, fewestPartners = 3 * time.Microsecond, 96
)

// runQueue averages the number of tasks that are ready to run. The kernel counts those of every
// container and network namespace, so it also sees peers that seem to be on other hosts.
type runQueue struct {
	mu sync.Mutex
	// fd is /proc/loadavg, or negative if that cannot be opened.
	fd         int
	processors float64
	text       [128]byte
	mean       float64
	read       time.Time
}

// machineQueue serves every peer of the process, and keeps its file open for good.
var machineQueue = sync.OnceValue(func() *runQueue {
	// The count is the whole machine's, so the processors must be too, and not only those that this process may use.
	all, _ := filepath.Glob("/sys/devices/system/cpu/cpu[0-9]*") // It fails only for a bad pattern.
	q := &runQueue{processors: float64(max(len(all), runtime.NumCPU()))}
	q.fd, _ = unix.Open("/proc/loadavg", unix.O_RDONLY|unix.O_CLOEXEC, 0) // Without it, nothing is measured.
	return q
})

// Crowding returns how many tasks have lately been ready to run for each processor of the machine.
// It is safe from any goroutine.
func (n *Network) Crowding() (tasksPerProcessor float64, measured bool) {
	q := machineQueue()
	if q.fd < 0 {
		return 0, false
	}

	q.mu.Lock()
	defer q.mu.Unlock()
	age := time.Since(q.read)
	if age >= crowdingEvery {
		tasks := runnableTasks(q.readText())
		weight := min(float64(age)/float64(4*crowdingEvery), 1)
		q.mean += (float64(tasks) - q.mean) * weight
		q.read = time.Now()
	}

	tasksPerProcessor = q.mean / q.processors
	if tasksPerProcessor > overloadedCrowd {
		delay := min(time.Duration(tasksPerProcessor)*delayPerTask, longestDelay)
		n.overloadDelay.Store(int64(delay))
		n.overloadedUntil.Store(int64(n.Now() + crowdingMemory))
	}
	return tasksPerProcessor, true
}

// runnableNow returns how many tasks of the machine are running or ready to run, the caller among them. It is 0 if that is unknown.
func (q *runQueue) runnableNow() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return runnableTasks(q.readText())
}

// Overloaded reports whether the machine has lately had far more tasks to run than processors.
func (n *Network) Overloaded() bool { return n.isOverloadedAt(n.Now()) }

func (n *Network) isOverloadedAt(now time.Duration) bool {
	return now < time.Duration(n.overloadedUntil.Load())
}

// coalescingDelay returns how long datagrams are to queue before they are read. It is zero unless the machine is overloaded.
func (n *Network) coalescingDelay(now time.Duration) time.Duration {
	if !n.isOverloadedAt(now) {
		return 0
	}
	delay := time.Duration(n.overloadDelay.Load())
	partners := time.Duration(n.partners.Load())
	switch {
	case partners == 0:
		return delay // The peer has not joined yet.
	case partners < fewestPartners:
		return 0
	default:
		return min(delay, partners*partners*delayPerPair)
	}
}

// readText cannot block, so Go's scheduler is not told of it. Telling it would wake the runtime's monitor thread.
func (q *runQueue) readText() []byte {
	length, _, errno := unix.RawSyscall6(unix.SYS_PREAD64,
		uintptr(q.fd), uintptr(unsafe.Pointer(&q.text)), uintptr(len(q.text)), 0, 0, 0)
	if errno != 0 {
		return nil
	}
	return q.text[:length]
}

// runnableTasks returns the number before the slash in a line such as "0.20 0.18 0.12 3/80 11206".
func runnableTasks(loadavg []byte) (count int) {
	before, _, found := bytes.Cut(loadavg, []byte("/"))
	if !found {
		return 0
	}
	for _, digit := range before[bytes.LastIndexByte(before, ' ')+1:] {
		count = 10*count + int(digit-'0')
	}
	return count
}
