package saves

import (
	"cmp"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// Save is a save's label, and its time if it has one.
type Save struct {
	Label string
	At    hla.Time
}

// Progress is what the MOM needs to know of saves and restores.
type Progress struct {
	Saving, Restoring bool
	// Draining says that the round waits for this federate to send nothing more.
	Draining bool
	// Next is the save that waits for its time.
	Next Save
}

// Progress describes the rounds that are open.
func (p *Part) Progress() (progress Progress) {
	round := p.current
	if round != nil && round.phase != checking {
		progress = Progress{Saving: !round.isRestore, Restoring: round.isRestore, Draining: round.phase > working}
	}
	if p.scheduled != nil {
		progress.Next = p.describe(p.scheduled)
	}
	return progress
}

func (p *Part) describe(round *roundState) Save {
	if round.timed {
		return Save{Label: round.label, At: p.fom.Time(round.at)}
	}
	return Save{Label: round.label}
}

// openRound returns the round in progress, or else the save that waits for its time, or nil.
func (p *Part) openRound() *roundState { return cmp.Or(p.current, p.scheduled) }

// Holders returns the federates that this one's callbacks wait for, because they have yet to report on a round.
func (p *Part) Holders() members.Set {
	round := p.openRound()
	if round != nil && (round == p.announced || round.own.ready) {
		return p.roster.Others().Minus(round.done)
	}
	return members.Set{}
}

func (p *Part) status(s *hla.Status) {
	round := p.openRound()
	if round == nil {
		return
	}
	kind := hla.WaitSave
	if round.isRestore {
		kind = hla.WaitRestore
	}
	for _, f := range p.roster.Federates() {
		if f != p.roster.Self() && !round.done.Has(f.Slot) {
			s.Waits = append(s.Waits, f.Wait(kind, round.label))
		}
	}
}
