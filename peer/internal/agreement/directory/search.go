package directory

import (
	"cmp"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
)

// Purpose is what a search is for.
type Purpose byte

// The purposes.
const (
	// Find looks for one name. It waits for any creator that is still claiming it.
	Find Purpose = iota + 1
	// Claim is Find, except that finding nothing entitles this peer to create the execution.
	Claim
	// List looks for all names.
	List
)

const (
	firstRetry   = 10 * time.Millisecond
	slowestRetry = 160 * time.Millisecond
	// A peer is given up after so many queries, some five seconds, unless it is only busy. It may be
	// deaf behind a firewall, and must not keep the whole network from creating anything.
	mostQueries = 36
	// After quickQueries, the host is asked what became of the peer.
	quickQueries = 5
	// Peers that start together would flood each other. So a search has at most mostFresh first
	// queries under way, and waits another firstRetry for every crowdPerRetry peers.
	mostFresh, crowdPerRetry = 8, 16
	// Once gossip has settled, a search takes in the peers that were found since only this often. They have
	// only just started, and ask this peer before they create anything. Otherwise a long launch would never let it end.
	enlistEvery = time.Second
)

// Search is one round of asking.
type Search struct {
	// Done says that Found is complete. A claim stands until End, whether or not it is done.
	Done  bool
	Found []Listing
	// Holder is the peer that gave the first of Found.
	Holder *contacts.Contact

	id          uint64
	purpose     Purpose
	name        string
	respondents map[host.ID]*respondent
	// ranked has the respondents, lowest first, since that is how claims rank. The next are enlisted at enlistAt.
	ranked   []*respondent
	enlistAt time.Duration
}

// respondent is how far the asking of one peer has come.
type respondent struct {
	*contacts.Contact
	answered bool
	required bool // it may keep the execution, so its silence is no answer
	rival    bool // it claims the name, and comes before this peer
	cursor   Listing
	since    uint64 // answers to earlier queries than this do not count
	queries  int
	askAt    time.Duration
}

// Start begins a search. Call Tick next, and End when the result has been used.
func (d *Directory) Start(purpose Purpose, name string) *Search {
	d.asked++
	s := &Search{id: d.asked, purpose: purpose, name: name, respondents: map[host.ID]*respondent{}}
	d.searches = append(d.searches, s)
	return s
}

// End forgets a search.
func (d *Directory) End(s *Search) {
	d.searches = slices.DeleteFunc(d.searches, func(o *Search) bool { return o == s })
}

// Nudge has the searches ask a peer again now, since it may have dropped what came before a handshake.
func (d *Directory) Nudge(id host.ID) {
	for _, s := range d.searches {
		if r := s.respondents[id]; r != nil && !r.rival {
			r.askAt = 0
		}
	}
}

// BePatient has the searches go on waiting for a peer that runs but is busy.
func (d *Directory) BePatient(id host.ID) {
	for _, s := range d.searches {
		if r := s.respondents[id]; r != nil {
			r.queries = min(r.queries, quickQueries)
		}
	}
}

func (s *Search) respondent(c *contacts.Contact) *respondent {
	r := s.respondents[c.ID]
	if r == nil {
		r = &respondent{}
		s.respondents[c.ID] = r
		place, _ := slices.BinarySearchFunc(s.ranked, c.ID, func(other *respondent, id host.ID) int { return cmp.Compare(other.ID, id) })
		s.ranked = slices.Insert(s.ranked, place, r)
	}
	r.Contact = c // The book may have forgotten the peer, and met it again.
	return r
}

// open reports whether the search lacks this peer's answer.
func (r *respondent) open() bool {
	return !r.answered && (r.required || r.Live && r.queries < mostQueries)
}

// Awaited returns the peers that a search has asked more than once in vain.
func (s *Search) Awaited() (awaited []*contacts.Contact) {
	for _, r := range s.ranked {
		if r.open() && r.queries > 1 {
			awaited = append(awaited, r.Contact)
		}
	}
	return awaited
}

// enlist adds the peers whose answers a search needs.
func (d *Directory) enlist(s *Search, now time.Duration) {
	if d.Settled && now < s.enlistAt {
		return
	}
	s.enlistAt = 0
	if d.Settled {
		s.enlistAt = now + enlistEvery
	}
	for _, former := range d.unaccounted {
		if former.name == s.name {
			s.respondent(d.book.Know(former.id, former.addr)).required = true
		}
	}
	for _, c := range d.book.All() {
		if c.Live {
			s.respondent(c)
		}
	}
}

func (d *Directory) advance(s *Search, now time.Duration) time.Duration {
	d.enlist(s, now)
	open := s.ranked
	crowd := 0
	for i, r := range s.ranked {
		if !r.open() {
			continue
		}
		crowd++
		if r.rival {
			open = s.ranked[i : i+1]
			crowd = len(s.ranked) // Only its fate matters for now, to all the others too.
			break
		}
	}
	s.Done = crowd == 0 && d.Settled
	next := host.Forever
	fresh := 0
	for _, r := range open {
		if !r.open() || r.queries == 0 && fresh >= mostFresh {
			continue
		}
		if now >= r.askAt {
			d.ask(s, r)
			r.askAt = now + min(firstRetry*time.Duration(1+crowd/crowdPerRetry)<<min(r.queries, 8), slowestRetry) + d.ProcessorWait
			r.queries++
		}
		if r.queries == 1 {
			fresh++
		}
		next = min(next, r.askAt)
	}
	return next
}

func (d *Directory) ask(s *Search, r *respondent) {
	c := d.book.Know(r.ID, r.Addr)
	r.Contact = c
	if r.queries >= quickQueries {
		d.probe(c.ID, c.Addr)
	}
	d.book.Challenge(c)
	if !c.Verified() {
		return // its answer would be dropped; Nudge follows the handshake
	}
	d.asked++
	if r.since == 0 {
		r.since = d.asked
	}
	if s.purpose != List {
		r.cursor.Name = s.name
	}
	w := wire.Buffer{B: []byte{kindQuery}}
	w.Uint(s.id)
	w.Uint(d.asked)
	w.Byte(byte(s.purpose))
	r.cursor.encode(&w)
	d.book.Send(c.Addr, wire.ForDirectory, w.B)
}

func (d *Directory) onAnswer(from *contacts.Contact, in *wire.Reader) {
	id := in.Uint()
	number := in.Uint()
	claiming := in.Bool()
	more := in.Bool()
	var page []Listing
	for in.More() {
		page = append(page, decodeListing(in))
	}
	for _, s := range d.searches {
		r := s.respondents[from.ID]
		if !in.OK() || s.id != id || s.Done || r == nil || r.since == 0 || number < r.since {
			continue
		}
		r.rival = claiming && (s.purpose == Find || from.ID < d.self)
		r.answered = !more && !r.rival
		r.since = number + 1
		r.queries = 1
		if len(page) == 0 {
			d.forget(func(m formerMember) bool { return m.id == from.ID && m.name == s.name })
		}
		if more && len(page) > 0 {
			r.cursor = page[len(page)-1]
			r.askAt = 0
			r.since = 0
		}
		for _, l := range page {
			if (s.purpose == List || l.Name == s.name) && !slices.Contains(s.Found, l) {
				s.Found = append(s.Found, l)
				s.Holder = from
				s.Done = s.purpose != List
			}
		}
	}
}
