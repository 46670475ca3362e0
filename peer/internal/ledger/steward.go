package ledger

import (
	"errors"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// ErrFull means that an execution has members.Max members.
var ErrFull = errors.New("the execution has no room for another peer")

// stewardship is what only the steward uses.
type stewardship struct {
	queue []entry
	// holds is, by slot, how much of the log a member holds.
	holds [members.Max]uint64
	// numbered is, by slot, the last request that this steward put in the log.
	numbered [members.Max]uint64
}

func (s *stewardship) restart(stillSteward bool) {
	s.holds, s.numbered = [members.Max]uint64{}, [members.Max]uint64{}
	if !stillSteward {
		s.queue = nil
	}
}

// Admit asks, at the steward, that a peer become a member.
func (g *Ledger) Admit(a Applicant) error {
	if len(g.members) == members.Max {
		return ErrFull
	}
	var w wire.Buffer
	a.Encode(&w)
	repeat := func(e entry) bool { return e.kind == entryAdmit && slices.Equal(e.payload, w.B) }
	if !slices.ContainsFunc(g.steward.queue, repeat) && !slices.ContainsFunc(g.pending, repeat) {
		g.steward.queue = append(g.steward.queue, entry{kind: entryAdmit, payload: w.B})
	}
	return nil
}

// serve numbers the queued requests and applies what every member holds.
func (g *Ledger) serve() {
	s := &g.steward
	for len(s.queue) > 0 && (len(g.pending) == 0 || g.pending[len(g.pending)-1].kind == entryPlain) {
		e := s.queue[0]
		if s.queue[0], s.queue = (entry{}), s.queue[1:]; !g.accepts(e) {
			continue
		}
		g.pending = append(g.pending, e)
		g.send(g.link.Present(), recordAppend, len(e.payload), func(w *wire.Buffer) {
			w.Uint(g.end())
			e.encode(w)
		})
	}
	held := g.end()
	for slot := range g.link.Present().All() {
		held = min(held, s.holds[slot])
	}
	if held > g.position {
		g.commit(held)
	}
}

func (g *Ledger) commit(position uint64) {
	g.sendNumber(g.link.Present(), recordCommit, position)
	g.AdvanceTo(position)
}

// accepts takes each member's requests once and in order. One that comes out of turn was sent to
// an earlier steward too, and its origin sends it again after those before it.
func (g *Ledger) accepts(e entry) bool {
	if e.origin == 0 {
		return true
	}
	s, origin := &g.steward, g.ByNumber(e.origin)
	if origin == nil || e.request != max(origin.lastRequest, s.numbered[origin.Slot])+1 {
		return false
	}
	s.numbered[origin.Slot] = e.request
	return true
}

func (g *Ledger) admit(e *entry, welcome bool) {
	r := wire.Read(e.payload)
	a := DecodeApplicant(&r)
	slot := slices.Index(g.bySlot[:], nil)
	if !r.OK() || slot < 0 || g.ByID(a.ID) != nil {
		return
	}
	m := &Member{Applicant: a, Number: g.lastNumber + 1, Slot: members.Slot(slot)}
	g.add(m)
	if welcome {
		g.app.Welcome(m)
		var state wire.Buffer
		g.snapshot(&state)
		g.send(members.Of(m.Slot), recordSnapshot, len(state.B), func(w *wire.Buffer) { w.Raw(state.B) })
	}
}
