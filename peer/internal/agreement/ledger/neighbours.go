package ledger

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// A watch connection from everyone to everyone would not scale. In an execution of more than
// smallExecution members, those next to each other in rank watch each other, up to reach places
// away. The first few in rank, the hubs, watch everyone and are watched by everyone.
const (
	smallExecution = 8
	reach          = 2
	hubs           = 2
)

// byRank returns the members in the order in which they would become steward.
func (l *Ledger) byRank() []*Member {
	ranked := slices.Clone(l.members)
	slices.SortStableFunc(ranked, func(a, b *Member) int { return cmp.Compare(b.role, a.role) })
	return ranked
}

func (l *Ledger) watchNeighbours() {
	ranked := l.byRank()
	ownPlace := slices.Index(ranked, l.Self)
	watchesAll := len(ranked) <= smallExecution || ownPlace < hubs
	for place, m := range ranked {
		if m == l.Self {
			continue
		}
		isNear := ownPlace-reach <= place && place <= ownPlace+reach
		isHub := place < hubs
		l.setWatched(m, watchesAll || isNear || isHub)
	}
}

func (l *Ledger) setWatched(m *Member, watched bool) {
	if m.watched != watched {
		m.watched = watched
		l.app.Watch(m, watched)
	}
}

// actingHubs returns the first few in rank that are neither missing nor cut off.
func (l *Ledger) actingHubs() members.Set {
	absent := l.detector.missing.Union(l.change.cut)
	var acting members.Set
	for range hubs {
		next := l.firstInRank(absent.Union(acting))
		if next != nil {
			acting = acting.With(next.Slot)
		}
	}
	return acting
}
