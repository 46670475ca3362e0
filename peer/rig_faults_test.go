package peer_test

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/testnet/sim"
)

// usualGrace is the default of Settings.Grace, the time for which a silent federate is waited for.
const usualGrace = 10 * time.Second

func (a *actor) simHost() *sim.Host { return a.rig.Host(a.Peer) }

// kill ends the processes of the actors without warning.
func (r *rig) kill(all ...*actor) {
	for _, a := range all {
		r.Host(a.Peer).Kill()
	}
}

// killWithReset kills a peer whose host then resets its connections, and does not close them in order.
func (a *actor) killWithReset() {
	a.simHost().SetResetsAtEnd(true)
	a.simHost().Kill()
}

// stopPastDeadline gives the rig's context a deadline, and stops a federate until after it. So a call that waits for that
// federate fails. It returns the context's cancel function.
func (r *rig) stopPastDeadline(a *actor) (cancel context.CancelFunc) {
	r.Host(a.Peer).Pause(time.Minute)
	r.ctx, cancel = r.WithTimeout(r.ctx, 30*time.Second)
	return cancel
}

// isolate cuts every one of the actors off from all others.
func (r *rig) isolate(actors ...*actor) {
	var sides [][]*sim.Host
	for _, a := range actors {
		sides = append(sides, []*sim.Host{a.simHost()})
	}
	r.Sim.Partition(sides...)
}

// sever cuts one actor off from some others, in both directions.
func (r *rig) sever(a *actor, from ...*actor) {
	for _, b := range from {
		r.blockBothWays(a.simHost(), b.simHost())
	}
}

func (r *rig) blockBothWays(h *sim.Host, others ...*sim.Host) {
	for _, other := range others {
		r.Sim.Block(h, other)
		r.Sim.Block(other, h)
	}
}

// isBetween reports whether a datagram goes from one of two actors to the other.
func isBetween(d sim.Datagram, a, b *actor) bool {
	goes := func(from, to *actor) bool { return d.From == from.simHost() && d.To == to.simHost() }
	return goes(a, b) || goes(b, a)
}

// limitDatagrams lets each of the receivers have only so many more datagrams from the steward, and none from the blocked
// one.
func (r *rig) limitDatagrams(steward, blocked *actor, passed int, receivers ...*actor) {
	left := map[*sim.Host]int{}
	for _, a := range receivers {
		left[a.simHost()] = passed
	}
	r.Sim.Filter(func(d sim.Datagram) bool {
		count, isLimited := left[d.To]
		if !isLimited {
			return true
		}
		if d.From != steward.simHost() {
			return d.From != blocked.simHost()
		}
		left[d.To]--
		return count > 0
	})
}

// whileJoining runs a script beside a join. The join is given up after the limit, and its outcome does not matter.
func (r *rig) whileJoining(joiner *actor, limit time.Duration, script func()) {
	join := func() {
		ctx, cancel := r.WithTimeout(r.ctx, limit)
		defer cancel()
		_, _ = joiner.JoinFederationExecution(ctx, world.Name, peer.Federate{Name: joiner.name})
	}
	r.concurrently(join, script)
}

// expectMembers checks the names of the federates that the actor lists, in the order in which they joined.
func (a *actor) expectMembers(want ...string) {
	a.rig.t.Helper()
	var got []string
	for _, f := range a.Status().Federates {
		got = append(got, f.Name)
	}
	if !slices.Equal(got, want) {
		a.rig.t.Fatalf("%s lists %q, want %q", a.name, got, want)
	}
}

// expectConnectionLost checks that ConnectionLost is the only callback, and that services now fail.
func (a *actor) expectConnectionLost() {
	a.rig.t.Helper()
	got := a.takeCallbacks()
	if len(got) != 1 || !strings.HasPrefix(got[0], "ConnectionLost") {
		a.rig.t.Fatalf("%s got %q, want only ConnectionLost", a.name, got)
	}
	a.rig.fails(errOf(a.QueryLogicalTime()), peer.ErrNotConnected)
}

// expectOneSide checks that two federates do not both carry on without the other.
func (r *rig) expectOneSide(a, b *actor) {
	r.t.Helper()
	carriesOnWithout := func(self, other *actor) bool {
		status := self.Status()
		listed := slices.ContainsFunc(status.Federates, func(f hla.FederateStatus) bool { return f.Name == other.name })
		return status.Execution != 0 && !listed
	}
	if carriesOnWithout(a, b) && carriesOnWithout(b, a) {
		r.t.Fatalf("%s and %s each carry on without the other", a.name, b.name)
	}
}

func (r *rig) expectOneExecution(actors ...*actor) {
	r.t.Helper()
	for _, a := range actors {
		got := a.Status().Execution
		want := actors[0].Status().Execution
		if got != want || got == 0 {
			r.t.Fatalf("%s is in execution %x, and %s in %x", a.name, got, actors[0].name, want)
		}
	}
}
