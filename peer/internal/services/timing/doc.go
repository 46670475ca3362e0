// Package timing is time management: the standard's services and preconditions over package lbts,
// and the records that carry its reports. Read the documentation of lbts first, for bounds and reports.
//
// # A grant, step by step
//
//  1. [Part.Request] starts an advance and asks for a reconcile, which runs before the service returns.
//  2. reconcile sends the federate's new bound to all others, if it regulates. The report follows its messages on the data lane.
//  3. onBound posts each report that comes on the board, and asks for another reconcile.
//  4. reconcile calls step, which releases the queued messages that no regulator can precede any more.
//  5. Once every other regulator's bound has passed the target time, step queues the grant behind those messages.
//     A federate that is not constrained does not wait for those bounds.
//  6. When the grant's turn comes, grant.Prepare moves the federate's time, and grant.Invoke makes the callback.
//
// # Enabling regulation
//
// Regulation goes through the stages off, requested, polling, decided and on. The federate proposes an entry. From that
// entry on, every board counts it as a regulator that is not yet heard, which holds every constrained federate back.
// Each other federate then sends it its horizon, the latest time that it has relied on. Once all have, the federate
// advances far enough to send nothing before any horizon, and TimeRegulationEnabled is the grant of that advance.
//
// # Enabling constraint
//
// Constraint goes through the stages off, requested, decided and on. It needs no entry. It is decided as soon as
// no regulator can send anything before the federate's time, and is on when the turn of TimeConstrainedEnabled comes.
//
// # Invariants
//
//   - The set of regulators and its epoch follow the ledger, so they are the same at every member.
//   - A report leaves after every message that it covers, best-effort ones included.
//   - The federate's time changes only in the turn of a grant, so each callback before it sees the old time.
//   - A constrained federate gets receive-order messages only while it advances, unless delivery is asynchronous.
//   - Every message is either retractable at its sender, or final. A final one never becomes retractable again.
//
// # Files
//
// timing.go has the part and the queries, and preconditions.go the checks of state. regulation.go and constraint.go
// switch those on and off. advance.go and grant.go have the advance, and reports.go the records of bounds.
// messages.go stamps and queues messages, and next.go finds the one that ends a wait for the next message.
// retract.go and retracted.go are the two ends of a retraction. pause.go holds time back for a save or an operator.
// loss.go agrees on the last bound of a lost federate, status.go says who is waited for, and save.go is for saves.
package timing
