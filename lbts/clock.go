package lbts

// Mode is a way to ask for an advance.
type Mode uint8

// The modes. Idle means that no advance is pending.
const (
	Idle Mode = iota
	Advance
	AdvanceAvailable
	NextMessage
	NextMessageAvailable
	Flush
)

func (m Mode) available() bool { return m != Advance && m != NextMessage }

// WakesEarly reports whether a message can lower the grant.
func (m Mode) WakesEarly() bool { return m >= NextMessage }

func (m Mode) position(t Time) Bound {
	if m.available() {
		return At(t)
	}
	return After(t)
}

// State is all that a save must keep of a Clock.
type State struct {
	Now       Time
	Lookahead Time
	// Position is At(Now), or After(Now) if no more messages can come for Now.
	Position Bound
	// Floor keeps earlier promises when the lookahead shrinks or a time is asked for twice.
	Floor Bound
	// Released is how far messages were released in order. Assumed is the latest
	// time on which a flush or a report relied.
	Released, Assumed Bound

	Regulating, Constrained bool

	Mode      Mode
	Requested Time
	// Decided says that Grant is fixed but has not reached the federate.
	Decided bool
	Grant   Time
}

// Clock is the logical time of one federate. Its callers check the standard's preconditions.
type Clock struct {
	State
	// Cap holds back the bound and the grants for messages that will be sent on the federate's behalf.
	Cap Bound
	// NeedsRegulator keeps a constrained federate where it is while no other regulates.
	NeedsRegulator bool

	board   *Board
	self    Place
	report  Report
	touched Places
}

// NewClock returns the clock of the federate at self, at time zero.
func NewClock(board *Board, self Place) *Clock { return &Clock{Cap: Never, board: board, self: self} }

func (c *Clock) boundAt(position Bound) Bound {
	return max(c.Floor, c.board.scale.Add(position, c.Lookahead))
}

// SendBound covers the timestamps that the federate may use now.
func (c *Clock) SendBound() Bound {
	if c.Mode != Idle {
		return c.boundAt(c.Mode.position(c.Requested))
	}
	return c.boundAt(c.Position)
}

// Irrevocable returns the time up to which the federate's messages can never again be retracted.
// An early grant brings back those between it and SendBound.
func (c *Clock) Irrevocable() Time {
	if c.Mode.WakesEarly() {
		return c.boundAt(c.Position).Time()
	}
	return c.SendBound().Time()
}

// SetLookahead changes the lookahead. A smaller one takes effect as time advances.
func (c *Clock) SetLookahead(lookahead Time) {
	c.Floor = c.boundAt(c.Position)
	c.Lookahead = lookahead
}

// ActualLookahead is the lookahead while a smaller one phases in.
func (c *Clock) ActualLookahead() Time {
	if floor := c.Floor.Time(); floor > c.board.scale.Add(c.Position, c.Lookahead).Time() {
		return c.board.scale.Sub(floor, c.Now)
	}
	return c.Lookahead
}

// Horizon is the bound that a new regulator must keep for this federate's sake.
func (c *Clock) Horizon() Bound {
	if !c.Constrained {
		return 0
	}
	horizon := max(c.Position, c.Released, c.Assumed)
	if c.Decided {
		horizon = max(horizon, c.Mode.position(c.Grant))
	}
	return horizon
}

// Regulate starts regulation, given the greatest horizon of the others. The federate
// may have to move forward for it, so this leaves an advance pending.
func (c *Clock) Regulate(lookahead Time, horizon Bound) {
	c.Regulating = true
	c.Lookahead = lookahead
	c.Floor = horizon
	c.report.Bound = 0
	c.report.Waiting = false
	c.Request(AdvanceAvailable, c.board.scale.earliest(c.Now, lookahead, horizon))
}

// StopRegulating returns the last report, which frees the others as far as Cap allows.
func (c *Clock) StopRegulating() *Report {
	c.Regulating = false
	if c.NeedsRegulator {
		return nil // it would grant what must now wait for another regulator
	}
	return c.post(Report{Bound: c.Cap})
}

// CanConstrain reports whether no message can arrive before the federate's time.
func (c *Clock) CanConstrain() bool {
	galt, _ := c.board.GALT(c.self)
	return galt >= At(c.Now)
}

// Constrain starts constraint, once CanConstrain holds.
func (c *Clock) Constrain() {
	c.Constrained = true
	c.Released = 0
	c.Assumed = 0
	if c.Regulating {
		c.Floor = c.boundAt(c.Position)
	}
	c.Position = At(c.Now)
}

// Request starts an advance to t.
func (c *Clock) Request(mode Mode, t Time) {
	if c.Regulating {
		c.Floor = c.boundAt(c.Position)
	}
	c.Mode = mode
	c.Requested = t
}

// Advancing reports whether an advance is pending and its grant is still open.
func (c *Clock) Advancing() bool { return c.Mode != Idle && !c.Decided }

// Target returns the time that the pending advance would be granted. Here and below,
// next is At the earliest queued message, or Never.
func (c *Clock) Target(next Bound) Time {
	if c.Constrained && c.Mode.WakesEarly() {
		return max(c.Now, min(c.Requested, next.Time()))
	}
	return c.Requested
}

// Limit covers every message that may still arrive.
func (c *Clock) Limit() Bound {
	if !c.Constrained {
		return c.Cap
	}
	galt, defined := c.board.GALT(c.self)
	if !defined && c.NeedsRegulator {
		galt = c.Position
	}
	return min(galt, c.Cap)
}

// Step moves the pending advance on. It returns the bound below which queued messages
// are to be released, and sets Decided if the grant follows them.
func (c *Clock) Step(next Bound) (release Bound) {
	limit := c.Limit()
	target := c.Target(next)
	switch {
	case c.Mode == Flush:
		c.Decided, c.Grant = true, max(c.Now, min(target, limit.Time()))
		return Never
	case limit >= c.Mode.position(target):
		c.Decided = true
		c.Grant = target
		return After(target)
	case c.Mode.WakesEarly():
		return 0
	}
	return limit
}

// NoteReleased records how far the messages that Step released went.
func (c *Clock) NoteReleased(reached Bound) {
	if c.Mode == Flush {
		c.Assumed = max(c.Assumed, reached)
	} else {
		c.Released = max(c.Released, min(reached, c.Mode.position(c.Requested)))
	}
}

// Granted ends the advance, when its grant reaches the federate.
func (c *Clock) Granted() {
	c.Now, c.Position = c.Grant, max(c.Position, c.Mode.position(c.Grant))
	c.Mode = Idle
	c.Decided = false
}

// Accepts reports whether a best-effort message for t may be queued. One that its
// sender's later reports overtook must not wake the federate before the others expect.
func (c *Clock) Accepts(t Time, overtaken bool, next Bound) bool {
	past := max(c.Position, c.Released)
	if c.Decided {
		past = max(past, c.Mode.position(c.Grant))
	}
	return past.Allows(t) && (!overtaken || !c.waiting() || t >= c.Target(next))
}

func (c *Clock) waiting() bool {
	return c.Constrained && c.Advancing() && (c.Mode == NextMessage || c.Mode == NextMessageAvailable)
}

// Touch notes who was sent a timestamped message.
func (c *Clock) Touch(to Places) {
	for i := range to {
		c.touched[i] |= to[i]
	}
}

// Report returns what the others must be told now, or nil. It lasts until the next call.
func (c *Clock) Report(next Bound) *Report {
	if !c.Regulating {
		return nil
	}
	last := &c.report
	outdated := last.Waiting && !c.board.isSettled(c.board.byPlace[c.self])
	told := last.Bound
	if last.Waiting {
		told = last.IfUndisturbed
	}
	position := c.Position
	switch {
	case c.Decided:
		position = max(position, c.Mode.position(c.Grant))
	case c.Mode == Flush: // Step decides it at once
	case c.Mode != Idle:
		position = max(position, c.Mode.position(c.Target(next)))
	}
	bound := min(c.boundAt(position), c.Cap)
	if bound == told && !outdated && last.Number > 0 && (bound > 0 || c.board.byPlace[c.self].last.Number > 0) {
		return nil
	}
	if !c.waiting() {
		return c.post(Report{Bound: bound})
	}
	assumed := min(c.Limit(), position)
	c.Assumed = max(c.Assumed, assumed)
	woken := min(max(wakePosition(assumed, c.Mode.available()), c.Position), position)
	return c.post(Report{
		Bound: max(last.Bound, min(c.boundAt(woken), c.Cap)), Waiting: true, IfUndisturbed: bound,
		Lookahead: c.Lookahead, Available: c.Mode.available(), Epoch: c.board.epoch,
	})
}

func (c *Clock) post(report Report) *Report {
	report.Number = c.report.Number + 1
	report.Touched = c.touched
	report.Seen = c.report.Seen[:0]
	if report.Waiting {
		report.Seen = c.board.seen(report.Seen)
	}
	c.report = report
	c.touched = Places{}
	c.board.Post(c.self, &c.report)
	return &c.report
}

// Needs returns the bound that every other regulator must reach for the pending advance to be granted.
func (c *Clock) Needs(next Bound) Bound { return c.Mode.position(c.Target(next)) }
