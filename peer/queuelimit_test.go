package peer_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
)

// floodLimit is the QueueLimit of a federate that runs no callbacks.
const floodLimit = 128 << 10

// flood is a way for others to cause callbacks at a federate without end.
type flood struct {
	name string
	// callbacks are those that it causes.
	callbacks []string
	// counted is one of those, if the federate must get exactly one for each step.
	counted string
	// steps is enough to pass the bound several times over, were there none.
	steps int
	// start prepares the federation, and returns the step.
	start func(s *floodRig) func(i int) error
}

// floodRig is a federate that runs no callbacks during a flood, and another that does.
type floodRig struct {
	*rig
	slow, other *actor
	federation  peer.Federation
	// seen counts the callbacks of the slow federate by name.
	seen map[string]int
}

func (r *rig) newFloodRig(limit int) *floodRig {
	s := &floodRig{rig: r, seen: map[string]int{}, federation: worldPlus("directed.xml")}
	s.federation.Modules = append(s.federation.Modules, cloudModule)
	dir := savingIn(r.t.TempDir())
	s.slow = r.joinTo(s.federation, "slow", dir, func(c *peer.Config) {
		c.QueueLimit = limit
		c.Callbacks = countingCallbacks(s.seen)
	})
	s.other = r.joinTo(s.federation, "other", dir, func(c *peer.Config) { c.Callbacks = peer.Callbacks{} })
	return s
}

func countingCallbacks(seen map[string]int) (c peer.Callbacks) {
	for field, value := range reflect.ValueOf(&c).Elem().Fields() {
		value.Set(reflect.MakeFunc(field.Type, func([]reflect.Value) []reflect.Value {
			seen[field.Name]++
			return nil
		}))
	}
	return c
}

// registerThings registers so many objects, which the other federate of the two then knows if it subscribes.
func (s *floodRig) registerThings(owner *actor, count int) (objects []peer.ObjectInstanceHandle) {
	for range count {
		objects = append(objects, must(owner.RegisterObjectInstance(s.ctx, thing, "")))
	}
	s.quiesce(s.slow, s.other)
	return objects
}

func (s *floodRig) declareBoth() {
	s.slow.declare()
	s.other.declare()
	s.quiesce(s.slow, s.other)
}

func (s *floodRig) queued() int { return int(s.slow.Status().Counters.QueuedBytes) }

// isBackPressure reports whether a call has failed because it waited for room in the slow federate's queue.
func isBackPressure(err error) bool {
	wait, isWait := errors.AsType[*peer.WaitError](err)
	return isWait && slices.ContainsFunc(wait.Waits, func(w peer.Wait) bool { return w.Name == "slow" && w.Kind == hla.WaitQueue })
}

// runUntilBlocked takes steps until back-pressure stops one, and returns how many went through. It pauses after each, so
// that little is under way at any time.
func (s *floodRig) runUntilBlocked(steps int, step func(int) error) (taken int) {
	outer := s.ctx
	defer func() { s.ctx = outer }()
	for ; taken < steps; taken++ {
		var cancel context.CancelFunc
		s.ctx, cancel = s.WithTimeout(outer, 2*time.Second)
		err := step(taken)
		cancel()
		if isBackPressure(err) {
			break
		}
		s.ok(err)
		s.ok(errOf(s.other.EvokeMultipleCallbacks(outer, 300*time.Microsecond, time.Second)))
	}
	s.Sleep(quietTime)
	return taken
}

func TestAFederateThatRunsNoCallbacksStaysWithinItsLimit(t *testing.T) {
	const (
		underWay = 24 << 10
		bound    = floodLimit + floodLimit/4 + underWay
		// The rest of the heap is the other federates', the links' and the simulated network's.
		otherHeap = 192 << 10
	)
	for _, f := range floods {
		t.Run(f.name, func(t *testing.T) {
			simulate(t, 1, lan, func(r *rig) {
				s := r.newFloodRig(floodLimit)
				step := f.start(s)
				s.quiesce(s.slow, s.other)

				clear(s.seen)
				before := liveHeap()
				taken := s.runUntilBlocked(f.steps, step)
				queued := s.queued()
				heap := liveHeap() - before
				t.Logf("%d of %d steps: %d bytes queued, %d more of heap", taken, f.steps, queued, heap)
				if queued > bound || heap > queued+otherHeap {
					t.Errorf("%d bytes are queued and the heap has grown by %d, with a limit of %d", queued, heap, floodLimit)
				}

				s.slow.takeCallbacks()
				for _, name := range f.callbacks {
					if s.seen[name] == 0 {
						t.Errorf("%s never came, but %v", name, s.seen)
					}
				}
				if f.counted != "" && s.seen[f.counted] != taken {
					t.Errorf("%s came %d times for %d steps", f.counted, s.seen[f.counted], taken)
				}
			})
		})
	}
}

// unfloodable are the callbacks that no other federate can cause again and again.
var unfloodable = slices.Concat(
	// These come once for a join, or for another execution.
	[]string{"ConnectionLost", "FederateResigned", "ReportFederationNameClash"},
	// Each of these answers a call of the federate's own, which no order of the MOM can make.
	[]string{
		"SynchronizationPointRegistrationSucceeded", "SynchronizationPointRegistrationFailed",
		"ObjectInstanceNameReservationSucceeded", "ObjectInstanceNameReservationFailed",
		"MultipleObjectInstanceNameReservationSucceeded", "MultipleObjectInstanceNameReservationFailed",
		"ReportAttributeTransportationType", "ReportInteractionTransportationType",
		"ConfirmAttributeOwnershipAcquisitionCancellation",
		"InformAttributeOwnership",
		"AttributeIsNotOwned",
		"AttributeIsOwnedByRTI",
		"FederationSaveStatusResponse", "FederationRestoreStatusResponse",
		"RequestFederationRestoreSucceeded", "RequestFederationRestoreFailed", "MicroserviceFailed",
	},
	// These come only for a save or a restore that is still going on when the federate runs callbacks.
	[]string{"InitiateFederateSave", "FederationSaved", "FederationRestoreBegun", "InitiateFederateRestore", "FederationRestored"},
	// Only a tool gets these. The first takes a complete save each time, and the second waits for the tool's callbacks.
	[]string{"ToolSawSave", "ToolSawRestore"},
)

func TestEveryCallbackHasAFlood(t *testing.T) {
	for field := range reflect.TypeFor[peer.Callbacks]().Fields() {
		flooded := slices.ContainsFunc(floods, func(f flood) bool { return slices.Contains(f.callbacks, field.Name) })
		if flooded == slices.Contains(unfloodable, field.Name) {
			t.Errorf("%s must be either in floods, or in unfloodable with a reason why there can be no flood", field.Name)
		}
	}
}
