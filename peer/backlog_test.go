package peer_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/peer"
)

func TestLittlePilesUpForAStoppedFederate(t *testing.T) {
	tag := incompressible(0, 1000)
	for _, c := range []struct {
		name string
		// most is how many calls may be made before one waits.
		most  int
		start func(s *floodRig) func(i int) error
	}{
		{
			name: "requests for values",
			most: 500,
			start: func(s *floodRig) func(int) error {
				return func(int) error { return s.other.RequestClassAttributeValueUpdate(thing, justLabel, tag) }
			},
		},
		{
			name: "synchronization points",
			most: 500,
			start: func(s *floodRig) func(int) error {
				return func(int) error { return s.other.RegisterFederationSynchronizationPoint("same", tag) }
			},
		},
		{
			name: "registrations",
			most: 17_000,
			start: func(s *floodRig) func(int) error {
				return func(int) error { return errOf(s.other.RegisterObjectInstance(s.ctx, thing, "")) }
			},
		},
		{
			name: "other entries",
			most: 33_000,
			start: func(s *floodRig) func(int) error {
				return func(int) error { return s.other.ReserveObjectInstanceName("same") }
			},
		},
		{
			name: "subscriptions",
			most: 30_000,
			start: func(s *floodRig) func(int) error {
				step := s.toggleLabel()
				return func(i int) error {
					s.ok(errOf(s.other.EvokeCallback(s.ctx, time.Microsecond))) // which sends each by itself
					return step(i)
				}
			},
		},
		{
			name: "time advances",
			most: 30_000,
			start: func(s *floodRig) func(int) error {
				must(s.other.Regulate(s.ctx, peer.Float(1)))
				return func(i int) error { return s.other.AdvanceTo(s.ctx, peer.Float(float64(i+1))) }
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				s := r.newFloodRig(64 << 20)
				s.other.declare()
				call := c.start(s)
				r.quiesce(s.slow)

				s.slow.simHost().Pause(time.Second)
				clock := s.other.simHost()
				made := 0
				resumes := clock.Now() + time.Second
				for ; clock.Now() < resumes && made <= c.most; made++ {
					r.ok(call(made))
				}
				if made > c.most {
					t.Errorf("over %d calls were made while the federate was stopped", c.most)
				}
			})
		})
	}
}

func TestOrdersThatWaitAreBoundedInSize(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		owner := r.join("owner").declare()
		slow := r.join("slow", limitedTo(floodLimit)).declare()
		m := r.joinManager("m")
		o := owner.register(thing, "t")
		r.quiesce(slow)

		r.ok(owner.sendNote(make([]byte, floodLimit)))
		r.Sleep(quietTime)
		// The first waits for the slow federate, and the rest wait for the first.
		const orders, room = 20, 17
		deletion := momValues{"HLAobjectInstance": peer.EncodeHandle(o), "HLAtag": encoding.OpaqueData.Encode(make([]byte, 1<<20))}
		for range orders {
			m.sendOrder(owner, "HLAdeleteObjectInstance", deletion)
			r.Sleep(10 * time.Millisecond)
		}
		refusals := m.takeReports()
		if len(refusals) != orders-room {
			t.Errorf("%d of %d orders were refused", len(refusals), orders)
		}
	})
}
