package core

import (
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// pump takes in what the host has, runs the timers and sends what came of it.
func (c *Core) pump() {
	if c.closed {
		return
	}
	now := c.host.Now()
	c.now = now
	c.pumped = true
	c.followCrowding()
	c.host.Receive(c.receive)
	for event, ok := c.host.NextEvent(); ok; event, ok = c.host.NextEvent() {
		c.onEvent(event)
	}
	c.activateDue(now)
	for _, x := range c.executions {
		x.Link.FinishReceive(now)
		x.Link.Tick(now)
		x.tick(now)
	}
	if c.config.observation.busy {
		c.config.observation.tick()
	}
	c.tickAdmissions()
	c.announce()
	c.settle()
	c.flush()
	c.wakeWaiters()
}

// deadline is when the timers are next due.
func (c *Core) deadline() time.Duration {
	due := host.Forever
	if c.directory.Searching() {
		due = c.searchDue
	}
	due = min(due, c.idle.first().deadline)
	for _, a := range c.admissions {
		due = min(due, a.askAt)
	}
	for _, x := range c.executions {
		due = min(due, x.deadline())
	}
	return due
}

// settle lets every part finish what it can. It reports whether a waiter may care.
func (c *Core) settle() (moved bool) {
	if c.directory.Searching() {
		c.searchDue = c.directory.Tick(c.host.Now())
	}
	ended := false
	for _, x := range c.executions {
		moved = x.settle() || moved
		if x.Ledger.Ended != nil {
			ended = c.windUp(x) || ended
		}
	}
	c.setAside()
	return moved || ended
}

func (c *Core) flush() {
	for _, x := range c.executions {
		if x.Link.Gathering() {
			x.Link.Flush()
		}
	}
}

func (c *Core) onEvent(e host.Event) {
	c.activateAll()
	switch e.Kind {
	case host.Settled:
		c.directory.NoteSettled()
	case host.Blind:
		c.directory.NoteBlind(e.Reason)
	case host.Moved:
		c.directory.NoteMoved()
		c.book.Move(e.Addr)
		for _, x := range c.executions {
			x.Ledger.Move(x.Ledger.Self, e.Addr)
		}
	case host.Found:
		c.book.Meet(e.ID, e.Addr)
	case host.Suspected:
		c.book.Doubt(e.ID)
	case host.Aborted, host.Reset, host.Posted:
		c.evidence.add(e)
	case host.Busy:
		c.directory.NoteBusy(e.ID)
	case host.Gone, host.Refused:
		c.book.Doubt(e.ID)
		c.directory.AccountFor(e.ID)
	}
	contact := c.book.Get(e.ID)
	for _, x := range c.executions {
		if m := x.senders[contact]; m != nil {
			x.onEvent(m, e)
		}
	}
}

func (c *Core) onDatagram(datagram []byte) {
	from, part, content := c.book.Open(datagram)
	switch {
	case from == nil:
	case part == wire.ForLink:
		if e, ok := link.Open(content); ok {
			c.onLinkDatagram(from, &e)
		}
	case part == wire.ForContacts:
		c.onHandshake(from)
	case part == wire.ForObserver:
		c.config.observation.receive(from, content)
	case part == wire.ForDirectory:
		r := wire.Read(content)
		if kind := r.Byte(); kind < directory.FirstFree {
			c.directory.Receive(from, kind, &r)
		} else {
			c.onAdmissionMessage(from, kind, &r)
		}
	}
}

func (c *Core) onLinkDatagram(from *contacts.Contact, e *link.Envelope) {
	x := c.byID(e.Execution)
	if x == nil {
		c.sayAbsent(from, e.Execution)
		return
	}
	switch m := x.senders[from]; {
	case m != nil && m.Number == e.Sender && x.Ledger.CutOff(m):
		c.sayNumber(from, kindShunned, x, e.Sender)
	case m != nil && m.Number == e.Sender:
		x.Link.Receive(m.Slot, e, c.now)
	case x.Ledger.Former(e.Sender):
		c.sayNumber(from, kindRemoved, x, e.Sender)
	}
}

// byID returns an execution that is not closed, ready to be changed.
func (c *Core) byID(id uint64) *Execution {
	for _, x := range c.executions {
		if x.ID == id && !x.closed {
			return x
		}
	}
	idle := c.idle.byID[id].execution
	c.activate(idle)
	return idle
}

func (x *Execution) onMessage(m *link.Message) {
	g := x.Ledger
	sender := g.At(m.From)
	if m.Position > g.Position() {
		g.AdvanceTo(m.Position)
	}
	// An entry may remove the sender, and then the rest must not be read.
	at := &x.cursor
	at.Start(m)
	for at.More() && g.Ended == nil && g.At(m.From) == sender {
		kind, record := at.Next()
		if kind < ledger.FirstFree {
			g.Receive(m.From, kind, record)
		} else {
			x.Dispatcher.Handle(at, bus.Record(kind))
		}
		if !record.OK() || kind == 0 {
			x.core.linkStats.Malformed++
		}
	}
	at.Finish()
	g.Acknowledge()
}
