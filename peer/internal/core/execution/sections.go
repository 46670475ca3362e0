package execution

import (
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/saves"
)

// addSaves lists the sections of a save, which are loaded in this order. Their names are part of the format of saves.
func (p *Parts) addSaves(b *bus.Bus, shared *Shared) {
	p.Saves = saves.New(saves.Deps{
		Registry: b.Registry, Roster: b.Roster, Membership: b.Membership, FOM: b.FOM,
		Outbox: b.Outbox, Entries: b.Entries, Scheduler: b.Scheduler, Callbacks: b.Callbacks,
		Queue: shared.Queue,
	}, saves.Config{
		Host: shared.Host, Dir: shared.SaveDir, Federation: p.Federation, Timing: p.Timing, Messages: p.Messages,
		CallbackSaver: p.Ownership, Services: p.Calls, History: p.Management,
		Shared: []saves.Section{
			saves.Shared("federation", p.Federation),
			saves.Shared("points", p.Points),
			saves.Shared("objects", p.Objects),
			saves.Shared("time", p.Timing),
			saves.Shared("ownership", p.Ownership),
			saves.Shared("advisories", p.Advisories),
			saves.Shared(saves.CallsSection, p.Calls),
			{Name: saves.StatesSection, Save: p.Calls.SaveStates, Load: p.Calls.LoadStates},
		},
		Local: []saves.Section{
			saves.Local("switches", p.Federation),
			saves.Local("regions", p.Regions),
			saves.Local("declarations", p.Declarations),
			saves.Local("objects", p.Objects),
			saves.Local("time", p.Timing),
			saves.Local("deletions", p.Messages),
			saves.Local("policies", p.Policies),
			saves.Local("ownership", p.Ownership),
			saves.Local("advisories", p.Advisories),
			saves.Local("management", p.Management),
			saves.Local(saves.CallsSection, p.Calls),
		},
	})
}
