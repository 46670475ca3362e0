package lbts

import "github.com/meshrti/meshrti/lbts/slots"

// Report is what a regulating federate tells all others.
type Report struct {
	// Number counts the federate's reports from 1.
	Number uint64
	// Bound covers all that the federate will send after this report.
	Bound Bound
	// Receivers is who was sent a timestamped message since the report before.
	Receivers slots.Set

	// Waiting says that the federate waits for its next message. The rest is set only then.
	Waiting bool
	// IfUndisturbed is its bound should no further message wake it.
	IfUndisturbed Bound
	Lookahead     Time
	// Available says that once woken it may send at its own time, given no lookahead.
	Available bool
	// Epoch names the set of regulators that Seen covers.
	Epoch uint64
	// Seen holds, by slot, the number of the last report that it had from each regulator.
	Seen []uint64
}

// NoteSent notes who was sent a timestamped message, for the next report.
func (c *Clock) NoteSent(to slots.Set) { c.receivers = c.receivers.Union(to) }

// Report returns what the others must be told now, or nil. The report is valid until the next call.
func (c *Clock) Report(next Bound) *Report {
	if !c.Regulating {
		return nil
	}
	position := c.expectedPosition(next)
	bound := min(c.boundAt(position), c.Cap)
	if c.hasReported(bound) {
		return nil
	}
	if !c.awaitsNextMessage() {
		return c.post(Report{Bound: bound})
	}

	// A message may wake the federate at any time from its limit on, so only that much can be promised outright.
	assumed := min(c.Limit(), position)
	c.Assumed = max(c.Assumed, assumed)
	woken := max(wakePosition(assumed, c.Mode.available()), c.Position)
	ifWoken := min(c.boundAt(min(woken, position)), c.Cap)
	return c.post(Report{
		Bound:         max(c.report.Bound, ifWoken),
		Waiting:       true,
		IfUndisturbed: bound,
		Lookahead:     c.Lookahead,
		Available:     c.Mode.available(),
		Epoch:         c.board.epoch,
	})
}

// expectedPosition returns where the federate will be after its pending advance, if no further message comes.
func (c *Clock) expectedPosition(next Bound) Bound {
	switch {
	case c.Decided:
		return max(c.Position, c.Mode.position(c.Grant))
	case c.Mode == Idle, c.Mode == Flush: // Step decides a flush at once, and the next report has its grant.
		return c.Position
	}
	return max(c.Position, c.Needs(next))
}

// hasReported reports whether the last report gave this bound, and still holds.
func (c *Clock) hasReported(bound Bound) bool {
	last := &c.report
	own := c.board.bySlot[c.self]
	switch {
	case last.Number == 0:
		return false
	case bound == 0 && own.last.Number == 0:
		// The federate has begun to regulate anew, and nobody has heard from it since.
		return false
	case last.Waiting:
		return bound == last.IfUndisturbed && c.board.isQuiescent(own)
	}
	return bound == last.Bound
}

// post completes a report, and puts it on the federate's own board.
func (c *Clock) post(report Report) *Report {
	report.Number = c.report.Number + 1
	report.Receivers = c.receivers
	report.Seen = c.report.Seen[:0]
	if report.Waiting {
		report.Seen = c.board.appendSeen(report.Seen)
	}
	c.report = report
	c.receivers = slots.Set{}
	c.board.Post(c.self, &c.report)
	return &c.report
}
