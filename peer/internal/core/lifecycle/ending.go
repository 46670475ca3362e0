package lifecycle

import (
	"errors"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

const (
	// lingerTime bounds how long the last entry of a ledger that has ended is repeated for the others.
	lingerTime = time.Second
	// mostFormer bounds the ended memberships that a peer remembers.
	mostFormer = 64
)

// formerMembership is what a peer tells those that write to a membership which has ended.
type formerMembership struct {
	execution, attempt uint64
	// spared are the members that this peer had not voted against when it ended.
	spared []host.ID
}

// windDown takes a membership whose ledger has ended through lingering, and then closes it.
func (ms *Memberships) windDown(m *membership) {
	if m.lingerUntil == 0 {
		ms.beginToLinger(m)
	}

	owesRecords := m.endedInOrder() && !m.Link.Owed().Empty()
	if owesRecords && ms.loop.PumpedAt() < m.lingerUntil {
		return
	}
	ms.close(m)
}

// endedInOrder reports whether all members know of the end, or will once they have this peer's last records.
func (m *membership) endedInOrder() bool {
	cause := m.Ledger.Ended()
	return errors.Is(cause, ledger.ErrLeft) || errors.Is(cause, ledger.ErrDestroyed) || errors.Is(cause, ledger.ErrYielded)
}

func (ms *Memberships) beginToLinger(m *membership) {
	m.lingerUntil = ms.host.Now() + lingerTime
	m.Stop()

	cause := m.Ledger.Ended()
	switch {
	case m.Execution == ms.federate.joined:
		ms.loseConnection(m.listing.Name, cause)
	case m.kept && errors.Is(cause, ledger.ErrRemoved):
		ms.host.Go(func() { ms.keepAgain(m.listing) })
	case m.kept && errors.Is(cause, wire.ErrIncompatible):
		ms.shared.Log.Warn("this peer no longer keeps a federation", "federation", m.listing.Name, "cause", cause)
	}
}

func (ms *Memberships) close(m *membership) {
	m.Close()
	ms.index.remove(m)
	ms.releaseName(m.listing.Name)

	former := formerMembership{execution: m.listing.ID, attempt: m.Ledger.Self.Attempt}
	for _, other := range m.Ledger.Members() {
		if other == m.Ledger.Self {
			continue
		}
		if m.Ledger.NeverOpposed(other) {
			former.spared = append(former.spared, other.ID)
		}
		// The execution may go on at that peer, so its name is not known to be free.
		if !m.endedInOrder() && !m.Ledger.HasEnded(other) {
			ms.directory.Remember(m.listing.Name, other.ID, other.Addr)
		}
		// The others would not learn of this end until they next wrote to this peer.
		if errors.Is(m.Ledger.Ended(), wire.ErrIncompatible) {
			ms.sendAbsence(ms.book.Get(other.ID), former)
		}
		ms.forgetPeer(m, other.ID)
	}
	ms.remember(former)
	ms.countPartners()
}

func (ms *Memberships) remember(former formerMembership) {
	excess := max(len(ms.former)-mostFormer, 0)
	ms.former = append(ms.former[excess:], former)
}

// stopLingeringFor gives up on the acknowledgements of a member that has ended too.
func (m *membership) stopLingeringFor(other *ledger.Member) { m.Link.Remove(other.Slot) }
