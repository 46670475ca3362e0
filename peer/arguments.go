package peer

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/flow"
	"github.com/meshrti/meshrti/peer/internal/services/messages"
)

// These give a call's arguments and result to the MOM's service report, as does Execution.Supply.
// Whatever they allocate is behind the test of the switch.

// returned notes the result of a service that has succeeded.
func returned[T any](x *core.Execution, result T, err error) {
	if x.Switches.ServiceReporting && err == nil {
		x.Returned = result
	}
}

// sent notes the arguments and the result of a send, unless it is to be tried again.
func sent[H hla.Member](x *core.Execution, h RetractionHandle, err error, values []hla.Value[H], options *messages.Options, subjects ...uint64) {
	if !x.Switches.ServiceReporting || flow.AsWait(err) != nil {
		return
	}
	for _, subject := range subjects {
		x.Supply(subject)
	}
	x.Supply(values)
	supplyOptions(x, h, options)
}

// supplyOptions notes what went with a send, and its retraction handle.
func supplyOptions(x *core.Execution, h RetractionHandle, options *messages.Options) {
	if len(options.Regions) > 0 {
		x.Supply(options.Regions)
	}
	x.Supply(options.Tag)
	if options.Time.IsSet() {
		x.Supply(options.Time)
	}
	if h.Valid() {
		returned(x, h, nil)
	}
}

// outside reports a service that needs no membership and has ended with err, if this peer is a federate now.
func outside[T any](p *Peer, service string, result T, err error, arguments ...any) (T, error) {
	_ = p.core.Query(service, func(x *core.Execution) error { // otherwise there is nobody to report on
		x.Supply(arguments...)
		returned(x, result, err)
		return err
	})
	return result, err
}
