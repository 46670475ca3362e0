package core

import (
	"context"
	"slices"

	"github.com/meshrti/meshrti/peer/host"
)

// mostTurns bounds the waiting sends that try again at every event. Thousands would leave no time for the events.
const mostTurns = 16

// turns lets further sends sleep, in order, until one of those has ended.
type turns struct {
	turnsTaken int
	// A Parker lasts as long as the host, so those of former sleepers are used again.
	sleepers, formerSleepers []*sleeper
}

type sleeper struct {
	host.Parker
	hasTurn bool
}

// takeTurn must be followed by endTurn, unless it fails.
func (c *Core) takeTurn(ctx context.Context) error {
	if c.turnsTaken < mostTurns {
		c.turnsTaken++
		return nil
	}
	var s *sleeper
	if last := len(c.formerSleepers) - 1; last >= 0 {
		s, c.formerSleepers = c.formerSleepers[last], c.formerSleepers[:last]
	} else {
		s = &sleeper{Parker: c.host.NewParker()}
	}
	defer func() { s.hasTurn, c.formerSleepers = false, append(c.formerSleepers, s) }()
	for c.sleepers = append(c.sleepers, s); !s.hasTurn; c.park(ctx, s.Parker, host.Forever, false) {
		if ctx.Err() != nil {
			c.sleepers = slices.DeleteFunc(c.sleepers, func(other *sleeper) bool { return other == s })
			return c.explain(ctx.Err())
		}
	}
	return nil
}

func (c *Core) endTurn() {
	if len(c.sleepers) == 0 {
		c.turnsTaken--
		return
	}
	next := c.sleepers[0]
	c.sleepers, next.hasTurn = c.sleepers[1:], true
	next.Wake()
}
