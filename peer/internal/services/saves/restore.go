package saves

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// RequestRestore reads this federate's file, and then proposes a restore with its manifest.
func (p *Part) RequestRestore(label string) error {
	if err := cmp.Or(p.checkNoRound(), bus.CheckName("the label", label)); err != nil {
		return err
	}
	if p.asking {
		return fmt.Errorf("%w: an earlier request awaits its answer", hla.ErrRestoreInProgress)
	}
	p.asking = true
	var f *file
	folder := p.folder()
	who := p.identity(label)
	p.start(func() (err error) {
		f, err = folder.read(who)
		return err
	}, func(err error) {
		if err != nil {
			p.asking = false
			p.refuseRestore(label, fmt.Errorf("federate %q: %w", who.federate, err))
			return
		}
		p.entries.Propose(entryRestore, func(w *wire.Buffer) {
			w.Fixed(p.config.Host.Random())
			w.Text(label)
			w.Fixed(f.id)
			w.Text(f.path)
			w.Bytes(f.manifest)
		})
	})
	return nil
}

func (p *Part) refuseRestore(label string, cause error) {
	p.queue.Interject(delivery.Notice(func(c *hla.Callbacks) {
		if c.RequestFederationRestoreFailed != nil {
			c.RequestFederationRestoreFailed(label, cause)
		}
	}))
}

func (p *Part) onRestore(origin *bus.Federate, r *wire.Reader) error {
	o := &round{id: r.Fixed(), restore: true, label: r.Text(), requester: origin.Slot}
	o.save = r.Fixed()
	path := r.Text()
	o.manifest = bytes.Clone(r.Bytes())
	err := p.checkNoRound()
	if err == nil {
		err = p.checkManifest(o.manifest)
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	if origin == p.roster.Self() {
		p.asking = false
		if err != nil {
			p.refuseRestore(o.label, err)
		}
	}
	if err != nil {
		return err
	}
	p.current = o
	p.enter(o, checking)
	if !p.hasFile() {
		return nil
	}
	folder := p.folder()
	who := p.identity(o.label)
	p.work(o, func() error {
		f, err := folder.readOf(who, o.save)
		if err != nil {
			return err
		}
		if f.id != o.save {
			return fmt.Errorf("%s is of another save than %s", f.path, path)
		}
		err = checkSections(p.config.Local, f.local)
		if err != nil {
			return fmt.Errorf("%s: %w", f.path, err)
		}
		o.own.read = f
		return nil
	})
	return nil
}

func (p *Part) startRestore(o *round) {
	p.enter(o, working)
	if !p.hasFile() {
		return
	}
	if p.roster.Self().Slot == o.requester {
		p.callbacks.Notify(func(c *hla.Callbacks) {
			if c.RequestFederationRestoreSucceeded != nil {
				c.RequestFederationRestoreSucceeded(o.label)
			}
		})
	}
	name := p.roster.Self().Name
	handle := decodeManifest(o.manifest).federate(name).handle
	initiate := func() delivery.Notice {
		o.own.initiated = true
		p.propose(entryBegun, o, nil)
		return func(c *hla.Callbacks) {
			if c.InitiateFederateRestore != nil {
				c.InitiateFederateRestore(o.label, name, handle)
			}
		}
	}
	p.announce(o, func() delivery.Notice {
		p.queue.Interject(&delivery.Deferred{Turn: initiate})
		return func(c *hla.Callbacks) {
			if c.FederationRestoreBegun != nil {
				c.FederationRestoreBegun()
			}
		}
	})
}

// RestoreEnded notes whether the federate has restored its own state.
func (p *Part) RestoreEnded(complete bool) error {
	o, err := p.known(true)
	if o == nil || !o.own.initiated || o.own.ended {
		return cmp.Or(err, error(hla.ErrRestoreNotRequested))
	}
	p.end(o, complete)
	return nil
}

// AbortRestore proposes the end of the restore.
func (p *Part) AbortRestore() error {
	for _, o := range []*round{p.current, p.told} {
		if o != nil && o.restore {
			p.giveUp(o, aborted, errors.New("it aborted the restore"))
			return nil
		}
	}
	return hla.ErrRestoreNotInProgress
}

// QueryRestore queues the status of every federate.
func (p *Part) QueryRestore() error {
	if _, err := p.known(true); err != nil {
		return err
	}
	var m manifest
	if o := p.current; o != nil && o.restore {
		m = decodeManifest(o.manifest)
	}
	var list []hla.FederateRestoreStatus
	for _, f := range p.participants() {
		list = append(list, hla.FederateRestoreStatus{Before: f.Handle, After: m.federate(f.Name).handle, Status: p.restoreStatus(f)})
	}
	p.queue.Interject(delivery.Notice(func(c *hla.Callbacks) {
		if c.FederationRestoreStatusResponse != nil {
			c.FederationRestoreStatusResponse(list)
		}
	}))
	return nil
}

func (p *Part) restoreStatus(f *bus.Federate) hla.RestoreStatus {
	switch o, self := p.current, f == p.roster.Self(); {
	case self && p.asking:
		return hla.FederateRestoreRequestPending
	case o == nil || !o.restore:
		return hla.NoRestoreInProgress
	case o.phase == checking && f.Slot == o.requester:
		return hla.FederateRestoreRequestPending
	case o.phase == checking:
		return hla.NoRestoreInProgress
	case o.phase != working || o.done.Has(f.Slot) || self && o.own.ended:
		return hla.FederateWaitingForFederationToRestore
	case o.begun.Has(f.Slot) || self && o.own.initiated:
		return hla.FederateRestoring
	case self && p.told == o:
		return hla.FederatePreparedToRestore
	}
	return hla.FederateWaitingForRestoreToBegin
}

// Replaced reports whether a restore has replaced the state, and the federate is yet to be told.
// A call that waits must not take that state for its result.
func (p *Part) Replaced() bool { return p.told != nil && p.told.phase == resuming }

// load replaces the execution's state by the save's, at every member.
func (p *Part) load(o *round) {
	m := decodeManifest(o.manifest)
	_, savedTools := p.splitTools(m)
	p.scheduled = nil
	runningTools := p.membership.UnseatTools()
	p.enter(o, resuming)
	var absent []*bus.Federate
	for _, f := range savedTools {
		absent = append(absent, p.membership.SeatAbsent(f.name, f.handle))
	}
	p.membership.Renumber(func(f *bus.Federate) hla.FederateHandle { return m.federate(f.Name).handle })
	err := p.loadState(m, o.own.read)
	o.own.read = nil
	if err != nil {
		// The checksums held, so the writer was at fault. Half a state must not take part.
		p.entries.End(fmt.Errorf("cannot restore %q: %w", o.label, err))
		return
	}
	p.pace()
	for _, f := range absent {
		p.membership.Depart(f, hla.CancelThenDeleteThenDivest, false, nil)
	}
	for _, f := range runningTools {
		p.config.Federation.Rejoin(f)
	}
	if p.isTool() {
		p.tellToolOfRestore(o, savedTools)
	}
}

// loadState loads the shared sections, and then those of this federate's file.
func (p *Part) loadState(m manifest, own *file) error {
	err := loadSections(p.config.Shared, m.shared)
	if err != nil || p.roster.Self() == nil {
		return err
	}
	err = loadSections(p.config.Local, own.local)
	if err != nil {
		return fmt.Errorf("%s: %w", own.path, err)
	}
	return nil
}
