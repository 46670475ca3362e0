package ledger

import (
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// keeperGrace bounds the grace of a member that is no federate. Every entry waits for
// it as for any member, and it loses nothing by a removal, since it can simply enter again.
const keeperGrace = 2 * time.Second

// Applicant is a peer that wants to be a member.
type Applicant struct {
	ID   host.ID
	Addr netip.AddrPort
	// Attempt tells one membership of a peer from the next.
	Attempt                     uint64
	Grace                       time.Duration
	DatagramSize, ReceiveBuffer int
}

// Role is a member's standing. A higher role comes first for the office of steward.
type Role byte

// The roles.
const (
	// Keeper is a member that is no federate: it created the execution, has resigned, or is about to join.
	Keeper Role = iota
	// Tool is a federate without a vote.
	Tool
	// Voter is a federate that counts in a quorum.
	Voter
)

// Member is a peer that holds the log.
type Member struct {
	Applicant
	Number members.Number
	Slot   members.Slot
	// Role is changed only by App.Apply, in an entry of this member that is not Plain.
	Role Role

	lastRequest uint64

	// The rest is what this peer alone knows of the member.
	lease   lease
	notes   notes
	aborts  aborts
	silence silence
	watched bool
}

// Peer describes m to a link.
func (m *Member) Peer() link.Peer {
	return link.Peer{Slot: m.Slot, Number: m.Number, Addr: m.Addr, DatagramSize: m.DatagramSize, ReceiveBuffer: m.ReceiveBuffer}
}

// newcomer reports whether m was admitted and has yet to get an entry applied.
func (m *Member) newcomer() bool { return m.lastRequest == 0 && m.Number > 1 }

// grace is how long m may be silent.
func (m *Member) grace() time.Duration {
	if m.Role == Keeper {
		return min(m.Grace, keeperGrace)
	}
	return m.Grace
}

// Encode writes a.
func (a Applicant) Encode(w *wire.Buffer) {
	w.Fixed(uint64(a.ID))
	w.Addr(a.Addr)
	w.Fixed(a.Attempt)
	w.Uint(uint64(a.Grace))
	w.Len(a.DatagramSize)
	w.Len(a.ReceiveBuffer)
}

// DecodeApplicant reads what Applicant.Encode wrote.
func DecodeApplicant(r *wire.Reader) Applicant {
	const smallestDatagram = 512
	a := Applicant{host.ID(r.Fixed()), r.Addr(), r.Fixed(), time.Duration(r.Uint()), int(r.Uint()), int(r.Uint())}
	if a.DatagramSize < smallestDatagram || a.Grace <= 0 {
		r.Fail()
	}
	return a
}

// Encode writes m.
func (m *Member) Encode(w *wire.Buffer) {
	m.Applicant.Encode(w)
	w.Uint(uint64(m.Number))
	w.Byte(byte(m.Slot))
	w.Byte(byte(m.Role))
	w.Uint(m.lastRequest)
}

// DecodeMember reads what Member.Encode wrote.
func DecodeMember(r *wire.Reader) *Member {
	return &Member{
		Applicant: DecodeApplicant(r), Number: members.Number(r.Uint()), Slot: members.Slot(r.Byte()),
		Role: Role(r.Byte()), lastRequest: r.Uint(),
	}
}
