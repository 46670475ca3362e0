package gossip

import (
	"fmt"
	"net/netip"
)

// Kind says what an Event reports.
type Kind uint8

// The kinds of Event.
const (
	// Found reports a peer of this domain, one that is back after Suspected, or one that has a new address.
	Found Kind = iota + 1
	// Settled reports that the peers which are running have had time to be found. It comes again after Blind or Moved.
	Settled
	// Suspected reports that a peer stopped answering or left. It may be wrong.
	Suspected
	// Gone reports proof that a watched peer has ended.
	Gone
	// Blind reports that this peer cannot look for others, for the given Reason, until Settled.
	Blind
	// Moved reports that this peer has followed a change of its network, and now has the data address Addr.
	Moved
)

// String returns the name of the kind.
func (k Kind) String() string {
	if k < Found || k > Moved {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return [...]string{"Found", "Settled", "Suspected", "Gone", "Blind", "Moved"}[k-Found]
}

// Event is news about another peer.
type Event struct {
	Kind Kind
	// ID is the peer's identity; zero for Settled.
	ID uint64
	// Addr is the peer's advertised data address. Only Found and Moved set it.
	Addr netip.AddrPort
	// Reason is set by Blind. It names the cause and, after a semicolon, its remedy.
	Reason string
}
