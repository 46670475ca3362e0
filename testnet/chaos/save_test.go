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
	// snapshots has what each federate had when it began a save, by label.
	snapshots map[string]map[*federate]progress
	// unrestorable marks the saves that caught a federate in a call which it could not take up again.
	unrestorable map[string]bool
	// restorable is the latest save, until a restore of it is asked for.
	restorable string
}

func newArchive(dir string) archive {
	return archive{
		saveDir:      dir,
		saved:        map[string]bool{},
		restored:     map[string]bool{},
		snapshots:    map[string]map[*federate]progress{},
		unrestorable: map[string]bool{},
	}
}

func (f *federate) requestSave() error {
	w := f.world
	w.reach(atSave, f.process)
	w.saves++
	f.doing = "requesting a save"
	err := f.RequestFederationSave(ctx, fmt.Sprint("save", w.saves), peer.Time{})
	return except(err, peer.ErrSaveInProgress, peer.ErrRestoreInProgress)
}

func (p *process) addSaveCallbacks(c *peer.Callbacks) {
	c.InitiateFederateSave = func(label string, _ peer.Time) {
		p.federate.takeSnapshot(label)
		p.world.logf("%v begins %s", p.federate, label)
		begunErr := p.FederateSaveBegun()
		completeErr := p.FederateSaveComplete()
		err := errors.Join(begunErr, completeErr)
		if err != nil && !p.dead {
			p.world.fail("%v cannot save: %v", p.federate, err)
		}
	}
	c.FederationSaved = func() { p.federate.onSaveEnded(nil) }
	c.FederationNotSaved = func(_ peer.SaveFailure, cause error) { p.federate.onSaveEnded(cause) }
}

func (f *federate) takeSnapshot(label string) {
	w := f.world
	f.saving = label
	snapshot := f.progress
	snapshot.mine = slices.Clone(f.mine)
	snapshot.observations = f.clone()
	if w.snapshots[label] == nil {
		w.snapshots[label] = map[*federate]progress{}
	}
	w.snapshots[label][f] = snapshot

	canResume := f.doing == "advancing" || f.doing == "thinking" || f.doing == "waiting"
	if !canResume {
		w.unrestorable[label] = true
	}
}

// onSaveEnded checks that all agree on the outcome of a save.
func (f *federate) onSaveEnded(cause error) {
	w := f.world
	label := f.saving
	w.logf("%v ends the save %q: %v", f, label, cause)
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
		if !w.unrestorable[label] && !w.federation.CarryOnAlone {
			w.restorable = label
		}
	case !known:
		w.tally["failed saves"]++
	}
	w.saved[label] = cause == nil
}

func (f *federate) isSavingOrRestoring() bool { return f.saving != "" || f.restoring != "" }

// awaitServices runs callbacks until the federate may call services again. A restore may have brought back an advance.
func (f *federate) awaitServices() (err error) {
	for err == nil && (f.isSavingOrRestoring() || f.advancing) && !f.left {
		f.doing = "waiting"
		err = f.Evoke(ctx)
	}
	return err
}
