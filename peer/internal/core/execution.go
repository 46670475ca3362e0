package core

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// lingerTime bounds how long the last entry of a ledger that has ended is repeated for the others.
const lingerTime = time.Second

// Execution is this peer's membership of one federation execution.
type Execution struct {
	*bus.Bus
	Parts

	Name     string
	ID       uint64
	Link     *link.Link
	Ledger   *ledger.Ledger
	Log      *slog.Logger
	Counters *hla.Counters

	core    *Core
	senders map[*contacts.Contact]*ledger.Member
	clashes []netip.AddrPort
	// welcomed holds the members that this peer sent their snapshot.
	welcomed [members.Max]*ledger.Member
	cursor   bus.Cursor // kept here so that it is not allocated for each message
	// lingerUntil is set once the ledger has ended.
	lingerUntil     time.Duration
	leaving, closed bool
	// keeps says that this peer created or joined the execution, and so stays in it until it disconnects.
	keeps bool
	// visitors counts the calls that need the membership for now.
	visitors int
	// yielding is the latest request that the execution give way to another of its name.
	yielding *ledger.Request
}

func (c *Core) newExecution(listing directory.Listing, self *ledger.Member) *Execution {
	x := &Execution{
		Name: listing.Name, ID: listing.ID, Log: c.config.Log, Counters: &c.counters,
		core: c, senders: map[*contacts.Contact]*ledger.Member{},
	}
	x.Link = link.New(link.Config{
		Execution: x.ID, Self: self.Peer(), Network: c.host, Seal: c.book.Seal, Log: x.Log, Stats: &c.linkStats, Deliver: x.onMessage,
	})
	x.Bus = bus.New(bus.Config{
		Name: x.Name, ID: x.ID, Scale: listing.Scale, Link: x.Link, Queue: &c.queue, Clock: c.host, Workers: app{x},
	})
	x.Parts = assemble(x.Bus, &c.config, &c.queue, &c.counters)
	c.executions = append(c.executions, x)
	return x
}

func (x *Execution) attach(g *ledger.Ledger) {
	x.Ledger = g
	x.Entries.Attach(g)
}

func (x *Execution) ledgerConfig() ledger.Config {
	c := x.core
	return ledger.Config{Host: c.host, Link: x.Link, App: app{x}, Stats: &c.ledgerStats, Outage: c.config.Outage}
}

// offload keeps slow work from under the lock, so that the peer goes on answering.
func (x *Execution) offload(work func() (finish func())) {
	c := x.core
	c.readied = true
	c.host.Go(func() {
		finish := work()
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.closed || x.closed {
			return
		}
		c.activate(x)
		finish()
		x.Ledger.Prepared()
		c.settle()
		c.wakeWaiters()
		c.rouse()
	})
}

func (x *Execution) listing() directory.Listing {
	return directory.Listing{Name: x.Name, ID: x.ID, Scale: x.FOM.Scale()}
}

func (x *Execution) admit() error { return x.Saves.Refusal() }

func (x *Execution) tick(now time.Duration) {
	x.Ledger.Tick(now)
	x.Scheduler.Tick(now)
}

func (x *Execution) deadline() time.Duration {
	if x.Ledger.Ended != nil {
		return min(x.Link.Deadline(), x.lingerUntil)
	}
	return min(x.Link.Deadline(), x.Ledger.Deadline(), x.Scheduler.Deadline())
}

func (x *Execution) settle() (moved bool) {
	for again := true; again && x.Ledger.Ended == nil; again = x.Ledger.Settle() || x.Scheduler.ReconcileDue() {
		moved = moved || x.Scheduler.ReconcileDue()
		x.Scheduler.Reconcile()
	}
	x.Outbox.SendUncongested()
	if x.Roster.Self() != nil {
		x.Flow.Check()
	} else if x.core.joined == x {
		x.Ledger.End(ledger.ErrRemoved) // an entry that it never proposed has resigned it
	}
	if x.Outbox.TakeFlushRequest() || x.Link.HasPriorityRecords() {
		x.Link.Flush()
	}
	return moved
}

func (x *Execution) onEvent(m *ledger.Member, e host.Event) {
	switch {
	case e.Kind == host.Found:
		x.Ledger.Move(m, e.Addr)
	case e.Kind == host.Gone && x.Ledger.Ended != nil:
		x.Link.Remove(m.Slot) // There is no need to linger for it.
	}
	x.Ledger.Observe(m, e)
}

// windUp deals with an execution whose ledger has ended, and reports whether it is over.
func (c *Core) windUp(x *Execution) bool {
	cause := x.Ledger.Ended
	orderly := errors.Is(cause, ledger.ErrLeft) || errors.Is(cause, ledger.ErrDestroyed) || errors.Is(cause, ledger.ErrYielded)
	if x.lingerUntil == 0 {
		x.lingerUntil = c.host.Now() + lingerTime
		x.Membership.Stop()
		x.Link.Drain()
		if c.joined != x && x.keeps && errors.Is(cause, ledger.ErrRemoved) {
			c.host.Go(func() { c.keepAgain(x.listing()) })
		}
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
	x.Ledger.Close()
	c.releaseName(x.Name)
	ended := membership{execution: x.ID, attempt: x.Ledger.Self.Attempt}
	for _, m := range x.Ledger.Members() {
		if m == x.Ledger.Self {
			continue
		}
		if x.Ledger.Spared(m) {
			ended.spared = append(ended.spared, m.ID)
		}
		if !orderly && !x.Ledger.HasEnded(m) {
			c.directory.Remember(x.Name, m.ID, m.Addr)
		}
		c.book.Unpin(m.ID)
	}
	c.remember(ended)
	c.countPartners()
	return true
}

func (c *Core) countPartners() {
	count := 0
	for _, x := range c.executions {
		if !x.closed {
			count += len(x.senders)
		}
	}
	c.host.SetPartners(count)
}
