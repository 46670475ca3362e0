// Package federation is federation management: joining, resigning, FOM modules and synchronization points.
package federation

import (
	"fmt"
	"log/slog"
	"net/netip"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
)

// Part is the roster of one execution.
type Part struct {
	// LastHandle is the handle of the latest federate to join.
	LastHandle hla.FederateHandle
	// Joins counts the federates that ever joined, tools apart.
	Joins uint64

	// parsed are modules that this peer has read already, which spares reading them again.
	parsed       []*omt.Module
	joinGuard    JoinGuard
	resignGuards []ResignGuard

	roster     *bus.Roster
	membership *bus.Membership
	fom        *bus.FOM
	outbox     *bus.Outbox
	entries    *bus.Entries
	scheduler  *bus.Scheduler
	switches   *omt.Switches
	logger     *slog.Logger

	ungreeted members.Set
	// loads are the latest merges of large models, which are made without the lock.
	loads []*load
	// former holds the latest federates to leave.
	former []formerFederate
}

type formerFederate struct {
	handle hla.FederateHandle
	name   string
}

// Deps are what the part uses.
type Deps struct {
	Registry   *bus.Registry
	Roster     *bus.Roster
	Membership *bus.Membership
	FOM        *bus.FOM
	Outbox     *bus.Outbox
	Entries    *bus.Entries
	Scheduler  *bus.Scheduler
	Switches   *omt.Switches
	Logger     *slog.Logger
}

// New adds the part to an execution. It must be the first.
func New(deps Deps) *Part {
	p := &Part{
		roster:     deps.Roster,
		membership: deps.Membership,
		fom:        deps.FOM,
		outbox:     deps.Outbox,
		entries:    deps.Entries,
		scheduler:  deps.Scheduler,
		switches:   deps.Switches,
		logger:     deps.Logger,
	}
	deps.Registry.Add(bus.Hooks{
		Section:  bus.SectionFederation,
		Snapshot: p.snapshot, Restore: p.restore, Status: p.status,
		Started:  func() { p.ungreeted = p.roster.Others() },
		Departed: p.departed,
	})
	deps.Registry.OnMemberEntry(bus.EntryJoin, p.onJoin)
	deps.Registry.OnMemberEntry(bus.EntryDestroy, p.onDestroy)
	deps.Registry.OnMemberEntry(bus.EntryYield, p.onYield)
	deps.Registry.OnMemberEntry(bus.EntryCatchUp, func(*ledger.Member, *wire.Reader) error { return nil })
	deps.Registry.OnEntry(bus.EntryResign, func(f *bus.Federate, r *wire.Reader) error {
		p.membership.Depart(f, hla.ResignAction(r.Byte()), false, r.Rest())
		return nil
	})
	deps.Registry.OnEntry(bus.EntryDirective, func(f *bus.Federate, r *wire.Reader) error {
		f.Directive = hla.ResignAction(r.Byte())
		return nil
	})
	deps.Registry.OnRecord(bus.RecordGreeted, func(from *bus.Federate, _ *wire.Reader) { p.ungreeted = p.ungreeted.Without(from.Slot) })
	return p
}

// UseParsed names modules that this peer has read already, which spares reading them again.
func (p *Part) UseParsed(modules []*omt.Module) { p.parsed = modules }

// Join proposes this peer as a federate. An empty name is replaced by one made from its handle.
func (p *Part) Join(name, federateType string, modules []*omt.Module) (*ledger.Request, error) {
	modules = missing(p.fom.Model(), modules)
	if _, err := p.merge(modules); err != nil {
		return nil, err
	}
	effect := ledger.MakesVoter
	if bystander.IsType(federateType) {
		effect = ledger.MakesTool
	}
	return p.entries.ProposeChange(bus.EntryJoin, effect, func(w *wire.Buffer) {
		w.Text(name)
		w.Text(federateType)
		writeModules(w, modules)
	}), nil
}

// Greeted reports whether every earlier federate has sent this one what it missed.
func (p *Part) Greeted() bool { return p.ungreeted.Empty() }

func (p *Part) onJoin(origin *ledger.Member, r *wire.Reader) error {
	f := &bus.Federate{Handle: p.LastHandle + 1, Name: r.Text(), Type: r.Text(), Member: origin}
	for number := f.Handle; f.Name == ""; number++ {
		if name := fmt.Sprintf("HLAfederate%d", number); p.roster.ByName(name) == nil {
			f.Name = name
		}
	}
	switch {
	case p.roster.At(origin.Slot) != nil:
		return hla.ErrFederateAlreadyExecutionMember
	case p.roster.ByName(f.Name) != nil:
		return fmt.Errorf("%w: %q", hla.ErrFederateNameAlreadyInUse, f.Name)
	}
	if err := p.joinGuard.CheckJoin(); err != nil {
		return err
	}
	if err := p.mergeModules(r); err != nil {
		return err
	}
	f.Directive = hla.CancelThenDeleteThenDivest
	for action := hla.UnconditionallyDivestAttributes; action.Valid(); action++ {
		if action.String() == p.fom.Model().Switches.AutomaticResignAction {
			f.Directive = action
		}
	}
	p.LastHandle++
	role := ledger.Tool
	if !bystander.IsType(f.Type) {
		role = ledger.Voter
		p.Joins++
	}
	p.membership.Join(f, role)
	return nil
}

func (p *Part) departed(d bus.Departure) {
	const mostFormer = 1024
	p.ungreeted = p.ungreeted.Without(d.Slot)
	p.former = append(p.former[max(len(p.former)-mostFormer, 0):], formerFederate{d.Handle, d.Name})
}

// NameOf returns the name of a federate that is joined or has lately left.
func (p *Part) NameOf(h hla.FederateHandle) (string, error) {
	if f := p.roster.ByHandle(h); f != nil {
		return f.Name, nil
	}
	if i := slices.IndexFunc(p.former, func(f formerFederate) bool { return f.handle == h }); i >= 0 {
		return p.former[i].name, nil
	}
	if h == 0 || h > p.LastHandle {
		return "", fmt.Errorf("%w: %d", hla.ErrInvalidFederateHandle, h)
	}
	return "", fmt.Errorf("%w: %d has left", hla.ErrFederateHandleNotKnown, h)
}

// CheckResign says whether this federate may resign with an action.
func (p *Part) CheckResign(action hla.ResignAction) error {
	if !action.Valid() {
		return fmt.Errorf("%w: %d", hla.ErrInvalidResignAction, action)
	}
	for _, guard := range p.resignGuards {
		if err := guard.CheckResign(action); err != nil {
			return err
		}
	}
	return nil
}

// Resign proposes that this federate leave. It must call no service afterwards.
func (p *Part) Resign(action hla.ResignAction) *ledger.Request {
	return p.entries.ProposeChange(bus.EntryResign, ledger.Retires, func(w *wire.Buffer) {
		w.Byte(byte(action))
		if p.roster.Self() != nil {
			w.Raw(p.membership.Report(p.roster.Self(), action))
		}
	})
}

// SetDirective proposes what is to be done should this federate be lost.
func (p *Part) SetDirective(action hla.ResignAction) (*ledger.Request, error) {
	if !action.Valid() {
		return nil, fmt.Errorf("%w: %d", hla.ErrInvalidResignAction, action)
	}
	return p.entries.Propose(bus.EntryDirective, func(w *wire.Buffer) { w.Byte(byte(action)) }), nil
}

// CatchUp proposes an entry that does nothing. Once it is applied, so are all that were applied anywhere before.
func (p *Part) CatchUp() *ledger.Request { return p.entries.Propose(bus.EntryCatchUp, nil) }

// Destroy proposes the end of the execution.
func (p *Part) Destroy() *ledger.Request {
	return p.entries.ProposeChange(bus.EntryDestroy, ledger.Retires, nil)
}

func (p *Part) onDestroy(*ledger.Member, *wire.Reader) error {
	if joined := p.roster.Federates(); len(joined) > 0 {
		return fmt.Errorf("%w: %d, the oldest being %q", hla.ErrFederatesCurrentlyJoined, len(joined), joined[0].Name)
	}
	p.entries.End(ledger.ErrDestroyed)
	return nil
}

// Yield proposes the end of the execution in favour of another of its name, unless a federate joins first.
func (p *Part) Yield(other netip.AddrPort) *ledger.Request {
	return p.entries.ProposeChange(bus.EntryYield, ledger.Retires, func(w *wire.Buffer) {
		w.Uint(p.Joins)
		w.Addr(other)
	})
}

func (p *Part) onYield(_ *ledger.Member, r *wire.Reader) error {
	joins := r.Uint()
	other := r.Addr()
	if r.OK() && joins == p.Joins {
		p.entries.End(fmt.Errorf("%w, which runs at %v and can be joined: %w",
			ledger.ErrYielded, other, hla.ErrFederationExecutionAlreadyExists))
	}
	return nil
}

func (p *Part) snapshot(w *wire.Buffer) {
	writeModules(w, p.fom.Model().Modules)
	w.Uint(uint64(p.LastHandle))
	w.Uint(p.Joins)
	w.Len(len(p.roster.Federates()))
	for _, f := range p.roster.Federates() {
		w.Uint(uint64(f.Handle))
		w.Text(f.Name)
		w.Text(f.Type)
		w.Byte(byte(f.Directive))
		w.Uint(f.Since)
		w.Byte(byte(f.Slot))
	}
}

func (p *Part) restore(r *wire.Reader) {
	if err := p.mergeModules(r); err != nil {
		p.logger.Error("cannot read the execution's FOM", "cause", err)
		r.Fail()
	}
	p.LastHandle = hla.FederateHandle(r.Uint())
	p.Joins = r.Uint()
	for range r.Count() {
		f := &bus.Federate{
			Handle: hla.FederateHandle(r.Uint()), Name: r.Text(), Type: r.Text(), Directive: hla.ResignAction(r.Byte()),
			Since: r.Uint(), Member: p.entries.MemberAt(members.Slot(r.Byte())),
		}
		if f.Member == nil {
			r.Fail()
			return
		}
		p.membership.Seat(f)
	}
}

func (p *Part) status(s *hla.Status) {
	s.Federation = p.fom.ExecutionName()
	s.Execution = p.fom.ExecutionID()
	s.Self = p.roster.Self().Handle
	s.Federates = make([]hla.FederateStatus, 0, len(p.roster.Federates()))
	for _, f := range p.roster.Federates() {
		status := hla.FederateStatus{Handle: f.Handle, Name: f.Name, Type: f.Type, Addr: f.Member.Addr, Steward: f.Member == p.entries.Steward()}
		if p.outbox.Present().Has(f.Slot) {
			h := p.outbox.Health(f.Slot)
			status.Multicast = h.Multicast
			status.RoundTrip = h.RoundTrip
			status.BytesSent = h.BytesSent
			status.BytesReceived = h.BytesReceived
		}
		s.Federates = append(s.Federates, status)
		if p.ungreeted.Has(f.Slot) {
			s.Waits = append(s.Waits, f.Wait(hla.WaitAnswer, ""))
		}
	}
}
