// Package lifecycle takes a peer into executions and out of them. It finds an execution by name, applies to it,
// joins it as a federate, and closes the membership when its ledger has ended.
//
// # A membership
//
// A peer may be a member of any number of executions. Each membership goes through these states.
//
//   - An applicant has an admission and no membership yet. It asks a member, is redirected to the steward, and asks again
//     until it is admitted. The creator of an execution skips this state and the next.
//   - An entering membership has been admitted, and waits for the ledger's snapshot.
//   - A running membership is either active or idle. An active one gets a turn in every pump. It becomes idle when it has no
//     federate, no visitor and nothing to send, and it is activated again by a datagram, an event, its deadline or a call.
//     So the work of a pump does not grow with the number of executions that the peer only keeps.
//   - A leaving membership has asked the ledger to remove it. A peer leaves when it disconnects, or when its last visit is
//     over and it has neither created nor joined the execution.
//   - A lingering membership has a ledger that has ended. If that end was orderly, it repeats what the others have yet to
//     acknowledge, for up to a second.
//   - A closed membership is gone. The peer remembers only enough to tell those that still write to it.
//
// A visit is a call that needs the peer to be a member for a while, such as a join or a destroy.
//
// # The federate
//
// A peer is a federate in at most one execution. It is joined, or it is changing while a join or a resignation is under way,
// or it is neither. In the last case it may know the cause, if it did not resign of its own accord.
//
// # Invariants
//
//   - Every method is called with the lock held. Those that take a context may give it up while they wait.
//   - An idle membership is activated before anything changes it, since its deadline is its key in the index.
//   - A peer has at most one admission for a name, and applies only once its earlier membership of that name is closed.
//   - The host holds the name of an execution for as long as the peer claims that name or has a membership of it.
//   - The contact of every other member is pinned once for each membership that the two share.
//
// # Files
//
// memberships.go gives every active membership its turn, and index.go finds memberships. membership.go and app.go connect
// one of them to its execution and its ledger, and ending.go closes it. receive.go and events.go route what the host brings,
// and evidence.go keeps the events that may matter later.
//
// lookup.go finds an execution, admission.go applies to it, and admit.go is the members' side of that, with the messages of
// messages.go. visit.go puts these steps together for executions.go, which creates, lists and destroys, and for federate.go,
// which joins and resigns. announce.go finds executions that have one name, and waits.go says who holds any of this up.
package lifecycle
