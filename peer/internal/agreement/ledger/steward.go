package ledger

import (
	"errors"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// ErrFull means that an execution has members.Max members.
var ErrFull = errors.New("the execution has no room for another peer")

// stewardship is what only the steward uses.
type stewardship struct {
	queue []entry
	// applicants are admitted together, by one entry.
	applicants []Applicant
	// holds is, by slot, how much of the log a member holds.
	holds [members.Max]uint64
	// numbered is, by slot, the last request that this steward put in the log.
	numbered [members.Max]uint64
	// beat is when it next asks every member for a pulse.
	beat time.Duration
}

func (s *stewardship) idle() bool { return len(s.queue)+len(s.applicants) == 0 }

func (s *stewardship) restart(stillSteward bool) {
	s.holds = [members.Max]uint64{}
	s.numbered = [members.Max]uint64{}
	if !stillSteward {
		s.queue = nil
		s.applicants = nil
	}
}

// Admit asks, at the steward, that a peer become a member.
func (g *Ledger) Admit(a Applicant) error {
	if len(g.members) == members.Max {
		return ErrFull
	}
	s := &g.steward
	s.applicants = slices.DeleteFunc(s.applicants, func(earlier Applicant) bool { return earlier.ID == a.ID })
	if len(s.applicants) < members.Max && !slices.Contains(g.beingAdmitted(), a) {
		s.applicants = append(s.applicants, a)
	}
	return nil
}

// beingAdmitted returns the applicants of the entries that are held but not applied.
func (g *Ledger) beingAdmitted() (list []Applicant) {
	for _, e := range g.pending {
		if e.kind == entryAdmit {
			list = append(list, applicantsOf(&e)...)
		}
	}
	return list
}

func applicantsOf(e *entry) (list []Applicant) {
	for r := wire.Read(e.payload); r.More(); {
		if a := DecodeApplicant(&r); r.OK() {
			list = append(list, a)
		}
	}
	return list
}

// serve numbers the queued requests and applies what every member holds.
func (g *Ledger) serve() {
	// A round costs a datagram to and from each member, so a large execution collects requests until the last round is over.
	if len(g.pending) == 0 || len(g.members) <= smallExecution {
		g.numberEntries()
	}
	held := g.preparedEnd()
	for slot := range g.link.Present().All() {
		held = min(held, g.steward.holds[slot])
	}
	if held > g.position {
		g.commit(held)
	}
}

func (g *Ledger) numberEntries() {
	s := &g.steward
	for len(s.queue) > 0 && g.mayAppend() {
		e := s.queue[0]
		s.queue[0], s.queue = entry{}, s.queue[1:]
		if g.accepts(e) {
			g.append(e)
		}
	}
	if len(s.applicants) > 0 && g.mayAppend() {
		var w wire.Buffer
		for _, a := range s.applicants {
			a.Encode(&w)
		}
		s.applicants = nil
		g.append(entry{kind: entryAdmit, payload: w.B})
	}
}

// mayAppend reports whether another entry may follow the last one before that is applied. It may not
// if that could bring a member, which would lack it, or another steward.
func (g *Ledger) mayAppend() bool {
	if len(g.pending) == 0 {
		return true
	}
	last := &g.pending[len(g.pending)-1]
	switch last.kind {
	case entryPlain:
		return true
	case entryVoter, entryTool:
		return g.Self.Role == Voter && last.origin > g.Self.Number
	case entryRetire, entryLeave:
		return last.origin != g.Self.Number
	}
	return false
}

func (g *Ledger) append(e entry) {
	g.hold(e)
	g.send(g.link.Present(), recordAppend, len(e.payload), func(w *wire.Buffer) {
		w.Uint(g.end())
		e.encode(w)
	})
}

func (g *Ledger) commit(position uint64) {
	g.sendNumber(g.link.Present(), recordCommit, position)
	g.AdvanceTo(position)
}

// accepts takes each member's requests once and in order. One that comes out of turn was sent to
// an earlier steward too, and its origin sends it again after those before it.
func (g *Ledger) accepts(e entry) bool {
	s := &g.steward
	origin := g.ByNumber(e.origin)
	if origin == nil || e.request != max(origin.lastRequest, s.numbered[origin.Slot])+1 {
		return false
	}
	s.numbered[origin.Slot] = e.request
	return true
}

func (g *Ledger) admit(e *entry, welcome bool) {
	var admitted members.Set
	for _, a := range applicantsOf(e) {
		slot := slices.Index(g.bySlot[:], nil)
		if slot < 0 || g.ByID(a.ID) != nil {
			continue
		}
		// A newcomer promises everyone as it enters, and it could not enter until this member held the entry.
		g.add(&Member{Applicant: a, Number: g.lastNumber + 1, Slot: members.Slot(slot)}, e.heldAt)
		admitted = admitted.With(members.Slot(slot))
	}
	if !welcome || admitted.Empty() {
		return
	}
	for _, m := range g.those(admitted) {
		g.app.Welcome(m)
	}
	var state wire.Buffer
	g.snapshot(&state)
	g.send(admitted, recordSnapshot, len(state.B), func(w *wire.Buffer) { w.Raw(state.B) })
}
