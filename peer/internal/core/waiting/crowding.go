package waiting

import "time"

// On a crowded machine, ticks and needless probes take the processor from the very peers that a
// caller waits for. So both are spaced by how many tasks compete for a processor.
const (
	// The count is read at most once in crowdingEvery. A peak fades within crowdingFades, since work comes in waves.
	crowdingEvery = 8 * time.Millisecond
	crowdingFades = 2 * time.Second
)

// crowding is how many tasks compete for a processor.
type crowding struct {
	// tasks is the latest reading, which was taken at readAt, and peak is the fading maximum of the readings.
	tasks, peak float64
	readAt      time.Duration
	// processorWait is how long a task waits for a processor at that peak.
	processorWait time.Duration
}

// CrowdingIsStale reports whether it is time to call SetCrowding.
func (l *Loop) CrowdingIsStale() bool {
	age := l.pumpedAt - l.crowding.readAt
	return age >= max(crowdingEvery, l.crowding.processorWait/8)
}

// SetCrowding records how many tasks compete for each processor. It returns how long a peer of this machine may wait for one.
func (l *Loop) SetCrowding(tasks float64) (processorWait time.Duration) {
	age := l.pumpedAt - l.crowding.readAt
	faded := l.crowding.peak * max(1-float64(age)/float64(crowdingFades), 0)
	peak := max(tasks, faded)

	l.crowding = crowding{tasks: tasks, peak: peak, readAt: l.pumpedAt, processorWait: timeToRunAll(peak)}
	return l.crowding.processorWait
}

// tickLength returns how far apart the ticks must be so as not to add to the crowd.
func (c *crowding) tickLength() time.Duration {
	const (
		mostTasks = 32
		longest   = 250 * time.Millisecond
	)
	halfTickEach := time.Duration(min(c.tasks, mostTasks) * float64(tick/2))
	oneRound := min(timeToRunAll(c.tasks), longest)
	return max(halfTickEach, oneRound)
}

// timeToRunAll is how long it takes until each of so many tasks has run. In a large
// crowd each of them also runs for longer, since it finds more datagrams waiting.
func timeToRunAll(tasks float64) time.Duration {
	const (
		smallCrowd    = 16
		shortSlice    = 200 * time.Microsecond
		growthPerTask = 100 * time.Microsecond
		longest       = time.Second
	)
	slice := float64(shortSlice) + max(tasks-smallCrowd, 0)*float64(growthPerTask)
	others := max(tasks-1, 0)
	return min(time.Duration(others*slice), longest)
}
