package saves

// Replaced reports whether a restore has replaced the state, and the federate is yet to be told.
// A call that waits must not take that state for its result.
func (p *Part) Replaced() bool { return p.told != nil && p.told.phase == resuming }
