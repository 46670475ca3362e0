package chaos_test

import (
	"errors"
	"slices"

	"github.com/meshrti/meshrti/peer"
)

var labelOnly = []peer.AttributeHandle{label}

func (f *federate) ownsLabel(o peer.ObjectInstanceHandle) bool {
	owned, _ := f.IsAttributeOwnedByFederate(o, label)
	return owned
}

// trade gives up the label of some object, or asks for it.
func (f *federate) trade() error {
	objects := f.objects()
	if len(objects) == 0 {
		return nil
	}
	w := f.world
	o := pick(w, objects...)
	w.reach(atTransfer, f.process)
	w.tell("%v trades %x, which it owns: %v", f, o, f.ownsLabel(o))
	switch {
	case !f.ownsLabel(o):
		return f.AttributeOwnershipAcquisition(o, labelOnly, nil)
	case w.oneIn(2):
		return f.UnconditionalAttributeOwnershipDivestiture(ctx, o, labelOnly, nil)
	}
	return except(f.NegotiatedAttributeOwnershipDivestiture(ctx, o, labelOnly, nil), peer.ErrAttributeAlreadyBeingDivested)
}

// except drops an error that the standard allows for.
func except(err error, allowed ...error) error {
	if slices.ContainsFunc(allowed, func(a error) bool { return errors.Is(err, a) }) {
		return nil
	}
	return err
}

func (p *process) addOwnershipCallbacks(c *peer.Callbacks) {
	// Any of these answers may come too late, and be refused.
	answer := func(with func(peer.ObjectInstanceHandle)) func(peer.ObjectInstanceHandle, []peer.AttributeHandle, []byte) {
		return func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, _ []byte) {
			if p.world.horizon == 0 && slices.Contains(attributes, label) && !p.world.oneIn(4) {
				with(o)
			}
		}
	}
	c.RequestAttributeOwnershipRelease = answer(func(o peer.ObjectInstanceHandle) { _, _ = p.AttributeOwnershipDivestitureIfWanted(o, labelOnly, nil) })
	c.RequestAttributeOwnershipAssumption = answer(func(o peer.ObjectInstanceHandle) { _ = p.AttributeOwnershipAcquisitionIfAvailable(o, labelOnly, nil) })
	c.RequestDivestitureConfirmation = answer(func(o peer.ObjectInstanceHandle) { _ = p.ConfirmDivestiture(o, labelOnly, nil) })
	c.AttributeOwnershipAcquisitionNotification = func(o peer.ObjectInstanceHandle, _ []peer.AttributeHandle, _ []byte) {
		p.federate.onAcquisition(o)
	}
	c.InformAttributeOwnership = func(o peer.ObjectInstanceHandle, _ []peer.AttributeHandle, owner peer.FederateHandle) {
		p.federate.owners[o] = owner
	}
	c.AttributeIsNotOwned = func(o peer.ObjectInstanceHandle, _ []peer.AttributeHandle) { p.federate.owners[o] = 0 }
}

// onAcquisition holds that no attribute has two owners, among federates that count each other as members.
func (f *federate) onAcquisition(o peer.ObjectInstanceHandle) {
	w := f.world
	w.tally["transfers"]++
	w.tell("%v acquires %x", f, o)
	for _, other := range w.federates {
		if other != f && f.member() && other.member() && other.restoring == "" && other.ownsLabel(o) &&
			slices.Contains(f.roster(), other.name) && slices.Contains(other.roster(), f.name) {
			w.fail("%v and %v both own the label of %x", f, other, o)
		}
	}
}

func (f *federate) queryOwners() (err error) {
	for _, o := range f.objects() {
		err = errors.Join(err, f.QueryAttributeOwnership(o, labelOnly))
	}
	return err
}

func (f *federate) checkOwners(other *federate) {
	for _, o := range f.objects() {
		ours, answered := f.owners[o]
		if theirs, both := other.owners[o]; !answered || both && ours != theirs || (ours == other.handle) != other.ownsLabel(o) {
			f.world.fail("%v takes %d for the owner of %x (answered: %v), and %v takes %d", f, ours, o, answered, other, theirs)
		}
	}
}
