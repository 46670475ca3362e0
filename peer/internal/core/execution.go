package core

import (
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/contacts"
	"github.com/meshrti/meshrti/peer/internal/delivery"
	"github.com/meshrti/meshrti/peer/internal/directory"
	"github.com/meshrti/meshrti/peer/internal/ledger"
	"github.com/meshrti/meshrti/peer/internal/link"
	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// lingerTime bounds how long the last entry of a ledger that has ended is repeated for the others.
const lingerTime = time.Second

// Execution is this peer's membership of one federation execution.
type Execution struct {
	*bus.Bus
	Parts

	core    *Core
	senders map[*contacts.Contact]*ledger.Member
	clashes []netip.AddrPort
	// welcomed holds the members that this peer sent their snapshot.
	welcomed [members.Max]*ledger.Member
	record   wire.Reader // kept here so that it is not allocated for each record
	// lingerUntil is set once the ledger has ended.
	lingerUntil     time.Duration
	leaving, closed bool
}

func (c *Core) newExecution(listing directory.Listing, self *ledger.Member) *Execution {
	b := &bus.Bus{
		Name: listing.Name, ID: listing.ID, Scale: listing.Scale, Model: omt.Standard(),
		Queue: &c.queue, Counters: &c.counters, Log: c.config.Log, Now: c.host.Now,
	}
	x := &Execution{Bus: b, Parts: assemble(b, &c.config), core: c, senders: map[*contacts.Contact]*ledger.Member{}}
	b.Link = link.New(link.Config{
		Execution: b.ID, Self: self.Peer(), Network: c.host, Seal: c.book.Seal, Log: b.Log, Stats: &c.linkStats, Deliver: x.onMessage,
	})
	c.executions = append(c.executions, x)
	return x
}

func (x *Execution) listing() directory.Listing {
	return directory.Listing{Name: x.Name, ID: x.ID, Scale: x.Scale}
}

func (x *Execution) admit() error {
	if x.Gate != nil {
		return x.Gate()
	}
	return nil
}

func (x *Execution) tick(now time.Duration) {
	x.Ledger.Tick(now)
	if now >= x.Alarm {
		x.Ring(now)
	}
}

func (x *Execution) deadline() time.Duration {
	if x.Ledger.Ended != nil {
		return min(x.Link.Deadline(), x.lingerUntil)
	}
	return min(x.Link.Deadline(), x.Ledger.Deadline(), x.Alarm)
}

func (x *Execution) settle() (moved bool) {
	for again := true; again && x.Ledger.Ended == nil; again = x.Ledger.Settle() || x.Dirty {
		moved = moved || x.Dirty
		x.Settle()
	}
	if x.Self != nil {
		x.Flow.Check()
	} else if x.core.joined == x {
		x.Ledger.End(ledger.ErrRemoved) // an entry that it never proposed has resigned it
	}
	if x.Pressing || x.Link.Pressing() {
		x.Pressing = false
		x.Link.Flush()
	}
	return moved
}

func (x *Execution) gone(m *ledger.Member, now time.Duration) {
	if x.Ledger.Ended != nil {
		x.Link.Remove(m.Slot)
	} else {
		x.Ledger.Gone(m, now)
	}
}

// windUp deals with an execution whose ledger has ended, and reports whether it is over.
func (c *Core) windUp(x *Execution) bool {
	cause := x.Ledger.Ended
	orderly := errors.Is(cause, ledger.ErrLeft) || errors.Is(cause, ledger.ErrDestroyed)
	if x.lingerUntil == 0 {
		x.lingerUntil = c.host.Now() + lingerTime
		x.Stop()
		x.Link.Drain()
		if c.joined == x {
			c.joined, c.lost = nil, fmt.Errorf("the connection to %q was lost: %w", x.Name, cause)
			lost := c.lost
			c.config.Log.Error("the connection was lost", "federation", x.Name, "cause", cause)
			c.queue.Notify(delivery.Notice(func(callbacks *hla.Callbacks) {
				if callbacks.ConnectionLost != nil {
					callbacks.ConnectionLost(lost)
				}
			}))
		}
	}
	if orderly && c.now < x.lingerUntil && !x.Link.Owed().Empty() {
		return false
	}
	x.closed = true
	x.Link.Close()
	for _, m := range x.Ledger.Members() {
		if m != x.Ledger.Self {
			c.book.Unpin(m.ID)
		}
	}
	c.remember(membership{x.ID, x.Ledger.Self.Attempt})
	return true
}

// app is an Execution as its ledger sees it.
type app struct{ *Execution }

func (a app) Met(m *ledger.Member) {
	a.core.book.Pin(m.ID, m.Addr)
	a.senders[a.core.book.Get(m.ID)] = m
	a.core.host.SetPartners(len(a.senders))
}

func (a app) Parted(m *ledger.Member) {
	delete(a.senders, a.core.book.Get(m.ID))
	a.core.book.Unpin(m.ID)
	a.core.host.SetPartners(len(a.senders))
}

func (a app) Welcome(m *ledger.Member) { a.core.sayAdmitted(a.Execution, m) }

// A report on lost members is, for each that is a federate, its handle and the bus's report.
func (a app) Report(lost []*ledger.Member) []byte {
	var w wire.Buffer
	for _, m := range lost {
		if f := a.At(m.Slot); f != nil {
			w.Uint(uint64(f.Handle))
			w.Bytes(a.Bus.Report(f, f.Directive))
		}
	}
	return w.B
}

func shareOf(report []byte, h hla.FederateHandle) []byte {
	for r := wire.Read(report); r.More(); {
		if handle, share := r.Uint(), r.Bytes(); handle == uint64(h) {
			return share
		}
	}
	return nil
}

func (a app) Merge(reports [][]byte) []byte {
	var w wire.Buffer
	for _, f := range a.Federates {
		if !a.Ledger.CutOff(f.Member) {
			continue
		}
		shares := make([][]byte, len(reports))
		for i, report := range reports {
			shares[i] = shareOf(report, f.Handle)
		}
		w.Uint(uint64(f.Handle))
		w.Bytes(a.Bus.Merge(shares))
	}
	return w.B
}

func (a app) Lost(m *ledger.Member, account []byte) {
	a.core.sayRemoved(a.core.book.Get(m.ID), a.Execution, m.Number)
	if f := a.At(m.Slot); f != nil {
		a.Depart(f, f.Directive, true, shareOf(account, f.Handle))
	}
}
