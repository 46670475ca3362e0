//go:build !race

package peer_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer"
)

func TestArgumentsCostNoAllocationWhileReportingIsOff(t *testing.T) {
	simulate(t, 1, lan, func(r *rig) {
		a := r.join("a").declare()
		o := a.register(thing, "t")
		region := must(a.NewRegion(peer.Range{Dimension: dimX, Upper: 1}))
		r.deeplyEqual(testing.AllocsPerRun(100, func() {
			r.ok(a.SetRangeBounds(region, peer.Range{Dimension: dimX, Lower: 300, Upper: 400}))
			r.ok(errOf(a.GetKnownObjectClassHandle(o)))
			r.ok(errOf(a.UpdateAttributeValues(
				r.ctx,
				o,
				[]peer.AttributeValue{{Handle: label, Data: []byte("x")}},
				peer.Tag([]byte("y")),
			)))
		}), 0.0)
	})
}
