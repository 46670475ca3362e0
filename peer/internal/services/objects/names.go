package objects

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Reply is how a federate learns the outcome of a reservation.
type Reply byte

// The replies. With ByRequest there is no callback, and the Request fails if any name is taken.
const (
	SingleCallback Reply = iota
	MultipleCallback
	ByRequest
)

func writeNames(w *wire.Buffer, names []string) {
	for _, name := range names {
		w.Text(name)
	}
}

func readNames(r *wire.Reader) (names []string) {
	for r.More() {
		name := r.Text()
		names = append(names, name)
	}
	return names
}

// Reserve proposes that this federate hold some names.
func (p *Part) Reserve(names []string, reply Reply) (*ledger.Request, error) {
	if len(names) == 0 {
		return nil, hla.ErrNameSetWasEmpty
	}
	for _, name := range names {
		if name == "" || strings.HasPrefix(name, "HLA") {
			return nil, fmt.Errorf("%w: %q is empty or starts with HLA", hla.ErrIllegalName, name)
		}
		err := bus.CheckName("the name", name)
		if err != nil {
			return nil, err
		}
	}

	set := slices.Sorted(slices.Values(names))
	set = slices.Compact(set)
	request := p.entries.Propose(bus.EntryReserveNames, func(w *wire.Buffer) {
		w.Byte(byte(reply))
		writeNames(w, set)
	})
	return request, nil
}

func (p *Part) onReserve(origin *bus.Federate, r *wire.Reader) error {
	reply := Reply(r.Byte())
	var won, lost []string
	for _, name := range readNames(r) {
		_, taken := p.reserved[name]
		if taken {
			lost = append(lost, name)
		} else {
			won = append(won, name)
			p.reserved[name] = origin.Handle
		}
	}

	if origin != p.roster.Self() {
		return nil
	}
	if reply != ByRequest {
		p.notifyOfReservation(reply, won, lost)
		return nil
	}
	p.makeUsable(won)
	if len(lost) > 0 {
		return fmt.Errorf("%w: %q", hla.ErrObjectInstanceNameInUse, lost[0])
	}
	return nil
}

func (p *Part) makeUsable(names []string) {
	for _, name := range names {
		p.usable[name] = true
	}
}

// notifyOfReservation queues the callbacks. The names that were won become usable when their turn comes.
func (p *Part) notifyOfReservation(reply Reply, won, lost []string) {
	p.callbacks.NotifyLater(func() delivery.Notice {
		p.makeUsable(won)
		return func(c *hla.Callbacks) {
			tellNames(won, reply, c.ObjectInstanceNameReservationSucceeded, c.MultipleObjectInstanceNameReservationSucceeded)
			tellNames(lost, reply, c.ObjectInstanceNameReservationFailed, c.MultipleObjectInstanceNameReservationFailed)
		}
	})
}

func tellNames(names []string, reply Reply, single func(string), multiple func([]string)) {
	if len(names) == 0 {
		return
	}
	if reply == SingleCallback && single != nil {
		single(names[0])
	} else if reply == MultipleCallback && multiple != nil {
		multiple(names)
	}
}

// Release gives up names that no object has.
func (p *Part) Release(names []string) error {
	for _, name := range names {
		if !p.usable[name] {
			return fmt.Errorf("%w: %q", hla.ErrObjectInstanceNameNotReserved, name)
		}
		if p.nameInUse(name) {
			return fmt.Errorf("%w: %q, until the object is deleted", hla.ErrObjectInstanceNameInUse, name)
		}
	}

	for _, name := range names {
		delete(p.usable, name)
	}
	p.entries.Propose(bus.EntryReleaseNames, func(w *wire.Buffer) { writeNames(w, names) })
	return nil
}

func (p *Part) onRelease(origin *bus.Federate, r *wire.Reader) error {
	for _, name := range readNames(r) {
		if p.reserved[name] == origin.Handle {
			delete(p.reserved, name)
		}
	}
	return nil
}

// releaseNamesOf frees the names of a federate that has left, except those of objects that outlive it.
func (p *Part) releaseNamesOf(f hla.FederateHandle) {
	for _, o := range p.shared.All() {
		if p.reserved[o.GivenName] == f {
			p.reserved[o.GivenName] = 0
		}
	}
	maps.DeleteFunc(p.reserved, func(_ string, holder hla.FederateHandle) bool { return holder == f })
}

// releaseHolderless frees a name that was kept only for an object.
func (p *Part) releaseHolderless(name string) {
	holder, reserved := p.reserved[name]
	if reserved && holder == 0 {
		delete(p.reserved, name)
	}
}
