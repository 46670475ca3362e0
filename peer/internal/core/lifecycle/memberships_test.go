package lifecycle

import (
	"errors"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/core/execution"
	"github.com/meshrti/meshrti/peer/internal/core/waiting"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/federation"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
	"github.com/meshrti/meshrti/testnet/sim"
)

var testListing = directory.Listing{Name: "world", ID: 7}

// rig is the memberships of one peer on a simulated host. Nothing pumps, so the test brings each message and each tick.
type rig struct {
	*Memberships
	t       *testing.T
	network *sim.Network
}

func simulate(t *testing.T, body func(*rig)) {
	t.Helper()
	r := &rig{t: t, network: sim.New(1, sim.Faults{})}
	err := r.network.Run(time.Hour, func() {
		r.Memberships = newMemberships(r.network.NewHost())
		body(r)
	})
	if err != nil {
		t.Fatal(err)
	}
}

func newMemberships(h host.Host) *Memberships {
	book := contacts.New(h)
	counters := &hla.Counters{}
	shared := &execution.Shared{
		Host:        h,
		Book:        book,
		Queue:       &delivery.Queue{},
		Responder:   observe.NewResponder(h, book, counters, nil),
		Log:         slog.New(slog.DiscardHandler),
		Counters:    counters,
		LinkStats:   &link.Stats{},
		LedgerStats: &ledger.Stats{},
		Outage:      time.Minute,
		Build:       federation.ThisBuild(),
	}
	return New(waiting.New(h, nil), shared, time.Second)
}

// newPeer describes another peer, which never answers.
func (r *rig) newPeer() ledger.Applicant { return newMemberships(r.network.NewHost()).newApplicant() }

// found returns a running membership, to which it has admitted the others.
func (r *rig) found(others ...ledger.Applicant) *membership {
	self := r.newApplicant()
	m := r.newMembership(testListing, &ledger.Member{Applicant: self, Number: 1})
	m.Found(self, federation.Digested(omt.Standard()), false)
	for _, other := range others {
		err := m.Ledger.Admit(other)
		if err != nil {
			r.t.Fatal(err)
		}
	}
	m.Ledger.Step()
	return m
}

func (r *rig) startAdmission() *admission {
	a := &admission{listing: testListing, self: r.newApplicant()}
	r.admissions = append(r.admissions, a)
	return a
}

func (r *rig) receiveAdmitted(steward, admitted ledger.Applicant, number members.Number) {
	w := newMessage(kindAdmitted, testListing.ID)
	(&ledger.Member{Applicant: admitted, Number: number, Slot: 1}).Encode(w)
	(&ledger.Member{Applicant: steward, Number: 1}).Encode(w)
	r.ReceiveDirectory(r.book.Note(steward.ID, steward.Addr), w.B)
}

func (r *rig) receiveRemoved(from ledger.Applicant, number members.Number) {
	w := newMessage(kindRemoved, testListing.ID)
	w.Uint(uint64(number))
	r.ReceiveDirectory(r.book.Note(from.ID, from.Addr), w.B)
}

func TestALateAdmissionOfAnEarlierAttemptIsIgnored(t *testing.T) {
	simulate(t, func(r *rig) {
		steward := r.newPeer()
		earlier := r.newApplicant()
		a := r.startAdmission()

		r.receiveAdmitted(steward, earlier, 2)
		if a.isDecided() {
			t.Fatal("the answer to an earlier attempt has decided the admission")
		}
		r.receiveAdmitted(steward, a.self, 3)
		if a.admitted == nil {
			t.Error("the answer to this attempt has not admitted the peer")
		}
	})
}

func TestLateWordOfAnEarlierRemovalIsIgnored(t *testing.T) {
	simulate(t, func(r *rig) {
		const earlier, present = 2, 3
		steward := r.newPeer()
		a := r.startAdmission()
		r.receiveAdmitted(steward, a.self, present)

		r.receiveRemoved(steward, earlier)
		if a.admitted.hasEnded() {
			t.Fatal("the removal of an earlier membership has ended this one")
		}
		r.receiveRemoved(steward, present)
		cause := a.admitted.Ledger.Ended()
		if !errors.Is(cause, ledger.ErrRemoved) {
			t.Errorf("after its own removal, the cause of the membership's end is %v", cause)
		}
	})
}

func TestOnlyTheLastVisitorLeaves(t *testing.T) {
	simulate(t, func(r *rig) {
		m := r.found()
		err := r.runVisitor(m, func(*membership) error {
			err := r.runVisitor(m, func(*membership) error { return nil })
			if m.leaving {
				t.Error("the peer leaves while a visit is under way")
			}
			return err
		})
		if err != nil || !m.Closed() {
			t.Errorf("after both visits the error is %v, and Closed is %v", err, m.Closed())
		}
	})
}

// A member that is told that it was spared leaves the sender out of its quorum. A false word could so make two sides.
func TestAMembershipThatEndsSparesOnlyThoseItNeverVotedAgainst(t *testing.T) {
	simulate(t, func(r *rig) {
		opposed := r.newPeer()
		spared := r.newPeer()
		m := r.found(opposed, spared)

		// The vote is cast once the promise has lapsed. With no Step, no removal follows it.
		m.Ledger.Evict(m.Ledger.ByID(opposed.ID))
		for range 100 {
			r.network.Sleep(50 * time.Millisecond)
			m.Ledger.Tick(r.host.Now())
		}
		m.Ledger.End(ledger.ErrRemoved)
		r.Reconcile()

		got := r.former[0].spared
		if !slices.Equal(got, []host.ID{spared.ID}) {
			t.Errorf("it has spared %v, want only %v", got, spared.ID)
		}
	})
}
