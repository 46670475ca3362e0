package core

// crowdMeter is a host that can measure how many tasks compete for each of its processors.
type crowdMeter interface {
	Crowding() (tasksPerProcessor float64, measured bool)
	// Overloaded reports whether those have lately been far too many. NoteOverload then has the host put off what can wait.
	Overloaded() bool
	NoteOverload(mustBeFound bool)
}

// adaptToCrowding spaces the timers by how long a task waits for a processor.
func (c *Core) adaptToCrowding() {
	processorWait := c.loop.SetCrowding(c.tasksPerProcessor())
	c.memberships.SetProcessorWait(processorWait)

	meter, canMeasure := c.host.(crowdMeter)
	if canMeasure && meter.Overloaded() {
		meter.NoteOverload(c.memberships.MustBeFound())
	}
}

// tasksPerProcessor falls back on the peers that have this one's address, which are taken to share two processors.
func (c *Core) tasksPerProcessor() float64 {
	if meter, canMeasure := c.host.(crowdMeter); canMeasure {
		if tasks, measured := meter.Crowding(); measured {
			return tasks
		}
	}
	return float64(c.memberships.MostOnThisHost()) / 2
}
