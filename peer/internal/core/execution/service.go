package execution

import (
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Run calls a service, unless a save or a restore refuses it.
func (x *Execution) Run(call func(*Execution) error) error {
	if err := x.Saves.Refusal(); err != nil {
		return err
	}
	return call(x)
}

// NoteCallbackTaken tells the parts that a callback has left the queue. It will not run if it turned out to be out of date.
func (x *Execution) NoteCallbackTaken(callback delivery.Handler, willRun bool) {
	x.Flow.SetStarved(false)
	if x.Switches.ServiceReporting && willRun && x.IsFederate() {
		x.Management.ReportCallback(callback)
	}
	x.Flow.Check()
}
