package peer_test

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

// viewing is an owner that keeps moving and updating its units, and a viewer of a quarter of the map.
type viewing struct {
	*rig
	owner, viewer *peer.Peer
	units         []mapUnit
	view          peer.RegionHandle
	// answers counts the viewer's calls that the owner has answered.
	answers chan struct{}
	// longest is the owner's longest call, in nanoseconds.
	longest atomic.Int64
}

func newViewing(r *rig, units int, advisories bool) *viewing {
	v := &viewing{rig: r, answers: make(chan struct{}, 1)}
	v.owner = r.Join(mapWorld, "owner", peer.Config{Callbacks: peer.Callbacks{
		ReceiveInteraction: func(peer.Interaction) { r.ok(errOf(v.owner.SendInteraction(r.ctx, mapCall, nil))) },
	}})
	v.viewer = r.Join(mapWorld, "viewer", peer.Config{CallbackModel: peer.Immediate, Callbacks: peer.Callbacks{
		ReceiveInteraction: func(peer.Interaction) { v.answers <- struct{}{} },
	}})
	for _, p := range []*peer.Peer{v.owner, v.viewer} {
		r.ok(p.PublishInteractionClass(mapCall))
		r.ok(p.SubscribeInteractionClass(mapCall))
	}
	r.ok(v.owner.SetAttributeRelevanceAdvisorySwitch(advisories))
	r.ok(v.viewer.SetAttributeScopeAdvisorySwitch(advisories))
	v.units = r.scatterUnits(v.owner, units)
	v.view = must(v.viewer.NewRegion(quarterAt(0, 0)...))
	r.Together(2, func(i int) { r.ok([]*peer.Peer{v.owner, v.viewer}[i].Synchronize(r.ctx, "start")) })
	return v
}

func (v *viewing) timeCall(call func() error) {
	start := time.Now()
	v.ok(call())
	v.longest.Store(max(v.longest.Load(), int64(time.Since(start))))
}

// own moves and updates a unit, and runs callbacks for up to a millisecond, until ctx ends.
func (v *viewing) own(ctx context.Context) {
	random := rand.New(rand.NewPCG(2, 0))
	values := []peer.AttributeValue{{Handle: unitPlace, Data: make([]byte, 24)}}
	for ctx.Err() == nil {
		u := pickOne(random, v.units...)
		v.timeCall(func() error { return v.owner.MoveRegion(u.region, somewhere(random)) })
		v.timeCall(func() error { return errOf(v.owner.UpdateAttributeValues(v.ctx, u.object, values)) })
		v.timeCall(func() error { return errOf(v.owner.EvokeMultipleCallbacks(v.ctx, time.Millisecond, time.Millisecond)) })
	}
}

// awaitOwner returns once the owner has dealt with the viewer's changes, and the viewer with what came of them.
func (v *viewing) awaitOwner() {
	v.ok(errOf(v.viewer.SendInteraction(v.ctx, mapCall, nil)))
	<-v.answers
}

// measure reports how long a change takes, and the owner's longest call meanwhile.
func (v *viewing) measure(b *testing.B, name string, change func()) {
	v.longest.Store(0)
	start := time.Now()
	change()
	b.ReportMetric(time.Since(start).Seconds()*1000, name+"-ms")
	b.ReportMetric(float64(v.longest.Load())/1e6, name+"-longest-call-ms")
}

// pan moves the view by a ten-thousandth of the map at 60 Hz, and returns the rate that it kept.
func (v *viewing) pan() float64 {
	const pans, stride = 180, mapSize / 10_000
	frames := time.NewTicker(time.Second / 60)
	defer frames.Stop()
	start := time.Now()
	for i := range uint64(pans) {
		<-frames.C
		v.ok(v.viewer.MoveRegion(v.view, quarterAt((i+1)*stride, (i+1)*stride)))
		v.awaitOwner()
	}
	return pans / time.Since(start).Seconds()
}

func (v *viewing) run(b *testing.B) {
	answered := func(change func() error) func() {
		return func() {
			v.ok(change())
			v.awaitOwner()
		}
	}

	subscribe := answered(func() error { return v.viewer.SubscribeObjectClassAttributesWithRegions(unit, placeIn(v.view)) })
	v.measure(b, "subscribe", subscribe)
	v.measure(b, "pan", func() { b.ReportMetric(v.pan(), "pans/s") })
	v.measure(b, "jump", answered(func() error { return v.viewer.MoveRegion(v.view, quarterAt(mapSize/2, mapSize/2)) }))
	v.measure(b, "unsubscribe", answered(func() error {
		return v.viewer.UnsubscribeObjectClassAttributesWithRegions(unit, placeIn(v.view))
	}))
	var late *peer.Peer
	v.measure(b, "join", func() {
		late = v.Join(mapWorld, "late", peer.Config{})
		v.awaitOwner()
	})
	v.ok(late.ResignFederationExecution(v.ctx, peer.NoAction))
	v.awaitOwner()
	subscribe()
	v.measure(b, "resign", func() {
		v.ok(v.viewer.ResignFederationExecution(v.ctx, peer.NoAction))
		v.ok(v.owner.Synchronize(v.ctx, "alone"))
	})
}

// BenchmarkViewer has a viewer pan over 500,000 objects. A pan counts once the owner has answered a call that follows it.
func BenchmarkViewer(b *testing.B) {
	for _, advisories := range []bool{false, true} {
		name := "advisories off"
		if advisories {
			name = "advisories on"
		}
		b.Run(name, func(b *testing.B) {
			testnet.Loopback(b, func(n *testnet.Net) {
				v := newViewing(newRig(n, b), 500_000, advisories)
				owning, stop := context.WithCancel(v.ctx)
				v.concurrently(func() {
					v.own(owning)
				}, func() {
					defer stop()
					v.run(b)
				})
			})
			b.ReportMetric(0, "ns/op")
		})
	}
}
