// Package core connects a peer's API to its executions and its host. It takes the lock, routes and waits.
// The rules of HLA are in the service parts.
//
// Every service of the API goes through one of a few methods of Core, which differ in what they wait for.
//
//   - Query waits for nothing, and is allowed during a save or a restore.
//   - Do waits only if the federate has a vast backlog.
//   - Request also waits while another federate has no room for the callback that the service causes.
//   - Send waits until its receivers have room.
//   - Await waits for a result that needs no callback.
//   - Complete runs callbacks until the result has come.
//
// Each of them takes the lock, finds the execution that the peer has joined, calls the service, and then calls endCall.
// That is the one place where what the service has written is reconciled, and is then flushed or left in a batch.
//
// # Invariants
//
//   - At most one callback runs at a time, and it runs without the lock.
//   - A wait of a federate ends when the federate ceases to be joined to the execution that the wait began in.
//   - A service that must wait has changed nothing, so it can be called again.
//
// # Packages and files
//
// Package waiting has the lock and the state machine of those who wait, package lifecycle takes the peer into executions and
// out of them, and package execution is one execution with its parts. Package reentry recognizes a call from a callback.
//
// core.go connects the packages. service.go, send.go, request.go and evoke.go have the methods above, and callbacks.go runs
// one callback. route.go passes on what the host brings. federation.go, observer.go and status.go have the calls that need
// no federate, tasks.go runs a proxy's code, and crowding.go adapts the peer to a busy machine.
package core
