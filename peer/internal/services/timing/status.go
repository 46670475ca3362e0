package timing

import (
	"cmp"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// Holders returns the regulators that keep this federate from its grant or its constraint.
func (p *Part) Holders() (holders members.Set) {
	var needed lbts.Bound
	switch {
	case p.clock.Advancing() && p.clock.Constrained:
		needed = p.clock.Needs(p.next())
	case p.constraint == requested:
		needed = lbts.At(p.clock.Now)
	}

	// One that only waits for others is not the cause, if any other is.
	var causes members.Set
	for _, standing := range p.board.Standings() {
		if standing.Slot == p.self() || standing.Bound >= needed {
			continue
		}
		holders = holders.With(standing.Slot)
		if !standing.Waiting {
			causes = causes.With(standing.Slot)
		}
	}
	if causes.Empty() {
		return holders
	}
	return causes
}

func (p *Part) status(s *hla.Status) {
	s.Time = p.Now()
	s.GALT = p.GALT()
	s.Regulating = p.Regulating()
	s.Constrained = p.Constrained()
	if s.Regulating {
		s.Lookahead = p.fom.Time(p.clock.ActualLookahead())
	}
	if p.Advancing() {
		s.Requested = p.fom.Time(p.clock.Requested)
	}

	for _, standing := range p.board.Standings() {
		if standing.Heard {
			index := slices.Index(p.roster.Federates(), p.roster.At(standing.Slot))
			s.Federates[index].Bound = p.timeOf(standing.Bound)
		}
	}
	s.Waits = p.appendWaits(s.Waits)
}

// appendWaits appends the Holders, with the least bound first, and then those whose horizon is awaited.
func (p *Part) appendWaits(waits []hla.Wait) []hla.Wait {
	holders := p.Holders()
	standings := p.board.Standings()
	slices.SortStableFunc(standings, func(a, b lbts.Standing) int { return cmp.Compare(a.Bound, b.Bound) })
	for _, standing := range standings {
		if !holders.Has(standing.Slot) {
			continue
		}
		wait := p.roster.At(standing.Slot).Wait(hla.WaitTime, "")
		if standing.Heard {
			wait.Bound = p.timeOf(standing.Bound)
		}
		waits = append(waits, wait)
	}

	for slot := range p.poll.awaited.All() {
		waits = append(waits, p.roster.At(slot).Wait(hla.WaitAnswer, ""))
	}
	return waits
}
