package sim

import (
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

// Gossip sends no datagrams here. Its events follow from who can reach whom, after these times.
const (
	// discoveryTime is how long a host looks for others before it reports that it has seen them all.
	discoveryTime = 250 * time.Millisecond
	// A host is found after findTime and up to findSpread more.
	findTime   = time.Millisecond
	findSpread = 4 * time.Millisecond
	// A host is suspected after suspectTime and up to suspectSpread more.
	suspectTime   = 2 * time.Second
	suspectSpread = time.Second
)

// link is the way from one host to another, and what the first believes of the second.
type link struct {
	from, to *Host
	blocked  bool
	// lastArrival keeps jitter from reordering datagrams.
	lastArrival time.Duration

	// found says that the latest news that l.from has of l.to is Found.
	found bool
	// stale says that l.to has an address which l.from has yet to hear of.
	stale bool
	// change brings found up to date. While it is pending, finding says whether it will report Found or Suspected.
	change  timer
	finding bool
	// probe answers a Probe.
	probe timer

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
			from.notify(host.Event{Kind: host.Found, ID: to.info.ID, Addr: to.info.Addr})
		} else {
			from.notify(host.Event{Kind: host.Suspected, ID: to.info.ID})
		}
	}
	l.probe.fire = l.answerProbe
	l.hop.fire = func() {
		if step := l.nextStep(); step != nil {
			step()
		}
		l.updateTimers()
	}
	return l
}

// open reports whether packets pass in this direction.
func (l *link) open() bool {
	from := l.from.machine
	to := l.to.machine
	if from == to {
		return true
	}
	return !l.blocked && from.side == to.side && !from.offline() && !to.offline()
}

func (l *link) reverse() *link { return l.to.links[l.from.index] }

// answers reports whether l.to would answer the gossip of l.from.
func (l *link) answers() bool {
	return l.open() && l.reverse().open() && l.to.responsive() && !l.from.noGossip && !l.to.noGossip
}

// updateTimers starts the timers of the events that are now due to l.from, and stops the others.
func (l *link) updateTimers() {
	n := l.from.network
	answers := l.answers()
	upToDate := answers == l.found && (!answers || !l.stale)
	switch {
	case !l.from.responsive() || upToDate:
		n.unschedule(&l.change)
	case l.change.pending && l.finding == answers:
		// The right event is on its way.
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

// updateTimers updates the timers of every link from and to h, after a change that concerns only h.
func (h *Host) updateTimers() {
	for _, l := range h.links {
		if l.to != h {
			l.updateTimers()
			l.reverse().updateTimers()
		}
	}
}

func (h *Host) notify(event host.Event) {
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
