// Package ledger keeps the ordered log of one execution, and with it who the members are.
// It knows no HLA: entries are opaque to it.
//
// Invariant: an entry is applied only once every member that is not cut off holds it.
// So all members apply the same entries in the same order, any survivor's log has all
// that was ever applied, and a position named by any member is safe to advance to.
package ledger

import (
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/link"
	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// Applicant is a peer that wants to be a member.
type Applicant struct {
	ID   host.ID
	Addr netip.AddrPort
	// Attempt tells one membership of a peer from the next.
	Attempt                     uint64
	Grace                       time.Duration
	DatagramSize, ReceiveBuffer int
}

// Member is a peer that holds the log.
type Member struct {
	Applicant
	Number members.Number
	Slot   members.Slot
	// Voter marks the members that count in a quorum. The others only keep the log.
	// Only App.Apply may change it, and only in a barrier entry of this member.
	Voter bool

	lastRequest uint64
	suspected   bool
}

// Peer describes m to a link.
func (m *Member) Peer() link.Peer {
	return link.Peer{Slot: m.Slot, Number: m.Number, Addr: m.Addr, DatagramSize: m.DatagramSize, ReceiveBuffer: m.ReceiveBuffer}
}

// App is the state that the log drives.
type App interface {
	// Apply acts on an entry, alike at every member. Its error goes to the entry's Request.
	Apply(origin *Member, payload []byte) error
	// Report says what this member knows of lost ones, once it has stopped reading from them.
	Report(lost []*Member) []byte
	// Merge makes one account of the survivors' reports.
	Merge(reports [][]byte) []byte
	// Lost acts on the removal of a member, given that account.
	Lost(m *Member, account []byte)
	// Met and Parted bracket the membership of every other peer.
	Met(m *Member)
	Parted(m *Member)
	// Welcome is called at the steward when a member is admitted, before its snapshot is sent.
	Welcome(m *Member)
	// Snapshot writes the state for a new member, and Restore reads it there.
	Snapshot(w *wire.Buffer)
	Restore(r *wire.Reader) error
}

// Why a ledger ends.
var (
	ErrLeft      = errors.New("this peer left the execution")
	ErrDestroyed = errors.New("the execution was destroyed")
	ErrRemoved   = errors.New("the other peers removed this one")
	ErrNoQuorum  = errors.New("too few of the other peers answer")
)

// Request is an entry that this member proposed.
type Request struct {
	// Done says that the entry was applied here, with the result Err, or that the ledger ended.
	Done bool
	Err  error

	entry entry
	fence link.Mark
	begun uint64
}

// Errands are what others send on a member's behalf. Its requests wait for those begun before them.
type Errands interface {
	// Begun counts them, and Finished reports whether the first count of them are over.
	Begun() uint64
	Finished(count uint64) bool
}

// Stats counts what a ledger did.
type Stats struct{ Entries, ViewChanges, Takeovers uint64 }

// Ledger is one member's copy of the log.
type Ledger struct {
	// Self is this member.
	Self *Member
	// Ended is why this peer is a member no more, or nil.
	Ended error
	// Errands may be nil.
	Errands Errands

	app   App
	link  *link.Link
	stats *Stats
	// alone lets each side of a partition carry on.
	alone bool

	members    []*Member // oldest first
	bySlot     [members.Max]*Member
	lastNumber members.Number
	position   uint64
	pending    []entry // held but not yet applied
	ready      bool    // false until the snapshot has come
	owesHolds  *Member

	requests []*Request
	sent     int // how many of them the present steward has been sent
	proposed uint64

	steward stewardship
	change  viewChange
	watch   watch
}

// Found returns the ledger of a new execution, whose only member is self.
func Found(self Applicant, alone bool, l *link.Link, app App, stats *Stats) *Ledger {
	g := &Ledger{Self: &Member{Applicant: self, Number: 1}, app: app, link: l, stats: stats, alone: alone, ready: true}
	g.add(g.Self)
	return g
}

// Enter returns the ledger of a member that steward has admitted. It is Ready once the snapshot has come.
func Enter(self, steward *Member, l *link.Link, app App, stats *Stats) *Ledger {
	g := &Ledger{Self: self, app: app, link: l, stats: stats}
	g.add(steward)
	g.ping(members.Of(steward.Slot)) // its snapshot may have come too soon
	return g
}

// Ready reports whether this member has the log's state.
func (g *Ledger) Ready() bool { return g.ready }

// Running reports whether this member is Ready, and has not Ended.
func (g *Ledger) Running() bool { return g.ready && g.Ended == nil }

// Position returns how many entries have been applied.
func (g *Ledger) Position() uint64 { return g.position }

// Members returns the members, oldest first.
func (g *Ledger) Members() []*Member { return g.members }

// At returns the member at slot, or nil.
func (g *Ledger) At(slot members.Slot) *Member { return g.bySlot[slot] }

// ByID returns the member that a peer is, or nil.
func (g *Ledger) ByID(id host.ID) *Member {
	return g.find(func(m *Member) bool { return m.ID == id })
}

// ByNumber returns a member, or nil.
func (g *Ledger) ByNumber(n members.Number) *Member {
	return g.find(func(m *Member) bool { return m.Number == n })
}

func (g *Ledger) find(match func(*Member) bool) *Member {
	if i := slices.IndexFunc(g.members, match); i >= 0 {
		return g.members[i]
	}
	return nil
}

// Former reports whether n was a member and is one no more.
func (g *Ledger) Former(n members.Number) bool {
	return g.ready && n <= g.lastNumber && g.ByNumber(n) == nil
}

// Steward returns the member that numbers the entries: the oldest voter that is
// not cut off, or else the oldest such member.
func (g *Ledger) Steward() *Member {
	if m := g.find(func(m *Member) bool { return m.Voter && !g.change.cut.Has(m.Slot) }); m != nil {
		return m
	}
	return g.find(func(m *Member) bool { return !g.change.cut.Has(m.Slot) })
}

func (g *Ledger) add(m *Member) {
	g.members, g.bySlot[m.Slot], g.lastNumber = append(g.members, m), m, max(g.lastNumber, m.Number)
	if m != g.Self {
		g.link.Add(m.Peer())
		g.app.Met(m)
	}
}

func (g *Ledger) drop(m *Member) {
	g.members, g.bySlot[m.Slot] = slices.DeleteFunc(slices.Clone(g.members), func(o *Member) bool { return o == m }), nil
	g.change.forget(m.Slot)
	g.steward.holds[m.Slot], g.steward.numbered[m.Slot] = 0, 0
	g.link.Remove(m.Slot)
	g.app.Parted(m)
}

// Propose asks for an entry. It waits for the acknowledgement of what this member sent
// before, so that causes come before effects. A barrier may change the member's vote or End the ledger.
func (g *Ledger) Propose(payload []byte, barrier bool) *Request {
	kind := entryPlain
	if barrier {
		kind = entryBarrier
	}
	return g.request(kind, payload)
}

// Leave asks that this member, which must not be a voter, be one no more.
func (g *Ledger) Leave() *Request { return g.request(entryLeave, nil) }

func (g *Ledger) request(kind entryKind, payload []byte) *Request {
	if g.Ended != nil {
		return &Request{Done: true, Err: g.Ended}
	}
	g.proposed++
	r := &Request{entry: entry{kind, g.Self.Number, g.proposed, payload}, fence: g.link.Mark()}
	if g.Errands != nil {
		r.begun = g.Errands.Begun()
	}
	g.requests = append(g.requests, r)
	return r
}

func (g *Ledger) passed(r *Request) bool {
	return g.link.Acknowledged(r.fence) && (r.begun == 0 || g.Errands.Finished(r.begun))
}

// Open returns how many of this member's requests are not yet applied.
func (g *Ledger) Open() int { return len(g.requests) }

// End stops the ledger here, and fails the open requests with cause.
func (g *Ledger) End(cause error) {
	if g.Ended != nil {
		return
	}
	g.Ended = cause
	for _, r := range g.requests {
		r.Done, r.Err = true, cause
	}
	g.requests, g.sent = nil, 0
}

// Settle sends the requests whose fence is passed, and does the steward's work.
// It reports whether it applied anything.
func (g *Ledger) Settle() bool {
	if len(g.requests) == g.sent && len(g.pending) == 0 && len(g.steward.queue) == 0 && g.change.cut.Empty() {
		return false
	}
	start := g.position
	for before := start + 1; before != g.position && g.Running(); {
		before = g.position
		steward := g.Steward()
		for ; g.sent < len(g.requests) && g.passed(g.requests[g.sent]); g.sent++ {
			if e := g.requests[g.sent].entry; steward == g.Self {
				g.steward.queue = append(g.steward.queue, e)
			} else {
				g.send(members.Of(steward.Slot), recordRequest, len(e.payload), e.encode)
			}
		}
		if !g.change.cut.Empty() {
			g.changeView()
		} else if steward == g.Self {
			g.serve()
		}
	}
	return g.position != start
}

// AdvanceTo applies the entries up to a position that some member has reached.
func (g *Ledger) AdvanceTo(position uint64) {
	for g.position < position && len(g.pending) > 0 && g.Ended == nil {
		e := g.pending[0]
		g.pending[0], g.pending = entry{}, g.pending[1:]
		g.apply(&e)
	}
}

func (g *Ledger) apply(e *entry) {
	steward, frozen := g.Steward(), !g.change.cut.Empty()
	if e.kind != entryPlain {
		g.link.Flush() // what was written for the old membership must carry the old position
	}
	g.position++
	g.link.Position = g.position
	g.stats.Entries++
	switch e.kind {
	case entryAdmit:
		g.admit(e, steward == g.Self && !frozen)
	case entryRemove:
		g.remove(e)
	default:
		g.applyRequest(e)
	}
	if g.Ended == nil && e.kind != entryPlain && (frozen || g.Steward() != steward) {
		// The next steward has none of the requests. It ignores those that were applied.
		g.sent = 0
		g.steward.restart(g.Steward() == g.Self)
	}
}

func (g *Ledger) applyRequest(e *entry) {
	origin := g.ByNumber(e.origin)
	if origin == nil {
		return
	}
	origin.lastRequest = e.request
	request := &Request{}
	if origin == g.Self && len(g.requests) > 0 {
		request, g.requests[0], g.requests = g.requests[0], nil, g.requests[1:]
		g.sent = max(g.sent-1, 0)
	}
	switch {
	case e.kind != entryLeave:
		request.Err = g.app.Apply(origin, e.payload)
	case origin == g.Self:
		g.End(ErrLeft)
	default:
		g.drop(origin)
	}
	request.Done = true
}
