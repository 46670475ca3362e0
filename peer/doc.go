// Package peer is an HLA run-time infrastructure that a federate embeds. There is no server:
// the peers of a domain find each other and agree among themselves.
//
// Services, callbacks and errors have the names of IEEE 1516.1. Every method is safe from
// any goroutine. Sends copy their arguments before they return.
package peer

// A guide to the files.
//
// Every exported method of Peer is generated from package servicetable, with its documentation, into services_gen.go.
// It takes the peer's lock, refuses the call if the federate is in the wrong state, and has the MOM report it.
// What the service does is in its handler, which has the method's name with a small first letter. The handlers are
// written by hand, in a file for each group of services, such as time.go. A handler checks the arguments, and then
// calls the parts in peer/internal/services that hold the state. servicetable.Kind describes the shapes of handlers.
//
// The files reports.go and orders.go hold what the generated reports_gen.go and orders_gen.go need for the MOM.
