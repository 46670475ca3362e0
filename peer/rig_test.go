package peer_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

// The tests of this package drive whole peers through the public API, most of them on a simulated network.
//
//   - This file has the rig, which runs a test on such a network, and the checks of results and errors.
//   - rig_world_test.go has the federation that most tests join, and its handles.
//   - rig_actor_test.go has the actor, a federate that logs its callbacks as lines of text.
//   - rig_faults_test.go stages cuts, stops and kills, and checks who is still a member.
//   - rig_saves_test.go, rig_manager_test.go and rig_microservice_test.go serve those groups of services.
//   - random_test.go and reference_test.go compare random federations with a model of a central RTI.
//   - sweep_test.go measures how each service scales, and evidence_test.go ties tests to the table of services.
//
// Simulated time passes only while every task waits, so a sleep costs nothing, and a seed gives the same run each time.
// Only a save can vary it a little, since the random name of its temporary folder is sent to the other peers.

// must returns a call's result, and panics on its error.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// These are the two usual networks.
var (
	lan   = testnet.Faults{Delay: 50 * time.Microsecond, Jitter: 20 * time.Microsecond}
	lossy = testnet.Faults{Loss: 0.05, Duplicate: 0.02, Reorder: 0.05, Delay: 50 * time.Microsecond, Jitter: 100 * time.Microsecond}
)

// rig is a simulated network with helpers that fail the test on any error.
type rig struct {
	*testnet.Net
	t   testing.TB
	ctx context.Context
}

func newRig(n *testnet.Net, t testing.TB) *rig {
	return &rig{Net: n, t: t, ctx: context.Background()}
}

// simulate runs body once, on a simulated network with the given faults.
func simulate(t *testing.T, seed uint64, faults testnet.Faults, body func(*rig)) {
	t.Helper()
	testnet.Simulate(t, seed, faults, func(n *testnet.Net) { body(newRig(n, t)) })
}

// scenario runs body on a clean network, and on a few lossy ones.
func scenario(t *testing.T, body func(*rig)) {
	t.Helper()
	t.Run("clean", func(t *testing.T) { simulate(t, 1, lan, body) })
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("lossy seed ", seed), func(t *testing.T) { simulate(t, seed, lossy, body) })
	}
}

// ok requires that a call has succeeded.
func (r *rig) ok(err error) {
	if err != nil {
		r.t.Helper()
		r.t.Fatal(err)
	}
}

// fails requires that a call has failed with want.
func (r *rig) fails(err, want error) {
	if !errors.Is(err, want) {
		r.t.Helper()
		r.t.Fatalf("got error %v, want %v", err, want)
	}
	r.evidence().noteRefusal(err, want)
}

// gives checks a service's result, as in gives(r, want)(a.SomeService()).
func gives[T comparable](r *rig, want T) func(T, error) {
	return func(got T, err error) {
		r.t.Helper()
		if err != nil || got != want {
			r.t.Fatalf("got %v and error %v, want %v", got, err, want)
		}
	}
}

func (r *rig) deeplyEqual(got, want any) {
	if !reflect.DeepEqual(got, want) {
		r.t.Helper()
		r.t.Fatalf("got %v, want %v", got, want)
	}
}

// errOf drops a service's result.
func errOf[T any](_ T, err error) error { return err }

// concurrently runs the tasks side by side, and returns when all have ended.
func (r *rig) concurrently(tasks ...func()) {
	r.Together(len(tasks), func(i int) { tasks[i]() })
}

// quietTime is long enough for any exchange to finish, with repairs.
const quietTime = 500 * time.Millisecond

// quiesce lets all that is under way arrive. It then runs the callbacks of the actors, and discards their logs.
func (r *rig) quiesce(actors ...*actor) {
	r.t.Helper()
	r.Sleep(quietTime)
	for _, a := range actors {
		a.takeCallbacks()
	}
}

// sleepUntil waits for a condition, and reports whether it came about within the limit.
func (r *rig) sleepUntil(limit time.Duration, holds func() bool) bool {
	deadline := r.Sim.Now() + limit
	for !holds() && r.Sim.Now() < deadline {
		r.Sleep(time.Millisecond)
	}
	return holds()
}

// expectWait checks that a call is still waiting after some time, and that its error then says for whom.
func (r *rig) expectWait(limit time.Duration, whom string, call func(context.Context) error) {
	r.t.Helper()
	ctx, cancel := r.WithTimeout(r.ctx, limit)
	defer cancel()
	err := call(ctx)
	var wait *peer.WaitError
	if !errors.Is(err, context.DeadlineExceeded) || !errors.As(err, &wait) || !strings.Contains(err.Error(), whom) {
		r.t.Fatalf("got %v, want a wait for %s", err, whom)
	}
}

// incompressible returns random bytes, which are the same for the same number.
func incompressible(number, size int) []byte {
	data := make([]byte, size)
	must(rand.NewChaCha8([32]byte{byte(number), byte(number >> 8)}).Read(data))
	return data
}

// liveHeap returns the bytes in use. It collects garbage twice, which empties the pools.
func liveHeap() int {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
