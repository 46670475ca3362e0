// Package mom is the management object model. No peer is central: each speaks for its own federate,
// and tells its own federate of the federation, whose state every member has from the ledger.
//
// While nobody subscribes to the MOM, it sends nothing and runs no timer. It has three jobs otherwise:
//
//   - It keeps the RTI's objects up to date (objects.go, publish.go and values.go). It samples their values on a timer,
//     so that it is on the path of no update and no time step.
//   - It takes orders, which are the standard's adjust, request and service interactions. An order goes to the federate
//     that it names and waits there in a queue (order.go and queue.go). The MOM answers requests itself (requests.go).
//     Package peer takes the other orders from the queue, and calls the services that they ask for.
//   - It reports calls and callbacks (invocations.go, arguments.go and callbacks_gen.go).
//
// The MOM never makes a queue of callbacks grow without bound. A subscriber without room misses service reports,
// gets the latest values of objects once it has room, and holds up the requests whose answers it would get (room.go).
package mom
