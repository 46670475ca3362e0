package peer_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

// census counts, by type, the values and elements that a peer can reach. It leaves out
// the simulated network, and buffers of bytes, whose pools are bounded by size.
type census struct {
	counts map[string]int
	seen   map[typedPointer]bool
}

// typedPointer tells a struct from its first field, which has the same address.
type typedPointer struct {
	pointerType reflect.Type
	address     uintptr
}

func censusOf(p *peer.Peer) map[string]int {
	h := census{counts: map[string]int{}, seen: map[typedPointer]bool{}}
	h.walk(reflect.ValueOf(p))
	return h.counts
}

func (h census) walk(v reflect.Value) {
	if !v.IsValid() || strings.HasSuffix(v.Type().PkgPath(), "/sim") {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		key := typedPointer{pointerType: v.Type(), address: v.Pointer()}
		if !v.IsNil() && !h.seen[key] {
			h.seen[key] = true
			h.counts[v.Type().String()]++
			h.walk(v.Elem())
		}
	case reflect.Interface:
		h.walk(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			h.walk(v.Field(i))
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		if v.Type().Elem().Kind() == reflect.Uint8 && v.Kind() != reflect.Map {
			return
		}
		if v.Kind() != reflect.Array {
			h.counts[v.Type().String()] += v.Len()
		}
		for key, element := range v.Seq2() {
			h.walk(key)
			h.walk(element)
		}
	default:
	}
}

// joinAndUseEveryGroup joins, and uses every group of services that keeps state for each federate.
func (a *actor) joinAndUseEveryGroup() {
	r := a.rig
	r.ok(errOf(a.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})))
	a.declare().timeManaged(1)
	a.subscribeIn(a.newStrip(0, 10))
	o := must(a.RegisterObjectInstanceWithRegions(r.ctx, thing, "", positionIn(a.newStrip(5, 15))))
	a.update(o, label, "here")
	r.ok(a.UnconditionalAttributeOwnershipDivestiture(r.ctx, o, justLabel, nil))
	r.ok(a.sendNote(nil))
}

func TestNothingIsKeptForEverOfPeersThatCameAndWent(t *testing.T) {
	const rememberedNames, batch = 1024, 60
	simulate(t, 1, lan, func(r *rig) {
		lasting := []*actor{r.join("steward").declare(), r.join("other").declare()}
		for _, a := range lasting {
			a.subscribeIn(a.newStrip(0, 20))
		}
		regular := r.connect("")

		for range rememberedNames {
			r.ok(errOf(regular.JoinFederationExecution(r.ctx, world.Name, peer.Federate{})))
			r.ok(regular.ResignFederationExecution(r.ctx, peer.NoAction))
		}
		r.ok(regular.Close())

		// A removal resets some of the steward's state, so those who resign come last.
		churn := func() {
			for i := range batch {
				a := r.connect("")
				a.joinAndUseEveryGroup()
				if i < batch/2 {
					a.simHost().Kill()
				} else {
					r.ok(a.Close())
				}
				r.quiesce(lasting...)
			}
			r.Sleep(time.Minute)
		}

		churn()
		before := []map[string]int{censusOf(lasting[0].Peer), censusOf(lasting[1].Peer)}
		churn()
		for i, a := range lasting {
			after := censusOf(a.Peer)
			for _, kind := range slices.Sorted(maps.Keys(after)) {
				if after[kind] >= before[i][kind]+batch/4 {
					t.Errorf("%d more peers took %s from %d to %d of %s", batch, a.name, before[i][kind], after[kind], kind)
				}
			}
		}
	})
}

// A newcomer hears of a member from the steward, and never from gossip that it has ended.
func TestAMemberThatGossipNeverFoundHoldsUpNoLaterSearch(t *testing.T) {
	scenario(t, func(r *rig) {
		a := r.join("a")
		hidden := r.join("hidden")

		r.Sim.BlockGossip(hidden.simHost(), true)
		late := r.join("late")
		hidden.simHost().Pause(time.Hour)
		r.Sleep(2 * time.Minute)
		a.expectMembers("a", "late")

		sent := 0
		r.Sim.Trace(func(d sim.Datagram) {
			if d.To == hidden.simHost() {
				sent++
			}
		})

		r.ok(late.CreateFederationExecution(r.ctx, peer.Federation{Name: "another"}))
		if sent > 0 {
			r.t.Fatalf("it was still sent %d datagrams", sent)
		}
	})
}
