package objects

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/sorted"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// CheckResign refuses an action that would leave this federate owning attributes.
func (p *Part) CheckResign(action hla.ResignAction) (err error) {
	if action.Divests() {
		return nil
	}
	self := p.roster.Self().Handle
	p.Each(Root, func(o *Object) {
		if err != nil || o.Deleted {
			return
		}
		if o.Holdings.Includes(self) && !isDeletedWith(o.Holdings, self, action) {
			err = fmt.Errorf("%w: those of %q, which %v would not release", hla.ErrFederateOwnsAttributes, o.Name(), action)
		}
	})
	return err
}

// isDeletedWith reports whether a federate's departure deletes an object that has some owners.
func isDeletedWith(h Holdings, f hla.FederateHandle, action hla.ResignAction) bool {
	return action.Deletes() && h.Owner(omt.PrivilegeToDelete) == f
}

// report writes three things about a federate that is leaving:
//
//  1. How many of its changes have come here, plus one. An empty report so reads as less than any other.
//  2. The objects that its departure spares. It may own their privilege to delete, but has not been told so.
//  3. Its private objects that outlive it.
func (p *Part) report(f *bus.Federate, action hla.ResignAction, w *wire.Buffer) {
	w.Uint(p.tallyOf(f.Handle).changes + 1)

	var spared []hla.ObjectInstanceHandle
	if f == p.roster.Self() {
		spared = p.listeners.Acquirer.AwaitedPrivileges()
	}
	wire.PutList(w, spared)

	for _, o := range p.registeredBy(f.Handle) {
		if !o.Shared && !o.Deleted && !isDeletedWith(o.Holdings, f.Handle, action) {
			o.Encode(w)
		}
	}
}

// fullestReport picks the report of the survivor that had most of the lost federate's changes.
func fullestReport(reports [][]byte) []byte {
	changes := func(report []byte) uint64 {
		r := wire.Read(report)
		return r.Uint()
	}
	return slices.MaxFunc(reports, func(a, b []byte) int { return cmp.Compare(changes(a), changes(b)) })
}

func (p *Part) departed(d bus.Departure) {
	r := wire.Read(d.Account)
	r.Uint() // The count of changes matters only to fullestReport.
	spared := wire.List[hla.ObjectInstanceHandle](&r)
	for r.More() {
		survivor := p.DecodeDescriptor(&r)
		if r.OK() && p.FindShared(survivor.Handle) == nil {
			p.share(survivor)
		}
	}

	for _, o := range p.concernedBy(d.Handle) {
		deleted := isDeletedWith(o.Agreed(), d.Handle, d.Action) && !sorted.Has(spared, o.Handle)
		if deleted || !o.Shared {
			p.end(o, d.Handle)
		} else {
			p.orphan(o, d.Handle)
		}
	}

	p.releaseNamesOf(d.Handle)
	delete(p.tallies, d.Handle)
	p.forgetDeletedByAbsent()
}

// concernedBy returns a federate's private objects, and the shared ones of which it owns an attribute.
// They are in order of handle, since members got them in different orders and the listeners change shared state.
func (p *Part) concernedBy(f hla.FederateHandle) (concerned []*Object) {
	for _, o := range p.registeredBy(f) {
		if !o.Shared {
			concerned = append(concerned, o)
		}
	}
	for _, o := range p.shared.All() {
		if o.Agreed().Includes(f) {
			concerned = append(concerned, o)
		}
	}
	slices.SortFunc(concerned, func(a, b *Object) int { return cmp.Compare(a.Handle, b.Handle) })
	return concerned
}

// orphan leaves unowned the attributes of a federate that has left.
func (p *Part) orphan(o *Object, former hla.FederateHandle) {
	attributes := o.Agreed().Of(former)
	for _, a := range attributes {
		p.SetOwner(o, a, 0)
	}
	for _, listener := range p.listeners.Ledger {
		listener.ObjectOrphaned(o, attributes)
	}
	p.Reconsider(o)
}

// forgetDeletedByAbsent has the ledger drop the shared objects whose deleter left before it could ask for that.
func (p *Part) forgetDeletedByAbsent() {
	if !p.isFederate() {
		return
	}
	var deleted []hla.ObjectInstanceHandle
	for h, o := range p.shared.All() {
		if o.Deleted && !p.isJoined(o.deleter) {
			deleted = append(deleted, h)
		}
	}
	if len(deleted) > 0 {
		p.ProposeForget(deleted...)
	}
}
