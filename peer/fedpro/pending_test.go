package fedpro_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer/fedpro"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

var advances = []m.Call{
	m.TimeAdvanceRequest, m.TimeAdvanceRequestAvailable, m.NextMessageRequest, m.NextMessageRequestAvailable, m.FlushQueueRequest,
}

func TestRequestIsPendingUntilItsCallbackIsSent(t *testing.T) {
	a, b := serve(t, fedpro.Config{}).pair()
	timed(a, b)
	b.call(m.TimeAdvanceRequest, at(5))
	for _, advance := range advances {
		b.raises("InTimeAdvancingState", advance, at(6))
	}
	b.raises("InTimeAdvancingState", m.EnableTimeRegulation, at(1))

	b.call(m.DisableTimeConstrained)
	b.hears(m.TimeAdvanceGrant, at(5))
	b.call(m.EnableTimeConstrained) // which waits, since b is ahead of a
	for _, advance := range advances {
		b.raises("RequestForTimeConstrainedPending", advance, at(6))
	}
	b.raises("RequestForTimeConstrainedPending", m.EnableTimeConstrained)
}

// A client answers a callback after the federate's handler returns, and may hand the callback over
// before it counts the frame as received. So a legal request from the handler shows neither.
func TestRequestFromWithinItsCallbackSucceeds(t *testing.T) {
	f := serve(t, fedpro.Config{}).connected().create().join("f")
	within := func(kind m.Callback, now float64, call m.Call, args ...value) {
		t.Helper()
		before := f.received
		f.hears(kind, at(now))
		f.received = before
		f.call(call, args...)
	}
	f.call(m.EnableTimeRegulation, at(1))
	within(m.TimeRegulationEnabled, 0, m.EnableTimeConstrained)
	within(m.TimeConstrainedEnabled, 0, m.TimeAdvanceRequest, at(1))
	within(m.TimeAdvanceGrant, 1, m.NextMessageRequest, at(2))
	f.hears(m.TimeAdvanceGrant, at(2))
}
