package waiting

import (
	"context"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
)

const (
	// mostTurns bounds the waiting sends that try again after every pump. Thousands would leave no time for pumping.
	mostTurns = 16
	// A sleeper looks up this often, since the sends that have a turn may have come to wait for other receivers than its own.
	lookEvery = time.Second
)

// SendQueue orders the sends that wait for room. Without it, one goroutine's large updates could take all room for ever.
//
// A send that has a turn holds a Place, and tries again after every pump unless it IsBehind another. Once mostTurns sends have a
// turn, further ones sleep, and get their turns in order. A send that competes with none of those that have a turn gets one
// beyond that bound, so that a slow receiver holds up only the sends that are for it.
type SendQueue struct {
	loop *Loop
	// places are in the order in which their sends got a turn.
	places []*Place
	// turns counts the places, and the sleepers that were given a turn but have yet to wake.
	turns int
	// A Parker lasts as long as the host, so the spare sleepers are used again.
	sleepers, spare []*sleeper
}

// Place is a waiting send that has a turn.
type Place struct {
	// Receivers are those at which the send waits for room. The send keeps this up to date.
	Receivers members.Set
}

type sleeper struct {
	parker    host.Parker
	receivers members.Set
	hasTurn   bool
}

// NewSendQueue returns an empty queue whose sends wait in loop.
func NewSendQueue(loop *Loop) *SendQueue { return &SendQueue{loop: loop} }

// Enter returns a place for a send that waits for room at some receivers, once that send has a turn. Leave must follow.
func (q *SendQueue) Enter(ctx context.Context, receivers members.Set) (*Place, error) {
	if q.turns < mostTurns || !q.hasCompetitor(receivers) {
		q.turns++
	} else if err := q.sleepUntilTurn(ctx, receivers); err != nil {
		return nil, err
	}

	place := &Place{Receivers: receivers}
	q.places = append(q.places, place)
	return place, nil
}

// IsBehind reports whether an earlier send waits for room at any of the same receivers.
func (q *SendQueue) IsBehind(place *Place) bool {
	earlier := q.places[:slices.Index(q.places, place)]
	return slices.ContainsFunc(earlier, func(other *Place) bool { return other.Receivers.Meets(place.Receivers) })
}

// Leave gives up a place, and passes its turn on.
func (q *SendQueue) Leave(place *Place) {
	q.places = slices.DeleteFunc(q.places, func(other *Place) bool { return other == place })
	q.loop.WakeCallers()
	q.passTurnOn()
}

// Receivers returns those at which any send that has a place waits for room.
func (q *SendQueue) Receivers() (all members.Set) {
	for _, place := range q.places {
		all = all.Union(place.Receivers)
	}
	return all
}

// hasCompetitor reports whether a send that has a place waits for any of receivers.
// The sends that wait for no receiver in particular compete with each other.
func (q *SendQueue) hasCompetitor(receivers members.Set) bool {
	return slices.ContainsFunc(q.places, func(place *Place) bool {
		return place.Receivers == receivers || place.Receivers.Meets(receivers)
	})
}

func (q *SendQueue) sleepUntilTurn(ctx context.Context, receivers members.Set) error {
	s := q.takeSleeper()
	defer func() { q.spare = append(q.spare, s) }()
	s.receivers = receivers
	s.hasTurn = false
	q.sleepers = append(q.sleepers, s)

	var cancelled error
	for !s.hasTurn && cancelled == nil && q.hasCompetitor(receivers) {
		cancelled = q.loop.park(ctx, s.parker, q.loop.host.Now()+lookEvery, offSockets)
	}
	if s.hasTurn {
		return nil
	}

	q.sleepers = slices.DeleteFunc(q.sleepers, func(other *sleeper) bool { return other == s })
	if cancelled != nil {
		return q.loop.peer.Explain(cancelled)
	}
	q.turns++
	return nil
}

func (q *SendQueue) takeSleeper() *sleeper {
	last := len(q.spare) - 1
	if last < 0 {
		return &sleeper{parker: q.loop.host.NewParker()}
	}
	s := q.spare[last]
	q.spare = q.spare[:last]
	return s
}

// passTurnOn wakes the oldest sleeper. A turn beyond the bound goes only to a sleeper that now has no competitor.
func (q *SendQueue) passTurnOn() {
	isWithinBound := q.turns <= mostTurns
	i := slices.IndexFunc(q.sleepers, func(s *sleeper) bool { return isWithinBound || !q.hasCompetitor(s.receivers) })
	if i < 0 {
		q.turns--
		return
	}
	next := q.sleepers[i]

	// The sleeper is usually the first of very many, so the gap is closed from the front.
	copy(q.sleepers[1:], q.sleepers[:i])
	q.sleepers = q.sleepers[1:]

	next.hasTurn = true
	next.parker.Wake()
}
