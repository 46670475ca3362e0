package execution

import (
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/mom"
)

// Run calls a service, unless a save or a restore refuses it.
func (x *Execution) Run(call func(*Execution) error) error {
	if err := x.Saves.Refusal(); err != nil {
		return err
	}
	return call(x)
}

// Supply notes further arguments of the service that is running, if it is to be reported.
func (x *Execution) Supply(arguments ...any) {
	if x.Switches.ServiceReporting {
		x.Supplied = append(x.Supplied, mom.Describe(arguments)...)
	}
}

// ReportCall tells the MOM of a service call that has ended with err. A call with no name is not reported.
func (x *Execution) ReportCall(service string, err error) {
	if x.Observe != nil && service != "" && x.IsFederate() {
		x.Observe(service, err)
	}
}

// NoteCallbackTaken tells the parts that a callback has left the queue. It will not run if it turned out to be out of date.
func (x *Execution) NoteCallbackTaken(callback delivery.Handler, willRun bool) {
	x.Flow.SetStarved(false)
	if x.Switches.ServiceReporting && willRun && x.IsFederate() {
		x.Management.ReportCallback(callback)
	}
	x.Flow.Check()
}
