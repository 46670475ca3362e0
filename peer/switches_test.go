package peer_test

import (
	"testing"
)

func TestAdvisoriesUseTheKnownClass(t *testing.T) {
	const fuelOn, labelOn = "TurnUpdatesOnForObjectInstance v [Fuel]", "TurnUpdatesOnForObjectInstance v [Label]"
	for on, want := range map[string][]string{"false": {fuelOn}, "true": nil} {
		scenario(t, func(r *rig) {
			f := worldWithSwitch("advisoriesUseKnownClass", on)
			dir := savingIn(r.t.TempDir())
			a := r.joinTo(f, "a", dir)
			b := r.joinTo(f, "b", dir)
			r.ok(a.EnableAttributeRelevanceAdvisorySwitch())
			r.ok(a.PublishObjectClassAttributes(vehicle, attributeSet(label, fuel)))
			r.ok(b.SubscribeObjectClassAttributes(thing, justLabel))
			r.quiesce()

			o := a.register(vehicle, "v")
			a.expect(labelOn)
			b.expect("discover Thing v")

			r.saveAll("noon", a, b)
			r.restoreAll("noon", a, b)
			r.ok(b.SubscribeObjectClassAttributes(vehicle, justFuel))
			a.expect(want...)

			r.ok(b.LocalDeleteObjectInstance(o))
			b.expect("discover Vehicle v")
			if on == "true" {
				a.expect("TurnUpdatesOffForObjectInstance v [Label]", fuelOn)
			}
			a.expect()
		})
	}
}
