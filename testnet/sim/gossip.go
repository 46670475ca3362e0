package sim

import (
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

	// stale says that l.to has an address which l.from has yet to hear of.
	found, stale bool
	// change brings found up to date, which finding says how. Probe answers a Probe.
	change, probe timer
	finding       bool

	connection
	// notices holds the latest notice from l.from to l.to in each execution.
	notices map[uint64]host.Note
}

func newLink(from, to *Host) *link {
	l := &link{from: from, to: to, notices: map[uint64]host.Note{}}
	l.change.fire = func() {
		l.found = l.answers()
		l.stale = false
		if l.found {
			from.tell(host.Event{Kind: host.Found, ID: to.info.ID, Addr: to.info.Addr})
		} else {
			from.tell(host.Event{Kind: host.Suspected, ID: to.info.ID})
		}
	}
	l.probe.fire = l.answerProbe
	l.hop.fire = func() {
		if step := l.nextStep(); step != nil {
			step()
		}
		l.review()
	}
	return l
}

func (l *link) open() bool {
	from := l.from.machine
	to := l.to.machine
	return from == to || !l.blocked && from.side == to.side && !from.offline() && !to.offline()
}

func (l *link) reverse() *link { return l.to.links[l.from.index] }

func (l *link) answers() bool {
	return l.open() && l.reverse().open() && l.to.alert() && !l.from.noGossip && !l.to.noGossip
}

// review starts the timers of the events that are now due to l.from, and stops the others.
func (l *link) review() {
	n := l.from.network
	answers := l.answers()
	switch {
	case !l.from.alert() || answers == l.found && (!answers || !l.stale):
		n.unschedule(&l.change)
	case l.change.pending && l.finding == answers:
	case answers:
		n.schedule(&l.change, n.after(findTime+n.upTo(findSpread)))
	default:
		n.schedule(&l.change, n.after(suspectTime+n.upTo(suspectSpread)))
	}
	l.finding = answers
	if !l.hop.pending && l.nextStep() != nil {
		// A connection takes its own way, so the proof of an end may overtake the last datagrams.
		n.schedule(&l.hop, n.after(n.latency()+n.upTo(n.faults.Jitter)))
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
