package core

import (
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// router is a Core as its loop sees it. It implements waiting.Peer.
type router struct {
	core *Core
	// onDatagram is kept here so that it is not allocated for each pump.
	onDatagram func([]byte)
	// shared is nil if the host has no shared memory.
	shared   host.SharedMemory
	onShared func(host.ID, []byte, host.Buffer)
}

// bulkReader is a host that has a second core. While that is free, Receive gives each large read to the handler of bulk.
type bulkReader interface {
	wire.Helper
	HandleBulk(handle func([]wire.Bundle))
}

func newRouter(c *Core) *router {
	if h, readsInBulk := c.host.(bulkReader); readsInBulk {
		h.HandleBulk(contacts.NewBulkOpener(c.book, h, c.routeOpened).Open)
	}
	return &router{core: c, onDatagram: c.routeDatagram, shared: host.SharedMemoryOf(c.host), onShared: c.routeShared}
}

func (r *router) Poll(now time.Duration) {
	c := r.core
	if c.loop.CrowdingIsStale() {
		c.adaptToCrowding()
	}

	c.watchForNeglect(now)
	c.host.Receive(r.onDatagram)
	if r.shared != nil {
		r.shared.Read(r.onShared)
	}
	for {
		event, ok := c.host.NextEvent()
		if !ok {
			break
		}
		c.memberships.HandleEvent(event)
	}

	c.memberships.Tick(now)
	c.responder.Tick(now)
	if r.shared != nil {
		r.shared.SetOnlyRoute(c.memberships.HaveOnlySiblings())
	}
}

func (r *router) Reconcile() (progressed bool) { return r.core.memberships.Reconcile() }

func (r *router) Flush() { r.core.memberships.Flush() }

func (r *router) Deadline() time.Duration { return r.core.memberships.Deadline() }

func (r *router) QueuedBytes() int { return r.core.queue.Bytes() }

func (r *router) Explain(cause error) error { return r.core.explain(cause) }

func (c *Core) routeDatagram(datagram []byte) { c.routeOpened(c.book.Open(datagram)) }

// routeOpened passes a datagram that the book has opened to the protocol that it belongs to.
func (c *Core) routeOpened(from *contacts.Contact, protocol byte, content []byte) {
	if from == nil {
		return
	}

	now := c.loop.PumpedAt()
	switch protocol {
	case wire.ForLink:
		envelope, ok := link.Open(content)
		if ok {
			c.memberships.ReceiveLink(from, &envelope, now)
		}
	case wire.ForContacts:
		c.memberships.HandleHandshake(from)
	case wire.ForDirectory:
		c.memberships.ReceiveDirectory(from, content)
	case wire.ForObserver:
		if observe.IsQuestion(content) {
			c.responder.Receive(from, content, now)
		} else {
			c.asker.Receive(from.ID, content, now)
		}
	}
}

// routeShared passes a datagram of a sibling to its link. It has no seal, since only that sibling could write it.
func (c *Core) routeShared(id host.ID, content []byte, loan host.Buffer) {
	var lent *wire.Block
	if loan != nil {
		lent = wire.BlockIn(loan)
		defer lent.Release()
	}
	from := c.book.Get(id)
	if from == nil || len(content) == 0 || content[0] != wire.ForLink {
		return
	}

	envelope, ok := link.Open(content[1:])
	if ok {
		envelope.Shared = true
		envelope.Loan = lent
		c.memberships.ReceiveLink(from, &envelope, c.loop.PumpedAt())
	}
}
