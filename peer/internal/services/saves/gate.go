package saves

// Guarding reports whether this federate's services depend on Refusal: while it knows of a round, and always for a tool.
func (p *Part) Guarding() bool { return p.told != nil || p.tool }

// Refusal returns why this federate may not now call a service that a save or a restore forbids, or nil.
func (p *Part) Refusal() error {
	if !p.Guarding() {
		return nil
	}
	return p.refuse()
}

func (p *Part) refuse() error {
	if p.tool {
		return p.refuseTool()
	}
	return p.told.refusal()
}

// CheckJoin refuses a join during a save or a restore.
func (p *Part) CheckJoin() error { return p.checkNoRound() }

// Restores returns how many FederationRestored callbacks have had their turn.
func (p *Part) Restores() uint64 { return p.restores }
