package ledger

import (
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// Ledger is one member's copy of the log.
type Ledger struct {
	// Self is this member.
	Self *Member

	host   Host
	app    App
	link   *link.Link
	stats  *Stats
	outage time.Duration
	// carriesOnAlone lets each side of a partition carry on.
	carriesOnAlone bool

	// delegations may be nil.
	delegations Delegations

	ended error
	// knowsMembers is false until the snapshot has come.
	knowsMembers bool
	// unloaded is the App's part of the snapshot, for as long as the App is not ready to read it.
	unloaded []byte
	// askedToEnter is when this peer asked to be admitted.
	askedToEnter stamp

	// members has the oldest first.
	members    []*Member
	bySlot     [members.Max]*Member
	lastNumber members.Number

	// position counts the entries that were applied. The pending ones follow those, and are only held.
	position uint64
	pending  []entry
	// joins has the indexes of the pending entries that join a federate, and perhaps of some that were applied.
	joins []uint64
	// owesHoldsTo is the steward that has yet to be told how much of the log this member holds, or nil.
	owesHoldsTo *Member

	// requests are this member's, until they are applied. The present steward has been sent the first few.
	requests     []*Request
	requestsSent int
	// proposed counts the requests that this member has ever made.
	proposed uint64

	steward  stewardship
	detector detector
	leases   leases
	change   viewChange
}

func newLedger(self *Member, config Config) *Ledger {
	l := &Ledger{
		Self:   self,
		host:   config.Host,
		app:    config.App,
		link:   config.Link,
		stats:  config.Stats,
		outage: config.Outage,
	}
	l.detector.due = l.host.Now()
	l.detector.slept = l.host.Slept()
	l.leases.promisedToAll = l.host.Now()
	return l
}

// Create returns the ledger of a new execution, whose only member is self.
func Create(self Applicant, carriesOnAlone bool, config Config) *Ledger {
	l := newLedger(&Member{Applicant: self, Number: 1}, config)
	l.carriesOnAlone = carriesOnAlone
	l.knowsMembers = true
	l.add(l.Self, 0)
	return l
}

// Enter returns the ledger of a member that steward has admitted. It is Ready once the snapshot has come.
// The time asked is the sum of the host's Now and Slept from before the peer asked to be admitted.
func Enter(self, steward *Member, asked time.Duration, config Config) *Ledger {
	l := newLedger(self, config)
	l.askedToEnter = stamp(asked)
	l.add(steward, l.askedToEnter)
	l.setWatched(steward, true)
	// The snapshot may have come before this ledger existed. The steward repeats it when it hears from this member.
	l.ask(members.Of(steward.Slot))
	return l
}

// Ready reports whether this member has the log's state.
func (l *Ledger) Ready() bool { return l.knowsMembers && l.unloaded == nil }

// Running reports whether this member is Ready, and has not Ended.
func (l *Ledger) Running() bool { return l.Ready() && l.ended == nil }

// Ended returns why this peer is a member no more, or nil while it is one.
func (l *Ledger) Ended() error { return l.ended }

// CarriesOnAlone reports whether the execution was created to need no quorum.
func (l *Ledger) CarriesOnAlone() bool { return l.carriesOnAlone }

// Step sends the requests that may be sent, does the steward's work and takes the next step of any removal.
// It reports whether it applied an entry.
func (l *Ledger) Step() bool {
	if l.isIdle() {
		return false
	}

	start := l.position
	for l.Running() {
		before := l.position
		steward := l.Steward()
		l.sendRequests(steward)
		if l.isChangingView() {
			l.changeView()
		} else if steward == l.Self {
			l.serve()
		}
		if l.position == before {
			break
		}
	}
	return l.position != start
}

func (l *Ledger) isIdle() bool {
	return len(l.requests) == l.requestsSent && len(l.pending) == 0 && l.steward.isIdle() && !l.isChangingView()
}

// End stops the ledger here, and fails the open requests with cause.
func (l *Ledger) End(cause error) {
	if l.ended != nil {
		return
	}
	l.ended = cause
	for _, r := range l.requests {
		r.finish(cause)
	}
	l.requests = nil
	l.requestsSent = 0
}

// Close ends the watch connections of a ledger that has Ended.
func (l *Ledger) Close() {
	for _, m := range l.members {
		l.setWatched(m, false)
	}
}
