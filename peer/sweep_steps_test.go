package peer_test

import (
	"fmt"
	"strings"

	"github.com/meshrti/meshrti/peer"
)

// each is a step that calls a service s.n times, and then runs the checks.
func (s *sweepRun) each(name string, call func(i int) error, checks ...func()) {
	s.once(name, func() error { return s.repeat(call) }, checks...)
}

// once is a step that calls a service, and then runs the checks.
func (s *sweepRun) once(name string, call func() error, checks ...func()) {
	s.step(name, func() {
		err := call()
		if err != nil {
			s.t.Fatalf("%s: %v", name, err)
		}
		for _, check := range checks {
			check()
		}
	})
}

func (s *sweepRun) repeat(call func(i int) error) error {
	for i := range s.n {
		err := call(i)
		if err != nil {
			return err
		}
	}
	return nil
}

// awaits returns a check for a step, which requires that f gets count of a callback.
func (f *counter) awaits(count int, callback string) func() {
	return func() { f.await(count, callback) }
}

// resetCounts drops the callbacks that f has counted.
func (f *counter) resetCounts() {
	f.run.drain()
	for _, count := range f.counts {
		*count = 0
	}
}

// equals returns an error unless a service gave want.
func equals[T comparable](want T) func(T, error) error {
	return func(got T, err error) error {
		if err == nil && got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		return err
	}
}

func (f *counter) resign() error {
	return f.ResignFederationExecution(f.run.ctx, peer.CancelThenDeleteThenDivest)
}

// enableTimeManagement makes the federates regulating, with a lookahead of 1, and constrained.
func (s *sweepRun) enableTimeManagement(federates ...*counter) {
	for _, f := range federates {
		must(f.Regulate(s.ctx, peer.Float(1)))
		must(f.Constrain(s.ctx))
	}
}

// advance takes two federates to a time.
func (s *sweepRun) advance(a, b *counter, t float64) {
	s.ok(a.TimeAdvanceRequest(peer.Float(t)))
	s.ok(b.AdvanceTo(s.ctx, peer.Float(t)))
	must(a.AwaitGrant(s.ctx))
}

// constantCostSteps is the steps that must cost the same whatever else exists: s.n messages, calls of Status and time steps.
// Both federates must keep time, and be at 0.
func (s *sweepRun) constantCostSteps(a, b *counter) {
	s.ok(a.PublishInteractionClass(note))
	s.ok(b.SubscribeInteractionClass(note))
	s.ok(b.EnableAsynchronousDelivery())
	b.resetCounts()
	s.each("send beside them", func(int) error {
		return errOf(a.SendInteraction(s.ctx, note, nil))
	}, b.awaits(s.n, "ReceiveInteraction"))
	s.each("Status beside them", func(int) error { return equals(2)(len(a.Status().Federates), nil) })

	const sendsPerStep = 10
	s.step("time steps beside them", func() {
		for i := range s.n / sendsPerStep {
			s.advance(a, b, float64(i+1))
		}
	})
}

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return names
}

// repeated fills format with each of names.
func repeated(format string, names []string) string {
	var text strings.Builder
	for _, name := range names {
		fmt.Fprintf(&text, format, name)
	}
	return text.String()
}

// createAndJoinStep is a step in which one federate creates a federation and another joins it.
func (s *sweepRun) createAndJoinStep(f peer.Federation) (a, b *counter) {
	s.step("create and join", func() {
		a = s.joinCounter(f, "a")
		b = s.joinCounter(f, "b")
	})
	return a, b
}
