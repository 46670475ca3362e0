package ledger

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A member that has ended no longer counts in a quorum, but only if it did not help to remove
// this one first: those that did may have left successors which this one has never met. Leases tell.
//
// A member that reads a pulse promises not to vote against its sender for a term. It echoes the
// pulse's stamp, and the sender then holds a lease for a little less than a term from that stamp.
//
// Only the steward exchanges pulses with everyone. It relays its own leases, and that is sound:
// a side that removes a member either has the steward, which has made that member a promise,
// or has lost the steward, and then its members keep their promise to the steward for everyone.
const (
	longestTerm = 10 * time.Second
	// A pulse goes out several times in a term, within these bounds.
	pulsesPerTerm              = 8
	fastestPulse, slowestPulse = 10 * time.Millisecond, time.Second
)

// stamp is a time on the clock of the peer that made it, which includes any sleep of the machine.
type stamp time.Duration

// lease is the promises between this peer and one member.
type lease struct {
	// heard is when this peer last made the member a promise, and relaying when it last did so to it as steward.
	heard, relaying time.Duration
	// theirs is the stamp of the member's latest pulse.
	theirs stamp
	// echoed is the latest stamp of this peer that the member has echoed. Confirmed is the
	// latest from which its promise is known to run, also by way of the steward.
	echoed, confirmed stamp
	// asked is when this peer last asked it for a pulse.
	asked time.Duration
}

// leases is what concerns all members.
type leases struct {
	latest stamp
	// promisedToAll is the start of a promise to every member.
	promisedToAll time.Duration
	// relayingSince is zero unless every pulse since then was sent as steward.
	relayingSince stamp
}

// stamp returns the time now. No two stamps are equal.
func (g *Ledger) stamp() stamp {
	g.leases.latest = max(g.leases.latest+1, stamp(g.host.Now()+g.host.Slept()))
	return g.leases.latest
}

// termOf is how long a promise to m lasts. A member whose join is held here may have applied it already.
func (g *Ledger) termOf(m *Member) time.Duration {
	if proposes(g.pending, m, entryVoter) || proposes(g.pending, m, entryTool) {
		return min(m.Grace, longestTerm)
	}
	return min(m.grace(), longestTerm)
}

// ownTerm is how long the others' promises surely last. They may have applied a resignation that is only held here.
func (g *Ledger) ownTerm() time.Duration {
	if proposes(g.pending, g.Self, entryRetire) && g.firstInRank(members.Set{}) != g.Self {
		return min(g.Self.Grace, keeperGrace)
	}
	return min(g.Self.grace(), longestTerm)
}

func pulseOf(term time.Duration) time.Duration {
	return min(max(term/pulsesPerTerm, fastestPulse), slowestPulse)
}

// runs reports whether a promise made to this peer at since still holds. The margin allows for
// clocks that drift, and gives the other member time to read a note.
func (g *Ledger) runs(since stamp) bool {
	term := g.ownTerm()
	return since != 0 && time.Duration(g.stamp()-since) < term-term/8
}

// hasLease reports whether m cannot yet have voted against this peer.
func (g *Ledger) hasLease(m *Member) bool { return g.runs(max(m.lease.confirmed, m.notes.delivered)) }

// InTouch reports whether the members that cannot yet have voted against this one are a quorum with it.
func (g *Ledger) InTouch() bool {
	return g.isQuorum(g.where(g.link.Present(), g.hasLease).With(g.Self.Slot), members.Set{})
}

// promisedUntil is when this peer may first vote against m. After a stall it takes time to read any notes first.
func (g *Ledger) promisedUntil(m *Member) time.Duration {
	term := g.termOf(m)
	return max(m.lease.heard+term, g.leases.promisedToAll+term, g.watch.stalledAt+term/4)
}

// inheritPromises keeps the leases good that m relayed, now that m can no longer refuse a removal.
func (g *Ledger) inheritPromises(m *Member) {
	if m.lease.relaying <= g.leases.promisedToAll {
		return
	}
	g.leases.promisedToAll = m.lease.relaying
	// A vote that was already final counted on m to wait for its own promise, so it must wait again.
	g.change.reconsider(g.change.cut)
}

// pulse is a sign of life, and renews the leases between two members.
type pulse struct {
	stamp, echo stamp
	wantsReply  bool
	// aborted is the sender's latest abort of a connection with the receiver, and forgiven the receiver's that the sender has forgiven.
	aborted, forgiven stamp
	// The rest is set only by the steward. Every member of relayed has echoed one of its stamps that
	// is at most age older than this one. Missing are the members that do not answer it.
	fromSteward      bool
	age              time.Duration
	relayed, missing members.Set
}

func (p *pulse) encode(w *wire.Buffer) {
	w.Uint(uint64(p.stamp))
	w.Uint(uint64(p.echo))
	w.Bool(p.wantsReply)
	w.Uint(uint64(p.aborted))
	w.Uint(uint64(p.forgiven))
	w.Bool(p.fromSteward)
	w.Uint(uint64(p.age))
	p.relayed.Encode(w)
	p.missing.Encode(w)
}

func decodePulse(r *wire.Reader) pulse {
	return pulse{
		stamp: stamp(r.Uint()), echo: stamp(r.Uint()), wantsReply: r.Bool(),
		aborted: stamp(r.Uint()), forgiven: stamp(r.Uint()), fromSteward: r.Bool(),
		age: time.Duration(r.Uint()), relayed: members.DecodeSet(r), missing: members.DecodeSet(r),
	}
}

// ask sends pulses that are to be answered in kind. The link repeats them until they are acknowledged.
func (g *Ledger) ask(to members.Set) {
	now := g.host.Now()
	for slot := range to.All() {
		g.bySlot[slot].lease.asked = now
	}
	g.sendPulses(to, true)
}

func (g *Ledger) sendPulses(to members.Set, wantsReply bool) {
	if to.Empty() {
		return
	}
	p := pulse{stamp: g.stamp(), wantsReply: wantsReply}
	if g.change.cut.Empty() && g.Steward() == g.Self {
		g.relay(&p)
	} else {
		g.leases.relayingSince = 0
	}
	const size = 2*members.Max/8 + 16
	for slot := range to.All() {
		m := g.bySlot[slot]
		m.notes.withdraw()
		p.echo = m.lease.theirs
		p.aborted = m.aborts.own
		p.forgiven = m.aborts.forgiven
		g.send(members.Of(slot), recordPulse, size, p.encode)
	}
}

// relay adds to a pulse the leases that the steward holds, but for those that are too old to be of use.
func (g *Ledger) relay(p *pulse) {
	if g.leases.relayingSince == 0 {
		g.leases.relayingSince = p.stamp
	}
	p.fromSteward = true
	p.missing = g.watch.missing.Common(g.link.Present())
	oldest := 3 * pulseOf(g.ownTerm())
	for slot := range g.link.Present().All() {
		echoed := g.bySlot[slot].lease.echoed
		age := time.Duration(p.stamp - echoed)
		if echoed >= g.leases.relayingSince && age <= oldest {
			p.relayed = p.relayed.With(slot)
			p.age = max(p.age, age)
		}
	}
}

func (g *Ledger) onPulse(from *Member, r *wire.Reader) {
	p := decodePulse(r)
	if !r.OK() || p.echo > g.leases.latest || p.age < 0 {
		return
	}
	l := &from.lease
	l.heard = g.host.Now()
	l.theirs = max(l.theirs, p.stamp)
	l.echoed = max(l.echoed, p.echo)
	l.confirmed = max(l.confirmed, p.echo)
	from.aborts.theirs = max(from.aborts.theirs, p.aborted)
	from.aborts.ownForgiven = max(from.aborts.ownForgiven, p.forgiven)
	if p.fromSteward {
		l.relaying = l.heard
		g.watch.reported = p.missing.Common(g.others())
		// The pulse was sent after the stamp that it echoes.
		for slot := range p.relayed.Common(g.others()).All() {
			other := &g.bySlot[slot].lease
			other.confirmed = max(other.confirmed, p.echo-stamp(p.age))
		}
	}
	// After a stall, the echo is an old one. The member may not run for long, so the lease is renewed at once.
	stale := time.Duration(g.stamp()-l.confirmed) >= min(g.Self.Grace, longestTerm)/2
	if p.wantsReply || stale {
		g.sendPulses(members.Of(from.Slot), stale)
		g.link.DrainControl() // Otherwise the acknowledgement would take two probes more.
	}
}
