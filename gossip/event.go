package gossip

import (
	"fmt"
	"net/netip"
)

// Kind says what an Event reports.
type Kind uint8

// The kinds of Event.
const (
	// Found reports a peer of this domain, or one that is back after Suspected.
	Found Kind = iota + 1
	// Settled comes once, when the peers that were running at the start have had time to be found.
	Settled
	// Suspected reports that a peer stopped answering or left. It may be wrong.
	Suspected
	// Gone reports proof that a watched peer has ended.
	Gone
)

// String returns the name of the kind.
func (k Kind) String() string {
	if k < Found || k > Gone {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return [...]string{"Found", "Settled", "Suspected", "Gone"}[k-Found]
}

// Event is news about another peer.
type Event struct {
	Kind Kind
	// ID is the peer's identity; zero for Settled.
	ID uint64
	// Addr is the peer's advertised data address. Only Found sets it.
	Addr netip.AddrPort
}
