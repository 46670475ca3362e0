package directory

import (
	"iter"
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
)

// Executions are the executions that this peer is a member of.
type Executions interface {
	// Held lists them in the order of their names, starting at first.
	Held(first string) iter.Seq[Listing]
	// Announced hears a steward's announcement of an execution that has the name of a held one.
	Announced(ours Listing, theirs Announcement, from *contacts.Contact)
}

// Directory answers for this peer's executions and runs its searches.
type Directory struct {
	executions Executions
	book       *contacts.Book
	probe      func(host.ID, netip.AddrPort)
	self       host.ID
	pageSize   int

	settled       bool
	blindBecause  string
	processorWait time.Duration

	searches []*Search
	// lastNumber is the number of the latest search or query.
	lastNumber uint64
	// unaccounted are the peers that may still keep an execution which this one has lost touch with.
	unaccounted []formerMember
}

// New returns a directory with no search.
func New(book *contacts.Book, h host.Host, executions Executions) *Directory {
	const headers = 96
	info := h.Info()
	return &Directory{executions: executions, book: book, probe: h.Probe, self: info.ID, pageSize: info.DatagramSize - headers}
}

// Settled reports whether gossip has found the peers that are running. Until then, no search ends for want of an answer.
func (d *Directory) Settled() bool { return d.settled }

// Blind returns why gossip cannot find the peers that are running, or "" if no reason is known.
func (d *Directory) Blind() string { return d.blindBecause }

// NoteSettled records that gossip has found the peers that are running.
func (d *Directory) NoteSettled() {
	d.settled = true
	d.blindBecause = ""
}

// NoteBlind records that gossip cannot look for peers.
func (d *Directory) NoteBlind(reason string) {
	d.settled = false
	d.blindBecause = reason
}

// NoteMoved records that this peer has a new address, from which gossip must look again.
func (d *Directory) NoteMoved() { d.settled = false }

// ProcessorWait returns how long a peer of this machine has lately waited for a processor.
func (d *Directory) ProcessorWait() time.Duration { return d.processorWait }

// SetProcessorWait changes that. It is added to every retransmission timeout.
func (d *Directory) SetProcessorWait(wait time.Duration) { d.processorWait = wait }

// Announce tells a peer of a held execution, so that a second one of that name is discovered.
func (d *Directory) Announce(to *contacts.Contact, held Announcement) {
	d.send(to, held.message())
}

// Goodbye spares the others from waiting for this peer's answers.
func (d *Directory) Goodbye() {
	for _, c := range d.book.All() {
		if c.Live() {
			d.send(c, []byte{kindGoodbye})
		}
	}
}

func (d *Directory) send(to *contacts.Contact, message []byte) {
	d.book.Send(to.Addr, wire.ForDirectory, message)
}

// Receive handles a message whose kind is below FirstFree. It drops one that is malformed.
func (d *Directory) Receive(from *contacts.Contact, kind byte, r *wire.Reader) {
	switch kind {
	case kindQuery:
		q := decodeQuery(r)
		if r.OK() {
			d.onQuery(from, q)
		}
	case kindAnswer:
		a := decodeAnswer(r)
		if r.OK() {
			d.onAnswer(from, a)
		}
	case kindAnnounce:
		theirs := decodeAnnouncement(r)
		if r.OK() {
			d.onAnnouncement(from, theirs)
		}
	case kindGoodbye:
		d.book.Doubt(from.ID)
		d.AccountFor(from.ID)
	}
}

func (d *Directory) onQuery(from *contacts.Contact, q query) {
	from.NoteLive()

	reply := answer{search: q.search, number: q.number}
	for _, s := range d.searches {
		claimsTheName := s.purpose == Claim && q.purpose != List && s.name == q.cursor.Name
		if !claimsTheName {
			continue
		}
		reply.claiming = true
		if q.purpose == Claim && from.ID < d.self {
			d.deferTo(s, from)
		}
	}

	reply.page, reply.more = d.pageFor(q)
	d.send(from, reply.message())
}

// pageFor returns the listings that answer a query, and says whether more would follow them.
func (d *Directory) pageFor(q query) (page []Listing, more bool) {
	var encoded wire.Buffer
	for listing := range d.executions.Held(q.cursor.Name) {
		if q.purpose != List && listing.Name != q.cursor.Name {
			return page, false
		}
		if q.purpose == List && compareListings(listing, q.cursor) <= 0 {
			continue
		}
		if len(page) > 0 && len(encoded.B)+len(listing.Name) > d.pageSize {
			return page, true
		}
		listing.encode(&encoded)
		page = append(page, listing)
	}
	return page, false
}

func (d *Directory) onAnnouncement(from *contacts.Contact, theirs Announcement) {
	ours, isHeld := d.heldAs(theirs.Name)
	if isHeld {
		d.executions.Announced(ours, theirs, from)
	}
}

func (d *Directory) heldAs(name string) (listing Listing, isHeld bool) {
	for first := range d.executions.Held(name) {
		return first, first.Name == name
	}
	return Listing{}, false
}
