package chaos_test

import "github.com/meshrti/meshrti/peer"

// wasInSave reports whether f took part in a save. Any other federate could find a file that an earlier seed left.
func (f *federate) wasInSave(label string) bool {
	_, saved := f.world.snapshots[label][f]
	return saved
}

func (f *federate) requestRestore() error {
	w := f.world
	label := f.world.restorable
	w.restorable = ""
	if w.oneIn(3) {
		w.reach(atRestore, f.process)
	}
	w.logf("%v asks to restore %s", f, label)
	err := f.RequestFederationRestore(label)
	f.wantsRestore = err == nil
	return except(err, peer.ErrSaveInProgress, peer.ErrRestoreInProgress)
}

func (p *process) addRestoreCallbacks(c *peer.Callbacks) {
	c.RequestFederationRestoreSucceeded = func(string) { p.federate.wantsRestore = false }
	c.RequestFederationRestoreFailed = func(label string, cause error) {
		p.federate.wantsRestore = false
		p.world.logf("%v may not restore %s: %v", p.federate, label, cause)
		p.world.tally["refused restores"]++
	}

	c.FederationRestoreBegun = func() {
		p.federate.restoring = "begun"
		p.world.reach(atRestore, p)
	}
	c.InitiateFederateRestore = func(label, name string, handle peer.FederateHandle) {
		f := p.federate
		f.restoring = label
		if !f.wasInSave(label) || name != f.name || handle != f.handle {
			p.world.fail("%v is to restore %s as %s with handle %d; it was in that save: %v",
				f, label, name, handle, f.wasInSave(label))
		}
		err := p.FederateRestoreComplete()
		err = except(err, peer.ErrNotConnected)
		if err != nil && !p.dead {
			p.world.fail("%v cannot restore: %v", f, err)
		}
	}
	c.FederationRestored = func() { p.federate.onRestoreEnded(nil) }
	c.FederationNotRestored = func(_ peer.RestoreFailure, cause error) { p.federate.onRestoreEnded(cause) }
}

// onRestoreEnded checks that all agree on the outcome of a restore. The first to hear of a success takes
// all back to the save, also those that are lost before they hear. The usual checks then apply from there.
func (f *federate) onRestoreEnded(cause error) {
	w := f.world
	label := f.restoring
	w.logf("%v ends the restore %q: %v", f, label, cause)
	f.restoring = ""
	if w.snapshots[label] == nil || f.dead {
		return
	}

	restored, known := w.restored[label]
	switch {
	case known && restored != (cause == nil):
		w.fail("the federates disagree on restoring %s: %v has the outcome %v", label, f, cause)
	case !known && cause == nil:
		w.tally["restores"]++
		for each, snapshot := range w.snapshots[label] {
			each.progress = snapshot
		}
	case !known:
		w.tally["failed restores"]++
	}
	w.restored[label] = cause == nil
}
