package core

import "time"

// On a crowded machine, ticks and needless probes take the processor from the very peers that a
// caller waits for. So both are spaced by how many tasks compete for a processor.
const (
	// The count is read at most once in crowdingEvery. A peak fades within crowdingFades, since work comes in waves.
	crowdingEvery = 8 * time.Millisecond
	crowdingFades = 2 * time.Second
)

// crowdMeter is a host that can measure how many tasks compete for each of its processors.
type crowdMeter interface {
	Crowding() (tasksPerProcessor float64, measured bool)
}

// crowding is how many tasks compete for a processor: by the latest reading, and at the recent peak.
type crowding struct {
	tasks, peak float64
	read        time.Duration
}

// followCrowding tells the links and the directory how long a peer of this machine waits for its turn.
func (c *Core) followCrowding() {
	age := c.now - c.crowding.read
	if age < max(crowdingEvery, c.directory.ProcessorWait()/8) {
		return
	}
	tasks := c.readCrowding()
	faded := c.crowding.peak * max(1-float64(age)/float64(crowdingFades), 0)
	c.crowding = crowding{tasks: tasks, peak: max(tasks, faded), read: c.now}
	wait := turnTime(c.crowding.peak)
	c.directory.SetProcessorWait(wait)
	for _, x := range c.executions {
		x.Link.SetProcessorWait(wait)
	}
}

// turnTime is how long it takes until each of so many tasks has run. In a
// large crowd the turns grow longer too, since each finds more datagrams waiting.
func turnTime(tasks float64) time.Duration {
	const shortTurn, growth, longest = 200 * time.Microsecond, 100 * time.Microsecond, time.Second
	const smallCrowd = 16
	turn := float64(shortTurn) + max(tasks-smallCrowd, 0)*float64(growth)
	return min(time.Duration(max(tasks-1, 0)*turn), longest)
}

// readCrowding falls back on the peers that have this one's address, which are taken to share two processors.
func (c *Core) readCrowding() (tasks float64) {
	if meter, canMeasure := c.host.(crowdMeter); canMeasure {
		if tasksPerProcessor, measured := meter.Crowding(); measured {
			return tasksPerProcessor
		}
	}
	for _, x := range c.executions {
		tasks = max(tasks, float64(x.Link.OnThisHost())/2)
	}
	return tasks
}

// dozeInterval returns how long the background task is to doze while callers are active.
func (c *Core) dozeInterval() time.Duration {
	const mostTasks, longestDoze = 32, 250 * time.Millisecond
	if c.listener == nil {
		return tick
	}
	perTask := time.Duration(min(c.crowding.tasks, mostTasks) * float64(tick/2))
	oneTurn := min(turnTime(c.crowding.tasks), longestDoze)
	return max(tick, perTask, oneTurn)
}
