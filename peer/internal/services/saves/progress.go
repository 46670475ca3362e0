package saves

import "github.com/meshrti/meshrti/peer/hla"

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
	if o := p.current; o != nil && o.phase != checking {
		progress = Progress{Saving: !o.restore, Restoring: o.restore, Draining: o.phase > working}
	}
	if p.scheduled != nil {
		progress.Next = p.describe(p.scheduled)
	}
	return progress
}

func (p *Part) describe(o *round) Save {
	if o.timed {
		return Save{o.label, p.fom.Time(o.at)}
	}
	return Save{Label: o.label}
}
