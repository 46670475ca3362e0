package ledger

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/members"
)

// CanSpare reports whether the other members would be a quorum without m.
func (g *Ledger) CanSpare(m *Member) bool {
	return g.isQuorum(g.link.Present().With(g.Self.Slot).Without(m.Slot))
}

// isQuorum reports whether no other side could carry on beside these members. A barrier
// that is held but not applied may have been applied over there, so it must hold either way.
func (g *Ledger) isQuorum(side members.Set) bool {
	if g.alone {
		return true
	}
	// Newcomers may have been removed, and the rest replaced, before their snapshots came.
	if !slices.ContainsFunc(g.those(side), func(m *Member) bool { return !m.newcomer() }) {
		return false
	}
	for _, e := range g.pending {
		if (e.kind == entryBarrier || e.kind == entryLeave) && !g.isMajority(side, e) {
			return false
		}
	}
	return g.isMajority(side, entry{})
}

// isMajority reports whether side has every voter that is not gone, or else more than half of all
// the voters, or half and the tieBreaker, supposing that the entry took effect. With no voter, every
// member counts. Beside a silent voter the gone ones count too: together they may have removed this side.
func (g *Ledger) isMajority(side members.Set, supposed entry) bool {
	var voters, everyone []*Member
	for _, m := range g.members {
		changed := m.Number == supposed.origin
		if changed && supposed.kind == entryLeave {
			continue
		}
		if everyone = append(everyone, m); m.Voter != changed {
			voters = append(voters, m)
		}
	}
	if !slices.ContainsFunc(voters, func(m *Member) bool { return !g.change.gone.Has(m.Slot) }) {
		voters = slices.DeleteFunc(everyone, func(m *Member) bool { return g.change.gone.Has(m.Slot) })
	}
	count, gone := 0, 0
	for _, m := range voters {
		if side.Has(m.Slot) {
			count++
		} else if g.change.gone.Has(m.Slot) {
			gone++
		}
	}
	return count+gone == len(voters) || 2*count > len(voters) || 2*count == len(voters) && side.Has(tieBreaker(voters).Slot)
}

// tieBreaker returns the oldest of the voters with the shortest grace. One with a longer grace may sit in a
// debugger and be killed there. The rest can then carry on, since it cannot have removed them by itself.
func tieBreaker(voters []*Member) *Member {
	return slices.MinFunc(voters, func(a, b *Member) int { return cmp.Compare(a.Grace, b.Grace) })
}
