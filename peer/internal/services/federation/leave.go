package federation

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

func checkAction(action hla.ResignAction) error {
	if !action.Valid() {
		return fmt.Errorf("%w: %d", hla.ErrInvalidResignAction, action)
	}
	return nil
}

// CheckResign says whether this federate may resign with an action.
func (p *Part) CheckResign(action hla.ResignAction) error {
	err := checkAction(action)
	if err != nil {
		return err
	}
	for _, guard := range p.resignGuards {
		err = guard.CheckResign(action)
		if err != nil {
			return err
		}
	}
	return nil
}

// Resign proposes that this federate leave. It must call no service afterwards.
func (p *Part) Resign(action hla.ResignAction) *ledger.Request {
	return p.entries.ProposeChange(bus.EntryResign, ledger.Retires, func(w *wire.Buffer) {
		w.Byte(byte(action))
		self := p.roster.Self()
		if self != nil {
			w.Raw(p.membership.Report(self, action))
		}
	})
}

func (p *Part) onResign(f *bus.Federate, r *wire.Reader) error {
	const lost = false
	action := hla.ResignAction(r.Byte())
	if !r.OK() {
		return r.Err()
	}
	p.membership.Depart(f, action, lost, r.Rest())
	return nil
}

// SetDirective proposes what is to be done should this federate be lost.
func (p *Part) SetDirective(action hla.ResignAction) (*ledger.Request, error) {
	err := checkAction(action)
	if err != nil {
		return nil, err
	}
	return p.entries.Propose(bus.EntryDirective, func(w *wire.Buffer) { w.Byte(byte(action)) }), nil
}

func (p *Part) onDirective(f *bus.Federate, r *wire.Reader) error {
	f.Directive = hla.ResignAction(r.Byte())
	return nil
}

// formerFederate is one that has left, and whose name can still be looked up.
type formerFederate struct {
	handle hla.FederateHandle
	name   string
}

func (p *Part) departed(d bus.Departure) {
	const mostFormer = 1024
	p.awaitedGreetings = p.awaitedGreetings.Without(d.Slot)
	excess := max(len(p.former)-mostFormer, 0)
	p.former = append(p.former[excess:], formerFederate{handle: d.Handle, name: d.Name})
}

// NameOf returns the name of a federate that is joined or has lately left.
func (p *Part) NameOf(handle hla.FederateHandle) (string, error) {
	joined := p.roster.ByHandle(handle)
	if joined != nil {
		return joined.Name, nil
	}
	i := slices.IndexFunc(p.former, func(f formerFederate) bool { return f.handle == handle })
	if i >= 0 {
		return p.former[i].name, nil
	}
	if handle == 0 || handle > p.lastHandle {
		return "", fmt.Errorf("%w: %d", hla.ErrInvalidFederateHandle, handle)
	}
	return "", fmt.Errorf("%w: %d has left", hla.ErrFederateHandleNotKnown, handle)
}

// Destroy proposes the end of the execution.
func (p *Part) Destroy() *ledger.Request {
	return p.entries.ProposeChange(bus.EntryDestroy, ledger.Retires, nil)
}

func (p *Part) onDestroy(*ledger.Member, *wire.Reader) error {
	joined := p.roster.Federates()
	if len(joined) > 0 {
		return fmt.Errorf("%w: %d, the oldest being %q", hla.ErrFederatesCurrentlyJoined, len(joined), joined[0].Name)
	}
	p.entries.End(ledger.ErrDestroyed)
	return nil
}

// Yield proposes the end of the execution in favour of another of its name, unless a federate joins first.
func (p *Part) Yield(other netip.AddrPort) *ledger.Request {
	return p.entries.ProposeChange(bus.EntryYield, ledger.Retires, func(w *wire.Buffer) {
		w.Uint(p.joins)
		w.Addr(other)
	})
}

func (p *Part) onYield(_ *ledger.Member, r *wire.Reader) error {
	joins := r.Uint()
	other := r.Addr()
	if r.OK() && joins == p.joins {
		p.entries.End(fmt.Errorf("%w, which runs at %v and can be joined: %w",
			ledger.ErrYielded, other, hla.ErrFederationExecutionAlreadyExists))
	}
	return nil
}
