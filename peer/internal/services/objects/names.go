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
		names = append(names, r.Text())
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
		if err := bus.CheckName("the name", name); err != nil {
			return nil, err
		}
	}
	return p.entries.Propose(bus.EntryReserveNames, func(w *wire.Buffer) {
		w.Byte(byte(reply))
		writeNames(w, slices.Compact(slices.Sorted(slices.Values(names))))
	}), nil
}

// Holds reports whether this federate may register an object under a name, if none has it.
func (p *Part) Holds(name string) bool { return p.usable[name] }

func (p *Part) onReserve(origin *bus.Federate, r *wire.Reader) error {
	reply := Reply(r.Byte())
	var won, lost []string
	for _, name := range readNames(r) {
		if _, taken := p.reserved[name]; taken {
			lost = append(lost, name)
		} else {
			won = append(won, name)
			p.reserved[name] = origin.Handle
		}
	}
	if origin != p.roster.Self() {
		return nil
	}
	grant := func() {
		for _, name := range won {
			p.usable[name] = true
		}
	}
	if reply != ByRequest {
		p.callbacks.NotifyLater(func() delivery.Notice {
			grant()
			return func(c *hla.Callbacks) {
				tell(won, reply, c.ObjectInstanceNameReservationSucceeded, c.MultipleObjectInstanceNameReservationSucceeded)
				tell(lost, reply, c.ObjectInstanceNameReservationFailed, c.MultipleObjectInstanceNameReservationFailed)
			}
		})
	} else if grant(); len(lost) > 0 {
		return fmt.Errorf("%w: %q", hla.ErrObjectInstanceNameInUse, lost[0])
	}
	return nil
}

func tell(names []string, reply Reply, single func(string), multiple func([]string)) {
	switch {
	case len(names) == 0:
	case reply == SingleCallback && single != nil:
		single(names[0])
	case reply == MultipleCallback && multiple != nil:
		multiple(names)
	}
}

// Release gives up names that no object has.
func (p *Part) Release(names []string) error {
	for _, name := range names {
		if !p.usable[name] {
			return fmt.Errorf("%w: %q", hla.ErrObjectInstanceNameNotReserved, name)
		}
		if o := p.byName[name]; o != nil && !o.Deleted {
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

func (p *Part) releaseNamesOf(f hla.FederateHandle) {
	p.Each(Root, func(o *Object) {
		if o.Shared && p.reserved[o.GivenName] == f {
			p.reserved[o.GivenName] = 0
		}
	})
	maps.DeleteFunc(p.reserved, func(_ string, holder hla.FederateHandle) bool { return holder == f })
}
