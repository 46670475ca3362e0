package guest

import (
	"bytes"
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor/internal/rig"
	"github.com/meshrti/meshrti/testnet"
)

// The federation of the simulated tests, and its handles.
var (
	worldModule = rig.Must(omt.ReadFile("../../testdata/world.xml"))
	world       = peer.Federation{Name: "world", Modules: []*omt.Module{worldModule}}
	worldModel  = rig.Must(omt.Standard().Merge(worldModule))

	thing    = rig.Must(worldModel.ObjectClass("Thing"))
	position = rig.Must(thing.Attribute("Position")).Handle // reliable, timestamp order
	label    = rig.Must(thing.Attribute("Label")).Handle    // reliable, receive order
	noise    = rig.Must(thing.Attribute("Noise")).Handle    // best effort, timestamp order
	all      = []peer.AttributeHandle{position, label, noise}

	event = rig.Must(worldModel.InteractionClass("Event")) // timestamp order
	note  = rig.Must(worldModel.InteractionClass("Note"))  // receive order
)

var lossy = testnet.Faults{Loss: 0.02, Duplicate: 0.02, Reorder: 0.05, Delay: 50 * time.Microsecond, Jitter: 100 * time.Microsecond}

// run is a federation on a simulated network.
type run struct {
	*testnet.Net
	t       *testing.T
	ctx     context.Context
	saveDir string
	players []*player
}

func simulate(t *testing.T, seed uint64, faults testnet.Faults, body func(*run)) {
	t.Helper()
	testnet.Simulate(t, seed, faults, func(n *testnet.Net) { body(&run{Net: n, t: t, ctx: t.Context(), saveDir: t.TempDir()}) })
}

func (r *run) ok(err error) {
	if err != nil {
		r.t.Helper()
		r.t.Fatal(err)
	}
}

func (r *run) open(config peer.Config) (*peer.Peer, error) { return r.Connect(config), nil }

// player is a regulating federate that publishes everything, and answers saves and restores.
type player struct {
	*peer.Peer
	run *run
	// outcome is the callback that ended its latest save or restore.
	outcome string
	// refuses makes it fail restores.
	refuses bool
}

func (r *run) join(name string, callbacks peer.Callbacks) *player {
	p := &player{run: r}
	callbacks.InitiateFederateSave = func(string, peer.Time) {
		r.ok(p.FederateSaveBegun())
		r.ok(p.FederateSaveComplete())
	}
	callbacks.InitiateFederateRestore = func(string, string, peer.FederateHandle) {
		if p.refuses {
			r.ok(p.FederateRestoreNotComplete())
		} else {
			r.ok(p.FederateRestoreComplete())
		}
	}
	callbacks.FederationSaved = func() { p.outcome = "saved" }
	callbacks.FederationRestored = func() { p.outcome = "restored" }
	callbacks.FederationNotRestored = func(peer.RestoreFailure, error) { p.outcome = "not restored" }
	callbacks.FederationNotSaved = func(_ peer.SaveFailure, cause error) { r.t.Fatal(cause) }
	callbacks.RequestFederationRestoreFailed = func(_ string, cause error) { r.t.Fatal(cause) }
	p.Peer = r.Join(world, name, peer.Config{Callbacks: callbacks, Settings: peer.Settings{SaveDir: r.saveDir}})
	r.ok(p.PublishObjectClassAttributes(thing.Handle, all))
	r.ok(p.PublishInteractionClass(event.Handle))
	r.ok(p.PublishInteractionClass(note.Handle))
	rig.Must(p.Regulate(r.ctx, peer.Int(1)))
	r.players = append(r.players, p)
	return p
}

func (p *player) register(name string) peer.ObjectInstanceHandle {
	p.run.ok(p.ReserveNames(p.run.ctx, name))
	return rig.Must(p.RegisterObjectInstance(p.run.ctx, thing.Handle, name))
}

func (p *player) update(o peer.ObjectInstanceHandle, a peer.AttributeHandle, value string, at int64) peer.RetractionHandle {
	values := []peer.AttributeValue{{Handle: a, Data: []byte(value)}}
	return rig.Must(p.UpdateAttributeValues(p.run.ctx, o, values, peer.At(peer.Int(at))))
}

// await runs the players' callbacks until a save or a restore has ended at each of them.
func (r *run) await(outcome string) {
	for _, waiting := range r.players {
		for waiting.outcome != outcome {
			for _, p := range r.players {
				rig.Must(p.EvokeCallback(r.ctx, time.Millisecond))
			}
		}
	}
	for _, p := range r.players {
		p.outcome = ""
	}
}

func (r *run) save(name string) {
	r.ok(r.players[0].RequestFederationSave(r.ctx, name, peer.Time{}))
	r.await("saved")
}

func (r *run) restore(name string) {
	r.ok(r.players[0].RequestFederationRestore(name))
	r.await("restored")
}

func (r *run) failToRestore(name string) {
	r.players[0].refuses = true
	r.ok(r.players[0].RequestFederationRestore(name))
	r.await("not restored")
	r.players[0].refuses = false
}

// record returns a recording of what act does, after which the players leave.
func (r *run) record(act func()) []byte {
	var file bytes.Buffer
	ready := false
	r.Together(2, func(task int) {
		if task == 0 {
			rig.Must(record(r.ctx, r.open, &file, Recording{Federation: world.Name, Ready: func() { ready = true }}))
			return
		}
		for !ready {
			r.Sleep(time.Millisecond)
		}
		act()
		for _, p := range r.players {
			r.ok(p.Close())
		}
	})
	return file.Bytes()
}

// replayed returns the updates that a constrained federate gets from a replay, and the tags of the removals.
func replayed(t *testing.T, file []byte) (got []string) {
	simulate(t, 1, testnet.Faults{}, func(r *run) {
		var l *peer.Peer
		l = r.Join(world, "listener", peer.Config{Callbacks: peer.Callbacks{
			ReflectAttributeValues: func(u peer.Reflection) {
				for _, value := range u.Values.All() {
					got = append(got, fmt.Sprintf("%s=%s", rig.Must(l.GetObjectInstanceName(u.Object)), value))
				}
			},
			RemoveObjectInstance: func(d peer.Removal) {
				if d.Tag.Len() > 0 {
					got = append(got, d.Tag.String())
				}
			},
		}})
		r.ok(l.SubscribeObjectClassAttributes(thing.Handle, all))
		rig.Must(l.Constrain(r.ctx))
		r.Together(2, func(task int) {
			if task == 0 {
				rig.Must(replay(r.ctx, r.open, bytes.NewReader(file), Playback{Sync: "start"}))
				return
			}
			r.ok(l.WaitForFederates(r.ctx, 2))
			r.ok(l.Synchronize(r.ctx, "start"))
			r.ok(l.AdvanceTo(r.ctx, peer.Int(1_000_000)))
		})
	})
	return got
}
