package monitor_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/internal/rig"
)

func TestAnObserverAndTheMOMWatchOneFederate(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	var reports, seen atomic.Int32
	f := r.Join("driver", peer.Callbacks{})
	o := r.Observe()
	manager := r.Join("manager", peer.Callbacks{ReceiveInteraction: func(peer.Interaction) { reports.Add(1) }})
	report := rig.Must(manager.GetInteractionClassHandle("HLAreportServiceInvocation"))
	r.Check(manager.SubscribeInteractionClass(report))
	r.Check(manager.WaitUntilReceived(t.Context()))
	awaitFederation(r, o, 2)
	ready := make(chan struct{})
	done := make(chan error)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		done <- o.Watch(ctx, monitor.Watcher{Ready: func() { close(ready) }, Message: func(monitor.Message) error {
			seen.Add(1)
			return nil
		}})
	}()
	<-ready
	r.Check(f.SetServiceReportingSwitch(true))
	r.Honk(f, 1)
	r.Eventually("both have the horn", func() bool {
		rig.Must(manager.EvokeCallback(t.Context(), 0))
		return reports.Load() == 1 && seen.Load() == 1
	})
	cancel()
	<-done
}
