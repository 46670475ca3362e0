package core

import "github.com/meshrti/meshrti/peer/internal/services/calls"

// Tasks returns what runs the program's code for an execution, such as that of a proxy.
func (c *Core) Tasks(x *Execution) calls.Tasks { return tasks{core: c, execution: x} }

type tasks struct {
	core      *Core
	execution *Execution
}

// Run treats the end of the work as a service call that is not reported.
func (t tasks) Run(work func() (finish func())) {
	c := t.core
	c.loop.Go(func() {
		finish := work()

		c.loop.Lock()
		defer c.loop.Unlock()
		if c.loop.Closed() || t.execution.Closed() {
			return
		}
		finish()
		c.endCall(t.execution, nil, nil)
	})
}
