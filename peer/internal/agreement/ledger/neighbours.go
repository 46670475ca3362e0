package ledger

import (
	"cmp"
	"slices"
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
func (g *Ledger) byRank() []*Member {
	ranked := slices.Clone(g.members)
	slices.SortStableFunc(ranked, func(a, b *Member) int { return cmp.Compare(b.Role, a.Role) })
	return ranked
}

func (g *Ledger) watchNeighbours() {
	ranked := g.byRank()
	own := slices.Index(ranked, g.Self)
	watchAll := len(ranked) <= smallExecution || own < hubs
	for place, m := range ranked {
		near := own-reach <= place && place <= own+reach
		if m != g.Self {
			g.setWatched(m, watchAll || near || place < hubs)
		}
	}
}

func (g *Ledger) setWatched(m *Member, watched bool) {
	if m.watched != watched {
		m.watched = watched
		g.app.Watch(m, watched)
	}
}
