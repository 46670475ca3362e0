package core

import (
	"context"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
)

const (
	// mostTurns bounds the waiting sends that try again at every event. Thousands would leave no time for the events.
	mostTurns = 16
	// A sleeper looks up this often, since those with a turn may have come to wait for other receivers than its own.
	lookEvery = time.Second
)

// turns lets further sends sleep, in order, until one of those has ended. A send
// that waits for other receivers than any of those gets a turn beyond the bound.
type turns struct {
	turnsTaken int
	// A Parker lasts as long as the host, so those of former sleepers are used again.
	sleepers, formerSleepers []*sleeper
}

type sleeper struct {
	host.Parker
	blockers members.Set
	hasTurn  bool
}

// hasCompany reports whether a send with a turn waits for any of blockers, or like it for no federate.
func (c *Core) hasCompany(blockers members.Set) bool {
	return slices.ContainsFunc(c.senders, func(place *members.Set) bool { return *place == blockers || place.Meets(blockers) })
}

// takeTurn must be followed by endTurn, unless it fails.
func (c *Core) takeTurn(ctx context.Context, blockers members.Set) error {
	if c.turnsTaken < mostTurns || !c.hasCompany(blockers) {
		c.turnsTaken++
		return nil
	}
	var s *sleeper
	if last := len(c.formerSleepers) - 1; last >= 0 {
		s = c.formerSleepers[last]
		c.formerSleepers = c.formerSleepers[:last]
	} else {
		s = &sleeper{Parker: c.host.NewParker()}
	}
	defer func() {
		s.hasTurn = false
		c.formerSleepers = append(c.formerSleepers, s)
	}()
	s.blockers = blockers
	c.sleepers = append(c.sleepers, s)
	var cause error
	for !s.hasTurn && cause == nil && c.hasCompany(blockers) {
		cause = c.park(ctx, s.Parker, c.host.Now()+lookEvery, false)
	}
	if s.hasTurn {
		return nil
	}
	c.sleepers = slices.DeleteFunc(c.sleepers, func(other *sleeper) bool { return other == s })
	if cause != nil {
		return c.explain(cause)
	}
	c.turnsTaken++
	return nil
}

// endTurn passes the turn on: one beyond the bound only to a sleeper that is now without company.
func (c *Core) endTurn() {
	i := slices.IndexFunc(c.sleepers, func(s *sleeper) bool { return c.turnsTaken <= mostTurns || !c.hasCompany(s.blockers) })
	if i < 0 {
		c.turnsTaken--
		return
	}
	next := c.sleepers[i]
	copy(c.sleepers[1:], c.sleepers[:i])
	c.sleepers = c.sleepers[1:]
	next.hasTurn = true
	next.Wake()
}
