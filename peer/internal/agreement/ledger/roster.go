package ledger

import (
	"net/netip"
	"slices"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// Members returns the members, oldest first.
func (l *Ledger) Members() []*Member { return l.members }

// At returns the member at slot, or nil.
func (l *Ledger) At(slot members.Slot) *Member { return l.bySlot[slot] }

// ByID returns the member that a peer is, or nil.
func (l *Ledger) ByID(id host.ID) *Member {
	index := slices.IndexFunc(l.members, func(m *Member) bool { return m.ID == id })
	if index < 0 {
		return nil
	}
	return l.members[index]
}

// ByNumber returns the member with that number, or nil.
func (l *Ledger) ByNumber(number members.Number) *Member {
	// Numbers are given out in rising order, so the oldest member has the lowest.
	index, found := slices.BinarySearchFunc(l.members, number, func(m *Member, n members.Number) int { return int(m.Number) - int(n) })
	if !found {
		return nil
	}
	return l.members[index]
}

// Former reports whether a number was that of a member, which is one no more.
func (l *Ledger) Former(number members.Number) bool {
	return l.knowsMembers && number <= l.lastNumber && l.ByNumber(number) == nil
}

// Steward returns the member that orders the entries. That is the first in rank of those that are not cut off.
func (l *Ledger) Steward() *Member { return l.firstInRank(l.change.cut) }

// formerSteward returns the member that was steward before any was cut off.
func (l *Ledger) formerSteward() *Member { return l.firstInRank(members.Set{}) }

// firstInRank returns the oldest of the members with the highest role, leaving out the given ones.
func (l *Ledger) firstInRank(except members.Set) *Member {
	var first *Member
	for _, m := range l.members {
		if except.Has(m.Slot) {
			continue
		}
		if m.role == Voter {
			return m
		}
		if first == nil || m.role > first.role {
			first = m
		}
	}
	return first
}

// others returns every member but this one, cut off or not.
func (l *Ledger) others() members.Set { return l.link.Present().Union(l.change.cut) }

// side returns this member and all others that are not cut off.
func (l *Ledger) side() members.Set { return l.link.Present().With(l.Self.Slot) }

// sideWithout returns this member and all others that are neither cut off nor absent.
func (l *Ledger) sideWithout(absent members.Set) members.Set {
	return l.link.Present().Minus(absent).With(l.Self.Slot)
}

// list returns the members of a set, oldest first.
func (l *Ledger) list(set members.Set) []*Member {
	if set.Empty() {
		return nil
	}
	var list []*Member
	for _, m := range l.members {
		if set.Has(m.Slot) {
			list = append(list, m)
		}
	}
	return list
}

// filter returns the members of a set that match.
func (l *Ledger) filter(set members.Set, matches func(*Member) bool) members.Set {
	var matching members.Set
	for slot := range set.All() {
		if matches(l.bySlot[slot]) {
			matching = matching.With(slot)
		}
	}
	return matching
}

// anyOf reports whether some member of a set matches.
func (l *Ledger) anyOf(set members.Set, matches func(*Member) bool) bool {
	return !l.filter(set, matches).Empty()
}

// numbersOf returns the numbers of a set's members. Records name members in that way, because slots are reused.
func (l *Ledger) numbersOf(set members.Set) []members.Number {
	var numbers []members.Number
	for _, m := range l.list(set) {
		numbers = append(numbers, m.Number)
	}
	return numbers
}

// setOf returns the members that have the given numbers. It leaves out numbers that no member has.
func (l *Ledger) setOf(numbers []members.Number) members.Set {
	var set members.Set
	for _, number := range numbers {
		m := l.ByNumber(number)
		if m != nil {
			set = set.With(m.Slot)
		}
	}
	return set
}

// add makes m a member. It is known to have made its first promise to this peer no earlier than promised.
func (l *Ledger) add(m *Member, promised stamp) {
	l.members = append(l.members, m)
	l.bySlot[m.Slot] = m
	l.lastNumber = max(l.lastNumber, m.Number)
	if m == l.Self {
		return
	}

	m.lease.promised = l.host.Now()
	m.lease.confirmed = promised
	earlier := l.app.Met(m)
	l.catchUpOn(m, earlier)
	l.link.Add(m.Peer())
}

// drop forgets a member that has left or was removed.
func (l *Ledger) drop(m *Member) {
	// A caller may still be going through the old slice.
	l.members = slices.DeleteFunc(slices.Clone(l.members), func(other *Member) bool { return other == m })
	l.bySlot[m.Slot] = nil
	l.change.forget(m.Slot)
	l.steward.forget(m.Slot)
	l.detector.forget(m.Slot)
	l.inheritPromises(m)
	l.link.Remove(m.Slot)
	l.setWatched(m, false)
	l.app.Parted(m)
}

// Move records a member's new address.
func (l *Ledger) Move(m *Member, addr netip.AddrPort) {
	m.Addr = addr
	l.link.Move(m.Slot, addr)
}
