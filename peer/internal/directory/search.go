package directory

import (
	"cmp"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/contacts"
	"github.com/meshrti/meshrti/peer/internal/wire"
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
	// A peer that gossip does not have in sight is given up after so many queries, some five seconds.
	mostQueries = 36
	// Peers that start together would flood each other. So a search has at most mostFresh first
	// queries under way, and waits another firstRetry for every crowdPerRetry peers.
	mostFresh, crowdPerRetry = 8, 16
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
}

// respondent is how far the asking of one peer has come.
type respondent struct {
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

func (s *Search) respondent(id host.ID) *respondent {
	if s.respondents[id] == nil {
		s.respondents[id] = &respondent{}
	}
	return s.respondents[id]
}

// Awaited returns the peers that a search has asked more than once in vain.
func (d *Directory) Awaited(s *Search) []*contacts.Contact {
	open, _ := d.awaited(s)
	return slices.DeleteFunc(open, func(c *contacts.Contact) bool { return s.respondents[c.ID].queries < 2 })
}

// awaited returns the peers whose answers a search lacks, lowest first, since that is how claims rank.
func (d *Directory) awaited(s *Search) (open []*contacts.Contact, live int) {
	for _, former := range d.unaccounted {
		if former.name == s.name {
			d.book.Know(former.id, former.addr)
			s.respondent(former.id).required = true
		}
	}
	for _, c := range d.book.All() {
		if r := s.respondents[c.ID]; !c.Live && (r == nil || !r.required) {
			continue
		}
		live++
		if r := s.respondent(c.ID); !r.answered && (r.queries < mostQueries || r.required || c.InSight()) {
			open = append(open, c)
		}
	}
	slices.SortFunc(open, func(a, b *contacts.Contact) int { return cmp.Compare(a.ID, b.ID) })
	return open, live
}

func (d *Directory) advance(s *Search, now time.Duration) time.Duration {
	open, live := d.awaited(s)
	s.Done = len(open) == 0 && d.Settled
	crowd := len(open)
	if i := slices.IndexFunc(open, func(c *contacts.Contact) bool { return s.respondents[c.ID].rival }); i >= 0 {
		open, crowd = open[i:i+1], live // only its fate matters for now, to all the others too
	}
	next, fresh := host.Forever, 0
	for _, c := range open {
		r := s.respondents[c.ID]
		if r.queries == 0 && fresh >= mostFresh {
			continue
		}
		if now >= r.askAt {
			d.ask(s, c, r)
			r.askAt = now + min(firstRetry*time.Duration(1+crowd/crowdPerRetry)<<min(r.queries, 8), slowestRetry)
			r.queries++
		}
		if r.queries == 1 {
			fresh++
		}
		next = min(next, r.askAt)
	}
	return next
}

func (d *Directory) ask(s *Search, c *contacts.Contact, r *respondent) {
	if r.required && r.queries > 0 {
		d.probe(c.ID, c.Addr)
	}
	d.book.Know(c.ID, c.Addr)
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
	id, number, claiming, more := in.Uint(), in.Uint(), in.Bool(), in.Bool()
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
		r.answered, r.since, r.queries = !more && !r.rival, number+1, 1
		if len(page) == 0 {
			d.forget(func(m formerMember) bool { return m.id == from.ID && m.name == s.name })
		}
		if more && len(page) > 0 {
			r.cursor, r.askAt, r.since = page[len(page)-1], 0, 0
		}
		for _, l := range page {
			if (s.purpose == List || l.Name == s.name) && !slices.Contains(s.Found, l) {
				s.Found = append(s.Found, l)
				s.Holder, s.Done = from, s.purpose != List
			}
		}
	}
}
