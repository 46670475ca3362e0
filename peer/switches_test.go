package peer_test

import (
	"errors"
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

// switched is the world with one switch stated.
func switched(name, on string) peer.Federation {
	module := must(omt.Read("switch.xml", []byte(`<objectModel><switches><`+name+` isEnabled="`+on+`"/></switches></objectModel>`)))
	return peer.Federation{Name: world.Name, Modules: []*omt.Module{worldModule, module}}
}

func TestAdvisoriesUseTheKnownClass(t *testing.T) {
	const fuelOn, labelOn = "TurnUpdatesOnForObjectInstance v [Fuel]", "TurnUpdatesOnForObjectInstance v [Label]"
	for on, want := range map[string][]string{"false": {fuelOn}, "true": nil} {
		scenario(t, func(r *rig) {
			f := switched("advisoriesUseKnownClass", on)
			dir := savingIn(r.t.TempDir())
			a := r.joinTo(f, "a", dir)
			b := r.joinTo(f, "b", dir)
			r.ok(errors.Join(a.EnableAttributeRelevanceAdvisorySwitch(), a.PublishObjectClassAttributes(vehicle, attributeSet(label, fuel)),
				b.SubscribeObjectClassAttributes(thing, attributeSet(label))))
			r.settle()
			o := a.register(vehicle, "v")
			a.expect(labelOn)
			b.expect("discover Thing v")
			r.saveAll("noon", a, b)
			r.restoreAll("noon", a, b)
			r.ok(b.SubscribeObjectClassAttributes(vehicle, attributeSet(fuel)))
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
