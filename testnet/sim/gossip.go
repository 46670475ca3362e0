package sim

import (
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

// Gossip sends no datagrams here. Its events follow from who can reach whom.
const (
	settleTime                 = 250 * time.Millisecond
	findTime, findSpread       = time.Millisecond, 4 * time.Millisecond
	suspectTime, suspectSpread = 2 * time.Second, time.Second
)

// link is the way from one host to another, and what the first believes of the second.
type link struct {
	from, to *Host
	blocked  bool
	// lastArrival keeps jitter from reordering datagrams.
	lastArrival time.Duration

	found, watched bool
	// change turns found over; proof reports Gone.
	change, proof timer
}

func newLink(from, to *Host) *link {
	l := &link{from: from, to: to}
	l.change.fire = func() {
		if l.found = !l.found; l.found {
			from.tell(host.Event{Kind: host.Found, ID: to.info.ID, Addr: to.info.Addr})
		} else {
			from.tell(host.Event{Kind: host.Suspected, ID: to.info.ID})
		}
	}
	l.proof.fire = func() {
		l.watched = false
		from.tell(host.Event{Kind: host.Gone, ID: to.info.ID})
	}
	return l
}

func (l *link) open() bool { return !l.blocked && l.from.side == l.to.side }

func (l *link) reverse() *link { return l.to.links[l.from.index] }

// review starts the timers of the events that are now due to l.from, and stops the others.
func (l *link) review() {
	n := l.from.network
	connected := l.open() && l.reverse().open()
	answers := connected && l.to.running() && !l.from.noGossip && !l.to.noGossip
	switch {
	case !l.from.running() || answers == l.found:
		n.unschedule(&l.change)
	case l.change.pending:
	case answers:
		n.schedule(&l.change, n.after(findTime+n.upTo(findSpread)))
	default:
		n.schedule(&l.change, n.after(suspectTime+n.upTo(suspectSpread)))
	}
	if !l.watched || !connected || l.to.up() {
		n.unschedule(&l.proof)
	} else if !l.proof.pending {
		// The proof takes its own way, so it may overtake the last datagrams.
		n.schedule(&l.proof, n.after(n.latency()+n.upTo(findSpread)))
	}
}

// review follows a change that concerns only h.
func (h *Host) review() {
	for _, l := range h.links {
		if l.to != h {
			l.review()
			l.reverse().review()
		}
	}
}

func (h *Host) tell(event host.Event) {
	if h.up() {
		h.events.push(event)
		h.wakeListeners()
	}
}

// NextEvent implements [host.Membership]. Two running hosts that reach each other both ways are
// Found within 5 ms, and Suspected 2 to 3 s after that ends. Settled comes 250 ms after NewHost.
func (h *Host) NextEvent() (host.Event, bool) {
	if h.events.len() == 0 || !h.running() {
		return host.Event{}, false
	}
	return h.events.pop(), true
}

// Watch implements [host.Membership]. Gone comes once, when the other host has been
// killed or closed and the way to it and back is open.
func (h *Host) Watch(id host.ID, _ netip.AddrPort) { h.setWatched(id, true) }

// Unwatch implements [host.Membership].
func (h *Host) Unwatch(id host.ID) { h.setWatched(id, false) }

func (h *Host) setWatched(id host.ID, watched bool) {
	if other := h.network.byID[id]; other != nil && other != h && h.up() {
		l := h.links[other.index]
		l.watched = watched
		l.review()
	}
}
