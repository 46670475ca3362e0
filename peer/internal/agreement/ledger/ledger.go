// Package ledger keeps the ordered log of one execution, and with it who the members are.
// It knows no HLA: entries are opaque to it.
//
// An entry is applied only once every member that is not cut off holds it. So all members
// apply the same entries in the same order, any survivor's log has all that was ever applied,
// and a position named by any member is safe to advance to.
//
// Two sides never both remove each other, unless the execution lets each carry on alone.
// The rules for that are spread over five files, which are best read in this order:
//
//   - watch.go finds members silent, and holds on while too few answer.
//   - view.go removes the members that were cut off.
//   - quorum.go says which side may do that.
//   - lease.go tells whether a member that has ended could have voted against this one.
//   - notes.go takes the vote of a member that is stopped on a host which still answers.
package ledger

import (
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// App is the state that the log drives.
type App interface {
	// Apply acts on an entry, alike at every member. Its error goes to the entry's Request.
	Apply(origin *Member, payload []byte) error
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
	// Met and Parted bracket the membership of every other peer.
	// Met returns the latest notes, resets and aborts that the host has reported of m.
	Met(m *Member) (earlier []host.Event)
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

// Config is what a ledger is made of.
type Config struct {
	Host  Host
	Link  *link.Link
	App   App
	Stats *Stats
	// Outage is how long this member holds on without a quorum.
	Outage time.Duration
}

// Why a ledger ends.
var (
	ErrLeft       = errors.New("this peer left the execution")
	ErrDestroyed  = errors.New("the execution was destroyed")
	ErrYielded    = errors.New("the execution gave way to another of its name")
	ErrRemoved    = errors.New("the other peers removed this one")
	ErrNoQuorum   = errors.New("too few of the other peers answer")
	ErrOutOfTouch = errors.New("this peer was out of touch, and those that may have removed it have ended")
)

// Effect is what an entry may do to the role of the member that proposed it.
type Effect byte

// The effects.
const (
	// Plain changes no role.
	Plain = Effect(entryPlain)
	// MakesVoter and MakesTool may give a Keeper that role.
	MakesVoter = Effect(entryVoter)
	MakesTool  = Effect(entryTool)
	// Retires may make the member a Keeper, or End the ledger.
	Retires = Effect(entryRetire)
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

	host   Host
	app    App
	link   *link.Link
	stats  *Stats
	outage time.Duration
	// alone lets each side of a partition carry on.
	alone bool

	members    []*Member // oldest first
	bySlot     [members.Max]*Member
	lastNumber members.Number
	position   uint64
	pending    []entry // held but not yet applied
	// joins has the indexes of the entries that join a federate, among them all that are pending.
	joins     []uint64
	owesHolds *Member
	// seated is false until the snapshot has come, and unloaded is its part for the App until that is restored.
	seated   bool
	unloaded []byte
	// appliedAt is the stamp at which this peer asked to be admitted.
	appliedAt stamp

	requests []*Request
	sent     int // how many of them the present steward has been sent
	proposed uint64

	steward stewardship
	change  viewChange
	watch   watch
	leases  leases
}

func newLedger(self *Member, config Config) *Ledger {
	g := &Ledger{Self: self, host: config.Host, app: config.App, link: config.Link, stats: config.Stats, outage: config.Outage}
	g.watch.due = g.host.Now()
	g.watch.slept = g.host.Slept()
	g.leases.promisedToAll = g.host.Now()
	return g
}

// Found returns the ledger of a new execution, whose only member is self.
func Found(self Applicant, alone bool, config Config) *Ledger {
	g := newLedger(&Member{Applicant: self, Number: 1}, config)
	g.alone = alone
	g.seated = true
	g.add(g.Self, 0)
	return g
}

// Enter returns the ledger of a member that steward has admitted. It is Ready once the snapshot has come.
// applied is the sum of the host's Now and Slept from before the peer asked to be admitted.
func Enter(self, steward *Member, applied time.Duration, config Config) *Ledger {
	g := newLedger(self, config)
	g.appliedAt = stamp(applied)
	g.add(steward, g.appliedAt)
	g.setWatched(steward, true)
	g.ask(members.Of(steward.Slot)) // Its snapshot may have come too soon.
	return g
}

// Ready reports whether this member has the log's state.
func (g *Ledger) Ready() bool { return g.seated && g.unloaded == nil }

// Running reports whether this member is Ready, and has not Ended.
func (g *Ledger) Running() bool { return g.Ready() && g.Ended == nil }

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

// those returns the members of a set, oldest first.
func (g *Ledger) those(set members.Set) (list []*Member) {
	if set.Empty() {
		return nil
	}
	for _, m := range g.members {
		if set.Has(m.Slot) {
			list = append(list, m)
		}
	}
	return list
}

// where returns the members of a set that match.
func (g *Ledger) where(set members.Set, match func(*Member) bool) (matching members.Set) {
	for slot := range set.All() {
		if match(g.bySlot[slot]) {
			matching = matching.With(slot)
		}
	}
	return matching
}

// others returns every member but this one, cut off or not.
func (g *Ledger) others() members.Set { return g.link.Present().Union(g.change.cut) }

// Former reports whether n was a member and is one no more.
func (g *Ledger) Former(n members.Number) bool {
	return g.seated && n <= g.lastNumber && g.ByNumber(n) == nil
}

// Steward returns the member that numbers the entries: of those that are not cut off, the oldest with the highest role.
func (g *Ledger) Steward() *Member { return g.firstInRank(g.change.cut) }

func (g *Ledger) firstInRank(except members.Set) (first *Member) {
	for _, m := range g.members {
		switch {
		case except.Has(m.Slot):
		case m.Role == Voter:
			return m
		case first == nil || m.Role > first.Role:
			first = m
		}
	}
	return first
}

// add seats a member. It is known to have made its first promise to this peer no earlier than promised.
func (g *Ledger) add(m *Member, promised stamp) {
	g.members = append(g.members, m)
	g.bySlot[m.Slot] = m
	g.lastNumber = max(g.lastNumber, m.Number)
	if m == g.Self {
		return
	}
	m.lease.heard = g.host.Now()
	m.lease.confirmed = promised
	earlier := g.app.Met(m)
	g.catchUpOn(m, earlier)
	g.link.Add(m.Peer())
}

func (g *Ledger) drop(m *Member) {
	g.members = slices.DeleteFunc(slices.Clone(g.members), func(o *Member) bool { return o == m })
	g.bySlot[m.Slot] = nil
	g.change.forget(m.Slot)
	g.steward.holds[m.Slot] = 0
	g.steward.numbered[m.Slot] = 0
	g.watch.missing = g.watch.missing.Without(m.Slot)
	g.watch.reported = g.watch.reported.Without(m.Slot)
	g.inheritPromises(m)
	g.link.Remove(m.Slot)
	g.setWatched(m, false)
	g.app.Parted(m)
}

// Move records a member's new address.
func (g *Ledger) Move(m *Member, addr netip.AddrPort) {
	m.Addr = addr
	g.link.Move(m.Slot, addr)
}

// Propose asks for an entry. It waits for the acknowledgement of what this member sent
// before, so that causes come before effects.
func (g *Ledger) Propose(payload []byte, effect Effect) *Request {
	return g.request(entryKind(effect), payload)
}

// Leave asks that this member, which must be a Keeper, be a member no more.
func (g *Ledger) Leave() *Request { return g.request(entryLeave, nil) }

func (g *Ledger) request(kind entryKind, payload []byte) *Request {
	if g.Ended != nil {
		return &Request{Done: true, Err: g.Ended}
	}
	g.proposed++
	r := &Request{entry: entry{kind: kind, origin: g.Self.Number, request: g.proposed, payload: payload}, fence: g.link.Mark()}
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

// Proposed returns how many requests this member has ever made.
func (g *Ledger) Proposed() uint64 { return g.proposed }

// End stops the ledger here, and fails the open requests with cause.
func (g *Ledger) End(cause error) {
	if g.Ended != nil {
		return
	}
	g.Ended = cause
	for _, r := range g.requests {
		r.Done = true
		r.Err = cause
	}
	g.requests = nil
	g.sent = 0
}

// Close ends the watch connections of a ledger that has Ended.
func (g *Ledger) Close() {
	for _, m := range g.members {
		g.setWatched(m, false)
	}
}

// Settle sends the requests whose fence is passed, and does the steward's work.
// It reports whether it applied anything.
func (g *Ledger) Settle() bool {
	if len(g.requests) == g.sent && len(g.pending) == 0 && g.steward.idle() && g.change.cut.Empty() {
		return false
	}
	start := g.position
	for before := start + 1; before != g.position && g.Running(); {
		before = g.position
		steward := g.Steward()
		g.sendRequests(steward)
		if !g.change.cut.Empty() {
			g.changeView()
		} else if steward == g.Self {
			g.serve()
		}
	}
	return g.position != start
}

func (g *Ledger) sendRequests(steward *Member) {
	for ; g.sent < len(g.requests) && g.passed(g.requests[g.sent]); g.sent++ {
		e := g.requests[g.sent].entry
		if steward == g.Self {
			g.steward.queue = append(g.steward.queue, e)
		} else {
			g.send(members.Of(steward.Slot), recordRequest, len(e.payload), e.encode)
		}
	}
}

// AdvanceTo applies the entries up to a position that some member has reached.
func (g *Ledger) AdvanceTo(position uint64) {
	reseated := false
	for g.position < position && len(g.pending) > 0 && g.Running() {
		e := g.pending[0]
		g.pending[0], g.pending = entry{}, g.pending[1:]
		g.apply(&e)
		reseated = reseated || e.kind != entryPlain
	}
	if reseated && g.Ended == nil {
		g.watchNeighbours()
	}
}

func (g *Ledger) apply(e *entry) {
	steward := g.Steward()
	frozen := !g.change.cut.Empty()
	if e.kind != entryPlain {
		g.link.Flush() // What was written for the old membership must carry the old position.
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
