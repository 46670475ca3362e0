package core

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// entryPause holds or releases every federate's grants. It is in the ledger so
// that it outlasts the observer which asked for it, and binds those that join later.
const entryPause bus.Entry = bus.FirstMonitor

// WaitPause is the kind of wait for a federation that was paused.
const WaitPause hla.WaitKind = "paused"

func (p *Parts) addMonitor(b *bus.Bus, config *Config) {
	clock := p.Timing
	p.Exchange.Tap = &config.observation.tap
	b.Registry.Add(bus.Hooks{
		Section:  bus.SectionPause,
		Snapshot: func(w *wire.Buffer) { w.Bool(clock.GrantsHeld()) },
		Restore:  func(r *wire.Reader) { clock.HoldGrants(r.Bool()) },
		Stopped:  config.observation.sendCopies,
		Status: func(s *hla.Status) {
			if clock.GrantsHeld() && clock.Advancing() {
				s.Waits = append(s.Waits, hla.Wait{Kind: WaitPause, Name: "meshrti resume"})
			}
		},
	})
	b.Registry.OnEntry(entryPause, func(_ *bus.Federate, r *wire.Reader) error {
		clock.HoldGrants(r.Bool())
		return nil
	})
}
