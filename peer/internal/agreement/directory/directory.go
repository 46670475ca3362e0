// Package directory finds federation executions by asking every known peer, and settles
// who creates one when several try at once.
//
// Invariant: of two peers that know each other, at most one wins a claim to a name.
package directory

import (
	"cmp"
	"iter"
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
)

// MaxName bounds the name of an execution, in bytes.
const MaxName = 255

// Listing describes an execution.
type Listing struct {
	Name  string
	ID    uint64
	Scale lbts.Scale
}

// The kinds of directory message. Kinds from FirstFree on are left to the caller.
const (
	kindQuery byte = iota + 1
	kindAnswer
	kindAnnounce
	kindGoodbye
	FirstFree
)

// Directory answers for this peer's executions and runs its searches.
type Directory struct {
	// Held lists the executions that this peer is a member of, in the order of their names and starting at first.
	Held func(first string) iter.Seq[Listing]
	// Announced hears a steward's announcement of an execution that has the name of a held one.
	Announced func(ours Listing, theirs Announcement, from *contacts.Contact)
	// Settled says that the peers which are running have been found. Blind is why they cannot be, if that is known.
	Settled bool
	Blind   string
	// ProcessorWait is how long a peer of this machine has lately waited for its turn.
	ProcessorWait time.Duration

	book  *contacts.Book
	probe func(host.ID, netip.AddrPort)
	// unaccounted are the peers that may still keep an execution which this one has lost touch with.
	unaccounted []formerMember
	self        host.ID
	pageSize    int
	searches    []*Search
	asked       uint64 // numbers every query
}

// New returns a directory with no search.
func New(book *contacts.Book, h host.Host) *Directory {
	const headers = 96
	info := h.Info()
	return &Directory{book: book, probe: h.Probe, self: info.ID, pageSize: info.DatagramSize - headers}
}

// Announcement is what a steward tells outsiders of its execution.
type Announcement struct {
	Listing
	// Joins counts the federates that ever joined it, tools apart.
	Joins uint64
}

// Announce tells a peer of a held execution, so that a second one of that name comes to light.
func (d *Directory) Announce(to *contacts.Contact, held Announcement) {
	w := wire.Buffer{B: []byte{kindAnnounce}}
	held.encode(&w)
	w.Uint(held.Joins)
	d.book.Send(to.Addr, wire.ForDirectory, w.B)
}

// Goodbye spares the others from waiting for this peer's answers.
func (d *Directory) Goodbye() {
	for _, c := range d.book.All() {
		if c.Live {
			d.book.Send(c.Addr, wire.ForDirectory, []byte{kindGoodbye})
		}
	}
}

// Receive handles a message whose kind is below FirstFree.
func (d *Directory) Receive(from *contacts.Contact, kind byte, r *wire.Reader) {
	switch kind {
	case kindQuery:
		d.onQuery(from, r)
	case kindAnswer:
		d.onAnswer(from, r)
	case kindAnnounce:
		theirs := Announcement{Listing: decodeListing(r), Joins: r.Uint()}
		ours, isHeld := d.heldAs(theirs.Name)
		if r.OK() && isHeld {
			d.Announced(ours, theirs, from)
		}
	case kindGoodbye:
		d.book.Doubt(from.ID)
		d.AccountFor(from.ID)
	}
}

// A query asks for one name, or for all names and IDs after a cursor.
func (d *Directory) onQuery(from *contacts.Contact, r *wire.Reader) {
	search := r.Uint()
	number := r.Uint()
	purpose := Purpose(r.Byte())
	cursor := decodeListing(r)
	if !r.OK() {
		return
	}
	from.Live = true
	claiming := false
	for _, s := range d.searches {
		if s.purpose == Claim && s.name == cursor.Name && purpose != List {
			claiming = true
			if purpose == Claim && from.ID < d.self {
				// An answer to an earlier query may have been given before this claim was made.
				*s.respondent(from) = respondent{Contact: from, rival: true, since: d.asked + 1}
				s.Done = len(s.Found) > 0
			}
		}
	}
	page, more := d.pageFor(purpose, cursor)
	w := wire.Buffer{B: []byte{kindAnswer}}
	w.Uint(search)
	w.Uint(number)
	w.Bool(claiming)
	w.Bool(more)
	w.Raw(page.B)
	d.book.Send(from.Addr, wire.ForDirectory, w.B)
}

func (d *Directory) heldAs(name string) (listing Listing, isHeld bool) {
	for first := range d.Held(name) {
		return first, first.Name == name
	}
	return Listing{}, false
}

// pageFor encodes the listings that answer a query, and says whether more would follow them.
func (d *Directory) pageFor(purpose Purpose, cursor Listing) (page wire.Buffer, more bool) {
	for l := range d.Held(cursor.Name) {
		switch {
		case purpose != List && l.Name != cursor.Name:
			return page, false
		case purpose == List && compare(l, cursor) <= 0:
		case len(page.B) > 0 && len(page.B)+len(l.Name) > d.pageSize:
			return page, true
		default:
			l.encode(&page)
		}
	}
	return page, false
}

func compare(a, b Listing) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) }

func (l Listing) encode(w *wire.Buffer) {
	w.Text(l.Name)
	w.Fixed(l.ID)
	w.Byte(byte(l.Scale))
}

func decodeListing(r *wire.Reader) Listing {
	return Listing{r.Text(), r.Fixed(), lbts.Scale(r.Byte())}
}

// Tick repeats queries and ends searches. It returns when it is next due.
func (d *Directory) Tick(now time.Duration) time.Duration {
	next := host.Forever
	for _, s := range d.searches {
		if !s.Done {
			next = min(next, d.advance(s, now))
		}
	}
	return next
}

// Searching reports whether Tick has any work.
func (d *Directory) Searching() bool { return len(d.searches) > 0 }
