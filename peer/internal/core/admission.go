package core

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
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
	kindShunned // the receiver's is about to
	kindInquire // the sender asks whether its own has
)

const (
	firstApplyWait   = 10 * time.Millisecond
	longestApplyWait = 200 * time.Millisecond
	// An application starts over after so many tries with no word from the execution.
	mostApplications = 20
	// mostNamed bounds how many awaited members an applicant is told of.
	mostNamed = 3
)

// membership names one stay of this peer in an execution.
type membership struct {
	execution, attempt uint64
	// spared are the members that this peer had not voted against when it ended.
	spared []host.ID
}

// admission is this peer's application to one execution.
type admission struct {
	listing directory.Listing
	self    ledger.Applicant
	modules []*omt.Module
	asked   *contacts.Contact
	tries   int
	silent  int
	askAt   time.Duration
	// began is when it first applied, counting any sleep of the machine.
	began time.Duration
	// steward names the peer that is asked, and awaited those that hold the admission up, by the execution's latest word.
	steward string
	awaited []string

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
			a.failed = errNoAnswer
			a.askAt = host.Forever
		default:
			c.apply(a)
		}
	}
}

// onHandshake repeats at once what had to wait for a handshake with a peer.
func (c *Core) onHandshake(with *contacts.Contact) {
	c.directory.RetryNow(with.ID)
	for _, a := range c.admissions {
		if a.asked == with {
			a.askAt = 0
		}
	}
}

func (c *Core) apply(a *admission) {
	c.book.Challenge(a.asked)
	if a.asked.Verified() {
		c.say(a.asked, kindApply, a.listing.ID, a.self.Encode)
	}
	a.askAt = c.host.Now() + min(firstApplyWait<<min(a.tries, 8), longestApplyWait) + c.directory.ProcessorWait()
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
			c.sayAbsentFrom(from, membership{execution: id})
		}
		return
	}
	switch kind {
	case kindApply:
		a := ledger.DecodeApplicant(r)
		if r.OK() && a.ID == from.ID && x.Ledger.Running() {
			c.onApply(x, from, a)
		}
	case kindInquire:
		if number := members.Number(r.Uint()); r.OK() && x.Ledger.Former(number) {
			c.sayNumber(from, kindRemoved, x, number)
		}
	default:
		x.onParting(x.senders[from], kind, r)
	}
}

// onParting handles news that this peer and another are not members together any more. m is nil if the other is a stranger.
func (x *Execution) onParting(m *ledger.Member, kind byte, r *wire.Reader) {
	g := x.Ledger
	var current, spared bool
	switch kind {
	case kindAbsent:
		current = m != nil && r.Fixed() == m.Attempt
		spared = r.Bool()
	case kindRemoved, kindShunned:
		current = members.Number(r.Uint()) == g.Self.Number
	}
	switch {
	case !current:
	case g.Ended != nil:
		if m != nil {
			x.Link.Remove(m.Slot) // There is no need to linger for it.
		}
	case kind == kindAbsent:
		g.Gone(m, spared)
	case kind == kindRemoved:
		g.Disowned(m)
	case m != nil:
		g.Shunned(m)
	}
}

func (c *Core) onApply(x *Execution, from *contacts.Contact, a ledger.Applicant) {
	g := x.Ledger
	steward := g.Steward()
	m := g.ByID(a.ID)
	switch {
	case m != nil && m.Attempt != a.Attempt:
		// It has given up one of the two. A probe draws from it which.
		g.Observe(m, host.Event{Kind: host.Suspected})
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
		w.Text(shorten(x.waitFor(steward).Name))
		awaited := x.awaited()
		for _, wait := range awaited[:min(len(awaited), mostNamed)] {
			w.Text(shorten(wait.Name))
		}
	})
}

// shorten keeps a few names within the smallest datagram.
func shorten(name string) string {
	const longest = 80
	if len(name) <= longest {
		return name
	}
	return strings.ToValidUTF8(name[:longest], "") + "…"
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
		c.onRedirect(a, from, r)
	case kindAdmitted:
		self := ledger.DecodeMember(r)
		steward := ledger.DecodeMember(r)
		if r.OK() && self.Attempt == a.self.Attempt && steward.ID == from.ID && self.Slot != steward.Slot {
			c.onAdmitted(a, self, steward)
		}
	case kindFull:
		a.failed = fmt.Errorf("%q is %w: the limit is %d peers", a.listing.Name, hla.ErrTooLarge, members.Max)
	case kindAbsent:
		if from == a.asked && r.Fixed() == 0 {
			a.failed = errTryAgain
		}
	}
}

func (c *Core) onRedirect(a *admission, from *contacts.Contact, r *wire.Reader) {
	id := host.ID(r.Fixed())
	addr := r.Addr()
	steward := r.Text()
	a.silent = 0
	if !r.OK() || from != a.asked {
		return
	}
	a.steward = steward
	a.awaited = nil
	for r.More() {
		a.awaited = append(a.awaited, r.Text())
	}
	if id != from.ID && id != a.self.ID {
		a.asked = c.book.Note(id, addr)
		c.apply(a)
	}
}

func (c *Core) onAdmitted(a *admission, self, steward *ledger.Member) {
	x := c.newExecution(a.listing, self)
	x.Federation.UseParsed(a.modules)
	x.attach(ledger.Enter(self, steward, a.began, x.ledgerConfig()))
	a.execution = x
	if err := c.host.HoldName(x.Name); err != nil {
		c.config.Log.Warn("the other peers of this host cannot see that this one keeps a federation", "federation", x.Name, "cause", err)
	}
}

func (c *Core) remember(m membership) {
	const most = 64
	c.former = append(c.former[max(len(c.former)-most, 0):], m)
}

func (c *Core) sayAbsent(to *contacts.Contact, execution uint64) {
	for _, m := range c.former {
		if m.execution == execution {
			c.sayAbsentFrom(to, m)
		}
	}
}

func (c *Core) sayAbsentFrom(to *contacts.Contact, m membership) {
	c.say(to, kindAbsent, m.execution, func(w *wire.Buffer) {
		w.Fixed(m.attempt)
		w.Bool(slices.Contains(m.spared, to.ID))
	})
}

// sayNumber sends a message that is about one member.
func (c *Core) sayNumber(to *contacts.Contact, kind byte, x *Execution, number members.Number) {
	c.say(to, kind, x.ID, func(w *wire.Buffer) { w.Uint(uint64(number)) })
}
