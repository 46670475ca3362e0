package core

// HoldCallbacks holds callbacks back, or lets them run again. It needs no execution, but a save or a restore
// refuses it. Those begin and end with a callback, so neither is ever under way while callbacks are held.
// A tool gets no such callback and is never refused, since a restore waits for its callbacks to run.
func (c *Core) HoldCallbacks(service string, held bool) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if x := c.joined; x != nil {
		if x.Roster.Self() == nil || !x.Roster.Self().IsTool() {
			err = x.admit()
		}
		c.finish(x, service, err)
	}
	if err == nil {
		c.disabled = held
		if held && c.joined != nil {
			c.joined.Flow.SetStarved(false) // a wait for callbacks may go on, but it could now make room
		}
		c.wakeWaiters()
	}
	return err
}
