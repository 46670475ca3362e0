package chaos_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/peer"
)

// archive is the saves of one run.
type archive struct {
	saveDir string
	saves   int
	// saved and restored hold the outcomes, by label.
	saved, restored map[string]bool
	kept            map[string]map[*federate]progress
	// unfit marks the saves that caught a federate in a call which it could not take up again.
	unfit map[string]bool
	// restorable is the latest save, until a restore of it is asked for.
	restorable string
}

func newArchive(dir string) archive {
	return archive{saveDir: dir, saved: map[string]bool{}, restored: map[string]bool{}, kept: map[string]map[*federate]progress{}, unfit: map[string]bool{}}
}

func (f *federate) requestSave() error {
	w := f.world
	w.reach(atSave, f.process)
	w.saves++
	f.doing = "requesting a save"
	return except(f.RequestFederationSave(ctx, fmt.Sprint("save", w.saves), peer.Time{}), peer.ErrSaveInProgress, peer.ErrRestoreInProgress)
}

func (p *process) addSaveCallbacks(c *peer.Callbacks) {
	c.InitiateFederateSave = func(label string, _ peer.Time) {
		p.federate.keep(label)
		p.world.tell("%v begins %s", p.federate, label)
		if err := errors.Join(p.FederateSaveBegun(), p.FederateSaveComplete()); err != nil && !p.dead {
			p.world.fail("%v cannot save: %v", p.federate, err)
		}
	}
	c.FederationSaved = func() { p.federate.onSaveEnded(nil) }
	c.FederationNotSaved = func(_ peer.SaveFailure, cause error) { p.federate.onSaveEnded(cause) }
}

func (f *federate) keep(label string) {
	w := f.world
	kept := f.progress
	f.saving, kept.mine, kept.observations = label, slices.Clone(f.mine), f.clone()
	if w.kept[label] == nil {
		w.kept[label] = map[*federate]progress{}
	}
	w.kept[label][f] = kept
	w.unfit[label] = w.unfit[label] || f.doing != "advancing" && f.doing != "thinking" && f.doing != "waiting"
}

// onSaveEnded holds that all agree on the outcome of a save.
func (f *federate) onSaveEnded(cause error) {
	w := f.world
	label := f.saving
	w.tell("%v ends the save %q: %v", f, label, cause)
	f.saving = ""
	if label == "" || f.dead {
		return
	}
	saved, known := w.saved[label]
	switch {
	case known && saved != (cause == nil) && !w.federation.CarryOnAlone:
		w.fail("the federates disagree on %s: %v has the outcome %v", label, f, cause)
	case !known && cause == nil:
		w.tally["saves"]++
		if !w.unfit[label] && !w.federation.CarryOnAlone {
			w.restorable = label
		}
	case !known:
		w.tally["failed saves"]++
	}
	w.saved[label] = cause == nil
}

func (f *federate) suspended() bool { return f.saving != "" || f.restoring != "" }

// awaitFreedom runs callbacks until the federate may call services again. A restore may have brought back an advance.
func (f *federate) awaitFreedom() (err error) {
	for err == nil && (f.suspended() || f.advancing) && !f.left {
		f.doing = "waiting"
		err = f.Evoke(ctx)
	}
	return err
}
