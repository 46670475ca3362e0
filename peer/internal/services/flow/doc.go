// Package flow is back-pressure. It keeps a slow federate's queue of callbacks bounded by asking
// its senders to wait, and notices when that wait could never end.
//
// # States
//
// A federate's queue is at one of three levels, and the federate tells all others of each change:
//
//   - While it has room, nobody waits for it.
//   - It is full from when it reaches its limit until it has drained to half of that. Updates and interactions for it wait.
//   - It is overfull if it is full, and callbacks that no send caused have since used up a reserve of a quarter of
//     the limit. Then the services that cause those callbacks wait too. They are called requests here.
//
// A federate is starved if it cannot make room by itself. Either it has run every callback that it may, and the rest wait
// for a time grant or a save; or its caller is blocked in a send to another full queue. A starved federate has 16 times
// the limit. If it is full even so, it says whom it waits for. A blocked sender follows those reports,
// and is stuck if they lead back to itself.
//
// # Invariants
//
//   - Nothing here blocks. A service that must wait returns a Wait and has no effect, and the core calls it again later.
//   - Levels travel on the control lane, so a full queue never holds up the news that it has room again.
//
// # Files
//
//	flow.go      The Part, and what it knows of every federate's level.
//	own.go       Measuring and reporting this federate's own level.
//	wait.go      Sends that must wait, and cycles of them.
//	requests.go  The pacing of requests and registrations.
package flow
