package ledger

import (
	"errors"
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// Config is what a ledger is made of.
type Config struct {
	Host  Host
	Link  *link.Link
	App   App
	Stats *Stats
	// Outage is how long this member holds on without a quorum.
	Outage time.Duration
}

// App is the state that the log drives.
type App interface {
	// Apply acts on an entry, alike at every member. Its error goes to the entry's Request.
	Apply(origin *Member, payload []byte) error
	// Endorse lets the steward add to a join before it goes in the log. If caughtUp, every entry in the log is applied.
	// If the App is not ready, the join and the requests behind it wait, and it is asked again at the next step.
	Endorse(payload []byte, caughtUp bool) (endorsed []byte, ready bool)
	// PrepareEntry and PrepareSnapshot report whether Apply or Restore would be quick. If not,
	// they start the slow part elsewhere, and are asked again after Ledger.Prepared.
	PrepareEntry(payload []byte) bool
	PrepareSnapshot(state []byte) bool
	// Report says what this member knows of lost ones, once it has stopped reading from them.
	Report(lost []*Member) []byte
	// Merge makes one account of the survivors' reports.
	Merge(reports [][]byte) []byte
	// Lost acts on the removal of a member, given that account.
	Lost(m *Member, account []byte)
	// Met is called when another peer becomes a member.
	// It returns the latest notes, resets and aborts that the host has reported of that peer.
	Met(m *Member) (earlier []host.Event)
	// Parted is called when another peer is a member no more.
	Parted(m *Member)
	// Watch starts or ends the watch connection to a member.
	Watch(m *Member, watched bool)
	// HoldingOn is told when this member begins and ceases to wait for a quorum.
	HoldingOn(holding bool)
	// Welcome is called at the steward when a member is admitted, before its snapshot is sent.
	Welcome(m *Member)
	// Snapshot writes the state for a new member, and Restore reads it there.
	Snapshot(w *wire.Buffer)
	Restore(r *wire.Reader) error
}

// Host is the part of a host.Host that a ledger uses.
type Host interface {
	Now() time.Duration
	Slept() time.Duration
	Rewatch(id host.ID)
	Probe(id host.ID, addr netip.AddrPort)
	Post(id host.ID, note host.Note)
}

// Stats counts what a ledger did.
type Stats struct {
	// Entries counts the entries that were applied, and ViewChanges those of them that removed members.
	Entries, ViewChanges uint64
	// Takeovers counts the times that this member took the place of a lost federate as steward.
	Takeovers uint64
}

// These errors say why a ledger has ended.
var (
	ErrLeft       = errors.New("this peer left the execution")
	ErrDestroyed  = errors.New("the execution was destroyed")
	ErrYielded    = errors.New("the execution gave way to another of its name")
	ErrRemoved    = errors.New("the other peers removed this one")
	ErrNoQuorum   = errors.New("too few of the other peers answer")
	ErrOutOfTouch = errors.New("this peer was out of touch, and those that may have removed it have ended")
)
