package system

import (
	"sync"
	"time"
)

const (
	// Between two readings the wall clock may gain leastSleep, and one part in slewDivisor
	// of the time that passed, without that counting as sleep. NTP slews by half as much at most.
	leastSleep  = 100 * time.Millisecond
	slewDivisor = 1000
)

// Slept returns how long the machine has been suspended since Open.
func (s *system) Slept() time.Duration { return s.sleep.measure(readClocks) }

// clockReading is both clocks at one moment. The wall clock was read between before and after on the monotonic one.
type clockReading struct {
	wall, before, after time.Duration
}

var processStart = time.Now()

func readClocks() clockReading {
	before := time.Since(processStart)
	wall := time.Duration(time.Now().UnixNano())
	after := time.Since(processStart)
	return clockReading{wall: wall, before: before, after: after}
}

// sleepMeter adds up the time that the monotonic clock missed, by which the wall clock ran ahead of it.
// A forward step of the wall clock counts too, which only makes the peer check that it is still a member.
type sleepMeter struct {
	mu    sync.Mutex
	last  clockReading // It is zero until the first reading.
	slept time.Duration
}

func (m *sleepMeter) measure(read func() clockReading) time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := read()
	// This is the most that can have passed, so a process that is stopped between two clock reads has not slept.
	passed := now.after - m.last.before
	gained := now.wall - m.last.wall - passed
	isFirst := m.last == clockReading{}
	if !isFirst && gained > leastSleep+passed/slewDivisor {
		m.slept += gained
	}
	m.last = now
	return m.slept
}
