package peer_test

import (
	"fmt"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// A small message for a distant time waits for long. It must not keep the large batch in which it came.
func TestDistantMessagesDoNotKeepTheirBatches(t *testing.T) {
	const steps, distant, size = 1500, 1_000_000, 50_000
	bulk := incompressible(0, size)
	simulate(t, 1, lan, func(r *rig) {
		var got []string
		a := r.join("a").declare().timeManaged(1)
		b := r.join("b", func(c *peer.Config) {
			c.Callbacks = peer.Callbacks{ReceiveInteraction: func(i peer.Interaction) {
				text, _ := i.Values.Get(eventText)
				if i.Time.Float() >= distant {
					got = append(got, text.String())
				}
			}}
		}).declare()

		must(b.Constrain(r.ctx))
		r.quiesce(a, b)

		send := func(data []byte, at int) {
			must(a.SendInteraction(
				r.ctx,
				event,
				[]peer.ParameterValue{{Handle: eventText, Data: data}},
				peer.At(peer.Float(float64(at))),
			))
		}

		advance := func(to int) {
			r.ok(a.AdvanceTo(r.ctx, peer.Float(float64(to))))
			r.ok(b.AdvanceTo(r.ctx, peer.Float(float64(to))))
		}
		var want []string
		before := liveHeap()
		for step := 1; step <= steps; step++ {
			want = append(want, fmt.Sprint("event ", step))
			send(bulk, step)
			send([]byte(want[step-1]), distant+step)
			advance(step)
		}

		grown := liveHeap() - before
		if grown > steps*size/4 {
			t.Errorf("%d small messages keep %d bytes", steps, grown)
		}

		advance(distant + steps)
		r.deeplyEqual(got, want)
	})
}
