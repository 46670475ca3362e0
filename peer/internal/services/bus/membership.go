package bus

import (
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Membership changes the roster, and runs the parts' hooks that follow from each change.
// Since every member must do that alike, it is called only while an entry or a snapshot is applied. Stop is the exception.
type Membership struct {
	roster    *Roster
	registry  *Registry
	fom       *FOM
	outbox    *Outbox
	entries   *Entries
	scheduler *Scheduler
	queue     *delivery.Queue
	switches  *omt.Switches
}

// Departure is the end of a federate, by resignation or by loss.
type Departure struct {
	*Federate
	Action hla.ResignAction
	Lost   bool
	// Account is what the part's Report hook wrote at the federate that resigns.
	// For a lost one, it is what the part's Merge hook made of the survivors' reports.
	Account []byte
}

// Seat adds a federate that a snapshot lists. The parts are not told, since they have snapshots of their own.
func (m *Membership) Seat(f *Federate) {
	f.Slot = f.Member.Slot
	if f.Member == m.entries.OwnMember() {
		m.roster.add(f)
	} else {
		m.roster.addOther(f)
	}
}

func (m *Membership) unseat(f *Federate) {
	f.Left = true
	m.roster.remove(f)
	m.outbox.forget(f)
}

// Join adds a federate and tells the parts.
func (m *Membership) Join(f *Federate, role ledger.Role) {
	f.Member.SetRole(role)
	f.Since = m.entries.Position()
	m.Seat(f)
	if f.Member == m.entries.OwnMember() {
		m.start(f)
	}

	for _, hooks := range m.registry.hooks {
		if hooks.Joined != nil {
			hooks.Joined(f)
		}
	}

	self := m.roster.self
	if self != nil && self != f {
		m.greet(f)
	}
}

// start begins this peer's time as a federate.
func (m *Membership) start(self *Federate) {
	m.roster.self = self
	*m.switches = m.fom.model.Switches
	m.outbox.resetFence()
	for _, hooks := range m.registry.hooks {
		if hooks.Started != nil {
			hooks.Started()
		}
	}
}

// greet sends a newcomer what it has missed of this federate, and then says that this was all.
func (m *Membership) greet(newcomer *Federate) {
	newcomer.greetingHolds = 1
	for _, hooks := range m.registry.hooks {
		if hooks.Greet != nil {
			hooks.Greet(newcomer)
		}
	}
	m.outbox.sendCount(members.Of(newcomer.Slot))
	m.outbox.ReleaseGreeting(newcomer)
}

// HoldGreeting lets a part go on greeting a newcomer after its Greet hook has returned. The newcomer's join waits for ReleaseGreeting.
func (o *Outbox) HoldGreeting(newcomer *Federate) { newcomer.greetingHolds++ }

// ReleaseGreeting undoes HoldGreeting. The last release tells the newcomer that it has had all that it missed.
func (o *Outbox) ReleaseGreeting(newcomer *Federate) {
	newcomer.greetingHolds--
	if newcomer.greetingHolds == 0 {
		o.Send(members.Of(newcomer.Slot), RecordGreeted, func(*wire.Buffer) {})
	}
}

// Stop ends this peer's time as a federate, and drops its callbacks. The core also calls it when the ledger has ended.
func (m *Membership) Stop() {
	if m.roster.self == nil {
		return
	}
	for _, hooks := range m.registry.hooks {
		if hooks.Stopped != nil {
			hooks.Stopped()
		}
	}
	m.roster.self = nil
	m.queue.Clear()
}

// Depart removes a federate that has resigned or was lost, and tells the parts. The account is from Report or Merge.
func (m *Membership) Depart(f *Federate, action hla.ResignAction, lost bool, account []byte) {
	if f == m.roster.self {
		m.Stop()
	}
	f.Member.SetRole(ledger.Keeper)
	m.scheduler.RequestReconcile()
	m.unseat(f)

	report := m.readReport(account)
	if report.since != f.Since { // It tells of state that a restore has since replaced.
		report = departureReport{}
	}
	for _, hooks := range m.registry.hooks {
		if hooks.Departed != nil {
			hooks.Departed(Departure{Federate: f, Action: action, Lost: lost, Account: report.sections[hooks.Section]})
		}
	}
}

// Renumber gives the federates the handles of a restored save. Each then counts as
// having joined at this entry, so that nothing which was sent before it is read.
func (m *Membership) Renumber(handleOf func(*Federate) hla.FederateHandle) {
	for _, f := range m.roster.federates {
		f.Handle = handleOf(f)
		f.Since = m.entries.Position()
	}
	m.outbox.forgetLagging()
	m.roster.sortByHandle()
}

// UnseatTools takes the tools off the roster for a restore, and returns them. The parts hear of no departure,
// so their state must be replaced next. If this peer is a tool, its time as a federate ends.
func (m *Membership) UnseatTools() []*Federate {
	self := m.roster.self
	if self != nil && self.IsTool() {
		m.Stop()
	}

	var tools []*Federate
	for _, f := range m.roster.federates {
		if f.IsTool() {
			m.unseat(f)
			tools = append(tools, f)
		}
	}
	return tools
}

// SeatAbsent adds a federate that has no peer, so that saved state which refers to it can be loaded.
// It is not among the roster's Others, and must Depart within the same entry.
func (m *Membership) SeatAbsent(name string, handle hla.FederateHandle) *Federate {
	free := members.Slot(slices.Index(m.roster.bySlot[:], nil))
	f := &Federate{Handle: handle, Name: name, Type: bystander.ToolType, Member: &ledger.Member{Slot: free}, Slot: free}
	m.roster.add(f)
	return f
}
