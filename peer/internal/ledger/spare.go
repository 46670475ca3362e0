package ledger

// CanSpare reports whether the other members would be a quorum without m.
func (g *Ledger) CanSpare(m *Member) bool {
	return g.isQuorum(g.link.Present().With(g.Self.Slot).Without(m.Slot))
}
