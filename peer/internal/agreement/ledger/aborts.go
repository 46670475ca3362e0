package ledger

// A host that aborts a watch connection and is then out of reach looks like one whose process has ended.
// So its peer is in doubt until the member at the other end has forgiven the abort, which takes three steps:
//
//  1. Each pulse to that member names the latest abort.
//  2. The member has its host renew the watch, after which the old connection proves nothing.
//  3. Once it has read all that its host reported before that, its pulses say that the abort is forgiven.
//
// A member that took the abort for an end has cut the peer off by then, and sends no pulse.

// aborts is the aborted connections between this peer and one member.
type aborts struct {
	// own is when this host last aborted one, and ownForgiven the latest such stamp that the member has forgiven.
	own, ownForgiven stamp
	// theirs is the member's stamp of its latest abort. Renewed and forgiven follow it, step by step.
	theirs, renewed, forgiven stamp
}

func (m *Member) mayTakeThisForGone() bool { return m.aborts.own > m.aborts.ownForgiven }

// onAbort also renews the promise to m, since the abort may have discarded a knock.
func (g *Ledger) onAbort(m *Member) {
	m.aborts.own = g.stamp()
	g.renewPromise(m, g.host.Now())
}

// forgiveAborts takes one step at each tick. The host's events are read between two ticks.
func (g *Ledger) forgiveAborts() {
	for _, m := range g.members {
		a := &m.aborts
		a.forgiven = a.renewed
		if a.theirs > a.renewed {
			g.host.Rewatch(m.ID)
			a.renewed = a.theirs
		}
	}
}
