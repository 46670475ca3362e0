package sockets

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

const (
	// crowdingEvery keeps the cost of a reading, a few microseconds, out of sight.
	crowdingEvery = 8 * time.Millisecond
	// An average that is older than crowdingMemory says nothing about now.
	crowdingMemory = time.Second
)

// runQueue averages the number of tasks that are ready to run. The kernel counts those of every
// container and network namespace, so it also sees peers that seem to be on other hosts.
type runQueue struct {
	mu         sync.Mutex
	file       *os.File // nil if the count cannot be read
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
	q.file, _ = os.Open("/proc/loadavg") // without it, nothing is measured
	return q
})

// Crowding returns how many tasks have lately been ready to run for each processor of the machine.
// It is safe from any goroutine.
func (n *Network) Crowding() (tasksPerProcessor float64, measured bool) {
	q := machineQueue()
	if q.file == nil {
		return 0, false
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	age := time.Since(q.read)
	if age >= crowdingMemory {
		q.mean = 0
	}
	if age >= crowdingEvery {
		length, _ := q.file.ReadAt(q.text[:], 0) // always ends in io.EOF, and an empty text counts no task
		q.mean += (float64(runnableTasks(q.text[:length])) - q.mean) / 4
		q.read = time.Now()
	}
	return q.mean / q.processors, true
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
