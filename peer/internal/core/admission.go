package core

import (
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/contacts"
	"github.com/meshrti/meshrti/peer/internal/directory"
	"github.com/meshrti/meshrti/peer/internal/ledger"
	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// The messages by which a peer becomes, and learns that it has ceased to be, a member.
// Each starts with the execution's ID.
const (
	kindApply = directory.FirstFree + iota
	kindRedirect
	kindAdmitted
	kindFull
	kindAbsent  // the sender's membership has ended
	kindRemoved // the receiver's has
)

const (
	firstApplyWait   = 10 * time.Millisecond
	longestApplyWait = 200 * time.Millisecond
	// An application starts over after so many tries with no word from the execution.
	mostApplications = 20
)

// membership names one stay of this peer in an execution.
type membership struct{ execution, attempt uint64 }

// admission is this peer's application to one execution.
type admission struct {
	listing directory.Listing
	self    ledger.Applicant
	modules []*omt.Module
	asked   *contacts.Contact
	tries   int
	silent  int
	askAt   time.Duration

	// One of these ends it.
	execution *Execution
	failed    error
}

func (c *Core) applicant() ledger.Applicant {
	info := c.host.Info()
	return ledger.Applicant{
		ID: info.ID, Addr: info.Addr, Attempt: c.host.Random(), Grace: c.config.Grace,
		DatagramSize: info.DatagramSize, ReceiveBuffer: info.ReceiveBuffer,
	}
}

func (c *Core) say(to *contacts.Contact, kind byte, execution uint64, write func(*wire.Buffer)) {
	w := wire.Buffer{B: []byte{kind}}
	w.Fixed(execution)
	write(&w)
	c.book.Send(to.Addr, wire.ForDirectory, w.B)
}

func (c *Core) tickAdmissions() {
	for _, a := range c.admissions {
		switch {
		case c.now < a.askAt:
		case a.execution != nil || a.failed != nil:
			a.askAt = host.Forever
		case a.silent >= mostApplications || !a.asked.Live:
			a.failed, a.askAt = errTryAgain, host.Forever
		default:
			c.apply(a)
		}
	}
}

func (c *Core) apply(a *admission) {
	c.say(a.asked, kindApply, a.listing.ID, a.self.Encode)
	a.askAt = c.host.Now() + min(firstApplyWait<<min(a.tries, 8), longestApplyWait)
	a.tries++
	a.silent++
}

func (c *Core) onAdmissionMessage(from *contacts.Contact, kind byte, r *wire.Reader) {
	id := r.Fixed()
	x := c.byID(id)
	if i := slices.IndexFunc(c.admissions, func(a *admission) bool { return a.listing.ID == id }); i >= 0 && x == nil && kind != kindApply {
		c.onReply(c.admissions[i], from, kind, r)
		return
	}
	if x == nil {
		if kind == kindApply {
			c.say(from, kindAbsent, id, func(w *wire.Buffer) { w.Fixed(0) })
		}
		return
	}
	m := x.Ledger.ByID(from.ID)
	switch {
	case kind == kindApply:
		if a := ledger.DecodeApplicant(r); r.OK() && a.ID == from.ID && x.Ledger.Running() {
			c.onApply(x, from, a)
		}
	case m == nil:
	case kind == kindAbsent && r.Fixed() == m.Attempt:
		x.gone(m, c.now)
	case kind == kindRemoved && members.Number(r.Uint()) == x.Ledger.Self.Number:
		if x.Ledger.Ended == nil {
			x.Ledger.Disowned(m)
		} else {
			x.Link.Remove(m.Slot)
		}
	}
}

func (c *Core) onApply(x *Execution, from *contacts.Contact, a ledger.Applicant) {
	g := x.Ledger
	steward, m := g.Steward(), g.ByID(a.ID)
	switch {
	case m != nil && m.Attempt != a.Attempt:
		// It has given up one of the two. A probe draws from it which.
		g.Suspect(a.ID, true)
	case m != nil && x.welcomed[m.Slot] == m && !g.CutOff(m):
		c.sayAdmitted(x, m)
		return
	case m != nil:
		return // whoever admitted it is lost, so it must start over
	case steward == g.Self && g.Admit(a) != nil:
		c.say(from, kindFull, x.ID, func(*wire.Buffer) {})
		return
	}
	c.say(from, kindRedirect, x.ID, func(w *wire.Buffer) {
		w.Fixed(uint64(steward.ID))
		w.Addr(steward.Addr)
	})
}

func (c *Core) sayAdmitted(x *Execution, m *ledger.Member) {
	x.welcomed[m.Slot] = m
	c.say(c.book.Get(m.ID), kindAdmitted, x.ID, func(w *wire.Buffer) {
		m.Encode(w)
		x.Ledger.Self.Encode(w)
	})
}

func (c *Core) onReply(a *admission, from *contacts.Contact, kind byte, r *wire.Reader) {
	if a.execution != nil || a.failed != nil {
		return
	}
	switch kind {
	case kindRedirect:
		id, addr := host.ID(r.Fixed()), r.Addr()
		if a.silent = 0; r.OK() && from == a.asked && id != from.ID && id != a.self.ID {
			a.asked = c.book.Note(id, addr)
			c.apply(a)
		}
	case kindAdmitted:
		if self, steward := ledger.DecodeMember(r), ledger.DecodeMember(r); r.OK() && self.Attempt == a.self.Attempt && steward.ID == from.ID {
			a.execution = c.newExecution(a.listing, self)
			a.execution.Federation.Parsed = a.modules
			a.execution.Ledger = ledger.Enter(self, steward, a.execution.Link, app{a.execution}, &c.ledgerStats)
		}
	case kindFull:
		a.failed = fmt.Errorf("%q is %w: the limit is %d peers", a.listing.Name, hla.ErrTooLarge, members.Max)
	case kindAbsent:
		if from == a.asked && r.Fixed() == 0 {
			a.failed = errTryAgain
		}
	}
}

func (c *Core) remember(m membership) {
	const most = 64
	c.former = append(c.former[max(len(c.former)-most, 0):], m)
}

func (c *Core) sayAbsent(to *contacts.Contact, execution uint64) {
	for _, m := range c.former {
		if m.execution == execution {
			c.say(to, kindAbsent, execution, func(w *wire.Buffer) { w.Fixed(m.attempt) })
		}
	}
}

func (c *Core) sayRemoved(to *contacts.Contact, x *Execution, number members.Number) {
	c.say(to, kindRemoved, x.ID, func(w *wire.Buffer) { w.Uint(uint64(number)) })
}
