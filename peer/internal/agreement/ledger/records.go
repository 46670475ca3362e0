package ledger

import (
	"bytes"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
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
	recordPulse
	FirstFree byte = 16
)

type entryKind byte

// The first four kinds are those of Effect.
const (
	entryPlain entryKind = iota + 1
	entryVoter
	entryTool
	entryRetire
	entryAdmit
	entryLeave
	entryRemove
)

type entry struct {
	kind    entryKind
	origin  members.Number // 0 for admissions and removals
	request uint64
	payload []byte

	// heldAt is when this member came to hold an admission. It is not sent.
	heldAt stamp
}

func (e entry) encode(w *wire.Buffer) {
	w.Byte(byte(e.kind))
	w.Uint(uint64(e.origin))
	w.Uint(e.request)
	w.Bytes(e.payload)
}

func decodeEntry(r *wire.Reader) entry {
	return entry{kind: entryKind(r.Byte()), origin: members.Number(r.Uint()), request: r.Uint(), payload: bytes.Clone(r.Bytes())}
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

// hold adds an entry to the end of the log.
func (g *Ledger) hold(e entry) {
	if e.kind == entryAdmit {
		e.heldAt = g.stamp()
	}
	g.pending = append(g.pending, e)
	g.noteHeld(&e, g.end())
}

// noteHeld does what must not wait until an entry is applied.
func (g *Ledger) noteHeld(e *entry, index uint64) {
	switch e.kind {
	case entryVoter, entryTool:
		g.joins = append(g.joins, index)
	case entryLeave:
		// Those that have applied the leave no longer mind what the leaver takes for their end, so its promises cannot be relied on.
		leaver := g.ByNumber(e.origin)
		if leaver != nil {
			g.inheritPromises(leaver)
		}
	}
}

// replacePending takes another member's word for the entries that are not applied.
func (g *Ledger) replacePending(log []entry) {
	g.pending = log
	g.joins = nil
	for i := range log {
		g.noteHeld(&log[i], g.position+uint64(i)+1)
	}
}

func (g *Ledger) end() uint64 { return g.position + uint64(len(g.pending)) }

// preparedEnd is how far the log could be applied without slow work.
func (g *Ledger) preparedEnd() uint64 {
	g.joins = slices.DeleteFunc(g.joins, func(index uint64) bool { return index <= g.position })
	for _, index := range g.joins {
		if !g.app.PrepareEntry(g.pending[index-g.position-1].payload) {
			return index - 1
		}
	}
	return g.end()
}

// Receive handles a record whose kind is below FirstFree.
func (g *Ledger) Receive(slot members.Slot, kind byte, r *wire.Reader) {
	from := g.bySlot[slot]
	if g.Ended != nil || from == nil || g.seated == (kind == recordSnapshot) {
		return
	}
	switch kind {
	case recordRequest:
		e := decodeEntry(r)
		if r.OK() && e.origin == from.Number && (g.Steward() == g.Self || !g.change.cut.Empty()) {
			g.steward.queue = append(g.steward.queue, e)
		}
	case recordAppend:
		index := r.Uint()
		e := decodeEntry(r)
		if r.OK() && from == g.Steward() && index == g.end()+1 {
			g.hold(e)
			g.owesHolds = from
		}
	case recordHolds:
		g.steward.holds[slot] = max(g.steward.holds[slot], r.Uint())
	case recordCommit:
		g.AdvanceTo(r.Uint())
	case recordSnapshot:
		g.onSnapshot(r)
	case recordPulse:
		g.onPulse(from, r)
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
	steward := g.owesHolds
	if steward == nil || !g.Running() {
		return
	}
	held := g.preparedEnd()
	if held == g.end() {
		g.owesHolds = nil
	}
	g.sendNumber(members.Of(steward.Slot), recordHolds, held)
}
