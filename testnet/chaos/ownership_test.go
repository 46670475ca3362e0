package chaos_test

import (
	"errors"
	"slices"

	"github.com/meshrti/meshrti/peer"
)

var labelOnly = []peer.AttributeHandle{label}

func (f *federate) ownsLabel(object peer.ObjectInstanceHandle) bool {
	owned, _ := f.IsAttributeOwnedByFederate(object, label)
	return owned
}

// transferOwnership gives up the label of some object, or asks for it.
func (f *federate) transferOwnership() error {
	objects := f.objects()
	if len(objects) == 0 {
		return nil
	}
	w := f.world
	object := pick(w, objects...)
	w.reach(atTransfer, f.process)
	w.logf("%v trades %x, which it owns: %v", f, object, f.ownsLabel(object))
	switch {
	case !f.ownsLabel(object):
		return f.AttributeOwnershipAcquisition(object, labelOnly, nil)
	case w.oneIn(2):
		return f.UnconditionalAttributeOwnershipDivestiture(ctx, object, labelOnly, nil)
	}
	err := f.NegotiatedAttributeOwnershipDivestiture(ctx, object, labelOnly, nil)
	return except(err, peer.ErrAttributeAlreadyBeingDivested)
}

// One in ignoreRequestOdds of the requests about ownership gets no answer.
const ignoreRequestOdds = 4

func (p *process) addOwnershipCallbacks(c *peer.Callbacks) {
	// Any of these answers may come too late, and be refused.
	answer := func(with func(peer.ObjectInstanceHandle)) func(peer.ObjectInstanceHandle, []peer.AttributeHandle, []byte) {
		return func(object peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, _ []byte) {
			if !p.world.isEnding && slices.Contains(attributes, label) && !p.world.oneIn(ignoreRequestOdds) {
				with(object)
			}
		}
	}

	c.RequestAttributeOwnershipRelease = answer(func(object peer.ObjectInstanceHandle) {
		_, _ = p.AttributeOwnershipDivestitureIfWanted(object, labelOnly, nil)
	})
	c.RequestAttributeOwnershipAssumption = answer(func(object peer.ObjectInstanceHandle) {
		_ = p.AttributeOwnershipAcquisitionIfAvailable(object, labelOnly, nil)
	})
	c.RequestDivestitureConfirmation = answer(func(object peer.ObjectInstanceHandle) {
		_ = p.ConfirmDivestiture(object, labelOnly, nil)
	})
	c.AttributeOwnershipAcquisitionNotification = func(object peer.ObjectInstanceHandle, _ []peer.AttributeHandle, _ []byte) {
		p.federate.onAcquisition(object)
	}

	c.InformAttributeOwnership = func(object peer.ObjectInstanceHandle, _ []peer.AttributeHandle, owner peer.FederateHandle) {
		p.federate.owners[object] = owner
	}
	c.AttributeIsNotOwned = func(object peer.ObjectInstanceHandle, _ []peer.AttributeHandle) { p.federate.owners[object] = 0 }
}

func (f *federate) onAcquisition(object peer.ObjectInstanceHandle) {
	f.world.tally["transfers"]++
	f.world.logf("%v acquires %x", f, object)
	if f.isMember() {
		f.checkSoleOwner(object)
	}
}

// checkSoleOwner fails if another federate owns the label too, and the two count each other as members.
func (f *federate) checkSoleOwner(object peer.ObjectInstanceHandle) {
	for _, other := range f.world.federates {
		if other == f || !other.isMember() || other.restoring != "" {
			continue
		}
		if other.ownsLabel(object) && f.lists(other) && other.lists(f) {
			f.world.fail("%v and %v both own the label of %x", f, other, object)
		}
	}
}

func (f *federate) queryOwners() (err error) {
	for _, object := range f.objects() {
		queryErr := f.QueryAttributeOwnership(object, labelOnly)
		err = errors.Join(err, queryErr)
	}
	return err
}

// checkSameOwners fails unless f was told the owner of each label, and the other federate agrees with that.
func (f *federate) checkSameOwners(other *federate) {
	for _, object := range f.objects() {
		ours, answered := f.owners[object]
		theirs, otherAnswered := other.owners[object]
		answersDiffer := otherAnswered && ours != theirs
		isOthers := ours == other.handle
		if !answered || answersDiffer || isOthers != other.ownsLabel(object) {
			f.world.fail("%v takes %d for the owner of %x (answered: %v), and %v takes %d",
				f, ours, object, answered, other, theirs)
		}
	}
}
