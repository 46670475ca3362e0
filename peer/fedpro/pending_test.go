package fedpro_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer/fedpro"
	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

var advances = []message.Call{
	message.TimeAdvanceRequest, message.TimeAdvanceRequestAvailable, message.NextMessageRequest,
	message.NextMessageRequestAvailable, message.FlushQueueRequest,
}

func TestRequestIsPendingUntilItsCallbackIsSent(t *testing.T) {
	a, b := serve(t, fedpro.Config{}).pair()
	timed(a, b)
	b.call(message.TimeAdvanceRequest, at(5))
	for _, advance := range advances {
		b.raises("InTimeAdvancingState", advance, at(6))
	}
	b.raises("InTimeAdvancingState", message.EnableTimeRegulation, at(1))

	b.call(message.DisableTimeConstrained)
	b.hears(message.TimeAdvanceGrant, at(5))
	b.call(message.EnableTimeConstrained) // which waits, since b is ahead of a
	for _, advance := range advances {
		b.raises("RequestForTimeConstrainedPending", advance, at(6))
	}
	b.raises("RequestForTimeConstrainedPending", message.EnableTimeConstrained)
}

// A client answers a callback after the federate's handler returns, and may hand the callback over
// before it counts the frame as received. So a legal request from the handler shows neither.
func TestRequestFromWithinItsCallbackSucceeds(t *testing.T) {
	f := serve(t, fedpro.Config{}).connected().create().join("f")
	within := func(kind message.Callback, now float64, call message.Call, args ...value) {
		t.Helper()
		before := f.received
		f.hears(kind, at(now))
		f.received = before
		f.call(call, args...)
	}
	f.call(message.EnableTimeRegulation, at(1))
	within(message.TimeRegulationEnabled, 0, message.EnableTimeConstrained)
	within(message.TimeConstrainedEnabled, 0, message.TimeAdvanceRequest, at(1))
	within(message.TimeAdvanceGrant, 1, message.NextMessageRequest, at(2))
	f.hears(message.TimeAdvanceGrant, at(2))
}
