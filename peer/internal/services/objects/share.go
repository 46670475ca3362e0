package objects

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Share puts an object in the ledger's state while an entry is applied, unless it is there. It
// returns nil, alike at every member, if the object went when its registrant left. An entry must
// carry the descriptor only if its proposer saw the object as private; otherwise use FindShared.
// The result may be Deleted here, which must not change what the entry does to shared state.
func (p *Part) Share(d Descriptor) *Object {
	if o := p.FindShared(d.Handle); o != nil {
		return o
	}
	if p.roster.ByHandle(d.Handle.Registrant()) == nil {
		return nil
	}
	return p.share(d)
}

// FindShared returns an object that is in the ledger's state, or nil.
func (p *Part) FindShared(h hla.ObjectInstanceHandle) *Object {
	if o := p.Find(h); o != nil && o.Shared {
		return o
	}
	return nil
}

func (p *Part) share(d Descriptor) *Object {
	o := p.Find(d.Handle)
	if o == nil {
		o = &Object{Descriptor: d}
		if p.roster.Self() != nil && uint32(d.Handle) <= p.tally(d.Handle.Registrant()).serial {
			// Its registration came, so its deletion did too. Only the registrant can delete what is not shared.
			o.Deleted, o.removed, o.deleter = true, true, d.Handle.Registrant()
		}
		if taken := p.byName[d.GivenName]; taken != nil && o.Deleted {
			defer func() { p.byName[d.GivenName] = taken }()
		}
		p.file(o)
	}
	p.agree(o, d.Holdings)
	o.Shared = true
	p.shared[o] = true
	if o.Deleted && p.roster.Self() != nil && d.Handle.Registrant() == p.roster.Self().Handle {
		p.ProposeForget(o.Handle)
	}
	return o
}

// ProposeForget asks the ledger to drop shared objects that were deleted.
func (p *Part) ProposeForget(handles ...hla.ObjectInstanceHandle) {
	p.entries.Propose(bus.EntryForgetObjects, func(w *wire.Buffer) { wire.PutList(w, handles) })
}

func (p *Part) onForget(origin *bus.Federate, r *wire.Reader) error {
	for _, h := range wire.List[hla.ObjectInstanceHandle](r) {
		if o := p.FindShared(h); o != nil {
			p.end(o, origin.Handle)
		}
	}
	return nil
}

// end takes an object out of the ledger's state, and removes it if its deletion has not come.
func (p *Part) end(o *Object, by hla.FederateHandle) {
	if o.Shared {
		for _, hear := range p.listeners.forgotten {
			hear(o)
		}
		if holder, reserved := p.reserved[o.GivenName]; reserved && holder == 0 {
			delete(p.reserved, o.GivenName)
		}
		if registrant := o.Handle.Registrant(); p.roster.Self() != nil && p.roster.ByHandle(registrant) != nil && uint32(o.Handle) > p.tally(registrant).serial {
			p.overtaken[o.Handle] = true
		}
	}
	delete(p.shared, o)
	deleted := o.Deleted
	o.Shared = false
	o.Deleted = true
	switch {
	case o.removed || p.roster.Self() == nil:
		p.unfile(o)
	case !deleted:
		p.remover.RemoveSilently(o, by)
	}
}

// CheckResign refuses an action that would leave this federate owning attributes.
func (p *Part) CheckResign(action hla.ResignAction) (err error) {
	if self := p.roster.Self().Handle; !action.Divests() {
		p.Each(Root, func(o *Object) {
			if err == nil && !o.Deleted && o.Holdings.Includes(self) && !goesWith(o.Holdings, self, action) {
				err = fmt.Errorf("%w: those of %q, which %v would not release", hla.ErrFederateOwnsAttributes, o.Name(), action)
			}
		})
	}
	return err
}

func goesWith(h Holdings, f hla.FederateHandle, action hla.ResignAction) bool {
	return action.Deletes() && h.Owner(omt.PrivilegeToDelete) == f
}

// report lists the private objects that outlive their registrant, after its tally and
// the objects that it must not delete because it does not know yet that it may.
func (p *Part) report(f *bus.Federate, action hla.ResignAction, w *wire.Buffer) {
	w.Uint(p.tally(f.Handle).changes + 1)
	var spared []hla.ObjectInstanceHandle
	if f == p.roster.Self() {
		spared = p.acquirer.AwaitedPrivileges()
	}
	wire.PutList(w, spared)
	for _, o := range p.byHandle.registeredBy(f.Handle) {
		if !o.Shared && !o.Deleted && !goesWith(o.Holdings, f.Handle, action) {
			o.Encode(w)
		}
	}
}

// fullestReport picks the report of the survivor that had most of the lost chain.
func fullestReport(reports [][]byte) []byte {
	return slices.MaxFunc(reports, func(a, b []byte) int {
		ra := wire.Read(a)
		rb := wire.Read(b)
		return cmp.Compare(ra.Uint(), rb.Uint())
	})
}

func (p *Part) departed(d bus.Departure) {
	r := wire.Read(d.Account)
	r.Uint()
	spared := wire.List[hla.ObjectInstanceHandle](&r)
	for r.More() {
		if survivor := p.DecodeDescriptor(&r); r.OK() && p.FindShared(survivor.Handle) == nil {
			p.share(survivor)
		}
	}
	concerned := slices.DeleteFunc(p.byHandle.registeredBy(d.Handle), func(o *Object) bool { return o.Shared })
	for o := range p.shared {
		if o.Agreed().Includes(d.Handle) {
			concerned = append(concerned, o)
		}
	}
	// Members filed them in different orders, and the listeners may change shared state.
	slices.SortFunc(concerned, func(a, b *Object) int { return cmp.Compare(a.Handle, b.Handle) })
	for _, o := range concerned {
		if _, spare := slices.BinarySearch(spared, o.Handle); !o.Shared || goesWith(o.Agreed(), d.Handle, d.Action) && !spare {
			p.end(o, d.Handle)
			continue
		}
		orphaned := o.Agreed().Of(d.Handle)
		for _, a := range orphaned {
			p.SetOwner(o, a, 0)
		}
		for _, hear := range p.listeners.orphaned {
			hear(o, orphaned)
		}
		p.Reconsider(o)
	}
	p.releaseNamesOf(d.Handle)
	// Whoever deleted a shared object may have left before it could tell the ledger.
	var deleted []hla.ObjectInstanceHandle
	for o := range p.shared {
		if o.Deleted && p.roster.ByHandle(o.deleter) == nil {
			deleted = append(deleted, o.Handle)
		}
	}
	slices.Sort(deleted)
	delete(p.tallies, d.Handle)
	if len(deleted) > 0 && p.roster.Self() != nil {
		p.ProposeForget(deleted...)
	}
}

func (p *Part) snapshot(w *wire.Buffer) {
	w.Len(len(p.reserved))
	for _, name := range slices.Sorted(maps.Keys(p.reserved)) {
		w.Text(name)
		w.Uint(uint64(p.reserved[name]))
	}
	var shared wire.Buffer
	p.Each(Root, func(o *Object) {
		if o.Shared {
			o.Encode(&shared)
		}
	})
	w.Bytes(shared.B)
}

func (p *Part) restore(r *wire.Reader) {
	for range r.Count() {
		name := r.Text()
		p.reserved[name] = hla.FederateHandle(r.Uint())
	}
	for shared := wire.Read(r.Bytes()); shared.More(); {
		if d := p.DecodeDescriptor(&shared); shared.OK() {
			p.share(d)
		} else {
			r.Fail()
		}
	}
}
