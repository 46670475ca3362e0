package ledger

import (
	"bytes"
	"fmt"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/link"
	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// The ledger's records, all on the control lane. Kinds from FirstFree on are left to others.
const (
	recordRequest byte = iota + 1
	recordAppend
	recordHolds
	recordCommit
	recordSnapshot
	recordVote
	recordInstall
	recordInstalled
	recordPing
	FirstFree byte = 16
)

type entryKind byte

// All but entryPlain may change who is steward, so nothing is numbered after one until it is applied.
const (
	entryPlain entryKind = iota + 1
	entryBarrier
	entryAdmit
	entryLeave
	entryRemove
)

type entry struct {
	kind    entryKind
	origin  members.Number // 0 for admissions and removals
	request uint64
	payload []byte
}

func (e entry) encode(w *wire.Buffer) {
	w.Byte(byte(e.kind))
	w.Uint(uint64(e.origin))
	w.Uint(e.request)
	w.Bytes(e.payload)
}

func decodeEntry(r *wire.Reader) entry {
	return entry{entryKind(r.Byte()), members.Number(r.Uint()), r.Uint(), bytes.Clone(r.Bytes())}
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
	w.Bool(m.Voter)
	w.Uint(m.lastRequest)
}

// DecodeMember reads what Member.Encode wrote.
func DecodeMember(r *wire.Reader) *Member {
	return &Member{
		Applicant: DecodeApplicant(r), Number: members.Number(r.Uint()), Slot: members.Slot(r.Byte()),
		Voter: r.Bool(), lastRequest: r.Uint(),
	}
}

// send writes a record to each receiver apart, so that one which is silent holds up no other.
func (g *Ledger) send(to members.Set, kind byte, size int, write func(*wire.Buffer)) {
	const fields = 40
	for slot := range to.Common(g.link.Present()).All() {
		write(g.link.Begin(link.Control, members.Of(slot), kind, size+fields))
		g.link.End()
	}
}

func (g *Ledger) sendNumber(to members.Set, kind byte, number uint64) {
	g.send(to, kind, 0, func(w *wire.Buffer) { w.Uint(number) })
}

func (g *Ledger) ping(to members.Set) { g.sendNumber(to, recordPing, 0) }

func (g *Ledger) end() uint64 { return g.position + uint64(len(g.pending)) }

// Receive handles a record whose kind is below FirstFree.
func (g *Ledger) Receive(slot members.Slot, kind byte, r *wire.Reader) {
	from := g.bySlot[slot]
	if g.Ended != nil || from == nil || g.ready == (kind == recordSnapshot) {
		return
	}
	switch kind {
	case recordRequest:
		if e := decodeEntry(r); r.OK() && e.origin == from.Number && (g.Steward() == g.Self || !g.change.cut.Empty()) {
			g.steward.queue = append(g.steward.queue, e)
		}
	case recordAppend:
		if index, e := r.Uint(), decodeEntry(r); r.OK() && from == g.Steward() && index == g.end()+1 {
			g.pending = append(g.pending, e)
			g.owesHolds = from
		}
	case recordHolds:
		g.steward.holds[slot] = max(g.steward.holds[slot], r.Uint())
	case recordCommit:
		g.AdvanceTo(r.Uint())
	case recordSnapshot:
		if err := g.restore(r); err != nil {
			g.End(fmt.Errorf("cannot read the execution's state: %w", err))
		}
	case recordPing:
		if from == g.Steward() {
			g.watch.prompted, g.watch.due = true, 0
		}
	case recordVote:
		g.onVote(from, r)
	case recordInstall:
		g.onInstall(from, r)
	case recordInstalled:
		if r.Uint() == g.change.installs {
			g.change.installed = g.change.installed.With(slot)
		}
	}
}

// Acknowledge tells the steward how far the log is held. Call it after each message.
func (g *Ledger) Acknowledge() {
	if steward := g.owesHolds; steward != nil {
		g.owesHolds = nil
		g.sendNumber(members.Of(steward.Slot), recordHolds, g.end())
	}
}

func (g *Ledger) snapshot(w *wire.Buffer) {
	w.Uint(g.position)
	w.Bool(g.alone)
	w.Len(len(g.members))
	for _, m := range g.members {
		m.Encode(w)
	}
	g.app.Snapshot(w)
}

func (g *Ledger) restore(r *wire.Reader) error {
	g.position, g.alone = r.Uint(), r.Bool()
	g.link.Position = g.position
	steward := g.members[0]
	g.members = nil
	for range r.Count() {
		switch m := DecodeMember(r); {
		case !r.OK():
		case m.Number == steward.Number:
			*steward = *m
			g.members = append(g.members, steward)
		case m.Number == g.Self.Number:
			g.add(g.Self)
		default:
			g.add(m)
		}
	}
	if err := g.app.Restore(r); err != nil {
		return err
	}
	g.ready = r.OK()
	return r.Err()
}
