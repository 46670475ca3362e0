package chaos_test

import (
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/peer"
)

func (f *federate) requestSave() error {
	w := f.world
	w.reach(atSave, f.process)
	w.saves++
	f.doing = "requesting a save"
	return except(f.RequestFederationSave(ctx, fmt.Sprint("save", w.saves), peer.Time{}), peer.ErrSaveInProgress)
}

func (p *process) addSaveCallbacks(c *peer.Callbacks) {
	c.InitiateFederateSave = func(label string, _ peer.Time) {
		p.federate.saving = label
		p.world.tell("%v begins %s", p.federate, label)
		if err := errors.Join(p.FederateSaveBegun(), p.FederateSaveComplete()); err != nil && !p.dead {
			p.world.fail("%v cannot save: %v", p.federate, err)
		}
	}
	c.FederationSaved = func() { p.federate.onSaveEnded(nil) }
	c.FederationNotSaved = func(_ peer.SaveFailure, cause error) { p.federate.onSaveEnded(cause) }
}

// onSaveEnded holds that all agree on the outcome of a save.
func (f *federate) onSaveEnded(cause error) {
	w, label := f.world, f.saving
	w.tell("%v ends the save %q: %v", f, label, cause)
	if f.saving = ""; label == "" || f.dead {
		return
	}
	saved, known := w.saved[label]
	switch {
	case known && saved != (cause == nil) && !w.federation.CarryOnAlone:
		w.fail("the federates disagree on %s: %v has the outcome %v", label, f, cause)
	case !known && cause == nil:
		w.tally["saves"]++
	case !known:
		w.tally["failed saves"]++
	}
	w.saved[label] = cause == nil
}

// awaitSave runs callbacks until the federate may call services again.
func (f *federate) awaitSave() (err error) {
	for err == nil && f.saving != "" && !f.left {
		f.doing = "saving"
		err = f.Evoke(ctx)
	}
	return err
}
