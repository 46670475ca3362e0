package peer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

func TestCallbacksAreReported(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a").declare()
		b := r.join("b", func(c *peer.Config) { c.Callbacks = peer.Callbacks{} }).declare()
		m := r.joinManager("m")
		r.quiesce()

		r.ok(b.SetServiceReportingSwitch(true))
		m.takeReports()
		o := a.register(thing, "t")
		a.update(o, label, "A", peer.Tag([]byte("B")))
		r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, o, justLabel, nil))
		r.ok(a.RegisterFederationSynchronizationPoint("go", nil))
		r.Sleep(quietTime)
		r.ok(b.TimeAdvanceRequest(peer.Float(2)))
		b.takeCallbacks()
		want := []string{
			"4 timeAdvanceRequest(2)",
			fmt.Sprintf("2 discoverObjectInstance(%d, %d, t, 1)", o, thing),
			fmt.Sprintf("2 reflectAttributeValues(%d, [{%d 41}], 42, HLAreliable, 1, [], none, Receive, Receive, {0 0})", o, label),
			fmt.Sprintf("3 requestAttributeOwnershipAssumption(%d, [%d], )", o, label),
			"0 announceSynchronizationPoint(go, )",
			"4 timeAdvanceGrant(2)",
		}

		got := m.invocations()
		if !slices.Equal(got, want) {
			r.t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestReportsOfReportsDoNotEcho(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		both := []*actor{r.join("a"), r.join("b")}
		for _, f := range both {
			r.ok(f.SubscribeInteractionClass(must(f.GetInteractionClassHandle("HLAfederate.HLAreport"))))
		}
		r.quiesce()

		r.ok(both[0].SetServiceReportingSwitch(true))
		r.ok(both[1].SetServiceReportingSwitch(true))
		r.ok(errOf(both[0].QueryLogicalTime()))
		r.ok(errOf(both[1].QueryLogicalTime()))
		for _, want := range []int{1, 0} {
			for _, f := range both {
				r.deeplyEqual(len(f.takeCallbacks()), want)
			}
		}
	})
}
