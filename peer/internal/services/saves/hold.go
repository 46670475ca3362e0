package saves

// RefusalToHoldCallbacks is Refusal for the services that disable and enable callbacks.
//
// A save and a restore begin and end with a callback, so neither is ever under way while callbacks are held.
// A tool gets no such callback and is never refused, since a restore waits for its callbacks to run.
func (p *Part) RefusalToHoldCallbacks() error {
	self := p.roster.Self()
	if self != nil && self.IsTool() {
		return nil
	}
	return p.Refusal()
}
