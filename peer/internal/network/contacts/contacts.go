// Package contacts knows the other peers of a domain: their addresses and keys,
// whether they have proved to be alive, and which of their datagrams were seen.
//
// A contact starts unverified, and everything that it sends but a handshake is dropped. It becomes verified when it
// answers a fresh random challenge. From then on each of its datagrams is accepted at most once, and only if
// it was sealed after that answer. So a recording of earlier traffic changes nothing.
//
// The book keeps a contact while it is pinned or gossip has it in sight, and for a while after it was last heard of.
//
// The files are these:
//
//   - contacts.go keeps the book of contacts.
//   - datagrams.go seals and opens datagrams, and runs the handshake.
//   - bulk.go opens many datagrams on two cores.
//   - replay.go is the replay window.
package contacts

import (
	"net/netip"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

const (
	challengeEvery = 20 * time.Millisecond
	// A contact that nothing needs, and that gossip does not vouch for, is forgotten after so long without word.
	forgetAfter = 30 * time.Second
	mostKnown   = 4096
)

// Contact is another peer.
type Contact struct {
	ID   host.ID
	Addr netip.AddrPort
	// live is false while gossip suspects it, until it is found or says something new.
	live bool

	// found says that gossip has it in sight, and so will report its end.
	found   bool
	pins    int
	watches int
	// connected says that the host has reported a watch connection since the first of the watches began.
	connected bool
	heardAt   time.Duration
	// seal is nil until it has sent something, and window until it has answered a challenge.
	seal   *wire.Seal
	window *replayWindow
	// challenge is never 0, which stands for no challenge in a handshake.
	challenge    uint64
	challengedAt time.Duration
}

// Verified reports whether c has answered a challenge. Until then, what it sends is dropped.
func (c *Contact) Verified() bool { return c.window != nil }

// Stats counts the datagrams that were refused.
type Stats struct {
	// Unreadable counts those that have another key or version, or were altered, cut or random.
	Unreadable uint64
	Replayed   uint64
	// Unverified counts those whose sender had not yet answered a challenge.
	Unverified uint64
}

// Book is all contacts.
type Book struct {
	// Seal seals this peer's datagrams.
	Seal  *wire.Seal
	Stats Stats

	host    host.Host
	info    host.Info
	byID    map[host.ID]*Contact
	all     []*Contact
	sweptAt time.Duration
	// lastSender spares a map lookup for each datagram of a burst.
	lastSender *Contact
	// datagram is reused for every datagram that is sent.
	datagram []byte
}

// New returns an empty book.
func New(h host.Host) *Book {
	info := h.Info()
	return &Book{Seal: wire.NewSeal(info.Key, info.Domain, info.ID), host: h, info: info, byID: map[host.ID]*Contact{}}
}

// All returns the contacts, oldest first.
func (b *Book) All() []*Contact {
	b.sweep()
	return b.all
}

// Get returns a contact, or nil.
func (b *Book) Get(id host.ID) *Contact { return b.byID[id] }

// Know returns the contact of a peer that is said to be at addr.
func (b *Book) Know(id host.ID, addr netip.AddrPort) *Contact {
	c := b.byID[id]
	if c == nil {
		c = b.add(id, addr, nil)
	}
	c.heardAt = b.host.Now()
	return c
}

// Live reports whether the peer is thought to be running.
func (c *Contact) Live() bool { return c.live }

// NoteLive notes a sign that the peer is running.
func (c *Contact) NoteLive() { c.live = true }

// Note is Know for a peer that is said to be alive.
func (b *Book) Note(id host.ID, addr netip.AddrPort) *Contact {
	c := b.Know(id, addr)
	c.live = true
	return c
}

// Meet is Note for a peer that gossip has found. It takes gossip's address as the latest, and keeps the peer until Doubt.
func (b *Book) Meet(id host.ID, addr netip.AddrPort) {
	c := b.Note(id, addr)
	c.Addr = addr
	c.found = true
}

// Move records this peer's own new address.
func (b *Book) Move(addr netip.AddrPort) { b.info.Addr = addr }

func (b *Book) add(id host.ID, addr netip.AddrPort, seal *wire.Seal) *Contact {
	b.sweep()
	now := b.host.Now()
	challenge := b.host.Random() | 1
	c := &Contact{ID: id, Addr: addr, seal: seal, challenge: challenge, challengedAt: now - challengeEvery, heardAt: now}
	b.byID[id] = c
	b.all = append(b.all, c)
	return c
}

// sweep forgets the contacts that nothing needs. It does so now and then, or whenever the book is full.
func (b *Book) sweep() {
	now := b.host.Now()
	isFull := len(b.all) >= mostKnown
	if now-b.sweptAt < forgetAfter && !isFull {
		return
	}

	b.sweptAt = now
	b.lastSender = nil
	b.all = slices.DeleteFunc(b.all, func(c *Contact) bool {
		if c.pins > 0 || c.found {
			return false
		}
		isStale := now-c.heardAt > forgetAfter
		isDoubtful := !c.live || !c.Verified()
		forget := isStale || (isFull && isDoubtful)
		if forget {
			delete(b.byID, c.ID)
		}
		return forget
	})
}

// Pin keeps a peer in the book until Unpin.
func (b *Book) Pin(id host.ID, addr netip.AddrPort) *Contact {
	c := b.Note(id, addr)
	c.pins++
	// Both pin each other at about the same time, and one handshake serves both.
	if b.info.ID < id {
		b.Challenge(c)
	}
	return c
}

// Unpin undoes Pin.
func (b *Book) Unpin(id host.ID) {
	c := b.byID[id]
	c.pins--
	c.heardAt = b.host.Now()
}

// Watch holds a watch connection to a pinned peer until Unwatch. Executions share it.
func (b *Book) Watch(id host.ID) {
	c := b.byID[id]
	c.watches++
	if c.watches == 1 {
		b.host.Watch(id, c.Addr)
	}
}

// Unwatch undoes Watch.
func (b *Book) Unwatch(id host.ID) {
	c := b.byID[id]
	c.watches--
	if c.watches == 0 {
		c.connected = false
		b.host.Unwatch(id)
	}
}

// NoteConnected notes that the host has made its watch connection to a peer.
func (b *Book) NoteConnected(id host.ID) {
	c := b.byID[id]
	if c != nil && c.watches > 0 {
		c.connected = true
	}
}

// Connecting reports whether the peer is watched, and the first watch connection to it is yet to be made.
func (c *Contact) Connecting() bool { return c.watches > 0 && !c.connected }

// Doubt notes that a peer has left or is suspected.
func (b *Book) Doubt(id host.ID) {
	c := b.byID[id]
	if c == nil {
		return
	}
	c.live = false
	c.found = false
	c.heardAt = b.host.Now()
}
