// Package contacts knows the other peers of a domain: their addresses and keys,
// whether they have proved to be alive, and which of their datagrams were seen.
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
	// Live is false while gossip suspects it, until it is found or says something new.
	Live bool

	found      bool // gossip has it in sight, and so will report its end
	pins       int
	watches    int
	seal       *wire.Seal   // nil until it has sent something
	window     *wire.Window // nil until it has answered a challenge
	challenge  uint64
	challenged time.Duration
	heard      time.Duration
}

// Verified reports whether c has answered a challenge. Until then, what it sends is dropped.
func (c *Contact) Verified() bool { return c.window != nil }

// Stats counts the datagrams that were refused.
type Stats struct {
	// Unreadable counts those with another key or version, and the altered, cut or random.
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

	host     host.Host
	info     host.Info
	byID     map[host.ID]*Contact
	all      []*Contact
	latest   *Contact
	datagram []byte
	swept    time.Duration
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
	c.heard = b.host.Now()
	return c
}

// Note is Know for a peer that is said to be alive.
func (b *Book) Note(id host.ID, addr netip.AddrPort) *Contact {
	c := b.Know(id, addr)
	c.Live = true
	return c
}

// Meet is Note on the word of gossip, which has the latest address, and keeps the peer in the book until Doubt.
func (b *Book) Meet(id host.ID, addr netip.AddrPort) {
	if c := b.byID[id]; c != nil {
		c.Addr = addr
	}
	b.Note(id, addr).found = true
}

// Move records this peer's own new address.
func (b *Book) Move(addr netip.AddrPort) { b.info.Addr = addr }

func (b *Book) add(id host.ID, addr netip.AddrPort, seal *wire.Seal) *Contact {
	b.sweep()
	now := b.host.Now()
	c := &Contact{ID: id, Addr: addr, seal: seal, challenge: b.host.Random(), challenged: now - challengeEvery, heard: now}
	b.byID[id] = c
	b.all = append(b.all, c)
	return c
}

func (b *Book) sweep() {
	now := b.host.Now()
	crowded := len(b.all) >= mostKnown
	if now-b.swept < forgetAfter && !crowded {
		return
	}
	b.swept = now
	b.latest = nil
	b.all = slices.DeleteFunc(b.all, func(c *Contact) bool {
		useless := c.pins == 0 && !c.found && (now-c.heard > forgetAfter || crowded && (!c.Live || !c.Verified()))
		if useless {
			delete(b.byID, c.ID)
		}
		return useless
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
	c.heard = b.host.Now()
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
		b.host.Unwatch(id)
	}
}

// Doubt notes that a peer has left or is suspected.
func (b *Book) Doubt(id host.ID) {
	if c := b.byID[id]; c != nil {
		c.Live, c.found, c.heard = false, false, b.host.Now()
	}
}

// Send seals one datagram for a part, such as wire.ForDirectory. It carries this peer's
// address, so that a receiver which does not know the sender can challenge it.
func (b *Book) Send(to netip.AddrPort, part byte, content []byte) {
	datagram := b.sealed(part, content)
	b.host.Send(to, datagram, len(datagram))
}

// Multicast is Send to a group.
func (b *Book) Multicast(group netip.Addr, part byte, content []byte) {
	datagram := b.sealed(part, content)
	b.host.Multicast(group, datagram, len(datagram))
}

func (b *Book) sealed(part byte, content []byte) []byte {
	var room [32]byte
	head := wire.Buffer{B: append(room[:0], part)}
	head.Addr(b.info.Addr)
	b.datagram = b.Seal.Append(b.datagram[:0], head.B, content)
	return b.datagram
}

// A handshake datagram holds its receiver, a challenge or 0, and the answer to one or 0.
func (b *Book) shake(c *Contact, answer uint64) {
	var w wire.Buffer
	w.Fixed(uint64(c.ID))
	if c.Verified() {
		w.Fixed(0)
	} else {
		w.Fixed(c.challenge | 1)
		c.challenged = b.host.Now()
	}
	w.Fixed(answer)
	b.Send(c.Addr, wire.ForContacts, w.B)
}

// Challenge starts a handshake with a peer that is not yet verified, unless one has just been started.
func (b *Book) Challenge(c *Contact) {
	if !c.Verified() && b.host.Now()-c.challenged >= challengeEvery {
		b.shake(c, 0)
	}
}

// Open checks a datagram and returns its sender, the part it is for and its content.
// The sender is nil if there is nothing more to do. The part is wire.ForContacts after a handshake.
func (b *Book) Open(datagram []byte) (from *Contact, part byte, content []byte) {
	id, nonce, ok := wire.Header(datagram)
	c := b.latest
	if c == nil || c.ID != id {
		c = b.byID[id]
	}
	var seal *wire.Seal
	switch {
	case c != nil:
		if c.seal == nil {
			c.seal = wire.NewSeal(b.info.Key, b.info.Domain, id)
		}
		seal = c.seal
	case ok && id != b.info.ID:
		seal = wire.NewSeal(b.info.Key, b.info.Domain, id)
	default:
		ok = false
	}
	if ok {
		content, ok = seal.Open(datagram)
	}
	if !ok {
		b.Stats.Unreadable++
		return nil, 0, nil
	}
	part = content[0]
	content = content[1:]
	if part != wire.ForLink {
		r := wire.Read(content)
		addr := r.Addr()
		content = r.Rest()
		if c == nil && r.OK() {
			c = b.add(id, addr, seal)
		}
	}
	switch {
	case c == nil:
		b.Stats.Unverified++
	case c.Verified() && !c.window.Pass(nonce):
		b.Stats.Replayed++
	case part == wire.ForContacts:
		return b.onHandshake(c, nonce, wire.Read(content)), part, nil
	case !c.Verified():
		b.Stats.Unverified++
		b.Challenge(c)
	default:
		b.latest = c
		if part != wire.ForLink {
			c.heard = b.host.Now()
		}
		return c, part, content
	}
	return nil, 0, nil
}

func (b *Book) onHandshake(c *Contact, nonce uint64, r wire.Reader) *Contact {
	to := host.ID(r.Fixed())
	challenge := r.Fixed()
	answer := r.Fixed()
	if to != b.info.ID {
		b.Stats.Replayed++
		return nil
	}
	if !c.Verified() && answer == c.challenge|1 {
		// Whatever it sealed before this answer might be a recording.
		c.window = wire.NewWindow(nonce)
		c.Live = true
	}
	if challenge != 0 {
		b.shake(c, challenge)
	}
	return c
}
