package directory

import (
	"cmp"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
)

// Purpose is what a search is for.
type Purpose byte

// The purposes. The numbers are part of the wire format.
const (
	// Find looks for one name. It waits for any creator that is still claiming it.
	Find Purpose = iota + 1
	// Claim is Find, except that finding nothing entitles this peer to create the execution.
	Claim
	// List looks for all names.
	List
)

const (
	// The retransmission timeout of a query doubles from firstTimeout up to longestTimeout.
	firstTimeout   = 10 * time.Millisecond
	longestTimeout = 160 * time.Millisecond
	// A peer is given up after mostQueries, which take some five seconds, unless it says that it is busy.
	// It may be behind a firewall, and must not keep the whole network from creating anything.
	mostQueries = 36
	// After queriesBeforeProbe, the host is also asked what became of the peer.
	queriesBeforeProbe = 5
	// Peers that start together would flood each other. So a search has at most mostFirstQueries under way,
	// and its timeout grows by firstTimeout for every peersPerTimeout that it awaits.
	mostFirstQueries = 8
	peersPerTimeout  = 16
	// Once gossip has settled, a search adds newly found peers only this often, or a long launch would never let it end.
	// That is safe, because such peers have only just started and will ask this one before they create anything.
	addPeersEvery = time.Second
)

// Search is one round of asking.
type Search struct {
	done   bool
	found  []Listing
	holder *contacts.Contact

	id          uint64
	purpose     Purpose
	name        string
	respondents map[host.ID]*respondent
	// ranked has the respondents with the lowest identity first, since that is how claims rank.
	ranked     []*respondent
	addPeersAt time.Duration
}

// Done reports whether Found is complete. A claim stands until End, whether or not it is done.
func (s *Search) Done() bool { return s.done }

// Found returns the executions that the search has found so far.
func (s *Search) Found() []Listing { return s.found }

// Holder returns a peer that holds one of the executions that were found.
func (s *Search) Holder() *contacts.Contact { return s.holder }

// respondent is the state of one peer in one search.
type respondent struct {
	*contacts.Contact
	answered bool
	// required says that the peer may keep the execution, so it is never given up.
	required bool
	// rival says that the peer claims the name, and takes precedence over this one.
	rival bool
	// cursor is the last listing of the latest page that it gave.
	cursor Listing
	// firstValid is the number of the oldest query whose answer counts. It is 0 until such a query is sent.
	firstValid uint64
	queries    int
	askAt      time.Duration
}

// isAwaited reports whether the search still needs this peer's answer.
func (r *respondent) isAwaited() bool {
	givenUp := !r.Live() || r.queries >= mostQueries
	return !r.answered && (r.required || !givenUp)
}

// respondent returns the state of a peer, which it adds to the search if need be.
func (s *Search) respondent(c *contacts.Contact) *respondent {
	r := s.respondents[c.ID]
	if r == nil {
		r = &respondent{}
		s.respondents[c.ID] = r
		byID := func(other *respondent, id host.ID) int { return cmp.Compare(other.ID, id) }
		place, _ := slices.BinarySearchFunc(s.ranked, c.ID, byID)
		s.ranked = slices.Insert(s.ranked, place, r)
	}
	r.Contact = c // The book may have forgotten the peer, and met it again.
	return r
}

// Awaited returns the peers that a search has asked more than once in vain.
func (s *Search) Awaited() (awaited []*contacts.Contact) {
	for _, r := range s.ranked {
		if r.isAwaited() && r.queries > 1 {
			awaited = append(awaited, r.Contact)
		}
	}
	return awaited
}

// Start begins a search. Call Tick next, and End when the result has been used.
func (d *Directory) Start(purpose Purpose, name string) *Search {
	d.lastNumber++
	s := &Search{id: d.lastNumber, purpose: purpose, name: name, respondents: map[host.ID]*respondent{}}
	d.searches = append(d.searches, s)
	return s
}

// End forgets a search.
func (d *Directory) End(s *Search) {
	d.searches = slices.DeleteFunc(d.searches, func(other *Search) bool { return other == s })
}

// Searching reports whether Tick has any work.
func (d *Directory) Searching() bool { return len(d.searches) > 0 }

// RetryNow has the searches ask a peer again at the next Tick, since it may have dropped what came before a handshake.
func (d *Directory) RetryNow(id host.ID) {
	for _, s := range d.searches {
		r := s.respondents[id]
		if r != nil && !r.rival {
			r.askAt = 0
		}
	}
}

// NoteBusy has the searches go on waiting for a peer that runs but is too busy to answer.
func (d *Directory) NoteBusy(id host.ID) {
	for _, s := range d.searches {
		r := s.respondents[id]
		if r != nil {
			r.queries = min(r.queries, queriesBeforeProbe)
		}
	}
}

// Tick sends the queries that are due and ends searches. It returns when it is next due.
func (d *Directory) Tick(now time.Duration) time.Duration {
	next := host.Forever
	for _, s := range d.searches {
		if s.done {
			continue
		}
		d.addPeers(s, now)
		candidates, awaited := s.candidates()
		s.done = awaited == 0 && d.settled
		due := d.askThoseDue(s, candidates, awaited, now)
		next = min(next, due)
	}
	return next
}

// addPeers adds the peers whose answers a search needs.
func (d *Directory) addPeers(s *Search, now time.Duration) {
	if d.settled && now < s.addPeersAt {
		return
	}
	s.addPeersAt = 0
	if d.settled {
		s.addPeersAt = now + addPeersEvery
	}

	for _, former := range d.unaccounted {
		if former.name == s.name {
			contact := d.book.Know(former.id, former.addr)
			s.respondent(contact).required = true
		}
	}
	for _, c := range d.book.All() {
		if c.Live() {
			s.respondent(c)
		}
	}
}

// candidates returns the peers that may be worth asking, and how many peers the search awaits. While there is a rival,
// only the first one is asked. Every other claimant is likely to be asking it too, so all peers then count as awaited.
func (s *Search) candidates() (candidates []*respondent, awaited int) {
	for i, r := range s.ranked {
		if !r.isAwaited() {
			continue
		}
		if r.rival {
			return s.ranked[i : i+1], len(s.ranked)
		}
		awaited++
	}
	return s.ranked, awaited
}

// askThoseDue queries the awaited candidates whose timeout has passed, and returns when the next one is due.
func (d *Directory) askThoseDue(s *Search, candidates []*respondent, awaited int, now time.Duration) time.Duration {
	next := host.Forever
	firstQueries := 0
	for _, r := range candidates {
		mustQueue := r.queries == 0 && firstQueries >= mostFirstQueries
		if !r.isAwaited() || mustQueue {
			continue
		}
		if now >= r.askAt {
			d.ask(s, r)
			r.askAt = now + d.timeout(r.queries, awaited)
			r.queries++
		}
		if r.queries == 1 {
			firstQueries++
		}
		next = min(next, r.askAt)
	}
	return next
}

func (d *Directory) timeout(earlierQueries, awaited int) time.Duration {
	const mostDoublings = 8
	first := firstTimeout * time.Duration(1+awaited/peersPerTimeout)
	backedOff := first << min(earlierQueries, mostDoublings)
	return min(backedOff, longestTimeout) + d.processorWait
}

func (d *Directory) ask(s *Search, r *respondent) {
	r.Contact = d.book.Know(r.ID, r.Addr)
	if r.queries >= queriesBeforeProbe {
		d.probe(r.ID, r.Addr)
	}
	d.book.Challenge(r.Contact)
	if !r.Verified() {
		return // Its answer would be dropped. RetryNow follows the handshake.
	}

	d.lastNumber++
	if r.firstValid == 0 {
		r.firstValid = d.lastNumber
	}
	if s.purpose != List {
		r.cursor.Name = s.name
	}
	q := query{search: s.id, number: d.lastNumber, purpose: s.purpose, cursor: r.cursor}
	d.send(r.Contact, q.message())
}

// deferTo makes a claim wait for a rival's. Answers to earlier queries stop counting,
// because the rival may have given them before it made its claim.
func (d *Directory) deferTo(s *Search, rival *contacts.Contact) {
	r := s.respondent(rival)
	*r = respondent{Contact: rival, rival: true, firstValid: d.lastNumber + 1}
	s.done = len(s.found) > 0
}

func (d *Directory) onAnswer(from *contacts.Contact, a answer) {
	i := slices.IndexFunc(d.searches, func(s *Search) bool { return s.id == a.search })
	if i < 0 || d.searches[i].done {
		return
	}
	s := d.searches[i]
	r := s.respondents[from.ID]
	if r == nil || r.firstValid == 0 || a.number < r.firstValid {
		return
	}

	takesPrecedence := s.purpose == Find || from.ID < d.self
	r.rival = a.claiming && takesPrecedence
	r.answered = !a.more && !r.rival
	r.firstValid = a.number + 1
	r.queries = 1
	if len(a.page) == 0 {
		d.forgetMember(from.ID, s.name)
		return
	}

	if a.more {
		r.cursor = a.page[len(a.page)-1]
		r.askAt = 0
		r.firstValid = 0
	}
	for _, listing := range a.page {
		isWanted := s.purpose == List || listing.Name == s.name
		if isWanted && !slices.Contains(s.found, listing) {
			s.found = append(s.found, listing)
			s.holder = from
			s.done = s.purpose != List
		}
	}
}
