package lifecycle

import (
	"errors"
	"fmt"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
)

const (
	// An application is repeated with a backoff that doubles from firstBackoff to longestBackoff.
	firstBackoff   = 10 * time.Millisecond
	longestBackoff = 200 * time.Millisecond
	// An admission fails after so many applications in a row with no word from the execution.
	mostUnanswered = 20
)

// A visit starts over if its admission fails with one of these.
var (
	errTryAgain = errors.New("the execution's peers have changed")
	errNoAnswer = errors.New("the execution's peers do not answer")
)

// admission is this peer's application to one execution.
type admission struct {
	// listing has only the name until the execution is found.
	listing directory.Listing
	self    ledger.Applicant
	// modules are those that this peer has read already.
	modules []*omt.Module

	// asked is the member that the applications go to. It is nil until the execution is found.
	asked *contacts.Contact
	// sent counts the applications, and unanswered those since the execution's latest word.
	sent, unanswered int
	retryAt          time.Duration
	// began is when it first applied, counting any sleep of the machine.
	began time.Duration
	// By the execution's latest word, steward names its steward, and awaited those that hold the admission up.
	steward string
	awaited []string

	// One of these is set when the admission is decided.
	admitted *membership
	failed   error
}

func (a *admission) isDecided() bool { return a.admitted != nil || a.failed != nil }

// isOver reports whether the admission has failed, or has led to a membership that is no longer entering.
func (a *admission) isOver() bool {
	if a.admitted == nil {
		return a.failed != nil
	}
	return a.admitted.Ledger.Ready() || a.admitted.hasEnded()
}

func backoff(tries int) time.Duration {
	const mostDoublings = 8 // More would only overflow.
	return min(firstBackoff<<min(tries, mostDoublings), longestBackoff)
}

// newApplicant describes this peer for a new attempt at a membership.
func (ms *Memberships) newApplicant() ledger.Applicant {
	info := ms.host.Info()
	attempt := ms.host.Random()
	return ledger.Applicant{
		ID:            info.ID,
		Addr:          info.Addr,
		Attempt:       attempt,
		Grace:         ms.grace,
		DatagramSize:  info.DatagramSize,
		ReceiveBuffer: info.ReceiveBuffer,
	}
}

// admissionTo returns this peer's application to the execution with an ID, or nil.
func (ms *Memberships) admissionTo(execution uint64) *admission {
	for _, a := range ms.admissions {
		if a.listing.ID == execution {
			return a
		}
	}
	return nil
}

func (ms *Memberships) tickAdmissions(now time.Duration) {
	for _, a := range ms.admissions {
		switch {
		case now < a.retryAt:
		case a.isDecided():
			a.retryAt = host.Forever
		case a.unanswered >= mostUnanswered || !a.asked.Live():
			a.failed = errNoAnswer
			a.retryAt = host.Forever
		default:
			ms.apply(a)
		}
	}
}

func (ms *Memberships) apply(a *admission) {
	ms.book.Challenge(a.asked)
	if a.asked.Verified() {
		w := newMessage(kindApply, a.listing.ID)
		a.self.Encode(w)
		ms.send(a.asked, w)
	}

	a.retryAt = ms.host.Now() + backoff(a.sent) + ms.directory.ProcessorWait()
	a.sent++
	a.unanswered++
}

func (ms *Memberships) onReply(a *admission, from *contacts.Contact, kind byte, r *wire.Reader) {
	if a.isDecided() {
		return
	}
	switch kind {
	case kindRedirect:
		ms.onRedirect(a, from, r)
	case kindAdmitted:
		ms.onAdmitted(a, from, r)
	case kindFull:
		a.failed = fmt.Errorf("%q is %w: the limit is %d peers", a.listing.Name, hla.ErrTooLarge, members.Max)
	case kindAbsent:
		attempt := r.Fixed()
		if from == a.asked && attempt == 0 {
			a.failed = errTryAgain
		}
	}
}

func (ms *Memberships) onRedirect(a *admission, from *contacts.Contact, r *wire.Reader) {
	stewardID := host.ID(r.Fixed())
	stewardAddr := r.Addr()
	stewardName := r.Text()
	a.unanswered = 0
	if !r.OK() || from != a.asked {
		return
	}

	a.steward = stewardName
	a.awaited = nil
	for r.More() {
		name := r.Text()
		a.awaited = append(a.awaited, name)
	}

	// The execution may still take an earlier membership of this peer for its steward.
	if stewardID != from.ID && stewardID != a.self.ID {
		a.asked = ms.book.Note(stewardID, stewardAddr)
		ms.apply(a)
	}
}

func (ms *Memberships) onAdmitted(a *admission, from *contacts.Contact, r *wire.Reader) {
	self := ledger.DecodeMember(r)
	steward := ledger.DecodeMember(r)
	isWellFormed := r.OK() && steward.ID == from.ID && self.Slot != steward.Slot
	if !isWellFormed || self.Attempt != a.self.Attempt {
		return
	}

	m := ms.newMembership(a.listing, self)
	m.Enter(self, steward, a.began, a.modules)
	a.admitted = m

	// Without the mark, another peer of this host could create a second execution while this one is stopped.
	err := ms.host.HoldName(a.listing.Name)
	if err != nil {
		m.Ledger.End(fmt.Errorf("cannot reserve the name on this host: %w", err))
	}
}
