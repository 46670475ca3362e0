package directory

import (
	"cmp"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// The kinds of directory message. Kinds from FirstFree on are left to the caller.
const (
	kindQuery byte = iota + 1
	kindAnswer
	kindAnnounce
	kindGoodbye
	FirstFree
)

// MaxName bounds the name of an execution, in bytes.
const MaxName = 255

// Listing describes an execution.
type Listing struct {
	Name  string
	ID    uint64
	Scale lbts.Scale
}

func compareListings(a, b Listing) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
}

func (l Listing) encode(w *wire.Buffer) {
	w.Text(l.Name)
	w.Fixed(l.ID)
	w.Byte(byte(l.Scale))
}

func decodeListing(r *wire.Reader) (l Listing) {
	l.Name = r.Text()
	l.ID = r.Fixed()
	l.Scale = lbts.Scale(r.Byte())
	return l
}

// Announcement is what a steward tells outsiders of its execution.
type Announcement struct {
	Listing
	// Joins counts the federates that ever joined it, tools apart.
	Joins uint64
}

func (a Announcement) message() []byte {
	w := wire.Buffer{B: []byte{kindAnnounce}}
	a.encode(&w)
	w.Uint(a.Joins)
	return w.B
}

func decodeAnnouncement(r *wire.Reader) (a Announcement) {
	a.Listing = decodeListing(r)
	a.Joins = r.Uint()
	return a
}

// query asks for the executions that have the name in cursor. If its purpose is List, it asks for all that come after cursor.
type query struct {
	// The answer repeats the numbers of the search and of the query.
	search, number uint64
	purpose        Purpose
	cursor         Listing
}

func (q query) message() []byte {
	w := wire.Buffer{B: []byte{kindQuery}}
	w.Uint(q.search)
	w.Uint(q.number)
	w.Byte(byte(q.purpose))
	q.cursor.encode(&w)
	return w.B
}

func decodeQuery(r *wire.Reader) (q query) {
	q.search = r.Uint()
	q.number = r.Uint()
	q.purpose = Purpose(r.Byte())
	q.cursor = decodeListing(r)
	return q
}

// answer replies to a query.
type answer struct {
	search, number uint64
	// claiming says that the sender is claiming the name that was asked for.
	claiming bool
	// more says that the sender has listings which did not fit in the page.
	more bool
	page []Listing
}

func (a answer) message() []byte {
	w := wire.Buffer{B: []byte{kindAnswer}}
	w.Uint(a.search)
	w.Uint(a.number)
	w.Bool(a.claiming)
	w.Bool(a.more)
	for _, listing := range a.page {
		listing.encode(&w)
	}
	return w.B
}

func decodeAnswer(r *wire.Reader) (a answer) {
	a.search = r.Uint()
	a.number = r.Uint()
	a.claiming = r.Bool()
	a.more = r.Bool()
	for r.More() {
		a.page = append(a.page, decodeListing(r))
	}
	return a
}
