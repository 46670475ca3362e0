// Package federation is federation management: joining, resigning, FOM modules and synchronization points.
package federation

import (
	"fmt"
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
	// Parsed are modules that this peer has read already, which spares reading them again.
	Parsed []*omt.Module
	// JoinChecks may refuse a join, alike at every member.
	JoinChecks []func() error
	// ResignChecks may refuse this federate's resignation.
	ResignChecks []func(hla.ResignAction) error

	bus       *bus.Bus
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

// New adds the part to b. It must be the first.
func New(b *bus.Bus) *Part {
	p := &Part{bus: b}
	b.Add(bus.Part{
		Section:  bus.SectionFederation,
		Snapshot: p.snapshot, Restore: p.restore, Status: p.status,
		Started:  func() { p.ungreeted = b.Others },
		Departed: p.departed,
	})
	b.OnMemberEntry(bus.EntryJoin, p.onJoin)
	b.OnMemberEntry(bus.EntryDestroy, p.onDestroy)
	b.OnMemberEntry(bus.EntryYield, p.onYield)
	b.OnMemberEntry(bus.EntryCatchUp, func(*ledger.Member, *wire.Reader) error { return nil })
	b.OnEntry(bus.EntryResign, func(f *bus.Federate, r *wire.Reader) error {
		b.Depart(f, hla.ResignAction(r.Byte()), false, r.Rest())
		return nil
	})
	b.OnEntry(bus.EntryDirective, func(f *bus.Federate, r *wire.Reader) error {
		f.Directive = hla.ResignAction(r.Byte())
		return nil
	})
	b.OnRecord(bus.RecordGreeted, func(from *bus.Federate, _ *wire.Reader) { p.ungreeted = p.ungreeted.Without(from.Slot) })
	return p
}

// Join proposes this peer as a federate. An empty name is replaced by one made from its handle.
func (p *Part) Join(name, federateType string, modules []*omt.Module) (*ledger.Request, error) {
	modules = missing(p.bus.Model, modules)
	if _, err := p.merge(modules); err != nil {
		return nil, err
	}
	effect := ledger.MakesVoter
	if bystander.IsType(federateType) {
		effect = ledger.MakesTool
	}
	return p.bus.ProposeChange(bus.EntryJoin, effect, func(w *wire.Buffer) {
		w.Text(name)
		w.Text(federateType)
		writeModules(w, modules)
	}), nil
}

// Greeted reports whether every earlier federate has sent this one what it missed.
func (p *Part) Greeted() bool { return p.ungreeted.Empty() }

func (p *Part) onJoin(origin *ledger.Member, r *wire.Reader) error {
	b := p.bus
	f := &bus.Federate{Handle: p.LastHandle + 1, Name: r.Text(), Type: r.Text(), Member: origin}
	for number := f.Handle; f.Name == ""; number++ {
		if name := fmt.Sprintf("HLAfederate%d", number); b.ByName(name) == nil {
			f.Name = name
		}
	}
	switch {
	case b.At(origin.Slot) != nil:
		return hla.ErrFederateAlreadyExecutionMember
	case b.ByName(f.Name) != nil:
		return fmt.Errorf("%w: %q", hla.ErrFederateNameAlreadyInUse, f.Name)
	}
	for _, check := range p.JoinChecks {
		if err := check(); err != nil {
			return err
		}
	}
	if err := p.mergeModules(r); err != nil {
		return err
	}
	f.Directive = hla.CancelThenDeleteThenDivest
	for action := hla.UnconditionallyDivestAttributes; action.Valid(); action++ {
		if action.String() == b.Model.Switches.AutomaticResignAction {
			f.Directive = action
		}
	}
	p.LastHandle++
	role := ledger.Tool
	if !bystander.IsType(f.Type) {
		role = ledger.Voter
		p.Joins++
	}
	b.Join(f, role)
	return nil
}

func (p *Part) departed(d bus.Departure) {
	const mostFormer = 1024
	p.ungreeted = p.ungreeted.Without(d.Slot)
	p.former = append(p.former[max(len(p.former)-mostFormer, 0):], formerFederate{d.Handle, d.Name})
}

// NameOf returns the name of a federate that is joined or has lately left.
func (p *Part) NameOf(h hla.FederateHandle) (string, error) {
	if f := p.bus.ByHandle(h); f != nil {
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
	for _, check := range slices.Backward(p.ResignChecks) {
		if err := check(action); err != nil {
			return err
		}
	}
	return nil
}

// Resign proposes that this federate leave. It must call no service afterwards.
func (p *Part) Resign(action hla.ResignAction) *ledger.Request {
	return p.bus.ProposeChange(bus.EntryResign, ledger.Retires, func(w *wire.Buffer) {
		w.Byte(byte(action))
		if p.bus.Self != nil {
			w.Raw(p.bus.Report(p.bus.Self, action))
		}
	})
}

// SetDirective proposes what is to be done should this federate be lost.
func (p *Part) SetDirective(action hla.ResignAction) (*ledger.Request, error) {
	if !action.Valid() {
		return nil, fmt.Errorf("%w: %d", hla.ErrInvalidResignAction, action)
	}
	return p.bus.Propose(bus.EntryDirective, func(w *wire.Buffer) { w.Byte(byte(action)) }), nil
}

// CatchUp proposes an entry that does nothing. Once it is applied, so are all that were applied anywhere before.
func (p *Part) CatchUp() *ledger.Request { return p.bus.Propose(bus.EntryCatchUp, nil) }

// Destroy proposes the end of the execution.
func (p *Part) Destroy() *ledger.Request {
	return p.bus.ProposeChange(bus.EntryDestroy, ledger.Retires, nil)
}

func (p *Part) onDestroy(*ledger.Member, *wire.Reader) error {
	if joined := p.bus.Federates; len(joined) > 0 {
		return fmt.Errorf("%w: %d, the oldest being %q", hla.ErrFederatesCurrentlyJoined, len(joined), joined[0].Name)
	}
	p.bus.Ledger.End(ledger.ErrDestroyed)
	return nil
}

// Yield proposes the end of the execution in favour of another of its name, unless a federate joins first.
func (p *Part) Yield(other netip.AddrPort) *ledger.Request {
	return p.bus.ProposeChange(bus.EntryYield, ledger.Retires, func(w *wire.Buffer) {
		w.Uint(p.Joins)
		w.Addr(other)
	})
}

func (p *Part) onYield(_ *ledger.Member, r *wire.Reader) error {
	joins := r.Uint()
	other := r.Addr()
	if r.OK() && joins == p.Joins {
		p.bus.Ledger.End(fmt.Errorf("%w, which runs at %v and can be joined: %w",
			ledger.ErrYielded, other, hla.ErrFederationExecutionAlreadyExists))
	}
	return nil
}

func (p *Part) snapshot(w *wire.Buffer) {
	writeModules(w, p.bus.Model.Modules)
	w.Uint(uint64(p.LastHandle))
	w.Uint(p.Joins)
	w.Len(len(p.bus.Federates))
	for _, f := range p.bus.Federates {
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
		p.bus.Log.Error("cannot read the execution's FOM", "cause", err)
		r.Fail()
	}
	p.LastHandle = hla.FederateHandle(r.Uint())
	p.Joins = r.Uint()
	for range r.Count() {
		f := &bus.Federate{
			Handle: hla.FederateHandle(r.Uint()), Name: r.Text(), Type: r.Text(), Directive: hla.ResignAction(r.Byte()),
			Since: r.Uint(), Member: p.bus.Ledger.At(members.Slot(r.Byte())),
		}
		if f.Member == nil {
			r.Fail()
			return
		}
		p.bus.Seat(f)
	}
}

func (p *Part) status(s *hla.Status) {
	b := p.bus
	s.Federation = b.Name
	s.Execution = b.ID
	s.Self = b.Self.Handle
	s.Federates = make([]hla.FederateStatus, 0, len(b.Federates))
	for _, f := range b.Federates {
		status := hla.FederateStatus{Handle: f.Handle, Name: f.Name, Type: f.Type, Addr: f.Member.Addr, Steward: f.Member == b.Ledger.Steward()}
		if b.Link.Present().Has(f.Slot) {
			h := b.Link.Health(f.Slot)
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
