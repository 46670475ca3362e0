package operator

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

// entryPause holds or releases every federate's grants. It is in the ledger so
// that it outlasts the observer which asked for it, and binds those that join later.
const entryPause bus.Entry = bus.FirstMonitor

func (p *Part) proposePause(paused bool) {
	p.deps.Entries.Propose(entryPause, func(w *wire.Buffer) { w.Bool(paused) })
}

func (p *Part) onPause(_ *bus.Federate, r *wire.Reader) error {
	paused := r.Bool()
	p.deps.Timing.HoldGrants(paused)
	return nil
}

func (p *Part) snapshot(w *wire.Buffer) { w.Bool(p.deps.Timing.GrantsHeld()) }

func (p *Part) restore(r *wire.Reader) {
	paused := r.Bool()
	p.deps.Timing.HoldGrants(paused)
}

func (p *Part) status(s *hla.Status) {
	if p.deps.Timing.GrantsHeld() && p.deps.Timing.Advancing() {
		s.Waits = append(s.Waits, hla.Wait{Kind: observe.WaitPause, Name: "meshrti resume"})
	}
}
