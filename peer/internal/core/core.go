// Package core joins a peer's parts to its host. It routes and waits, and knows no HLA rule.
//
// One mutex guards everything, and nothing blocks while it is held. A caller that waits reads
// the sockets itself. A background task takes over when nobody has for about a millisecond.
package core

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/logs"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Config is what a Core is made of.
type Config struct {
	Host host.Host
	// Logs takes the log lines. It is flushed when the peer closes.
	Logs      *logs.Queue
	Callbacks hla.Callbacks
	// Immediate runs callbacks on a task of the core's own.
	Immediate     bool
	Grace, Outage time.Duration
	QueueLimit    int
	SaveDir       string
	// Manage is run as a task when orders have come through the MOM.
	Manage func()

	// Log writes to Logs. Open sets it.
	Log *slog.Logger

	observation *observation
}

// Core is one connected peer.
type Core struct {
	mu     sync.Mutex
	config Config
	host   host.Host
	closed bool

	book       *contacts.Book
	directory  *directory.Directory
	executions []*Execution
	// idle holds the executions that are left out of that list.
	idle       idleSet
	admissions []*admission
	lookups    []*lookup
	// former remembers this peer's ended memberships, to tell those that still write to them.
	former   []membership
	evidence evidence
	// joined is the execution that the federate's services act on. Changing is set while it joins or resigns.
	joined   *Execution
	changing bool
	lost     error

	queue       delivery.Queue
	counters    hla.Counters
	linkStats   link.Stats
	ledgerStats ledger.Stats

	// now is the time of the last pump.
	now         time.Duration
	searchDue   time.Duration
	announceDue time.Duration
	crowding    crowding
	receive     func([]byte)

	waiting
	callbacks
}

// Open starts a peer on a host, which it then owns.
func Open(config Config) *Core {
	c := &Core{config: config, host: config.Host, book: contacts.New(config.Host), now: config.Host.Now()}
	c.config.Log = config.Logs.Logger()
	c.number = takeNumber(c)
	c.queue.Limit = config.QueueLimit
	c.directory = directory.New(c.book, c.host, heldExecutions{c})
	c.idle = newIdleSet()
	c.receive = c.onDatagram
	c.config.observation = &observation{core: c}
	c.background = c.host.NewParker()
	c.quiet = true
	c.host.Go(c.runBackground)
	if config.Immediate {
		c.host.Go(c.runCallbacks)
	}
	return c
}

// federate returns the execution that this peer has joined.
func (c *Core) federate() (*Execution, error) {
	if c.joined == nil {
		return nil, c.whyNotJoined()
	}
	return c.joined, nil
}

func (c *Core) whyNotJoined() error {
	switch {
	case c.closed:
		return hla.ErrNotConnected
	case errors.Is(c.lost, hla.ErrFederateNotExecutionMember): // it was resigned through the MOM
		return c.lost
	case c.lost != nil:
		return fmt.Errorf("%w: %w: %w", hla.ErrNotConnected, hla.ErrFederateNotExecutionMember, c.lost)
	}
	return hla.ErrFederateNotExecutionMember
}

// Query runs a service that changes nothing, and is allowed at any time in a federation.
func (c *Core) Query(service string, call func(*Execution) error) error {
	c.config.Logs.Throttle()
	c.mu.Lock()
	defer c.mu.Unlock()
	x, err := c.federate()
	if err == nil {
		err = call(x)
		c.finish(x, service, err)
	}
	return err
}

// Do runs a service that a save or a restore may refuse.
func (c *Core) Do(service string, call func(*Execution) error) error {
	c.config.Logs.Throttle()
	c.mu.Lock()
	defer c.mu.Unlock()
	x, err := c.federate()
	if err == nil {
		err = x.admit()
		if err == nil {
			err = call(x)
		}
		err = c.finishInPace(context.Background(), x, service, err)
	}
	return err
}

// finish sends on their way the records of a service call. The first after a quiet
// spell leaves at once. Close followers gather until the caller waits, or the next tick.
func (c *Core) finish(x *Execution, service string, err error) {
	if x.Observe != nil && service != "" && x.Roster.Self() != nil {
		x.Observe(service, err)
	}
	if x.Scheduler.ReconcileDue() || x.Outbox.FlushRequested() {
		c.settle()
		c.wakeWaiters()
	}
	delayed := x.Outbox.TakeFlushDelay()
	if x.Link.Gathering() && !delayed {
		if c.quiet {
			c.quiet = false
			x.Link.Flush()
		} else {
			c.noteGathering()
		}
	}
	c.rouse()
}

// Status describes the peer and the execution that it has joined, if any.
func (c *Core) Status() hla.Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.status()
}

func (c *Core) status() (s hla.Status) {
	for _, x := range c.executions {
		if x.Roster.Self() != nil {
			x.Dispatcher.Status(&s)
			s.Clashes = slices.Clone(x.clashes)
		}
	}
	s.Waits = c.addMembershipWaits(s.Waits)
	s.Waits = c.addCallbackWait(s.Waits)
	n := &s.Counters
	l := &c.linkStats
	g := &c.ledgerStats
	b := &c.book.Stats
	*n = c.counters
	n.QueuedBytes = uint64(c.queue.Bytes())
	n.DatagramsSent = l.DatagramsSent
	n.DatagramsReceived = l.DatagramsReceived
	n.BytesSent = l.BytesSent
	n.BytesReceived = l.BytesReceived
	n.BytesSaved = l.BytesSaved
	n.Multicasts = l.Multicasts
	n.Unwanted = l.Unwanted
	n.Malformed = l.Malformed
	n.Repairs = l.Repairs
	n.NAKs = l.NAKs
	n.Probes = l.Probes
	n.Duplicates = l.Duplicates
	n.Unreadable = b.Unreadable
	n.Replayed = b.Replayed
	n.Unverified = b.Unverified
	n.LedgerEntries = g.Entries
	n.ViewChanges = g.ViewChanges
	n.Takeovers = g.Takeovers
	return s
}

// leaveTime bounds how long a peer that disconnects waits for the others to note it.
const leaveTime = 2 * time.Second

// Disconnect leaves every execution and closes the host. Unless forced, it refuses while joined.
func (c *Core) Disconnect(force bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.closed:
		return nil
	case c.withinCallback() && !force:
		return hla.ErrCallNotAllowedFromWithinCallback
	case (c.joined != nil || c.changing) && !force:
		return hla.ErrFederateIsExecutionMember
	}
	c.joined = nil
	c.activateAll()
	for _, x := range c.executions {
		x.keeps = false
		if x.Roster.Self() == nil && x.Ledger.Ready() {
			x.Ledger.Leave()
		} else {
			x.Ledger.End(hla.ErrNotConnected)
		}
	}
	err := c.await(context.Background(), c.host.Now()+leaveTime, func() bool { return len(c.executions) == 0 })
	if errors.Is(err, hla.ErrNotConnected) {
		return nil
	}
	c.directory.Goodbye()
	c.closed = true
	c.queue.Clear()
	c.mu.Unlock()
	defer c.mu.Lock()
	// A given host runs no task once it is closed, and the operating system's logs while it closes.
	c.config.Logs.Flush()
	defer c.config.Logs.Flush()
	return c.host.Close()
}
