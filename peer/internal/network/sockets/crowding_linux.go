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
	// With more tasks than packedCrowd for each processor, the machine counts as packed for crowdingMemory.
	packedCrowd    = 24
	crowdingMemory = 2 * time.Second
	// A nap lasts about as long as it takes until every other task has had a turn.
	napPerTask, longestNap = 2500 * time.Microsecond, 200 * time.Millisecond
	// A nap must be short beside a time step, whose cost grows with the pairs of partners. Fewer than fewestToNap step too quickly for any.
	napPerPair, fewestToNap = 3 * time.Microsecond, 96
)

// runQueue averages the number of tasks that are ready to run. The kernel counts those of every
// container and network namespace, so it also sees peers that seem to be on other hosts.
type runQueue struct {
	mu         sync.Mutex
	fd         int // negative if the count cannot be read
	processors float64
	text       [128]byte
	mean       float64
	read       time.Time
}

// machineQueue serves every peer of the process, and keeps its file open for good.
var machineQueue = sync.OnceValue(func() *runQueue {
	// The count is the whole machine's, so the processors must be too, and not only those that this process may use.
	all, _ := filepath.Glob("/sys/devices/system/cpu/cpu[0-9]*") // fails only for a bad pattern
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
		q.mean += (float64(runnableTasks(q.readText())) - q.mean) * min(float64(age)/float64(4*crowdingEvery), 1)
		q.read = time.Now()
	}
	tasksPerProcessor = q.mean / q.processors
	if tasksPerProcessor > packedCrowd {
		n.nap.Store(int64(min(time.Duration(tasksPerProcessor)*napPerTask, longestNap)))
		n.packedUntil.Store(int64(n.Now() + crowdingMemory))
	}
	return tasksPerProcessor, true
}

// Packed reports whether the machine has lately had far more tasks to run than processors.
func (n *Network) Packed() bool { return n.isPackedAt(n.Now()) }

func (n *Network) isPackedAt(now time.Duration) bool {
	return now < time.Duration(n.packedUntil.Load())
}

// napTime returns how long datagrams are to queue before they are read. It is zero unless the machine is packed.
func (n *Network) napTime(now time.Duration) time.Duration {
	if !n.isPackedAt(now) {
		return 0
	}
	nap := time.Duration(n.nap.Load())
	partners := time.Duration(n.partners.Load())
	switch {
	case partners == 0:
		return nap
	case partners < fewestToNap:
		return 0
	default:
		return min(nap, partners*partners*napPerPair)
	}
}

// readText cannot block, so Go's scheduler is not told of it. That would wake the runtime's monitor thread.
func (q *runQueue) readText() []byte {
	length, _, errno := unix.RawSyscall6(unix.SYS_PREAD64, uintptr(q.fd), uintptr(unsafe.Pointer(&q.text)), uintptr(len(q.text)), 0, 0, 0)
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
